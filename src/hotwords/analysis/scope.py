"""The comments that a query covers: some published days, and optionally one topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import islice

import polars as pl

from hotwords.analysis.formatting import format_suggestions
from hotwords.errors import HotwordsError
from hotwords.model.days import list_days
from hotwords.text.lexicon import Lexicon
from hotwords.utils.threads import map_in_threads
from hotwords.warehouse.published import PublishedDay, Warehouse

_WORD_COUNT_COLUMNS = {"comment_count": "df", "distinct_text_count": "distinct_df"}
_TOPIC_COUNT_COLUMNS = {"comment_count": "comments", "distinct_text_count": "distinct_texts"}


@dataclass(frozen=True)
class Scope:
    """Each frame of counts has the columns `comment_count` and `distinct_text_count`.

    `distinct_text_count` counts comments with the same token sequence once per day.
    """

    days: list[PublishedDay]  # Oldest first.
    topic: str | None = None

    def __str__(self) -> str:
        topic_label = "" if self.topic is None else f", topic {self.topic!r}"
        return (
            f"{self.date_label}{topic_label}: {self.comment_count:,} comments, "
            f"{self.distinct_text_count:,} distinct texts"
        )

    @property
    def lexicon(self) -> Lexicon:
        return self.days[-1].lexicon

    @property
    def date_label(self) -> str:
        start_day, end_day = self.days[0].day, self.days[-1].day
        return str(start_day) if start_day == end_day else f"{start_day} to {end_day}"

    @cached_property
    def comment_count(self) -> int:
        return self._sum_counts(run_column="kept", topic_column="comments")

    @cached_property
    def distinct_text_count(self) -> int:
        return self._sum_counts(run_column="distinct_texts", topic_column="distinct_texts")

    def _sum_counts(self, run_column: str, topic_column: str) -> int:
        if self.topic is None:
            return sum(day.run[run_column] for day in self.days)
        return sum(
            int(day.topics.filter(topic=self.topic)[topic_column].sum()) for day in self.days
        )

    @cached_property
    def word_counts(self) -> pl.DataFrame:
        """The counts of each `word`, summed over the days."""
        return _sum_frames(self.read_daily_word_counts(), "word")

    @cached_property
    def topic_counts(self) -> pl.DataFrame:
        """The counts of each non-null `topic` of the days, the largest first."""
        frames = [day.topics.select("topic", **_TOPIC_COUNT_COLUMNS) for day in self.days]
        counts = _sum_frames(frames, "topic").drop_nulls("topic")
        return counts.sort("comment_count", "topic", descending=[True, False])

    def read_daily_word_counts(self, predicate: pl.Expr | bool = True) -> list[pl.DataFrame]:
        """Return one frame per day, with the counts of each `word` that matches `predicate`."""
        if self.topic is None:
            return self._read_counts("word_stats", predicate, "word")
        return self._read_counts("topic_words", (pl.col("topic") == self.topic) & predicate, "word")

    def read_topic_word_counts(self, topics: Sequence[str]) -> pl.DataFrame:
        """Return the counts by `topic` and `word` for `topics`, summed over the days."""
        frames = self._read_counts("topic_words", pl.col("topic").is_in(topics), "topic", "word")
        return _sum_frames(frames, "topic", "word")

    def _read_counts(self, table: str, predicate: pl.Expr | bool, *keys: str) -> list[pl.DataFrame]:
        frames = map_in_threads(lambda day: day.read_table(table, predicate), self.days)
        return [frame.select(*keys, **_WORD_COUNT_COLUMNS) for frame in frames]

    def select_topic(self, topic: str | None) -> Scope:
        """Return the same days restricted to `topic`, or raise if it has no comments."""
        if topic is None:
            return self
        scope = Scope(self.days, topic)
        if scope.comment_count:
            return scope
        topics = self.topic_counts["topic"]
        if topics.is_empty():
            raise HotwordsError(
                f"cannot select --topic {topic!r}: the comments of {self.date_label} have no "
                "topics; name their column with --topic-column when you run the day"
            )
        raise HotwordsError(
            f"{self.date_label} has no topic {topic!r}; try {format_suggestions(topic, topics)}"
        )


def _sum_frames(frames: list[pl.DataFrame], *keys: str) -> pl.DataFrame:
    return frames[0] if len(frames) == 1 else pl.concat(frames).group_by(keys).sum()


def list_days_before(published: PublishedDay, limit: int) -> list[PublishedDay]:
    """Return the last `limit` published days before `published`, oldest first."""
    warehouse = published.warehouse
    candidates = (day for day in reversed(warehouse.list_candidate_days()) if day < published.day)
    return list(islice(filter(None, map(warehouse.find_day, candidates)), limit))[::-1]


def list_days_between(
    warehouse: Warehouse, start_day: date | None, end_day: date | None
) -> list[PublishedDay]:
    """Return the published days of an inclusive range, oldest first. None is an open bound."""
    if start_day and end_day:
        list_days(start_day, end_day)  # Raises if `start_day` is after `end_day`.
    candidates = (
        day
        for day in warehouse.list_candidate_days()
        if (start_day or date.min) <= day <= (end_day or date.max)
    )
    days = list(filter(None, map_in_threads(warehouse.find_day, candidates)))
    if not days:
        bounds = {"--from": start_day, "--to": end_day}
        options = " ".join(f"{option} {day}" for option, day in bounds.items() if day)
        latest_day = warehouse.require_day(None).day
        raise HotwordsError(
            f"no day in the range {options} is published; the latest day is {latest_day}"
        )
    return days
