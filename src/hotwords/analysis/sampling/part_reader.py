"""Reading a scope's comments incrementally, in an order that covers its days and hours evenly."""

from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import NamedTuple

import polars as pl

from hotwords.analysis.scope import Scope
from hotwords.engines.protocol import ReadPart
from hotwords.utils.threads import map_in_threads
from hotwords.warehouse.published import PublishedDay

MAX_ROWS_READ = 1_000_000  # No further part is read after this many comments.
_PARTS_PER_BATCH = 2  # A single part covers only one time interval of one day.


class _Part(NamedTuple):
    day: date
    read_rows: ReadPart


class PartReader:
    """Yields batches of parts with the columns `text` and `day`. Each part is read only once."""

    def __init__(self, scope: Scope) -> None:
        self._topic = scope.topic
        self._unread_parts = _interleave_parts(scope.days)
        self._cached_batches: list[list[pl.DataFrame]] = []
        self._row_count = 0

    def __iter__(self) -> Iterator[list[pl.DataFrame]]:
        yield from list(self._cached_batches)
        while self._row_count < MAX_ROWS_READ and (
            parts := list(islice(self._unread_parts, _PARTS_PER_BATCH))
        ):
            frames, row_counts = zip(*map_in_threads(self._read_part, parts), strict=True)
            self._row_count += sum(row_counts)
            self._cached_batches.append(list(frames))
            yield self._cached_batches[-1]

    def _read_part(self, part: _Part) -> tuple[pl.DataFrame, int]:
        """Return the rows of the scope's topic, and the row count of the entire part."""
        rows = part.read_rows()
        topic_rows = rows if self._topic is None else rows.filter(topic=self._topic)
        return topic_rows.select("text", day=part.day), rows.height


def _interleave_parts(days: list[PublishedDay]) -> Iterator[_Part]:
    """Yield one part of each day, each from a different time of day, and then the other parts."""
    deferred_parts = []
    for offset, day_index in enumerate(_list_bit_reversed_indexes(len(days))):
        day, readers = days[day_index].day, days[day_index].list_comment_parts()
        first_part, *other_parts = [
            _Part(day, readers[(index + offset) % len(readers)])
            for index in _list_bit_reversed_indexes(len(readers))
        ]
        yield first_part
        deferred_parts += other_parts
    yield from deferred_parts


def _list_bit_reversed_indexes(count: int) -> list[int]:
    """Return `range(count)` in an order whose prefixes are evenly spaced: 0, 2, 1, 3."""
    return sorted(range(count), key=lambda index: f"{index:032b}"[::-1])
