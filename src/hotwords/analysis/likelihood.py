"""The log-likelihood ratio G² of a word's count against an expected or a baseline count.

A word's `distinct_text_count` is its count in the target scope, and its `baseline_count` the same
count in the comments that the target is compared with.
"""

import polars as pl

_MIN_COMMON_WORD_COUNT = 5
_MAX_COMMON_WORDS = 300


def _compute_term(observed: pl.Expr, expected: pl.Expr) -> pl.Expr:
    return pl.when(observed > 0).then(observed * (observed / expected).log()).otherwise(0.0)


def compute_one_sample_g2(observed: pl.Expr, expected: pl.Expr) -> pl.Expr:
    """Return G² of the count `observed` against a known `expected` count."""
    return 2 * (_compute_term(observed, expected) - (observed - expected))


def compute_two_sample_g2(observed: pl.Expr, baseline: pl.Expr, expected_ratio: pl.Expr) -> pl.Expr:
    """Return G² of two counts, if `observed` is expected to be `expected_ratio` of their sum."""
    total = observed + baseline
    return 2 * (
        _compute_term(observed, total * expected_ratio)
        + _compute_term(baseline, total * (1 - expected_ratio))
    )


def estimate_expected_ratio(counts: pl.DataFrame, target_size: int, baseline_size: int) -> float:
    """Return the ratio of a word's total count that the target has under the null hypothesis.

    The target may have more texts or longer ones, so this is the maximum of its ratio of all texts
    and its median ratio among common words. The median is robust to bursts and near-duplicates.
    """
    observed, baseline = pl.col("distinct_text_count"), pl.col("baseline_count")
    common_words = counts.filter(baseline >= _MIN_COMMON_WORD_COUNT).top_k(
        _MAX_COMMON_WORDS, by=[baseline, observed]
    )
    ratio = observed / (observed + baseline)
    median_ratio: float | None = common_words.select(ratio.median()).item()
    return max(target_size / (target_size + baseline_size), median_ratio or 0)


def score_against_baseline(counts: pl.DataFrame, expected_ratio: pl.Expr) -> pl.DataFrame:
    """Add `expected_count` and G² as `score`, and keep the words above their expected count."""
    observed, baseline = pl.col("distinct_text_count"), pl.col("baseline_count")
    return counts.with_columns(
        expected_count=baseline * expected_ratio / (1 - expected_ratio),
        score=compute_two_sample_g2(observed, baseline, expected_ratio),
    ).filter(observed > pl.col("expected_count"))
