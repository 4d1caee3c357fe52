"""The xl-ttt command. Slow imports stand inside the functions that need them, so the others start fast."""
