"""Sampling the comments that contain a word, for phrases, groups and examples."""
