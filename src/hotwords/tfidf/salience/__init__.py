"""The default weighting: a fitted model of how likely a word or phrase is to be a keyword."""
