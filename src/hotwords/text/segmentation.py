"""Segmenting comments: jieba for runs of Chinese characters, and a pattern for other scripts."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import chain
from typing import NamedTuple

import polars as pl

from hotwords.text.lexicon import DictionaryEntry, Lexicon
from hotwords.text.markup import strip_markup
from hotwords.text.normalization import DATA_DIRECTORY, normalize_text
from hotwords.text.phrases import (
    ASCII_WORD,
    HAN,
    MARKED_PHRASE,
    NON_ASCII_LETTER,
    NON_CHINESE_WORD,
    PHRASE_SENTINEL,
    PhraseMatcher,
)
from hotwords.text.refinement import refine_tokens
from hotwords.text.token_classes import TokenClassifier
from hotwords.text.token_sequence import (
    INNER_SPACE,
    TERMINATOR_CODE,
    TEXT_TERMINATOR,
    TokenSequence,
    is_word,
)
from hotwords.utils.series import group_by_row, transform_where

_WORD_SENTINEL = "\x03"  # Surrounds a non-Chinese word, and then replaces it in jieba's input.
# As in wi-fi and f-35. The lookbehind comes last, so that the search starts with a literal.
_INNER_HYPHEN = re.compile(f"{_WORD_SENTINEL}-{_WORD_SENTINEL}(?<=[a-z]...)(?=[a-z0-9])")
# jieba would segment these together with the adjacent Chinese characters.
_JOINER_REPLACEMENTS = {"#": "＃", **dict.fromkeys("+&._%-", ",")}
_NON_CHINESE_CHARACTER = rf"[\p{{L}}\p{{N}}{PHRASE_SENTINEL}--{HAN}]"
_GENERAL_WORD = f"{MARKED_PHRASE}|{NON_CHINESE_WORD}"
_CHARACTERS_PER_CALL = 10_000  # Amortizes the cost of a call, and still fits in the CPU cache.
_MAX_FREQUENCY = 10**12  # Far above the builtin dictionary's total, and safe to sum in 64 bits.


class Tokens(NamedTuple):
    """The words of a series of texts, in text order."""

    vocabulary: pl.Series  # Includes punctuation.
    is_word: pl.Series  # For each token of `vocabulary`.
    rows: pl.Series
    codes: pl.Series  # Indexes into `vocabulary`.
    sequence_rows: pl.Series  # The row of each token of the TokenSequence, punctuation included.


class Segmenter:
    """The builtin dictionary extended by a lexicon. `get_segmenter` caches instances."""

    def __init__(self, lexicon: Lexicon) -> None:
        import rjieba  # The import builds the builtin dictionary, which takes 0.1 s.

        lines = (DATA_DIRECTORY / "mixed_words.tsv").read_text(encoding="utf-8").splitlines()
        entries = [DictionaryEntry(word, None, pos_tag) for word, pos_tag in map(str.split, lines)]
        entries += map(DictionaryEntry, chain.from_iterable(lexicon.synonyms.items()))
        entries += lexicon.entries
        words = pl.Series([entry.word for entry in entries])
        is_chinese = words.str.contains(f"^[{HAN}]+$")
        is_phrase = words.str.contains(r"[\p{L}\p{N}]") & ~words.str.contains(
            f"^(?:{NON_CHINESE_WORD})$"
        )
        self.pos_tags = {entry.word: entry.pos_tag for entry in entries}
        self._phrase_matcher = PhraseMatcher(set(words.filter(is_phrase & ~is_chinese)))
        self._synonyms = lexicon.synonyms
        self._forced_splits = set()
        # add_word mutates a Jieba permanently, so it is never called on the module's instance.
        self.jieba = rjieba.Jieba() if is_chinese.any() else rjieba._DEFAULT_JIEBA
        for index in is_chinese.arg_true():
            word, frequency, pos_tag = entries[index]
            self.jieba.add_word(word, frequency and min(frequency, _MAX_FREQUENCY), pos_tag)
            if frequency == 0:  # rjieba's HMM may join the characters again; jieba's does not.
                self._forced_splits.add(word)
        self.classifier = TokenClassifier(lexicon, rjieba._DEFAULT_JIEBA)

    def clean_texts(self, texts: pl.Series) -> pl.Series:
        """Normalize `texts` and strip their markup."""
        punctuation = self._phrase_matcher.contains_punctuation
        return strip_markup(normalize_text(texts, punctuation=punctuation))

    def segment_texts(self, texts: pl.Series, *, refine: bool = False) -> TokenSequence:
        """Return jieba's tokens or, with `refine`, those of `refine_tokens`."""
        texts = _mark_non_chinese_words(self._phrase_matcher.mark_phrases(self.clean_texts(texts)))
        text = TEXT_TERMINATOR.join([*texts.to_list(), ""])
        parts = (_INNER_HYPHEN.sub("-", text) if refine else text).split(_WORD_SENTINEL)
        non_chinese_words = [word.strip(PHRASE_SENTINEL) for word in parts[1::2]]
        text = _WORD_SENTINEL.join(INNER_SPACE if part == " " else part for part in parts[0::2])
        for joiner, replacement in _JOINER_REPLACEMENTS.items():
            text = text.replace(joiner, replacement)

        sequence = TokenSequence()
        sequence.append_tokens(map(self.jieba.cut, _split_into_calls(text)))
        if non_chinese_words:
            indexes = sequence.find_tokens({_WORD_SENTINEL})
            sequence.codes.scatter(indexes, sequence.encode_tokens(non_chinese_words))
        sequence.split_tokens(sequence.find_tokens(self._forced_splits), list)
        sequence.rename_tokens(self._synonyms)
        if refine:
            refine_tokens(sequence, self.classifier)
            sequence.rename_tokens(self._synonyms)  # A variant may be a part of a split token.
        return sequence

    def tokenize_texts(self, texts: pl.Series, *, refine: bool = False) -> Tokens:
        return extract_words(self.segment_texts(texts, refine=refine))

    def list_words(self, texts: pl.Series, *, refine: bool = False) -> pl.Series:
        """Return each text's words as a list."""
        tokens = self.tokenize_texts(texts, refine=refine)
        return group_by_row(tokens.rows, tokens.vocabulary[tokens.codes], len(texts))


def extract_words(sequence: TokenSequence) -> Tokens:
    codes, word_flags = sequence.codes, sequence.map_vocabulary(is_word, pl.Boolean)
    rows, mask = (codes == TERMINATOR_CODE).cum_sum(), word_flags[codes]
    series = sequence.vocabulary.alias("word")
    return Tokens(series, word_flags, rows.filter(mask), codes.filter(mask), rows)


def _mark_non_chinese_words(texts: pl.Series) -> pl.Series:
    def mark_words(subset: pl.Series, pattern: str) -> pl.Series:
        return subset.str.replace_all(pattern, f"{_WORD_SENTINEL}${{0}}{_WORD_SENTINEL}")

    def mark_mixed_texts(subset: pl.Series) -> pl.Series:
        is_general = subset.str.contains(NON_ASCII_LETTER)
        subset = transform_where(subset, ~is_general, partial(mark_words, pattern=ASCII_WORD))
        return transform_where(subset, is_general, partial(mark_words, pattern=_GENERAL_WORD))

    return transform_where(texts, texts.str.contains(_NON_CHINESE_CHARACTER), mark_mixed_texts)


def _split_into_calls(text: str) -> Iterator[str]:
    """Split `text`, which ends with TEXT_TERMINATOR, after terminators."""
    start = 0
    while start < len(text):
        end = text.find(TEXT_TERMINATOR, min(start + _CHARACTERS_PER_CALL, len(text) - 1)) + 1
        yield text[start:end]
        start = end


@lru_cache(maxsize=2)
def get_segmenter(lexicon: Lexicon) -> Segmenter:
    return Segmenter(lexicon)
