"""Scoring new comments against the published days."""

import os
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple, Self

import polars as pl

from hotwords.errors import InputError, SettingsError
from hotwords.inputs.lexicon_files import load_lexicon
from hotwords.inputs.limits import MAX_COMMENT_BYTES
from hotwords.pipeline.context import create_context
from hotwords.pipeline.fingerprint import build_scoring_config
from hotwords.settings import Settings, load_settings
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.scores import Scorer
from hotwords.tfidf.term_counts import count_terms
from hotwords.warehouse.history import convert_tokenization, pool_frequencies
from hotwords.warehouse.published import get_tokenization

DEFAULT_HISTORY_DAYS = 30
# Reaches each cleaning step, so that their patterns and tables are loaded before the first call.
_WARM_UP_TEXT = "回复@a: 《鋼琴》café不好听，7.5ml t恤 [大哭] <br> &amp; https://example.com"
_MAX_QUEUED_BYTES = 10_000  # A longer text is scored by its caller, so that it delays no other.


class Keyword(NamedTuple):
    word: str
    score: float


class KeywordExtractor:
    """Extracts the keywords of one comment at a time. An instance may be shared by threads."""

    def __init__(self, scorer: Scorer, lexicon: Lexicon, weighting_name: str) -> None:
        self._scorer = scorer
        self._lexicon = lexicon
        self._weighting_name = weighting_name
        # Polars caches compiled patterns per thread, and a new thread would compile them all.
        self._executor = ThreadPoolExecutor(1)
        self._process_id = os.getpid()
        self._key_columns = [pl.Series(name, [None], pl.String) for name in ("comment_id", "topic")]

    @classmethod
    def from_history(cls, days: int = DEFAULT_HISTORY_DAYS, **settings: Any) -> Self:
        """Load the frequencies of the latest `days` published days, with these `settings`."""
        loaded_settings = load_settings(**settings)
        extractor = cls(*load_history_scorer(loaded_settings, days), loaded_settings.weighting)
        extractor.extract_keywords(_WARM_UP_TEXT)
        return extractor

    def extract_keywords(self, text: str, top: int = 3) -> list[Keyword]:
        """Return the best `top` keywords of `text`, best first."""
        if not isinstance(text, str):
            raise InputError(f"text must be a string, not {type(text).__name__}")
        _validate_count("top", top)
        try:
            size = len(text.encode())
        except UnicodeEncodeError:
            raise InputError(f"text contains an unpaired surrogate: {text[:40]!r}") from None
        if size > MAX_COMMENT_BYTES:
            raise InputError(f"text has {size:,} bytes; the limit is {MAX_COMMENT_BYTES:,}")
        if os.getpid() != self._process_id:  # Neither the executor nor polars survives a fork.
            raise SettingsError(
                "this KeywordExtractor was created before a fork; call from_history in each worker "
                "process instead"
            )
        if size > _MAX_QUEUED_BYTES:
            return self._score_text(text, top)
        return self._executor.submit(self._score_text, text, top).result()

    def _score_text(self, text: str, top: int) -> list[Keyword]:
        comment = pl.DataFrame([*self._key_columns, pl.Series("text", [text])])
        counts = count_terms(comment, self._lexicon, self._weighting_name, keywords_only=True)
        entries = self._scorer.score_batch(counts, keywords_only=True).entries
        return list(map(Keyword, entries["word"][:top], entries["score"][:top], strict=True))


def load_history_scorer(settings: Settings, day_count: int) -> tuple[Scorer, Lexicon]:
    """Return a scorer for the latest published days, and its lexicon.

    A lexicon file that the settings do not name comes from the latest day's snapshot.
    """
    _validate_count("the number of history days", day_count)
    warehouse = create_context(settings).warehouse
    snapshot, configured = warehouse.require_day(None).lexicon, load_lexicon(settings)
    lexicon = Lexicon(
        (configured if settings.dictionary else snapshot).dictionary_text,
        (configured if settings.stop_words else snapshot).stop_words_text,
        (configured if settings.synonyms else snapshot).synonyms_text,
    )
    published_days = filter(
        None, map(warehouse.find_day, reversed(warehouse.list_candidate_days()))
    )
    tokenization = get_tokenization(build_scoring_config(settings, lexicon))
    days = convert_tokenization(
        list(islice(published_days, day_count)), tokenization, lexicon, settings.weighting
    )
    scorer = Scorer(*pool_frequencies(days), settings.weighting, lexicon)
    return scorer, lexicon


def _validate_count(name: str, value: object) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise SettingsError(f"{name} must be an integer of 1 or more, not {value!r}")
