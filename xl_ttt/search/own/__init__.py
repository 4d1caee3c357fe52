"""Engines that users write: the registry of their files, and the processes in which they run."""
