"""Shortening lists and comment texts for messages and terminal tables."""

from difflib import get_close_matches

import polars as pl

from hotwords.outputs.row_formats import sanitize_line

_MAX_ITEMS = 5
_MAX_FUZZY_CANDIDATES = 5000


def format_list(items: list[str]) -> str:
    """Join the first _MAX_ITEMS of `items`, and state the number of the others."""
    suffix = f" and {len(items) - _MAX_ITEMS:,} more" if len(items) > _MAX_ITEMS else ""
    return ", ".join(items[:_MAX_ITEMS]) + suffix


def format_suggestions(requested: str, candidates: pl.Series) -> str:
    """Quote the `candidates` that resemble `requested` or, if none does, the first ones."""
    contains_requested = candidates.str.to_lowercase().str.contains(requested.lower(), literal=True)
    matches = [
        *candidates.filter(contains_requested).head(_MAX_ITEMS),
        *get_close_matches(requested, candidates.head(_MAX_FUZZY_CANDIDATES).to_list(), _MAX_ITEMS),
    ]
    suggestions = dict.fromkeys(matches or candidates.head(_MAX_ITEMS))
    return ", ".join(map(repr, list(suggestions)[:_MAX_ITEMS]))


def format_excerpt(text: str, max_length: int, keyword: str = "") -> str:
    """Return at most `max_length` characters of `text` around `keyword`, as one sanitized line."""
    text = " ".join(sanitize_line(text).split())
    start = max(min(text.lower().find(keyword) - max_length // 2, len(text) - max_length), 0)
    end = start + max_length
    prefix = "…" if start > 0 else ""
    suffix = "…" if end < len(text) else ""
    return prefix + text[start:end] + suffix
