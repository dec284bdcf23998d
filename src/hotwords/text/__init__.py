"""From a comment's text to its tokens."""
