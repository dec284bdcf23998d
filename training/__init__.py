"""Fitting and evaluating the `salience` model. docs/keywords.md describes the data."""
