"""Scores as text with a fixed number of decimals."""

from functools import cache

import polars as pl

from hotwords.model.tables import SCORE_DECIMALS

_SCALE = 10**SCORE_DECIMALS


def format_scores(scores: pl.Series) -> pl.Series:
    if len(scores) < _SCALE:
        return _cast_to_text(scores)
    # Most scores are below 1, and a lookup table is faster than formatting each of them.
    scaled = (scores * _SCALE + 0.5).cast(pl.UInt32, strict=False).fill_null(_SCALE)
    large_indexes = (scaled >= _SCALE).arg_true()
    texts = _build_lookup_table().gather(scaled.clip(upper_bound=_SCALE - 1))
    return texts.scatter(large_indexes, _cast_to_text(scores.gather(large_indexes)))


def _cast_to_text(scores: pl.Series) -> pl.Series:
    return scores.cast(pl.Decimal(18, SCORE_DECIMALS)).cast(pl.String)


@cache
def _build_lookup_table() -> pl.Series:
    return _cast_to_text(pl.int_range(_SCALE, eager=True) / _SCALE)
