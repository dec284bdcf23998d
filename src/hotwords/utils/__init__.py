"""Helpers that have no knowledge of comments."""
