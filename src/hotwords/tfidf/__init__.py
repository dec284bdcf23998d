"""The three TF-IDF steps, as pure functions on batches of comments. Both engines call these.

For one day, N is the number of comments, df the number that contain a word, c the word's count in
a comment, and L that comment's token count. `weightings.py` has the formulas.
"""

# Increment when the same input and settings give different rows. Published days become stale.
ALGORITHM_VERSION = 2
# Before this version, no weighting refined tokens or counted phrases.
FIRST_VERSION_WITH_PHRASES = 2
