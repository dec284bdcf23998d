"""Queries on the published days. `queries.py` describes what a command's module provides."""
