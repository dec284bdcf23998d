"""The implementations that run the three jobs and store their tables."""
