"""Dictionary words that jieba cannot keep as one token: `t恤`, `love story`, `迈克尔·杰克逊`."""

import re
import unicodedata
from collections.abc import Iterable

import polars as pl

from hotwords.text.normalization import WIDE_PUNCTUATION, map_texts, transform_matching

HAN = r"\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U0002fa1f"
_LETTER = rf"[\p{{L}}\p{{N}}--{HAN}]"
_DECIMAL = r"[0-9](?:\.[0-9]+)+"
# A word in any script but Chinese. It may contain decimals (`7.5ml`, `1.5x2.5m`, `v2.0`), and may
# end in a period and a number (`no.1`).
NON_CHINESE_WORD = (
    rf"(?:{_DECIMAL}|{_LETTER})(?:{_DECIMAL}|[{_LETTER}\p{{Mn}}\p{{Mc}}])*"
    r"(?:(?-u:\b)\.[0-9]+(?-u:\b))*"
)

# The same for a text without a NON_ASCII_LETTER character, and several times faster to find.
ASCII_WORD = rf"(?:{_DECIMAL}|[a-z0-9])+(?:\.[0-9]+(?-u:\b))*"
NON_ASCII_LETTER = rf"[[{_LETTER}\p{{Mn}}\p{{Mc}}\x01]--[a-z0-9]]"

# Normalization removes control characters, so these are available as sentinels.
PHRASE_SENTINEL, _WORD_BOUNDARY = "\x01", "\x02"
MARKED_PHRASE = f"{PHRASE_SENTINEL}[^{PHRASE_SENTINEL}]*{PHRASE_SENTINEL}"

_ANCHOR_LENGTHS = (8, 3, 2, 1)
_MAX_ANCHOR_COUNT = 500  # Bounds the size of the regex that selects the rows.
_MAX_PREFIX_LENGTH = 4


class PhraseMatcher:
    """Finds phrases, the longest first, and never inside a longer Latin word.

    It searches with hash lookups, so the cost of a call does not depend on the number of phrases.
    """

    def __init__(self, phrases: Iterable[str]) -> None:
        phrases = sorted(filter(None, phrases))
        keys = _mark_word_boundaries(pl.Series(phrases, dtype=pl.String)).to_list()
        self._keys = frozenset(keys)
        self._prefix_length = min([_MAX_PREFIX_LENGTH, *map(len, keys)])
        lengths: dict[str, set[int]] = {}
        for key in keys:
            lengths.setdefault(key[: self._prefix_length], set()).add(len(key))
        self._lengths = {prefix: sorted(values, reverse=True) for prefix, values in lengths.items()}
        first_characters = re.escape("".join({key[0] for key in keys}))
        self._start_pattern = re.compile(f"[{_WORD_BOUNDARY}{first_characters}]")
        self._anchor_pattern = _build_anchor_pattern(phrases)
        punctuation = re.escape(unicodedata.normalize("NFKC", WIDE_PUNCTUATION))
        self.contains_punctuation = bool(re.search(f"[{punctuation}]", "".join(phrases)))

    def mark_phrases(self, texts: pl.Series) -> pl.Series:
        """Put a PHRASE_SENTINEL before and after each phrase."""
        if not self._keys:
            return texts
        return transform_matching(
            texts,
            lambda subset: map_texts(_mark_word_boundaries(subset), self._insert_sentinels),
            self._anchor_pattern,
        )

    def _insert_sentinels(self, text: str) -> str:
        parts, end = [], 0
        for match in self._start_pattern.finditer(text):
            start = match.start()
            if start < end:
                continue
            for length in self._lengths.get(text[start : start + self._prefix_length], ()):
                if (key := text[start : start + length]) in self._keys:
                    parts += [text[end:start], key]
                    end = start + len(key)
                    break
        return PHRASE_SENTINEL.join([*parts, text[end:]]).replace(_WORD_BOUNDARY, "")


def _build_anchor_pattern(phrases: list[str]) -> str:
    """Return a small pattern that has a match in each of `phrases`.

    An anchor is a substring with the first non-Chinese character of its phrase, because those are
    rare in comments. The more phrases there are, the shorter the anchors.
    """
    chinese_prefix = re.compile(f"^[{HAN}]*")
    offsets = [len(phrase) - len(chinese_prefix.sub("", phrase)) for phrase in phrases]
    for length in _ANCHOR_LENGTHS:
        anchors = {
            phrase[max(0, min(offset, len(phrase) - length)) :][:length]
            for phrase, offset in zip(phrases, offsets, strict=True)
        }
        if len(anchors) <= _MAX_ANCHOR_COUNT:
            break
    return "|".join(map(pl.escape_regex, sorted(anchors)))


def _mark_word_boundaries(texts: pl.Series) -> pl.Series:
    return texts.str.replace_all(NON_CHINESE_WORD, f"{_WORD_BOUNDARY}${{0}}{_WORD_BOUNDARY}")
