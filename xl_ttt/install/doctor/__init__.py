"""What `xl-ttt doctor` checks, and how it words each remedy."""
