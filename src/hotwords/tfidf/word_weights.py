"""The factors of a score that depend only on the word and the day: idf and weight."""

from pkgutil import resolve_name
from typing import Protocol

import polars as pl

from hotwords.text.keyword_filters import get_exclusion_reasons
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.weightings import WEIGHTINGS
from hotwords.utils.series import get_indexes


class WordIndex:
    """A frame indexed by its column `word`. A lookup's cost does not grow with the frame."""

    def __init__(self, frame: pl.DataFrame) -> None:
        frame = frame.with_columns(hash=frame["word"].hash()).sort("hash")
        self._hashes = frame.drop_in_place("hash").rechunk()
        self.frame = frame.rechunk()

    def look_up_words(self, words: pl.Series) -> tuple[pl.DataFrame, pl.Series]:
        """Return a row for each word, and whether it is that word's. Other rows are arbitrary."""
        if self.frame.is_empty():
            return self.frame.clear(len(words)), get_indexes(len(words)) < 0
        hashes = words.hash()
        indexes = self._hashes.search_sorted(hashes) % len(self._hashes)
        rows = pl.DataFrame([column[indexes] for column in self.frame])  # No thread handoff.
        return rows, self._hashes[indexes] == hashes


class Weigher(Protocol):
    def __init__(self, frequencies: pl.DataFrame, comment_count: int, lexicon: Lexicon) -> None: ...

    @staticmethod
    def prefetch_words(words: pl.Series, lexicon: Lexicon) -> None:
        """Cache what needs no frequencies. `extract` calls this while its workers are counting."""

    def weigh_words(self, words: pl.Series, is_quoted: pl.Series | None = None) -> pl.DataFrame:
        """Return a row for each of `words`.

        The columns are the displayed `text`, its `length` and `token_count`, and `df`, `idf`,
        `weight`, `exclusion_reason` and `is_keyword`.
        A word that is not in the frequencies has df = 1. `is_quoted` marks such words as titles.
        """


def get_weigher_type(weighting_name: str) -> type[Weigher]:
    weigher_type: type[Weigher] = resolve_name(WEIGHTINGS[weighting_name].weigher_path)
    return weigher_type


class ClassicWeigher:
    """idf = ln(N / df), and every weight is 1."""

    def __init__(self, frequencies: pl.DataFrame, comment_count: int, lexicon: Lexicon) -> None:
        self._index = WordIndex(frequencies.select("word", "df"))
        self._comment_count = comment_count
        self._lexicon = lexicon

    @staticmethod
    def prefetch_words(words: pl.Series, lexicon: Lexicon) -> None:
        """Do nothing, because the filters are fast."""

    def weigh_words(self, words: pl.Series, is_quoted: pl.Series | None = None) -> pl.DataFrame:
        rows, is_known = self._index.look_up_words(words)
        df = pl.when(is_known).then(rows["df"]).otherwise(1)
        reasons = get_exclusion_reasons(words, self._lexicon)
        return reasons.to_frame().with_columns(
            text=words,
            length=words.str.len_chars(),
            token_count=1,
            df=df,
            idf=(self._comment_count / df).log(),
            weight=1.0,
            is_keyword=reasons.is_null(),
        )
