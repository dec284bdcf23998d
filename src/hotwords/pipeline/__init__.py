"""The stages from a day's inbox directory to its published tables, for any engine."""
