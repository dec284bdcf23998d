"""Normalizing the variants of a word: width, case, invisible and traditional characters.

One comment and a million take the same path. A polars call has a fixed cost of about 80 µs, and
`replace_many` rebuilds its automaton on each call. Therefore a cached regex selects the rows, a
chain of steps is one expression, and large tables are applied in Python to the selected rows.
"""

import html
import re
from array import array
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, reduce
from operator import or_
from pathlib import Path

import polars as pl

from hotwords.utils.series import transform_where

DATA_DIRECTORY = Path(__file__).with_name("data")

# NFKC changes these too, but they only separate words, and most comments contain one.
WIDE_PUNCTUATION = "，！？：；（）～…"

_HTML_ENTITY = r"&(?:[A-Za-z][A-Za-z0-9]{1,9}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});"
# NFKC would turn these into letters and digits that join the adjacent word.
_SEPARATING_SYMBOLS = "™℠℃℉①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
_MIDDLE_DOTS = "•‧・･∙"
# NFKC would turn `！[label](url)` into a Markdown image.
_EXCLAMATION_BEFORE_LINK = r"！(\[[^\[\]]*\]\()"
_INVISIBLE_CHARACTER = r"[\p{Default_Ignorable_Code_Point}--\u3164\uffa0]"
_WHITESPACE = r"[\s\p{Cc}\u1160]{2,}|[[\s\p{Cc}\u1160]-- ]"  # NFKC maps Hangul fillers to U+1160.
# Characters that `_normalize_characters` does not change, so their rows can skip it.
_STABLE_CHARACTERS = r"\u4e00-\u9fff -%'-@\[-~。、“”‘’《》【】—·\x{1f300}-\x{1faff}"

_NORMALIZED_TEXT = (
    pl.first().str.normalize("NFKC").str.to_lowercase().str.replace_all(_WHITESPACE, " ")
)


def normalize_text(texts: pl.Series, *, punctuation: bool = True) -> pl.Series:
    """Normalize `texts`. With `punctuation=False`, rows may keep their WIDE_PUNCTUATION."""
    stable = _STABLE_CHARACTERS if punctuation else _STABLE_CHARACTERS + WIDE_PUNCTUATION
    unstable_pattern, simplifier = f"[^{stable}]|  ", _load_simplifier()

    def normalize_subset(subset: pl.Series) -> pl.Series:
        subset = transform_matching(subset, _normalize_characters, unstable_pattern)
        return transform_matching(subset, simplifier.simplify_texts, simplifier.pattern)

    # Most rows need neither step, and are scanned only once.
    return transform_matching(texts, normalize_subset, f"{unstable_pattern}|{simplifier.pattern}")


def transform_matching(
    texts: pl.Series, transform: Callable[[pl.Series], pl.Series], *patterns: str
) -> pl.Series:
    """Apply `transform` only to the texts that contain a match of one of `patterns`."""
    mask = evaluate_expression(texts, _build_match_expression(patterns))
    if not mask.any():
        return texts
    if mask.all() and not mask.has_nulls():
        return transform(texts)
    return transform_where(texts, mask, transform)


@lru_cache(maxsize=32)
def _build_match_expression(patterns: tuple[str, ...]) -> pl.Expr:
    return reduce(or_, map(pl.first().str.contains, patterns))


def evaluate_expression(texts: pl.Series, expression: pl.Expr) -> pl.Series:
    """Evaluate `expression` with `texts` as the column `pl.first()`."""
    return texts.to_frame().select(expression).to_series()


def map_texts(texts: pl.Series, function: Callable[[str], str]) -> pl.Series:
    return pl.Series(texts.name, list(map(function, texts.to_list())), pl.String)


def _normalize_characters(texts: pl.Series) -> pl.Series:
    pattern = f"{_build_special_pattern()}|{_INVISIBLE_CHARACTER}"
    texts = transform_matching(texts, _replace_special_texts, pattern)
    return evaluate_expression(texts, _NORMALIZED_TEXT)


def _replace_special_texts(texts: pl.Series) -> pl.Series:
    """Apply the replacements that must precede NFKC, and that few rows need."""
    texts = transform_matching(
        texts, lambda subset: map_texts(subset, _replace_special_text), _build_special_pattern()
    )
    return texts.str.replace_all(_INVISIBLE_CHARACTER, "")


def _replace_special_text(text: str) -> str:
    text = re.sub(_HTML_ENTITY, lambda match: html.unescape(match[0]), text)
    text = re.sub(_EXCLAMATION_BEFORE_LINK, r"！ \1", text)
    return text.translate(_load_special_characters())


@cache
def _build_special_pattern() -> str:
    characters = "".join(map(chr, _load_special_characters()))
    return f"{_HTML_ENTITY}|{_EXCLAMATION_BEFORE_LINK}|[{characters}]"


@cache
def _load_special_characters() -> dict[int, str]:
    return str.maketrans(
        _read_table("radicals")
        | dict.fromkeys(_SEPARATING_SYMBOLS, " ")
        | dict.fromkeys(_MIDDLE_DOTS, "·")
    )


class _Converter:
    """Applies a table of phrases and characters, the leftmost and then the longest key first."""

    def __init__(self, table: dict[str, str]) -> None:
        self._table = table
        characters = {ord(key): ord(table[key]) for key in table if len(key) == 1}
        # `str.translate` is several times faster with a table that has no missing keys.
        self._characters = array("I", range(max(characters, default=0) + 1))
        for code, replacement in characters.items():
            self._characters[code] = replacement
        self._phrase_pattern = re.compile(f"({join_words(key for key in table if key[1:])})")

    def convert_text(self, text: str) -> str:
        parts = self._phrase_pattern.split(text)  # The odd indexes are the phrases.
        if len(parts) == 1:
            return text.translate(self._characters)
        parts[0::2] = [part.translate(self._characters) for part in parts[0::2]]
        parts[1::2] = [self._table[phrase] for phrase in parts[1::2]]
        return "".join(parts)


def join_words(words: Iterable[str]) -> str:
    """Return a pattern for the longest of `words`, which consist of letters.

    The alternatives are grouped by their first letter, which makes a long list faster to match.
    """
    suffixes: dict[str, list[str]] = {}
    for word in sorted(words, key=len, reverse=True):
        suffixes.setdefault(word[0], []).append(word[1:])
    return "|".join(f"{first}(?:{'|'.join(rest)})" for first, rest in suffixes.items())


class _Simplifier:
    """OpenCC's conversion, except for the ambiguous strings, which are valid in both scripts.

    Those are converted throughout a traditional text, and elsewhere only within a known word:
    乾杯 becomes 干杯, and 萧乾 is unchanged. A text is traditional if it has more distinct
    characters that are only traditional than ones that are only simplified.
    """

    def __init__(self) -> None:
        unambiguous, ambiguous = _read_table("traditional"), _read_table("ambiguous")
        self._unambiguous_converter = _Converter(unambiguous)
        self._full_converter = _Converter(unambiguous | ambiguous)
        self._word_converter = _Converter(_read_table("ambiguous_words"))
        self._ambiguous_pattern = re.compile(f"[{''.join(_find_changed_characters(ambiguous))}]")
        self._traditional_characters = {key for key in unambiguous if len(key) == 1}
        self._simplified_characters = {
            value for value in unambiguous.values() if not value.encode("big5", "ignore")
        }
        # `pattern` has a match in every text that `simplify_texts` changes.
        characters = self._traditional_characters | {key for key in ambiguous if len(key) == 1}
        phrases = (
            key for key, value in unambiguous.items() if key != value and characters.isdisjoint(key)
        )
        self.pattern = f"[{''.join(sorted(characters))}]|{join_words(phrases)}"

    def simplify_texts(self, texts: pl.Series) -> pl.Series:
        return map_texts(texts, self._simplify_text)

    def _simplify_text(self, text: str) -> str:
        if not self._ambiguous_pattern.search(text):
            return self._unambiguous_converter.convert_text(text)
        traditional_count = len(self._traditional_characters.intersection(text))
        if traditional_count > len(self._simplified_characters.intersection(text)):
            return self._full_converter.convert_text(text)
        return self._word_converter.convert_text(self._unambiguous_converter.convert_text(text))


@cache
def _load_simplifier() -> _Simplifier:
    return _Simplifier()


def _find_changed_characters(table: dict[str, str]) -> set[str]:
    return {old for pair in table.items() for old, new in zip(*pair, strict=True) if old != new}


@cache
def load_simplification_table() -> tuple[list[str], list[str]]:
    """Return OpenCC's traditional strings and their simplified forms, phrases first."""
    table = _read_table("traditional") | _read_table("ambiguous")
    keys = sorted(table, key=lambda key: (-len(key), key))
    return keys, [table[key] for key in keys]


def _read_table(name: str) -> dict[str, str]:
    fields = (DATA_DIRECTORY / f"{name}.tsv").read_text(encoding="utf-8").split()
    return dict(zip(fields[0::2], fields[1::2], strict=True))
