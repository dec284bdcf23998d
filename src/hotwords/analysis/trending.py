"""`trending`: the words that are more frequent on a day than on the days before."""

import math

import polars as pl

from hotwords.analysis.day_checks import (
    check_missing_days,
    describe_segmentation_change,
)
from hotwords.analysis.likelihood import score_against_baseline
from hotwords.analysis.queries import TopicArgument, parse_topic, resolve_day, validate_positive
from hotwords.analysis.ranking.result import Ranking
from hotwords.analysis.ranking.rows import build_rows
from hotwords.analysis.sampling.sampler import Sampler
from hotwords.analysis.scope import Scope, list_days_before
from hotwords.analysis.topic_distribution import compare_word_counts
from hotwords.errors import HotwordsError
from hotwords.model.days import DayArgument
from hotwords.pipeline.context import PipelineContext
from hotwords.tfidf import ALGORITHM_VERSION
from hotwords.warehouse.history import convert_tokenization
from hotwords.warehouse.published import PublishedDay

_MIN_DISTINCT_TEXTS = 5
_MIN_GROWTH_RATIO = 1.5
_MIN_SCORE = 10.83  # G² for p = 0.001


class NoBaselineError(HotwordsError):
    """No earlier published day has comments to compare with."""


def query_trending_words(
    context: PipelineContext, *, day: DayArgument, topic: TopicArgument, days: int, limit: int
) -> Ranking:
    published = resolve_day(context, day)
    validate_positive(days=days, limit=limit)
    ranking = rank_trending_words(published, parse_topic(topic), days, limit)
    ranking.log_summary()
    return ranking


def rank_trending_words(
    published: PublishedDay, topic: str | None, baseline_day_count: int, limit: int
) -> Ranking:
    """Rank the words that occur in more distinct texts than the preceding days predict."""
    target = Scope([published]).select_topic(topic)
    earlier_days = list_days_before(published, baseline_day_count)
    if not earlier_days:
        raise NoBaselineError(
            f"no day before {published.day} is published, so there is no baseline; "
            "`hotwords top` needs only one day"
        )
    baseline_days = earlier_days
    change = describe_segmentation_change([*earlier_days, published])
    if change and published.scoring_config.algorithm_version == ALGORITHM_VERSION:
        baseline_days = convert_tokenization(
            earlier_days,
            published.tokenization,
            published.lexicon,
            published.scoring_config.weighting,
        )
    elif change:  # This version cannot reproduce the day's tokens, so both sides are recounted.
        *baseline_days, recounted = convert_tokenization(
            [*earlier_days, published],
            published.tokenization._replace(algorithm_version=ALGORITHM_VERSION),
            published.lexicon,
            "share",
        )
        target = Scope([recounted]).select_topic(topic)
    baseline = Scope(baseline_days, topic)
    if not baseline.distinct_text_count:
        raise NoBaselineError(
            f"the topic {topic!r} has no comments in {baseline.date_label}, so there is no "
            "baseline; `hotwords top --topic` needs only one day"
        )

    counts = compare_word_counts(target, baseline).filter(
        pl.col("distinct_text_count") >= _MIN_DISTINCT_TEXTS
    )
    # A multiple-testing correction: the maximum G² under the null grows with the number of words.
    min_score = max(_MIN_SCORE, 2 * math.log(max(counts.height, 1)) + 3)
    scores, sampler = _select_rising_words(counts, min_score), Sampler(target)

    warnings = check_missing_days([*earlier_days, published])
    if change:
        warnings.append(f"{change}, so earlier days were segmented again for this comparison")

    title = f"{target}, against {baseline.distinct_text_count:,} in {baseline.date_label}"
    return Ranking(title, build_rows(scores, target, sampler, limit), warnings, is_trend=True)


def _select_rising_words(counts: pl.DataFrame, min_score: float) -> pl.DataFrame:
    observed = pl.col("distinct_text_count")
    return score_against_baseline(counts, pl.col("expected_ratio")).filter(
        observed >= _MIN_DISTINCT_TEXTS,
        observed >= _MIN_GROWTH_RATIO * pl.col("expected_count"),
        pl.col("score") >= min_score,
    )
