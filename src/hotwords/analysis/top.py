"""`top`: the words that are more frequent than in general Chinese, or in the other topics."""

import polars as pl

from hotwords.analysis.day_checks import check_segmentation
from hotwords.analysis.likelihood import (
    compute_one_sample_g2,
    estimate_expected_ratio,
    score_against_baseline,
)
from hotwords.analysis.queries import TopicArgument, parse_topic, resolve_scope, validate_positive
from hotwords.analysis.ranking.result import Ranking
from hotwords.analysis.ranking.rows import build_rows
from hotwords.analysis.sampling.sampler import Sampler
from hotwords.analysis.scope import Scope
from hotwords.model.days import DayArgument
from hotwords.pipeline.context import PipelineContext
from hotwords.text.background_frequencies import add_background_frequency


def query_top_words(
    context: PipelineContext,
    *,
    day: DayArgument,
    first: DayArgument,
    last: DayArgument,
    topic: TopicArgument,
    limit: int,
) -> Ranking:
    scope = resolve_scope(context, day, first, last)
    validate_positive(limit=limit)
    ranking = rank_top_words(scope, parse_topic(topic), limit)
    ranking.log_summary()
    return ranking


def rank_top_words(all_topics: Scope, topic: str | None, limit: int) -> Ranking:
    """Compare `topic` with the other comments or, if there are none, with general Chinese."""
    scope = all_topics.select_topic(topic)
    if scope.comment_count < all_topics.comment_count:
        scores, baseline_name = _score_against_other_topics(scope, all_topics), "the other comments"
    else:
        scores, baseline_name = _score_against_background(scope), "general Chinese"
    scores = scores.filter(pl.col("word").str.len_chars() > 1)
    sampler, warnings = Sampler(scope), check_segmentation(scope.days)
    rows = build_rows(scores.filter(pl.col("distinct_text_count") > 1), scope, sampler, limit)
    if not rows and (rows := build_rows(scores, scope, sampler, limit)):
        warnings.append("no ranked word occurs in two texts, so each row is based on a single text")
    return Ranking(f"{scope}, against {baseline_name}", rows, warnings, is_trend=False)


def _score_against_background(scope: Scope) -> pl.DataFrame:
    observed, expected = pl.col("distinct_text_count"), pl.col("expected_count")
    return (
        add_background_frequency(scope.word_counts)
        .with_columns(expected_count=pl.col("background_frequency") * scope.distinct_text_count)
        .filter(observed > expected)
        .with_columns(score=compute_one_sample_g2(observed, expected))
    )


def _score_against_other_topics(scope: Scope, all_topics: Scope) -> pl.DataFrame:
    observed, overall = pl.col("distinct_text_count"), pl.col("distinct_text_count_overall")
    comment_count = pl.col("comment_count")
    # `overall` counts a text once even if several topics have it, so `overall - observed` can be
    # too low. The comment count of the other topics gives a second estimate.
    other_comment_count = pl.col("comment_count_overall") - comment_count
    estimate = (other_comment_count * observed / comment_count).clip(upper_bound=overall)
    counts = (
        scope.word_counts.join(all_topics.word_counts, "word", how="right", suffix="_overall")
        .with_columns(baseline_count=pl.max_horizontal(overall - observed.fill_null(0), estimate))
        .fill_null(0)
    )
    target_size = scope.distinct_text_count
    total_size = sum(int(day.topics["distinct_texts"].sum()) for day in scope.days)
    expected_ratio = estimate_expected_ratio(counts, target_size, total_size - target_size)
    return score_against_baseline(counts, pl.lit(expected_ratio))
