"""The rankings, histories and completeness checks that the report shows."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import polars as pl

from hotwords.analysis.day_checks import check_segmentation
from hotwords.analysis.defaults import DEFAULT_BASELINE_DAYS, DEFAULT_HISTORY_DAYS
from hotwords.analysis.ranking.result import RankingRow, convert_rows_to_frame
from hotwords.analysis.report.rendering import render_page
from hotwords.analysis.scope import Scope
from hotwords.analysis.top import rank_top_words
from hotwords.analysis.trending import NoBaselineError, rank_trending_words
from hotwords.analysis.word_history import build_history_scope, read_daily_counts
from hotwords.engines.protocol import ReadPart
from hotwords.errors import SettingsError
from hotwords.operations.status import list_statuses
from hotwords.pipeline.context import PipelineContext
from hotwords.pipeline.nightly import describe_low_volume
from hotwords.warehouse.published import PublishedDay

_MAX_TRENDING_ROWS = 10
_MAX_TOP_ROWS = 12
_MAX_TOPICS = 30
_MAX_ROWS_PER_TOPIC = 8


class TopicSummary(NamedTuple):
    name: str
    comment_count: int
    rows: list[RankingRow]


@dataclass(frozen=True)
class ReportData:
    """The fields are the variables of `page.html`."""

    published: PublishedDay
    completeness_warnings: list[str]  # The reasons why the day may be incomplete.
    other_warnings: list[str]
    has_baseline: bool
    trending_rows: list[RankingRow]
    top_rows: list[RankingRow]
    largest_topics: list[TopicSummary]
    topic_count: int
    word_history: pl.DataFrame  # The daily counts of each row's base token.
    volume_history: pl.DataFrame  # day, comment_count

    def to_frame(self) -> pl.DataFrame:
        sections = [
            ("rising", None, self.trending_rows),
            ("top", None, self.top_rows),
            *(("topic", topic.name, topic.rows) for topic in self.largest_topics),
        ]
        return pl.concat(
            convert_rows_to_frame(rows).select(
                pl.lit(section).alias("section"), pl.lit(topic, pl.String).alias("topic"), pl.all()
            )
            for section, topic, rows in sections
        )

    def render_text(self) -> str:
        return render_page(vars(self))


@dataclass(frozen=True)
class _CachingPublishedDay(PublishedDay):
    """Reads each part of `comments` only once, because every topic samples the same parts."""

    @cached_property
    def _cached_parts(self) -> list[ReadPart]:
        return [cache(read_part) for read_part in super().list_comment_parts()]

    def list_comment_parts(self) -> list[ReadPart]:
        return self._cached_parts


def build_report_data(context: PipelineContext, published: PublishedDay) -> ReportData:
    published = _CachingPublishedDay(
        published.warehouse, published.attempt, published.run, published.topics
    )
    scope, history_scope = Scope([published]), build_history_scope(published, DEFAULT_HISTORY_DAYS)
    top_rows = rank_top_words(scope, None, _MAX_TOP_ROWS).rows
    try:
        trend = rank_trending_words(published, None, DEFAULT_BASELINE_DAYS, _MAX_TRENDING_ROWS)
    except NoBaselineError:
        has_baseline, trending_rows, trend_warnings = False, [], []
    else:
        has_baseline, trending_rows, trend_warnings = True, trend.rows, trend.warnings
    base_tokens = [row.base_token.word for row in trending_rows + top_rows]
    volumes = [{"day": day.day, "comment_count": day.comment_count} for day in history_scope.days]
    completeness_warnings, status_warnings = _check_completeness(context, published)
    return ReportData(
        published=published,
        completeness_warnings=completeness_warnings,
        other_warnings=status_warnings + (trend_warnings or check_segmentation(history_scope.days)),
        has_baseline=has_baseline,
        trending_rows=trending_rows,
        top_rows=top_rows,
        largest_topics=_summarize_largest_topics(scope),
        topic_count=scope.topic_counts.height,
        word_history=read_daily_counts(history_scope, base_tokens),
        volume_history=pl.DataFrame(volumes).upsample("day", every="1d"),
    )


def _summarize_largest_topics(scope: Scope) -> list[TopicSummary]:
    summaries = []
    for name, comment_count, _ in scope.topic_counts.head(_MAX_TOPICS).iter_rows():
        if comment_count < scope.comment_count:  # A topic with all comments would repeat `top`.
            ranking = rank_top_words(scope, name, _MAX_ROWS_PER_TOPIC)
            rows = [row for row in ranking.rows if row.distinct_text_count > 1]
            summaries.append(TopicSummary(name, comment_count, rows))
    return summaries


def _check_completeness(
    context: PipelineContext, published: PublishedDay
) -> tuple[list[str], list[str]]:
    """Return the reasons why the day may be incomplete, and the other warnings of its status."""
    completeness_warnings, status_warnings = [], []
    try:
        (status,) = list_statuses(context, published.day, published.day)
    except SettingsError, OSError:  # The tables may be readable although the inbox is not.
        completeness_warnings.append("the input could not be checked for late files")
    else:
        if status.state == "stale":
            completeness_warnings.append(f"out of date: {status.reason}")
        elif status.reason:
            status_warnings.append(status.reason)
    counts = published.row_counts
    if counts.rejected_count:
        completeness_warnings.append(
            f"{counts.rejected_count:,} of {counts.read_count:,} rows were rejected"
        )
    if description := describe_low_volume(published, context.settings.low_volume_share):
        completeness_warnings.append(f"low volume: {description}")
    return completeness_warnings, status_warnings
