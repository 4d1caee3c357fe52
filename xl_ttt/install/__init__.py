"""Setting a computer up to play, opening the game on it, and `doctor`, which checks all that."""
