"""Adjusting for a shift in the topic distribution, which changes the counts of a topic's words."""

from typing import NamedTuple

import polars as pl

from hotwords.analysis.likelihood import compute_two_sample_g2, estimate_expected_ratio
from hotwords.analysis.scope import Scope

_MAX_SHIFTED_TOPICS = 12
# A topic with fewer baseline texts is new, and is not adjusted for, so that its words can rise.
_MIN_BASELINE_SIZE = 20
_MIN_SHIFT_SCORE = 3.84  # G² for p = 0.05


class _ShiftedTopic(NamedTuple):
    name: str
    target_size: int  # In distinct texts.
    baseline_size: int


def compare_word_counts(target: Scope, baseline: Scope) -> pl.DataFrame:
    """Return each `word` with its counts in `target`, its `baseline_count` and `expected_ratio`.

    `expected_ratio` is estimated separately for each shifted topic, and for the remaining comments.
    A word gets the mean of these estimates, weighted by its count in each.
    """
    target_size, baseline_size = target.distinct_text_count, baseline.distinct_text_count
    words = _join_counts(target.word_counts, baseline.word_counts, "word")
    overall_ratio = estimate_expected_ratio(words, target_size, baseline_size)
    topics = _find_shifted_topics(target, baseline)
    if not topics:
        return words.with_columns(expected_ratio=overall_ratio)

    words = words.join(_sum_over_topics(topics, target, baseline), "word", how="left").fill_null(0)
    # A text that occurs in several topics counts in each, so their sum may exceed the day's count.
    remainder = words.select(
        (pl.col("distinct_text_count") - pl.col("shifted_observed")).clip(0),
        (pl.col("baseline_count") - pl.col("shifted_baseline")).clip(0),
    )
    remainder_target_size = max(target_size - sum(topic.target_size for topic in topics), 1)
    remainder_baseline_size = baseline_size - sum(topic.baseline_size for topic in topics)
    remainder_ratio = overall_ratio
    if remainder_baseline_size >= _MIN_BASELINE_SIZE:
        remainder_ratio = estimate_expected_ratio(
            remainder, remainder_target_size, remainder_baseline_size
        )
    remainder_count = pl.lit(remainder["distinct_text_count"] + remainder["baseline_count"])
    expected = pl.col("shifted_expected") + remainder_count * remainder_ratio
    total = pl.col("shifted_observed") + pl.col("shifted_baseline") + remainder_count
    return words.with_columns(expected_ratio=expected / total)


def _sum_over_topics(topics: list[_ShiftedTopic], target: Scope, baseline: Scope) -> pl.DataFrame:
    """Return each word's observed, baseline and expected count within `topics`."""
    names = [topic.name for topic in topics]
    counts = _join_counts(
        target.read_topic_word_counts(names),
        baseline.read_topic_word_counts(names),
        "topic",
        "word",
    )
    ratios = {
        name: estimate_expected_ratio(counts.filter(topic=name), target_size, baseline_size)
        for name, target_size, baseline_size in topics
    }
    observed, baseline_count = pl.col("distinct_text_count"), pl.col("baseline_count")
    ratio = pl.col("topic").replace_strict(ratios, return_dtype=pl.Float64)
    return counts.group_by("word").agg(
        shifted_observed=observed.sum(),
        shifted_baseline=baseline_count.sum(),
        shifted_expected=((observed + baseline_count) * ratio).sum(),
    )


def _join_counts(target: pl.DataFrame, baseline: pl.DataFrame, *keys: str) -> pl.DataFrame:
    baseline = baseline.select(*keys, baseline_count="distinct_text_count")
    return target.join(baseline, keys, how="full", coalesce=True).fill_null(0)


def _find_shifted_topics(target: Scope, baseline: Scope) -> list[_ShiftedTopic]:
    """Return the topics whose ratio of the distinct texts changed most significantly."""
    if target.topic is not None:
        return []
    total_size = target.distinct_text_count + baseline.distinct_text_count
    observed, baseline_count = pl.col("distinct_text_count"), pl.col("baseline_count")
    expected_ratio = pl.lit(target.distinct_text_count / total_size)
    score = compute_two_sample_g2(observed, baseline_count, expected_ratio)
    topics = (
        _join_counts(target.topic_counts, baseline.topic_counts, "topic")
        .filter(baseline_count >= _MIN_BASELINE_SIZE, score >= _MIN_SHIFT_SCORE)
        .sort(score, "topic", descending=True)
        .select("topic", observed, baseline_count)
        .head(_MAX_SHIFTED_TOPICS)
    )
    return [_ShiftedTopic(*row) for row in topics.iter_rows()]
