"""Rows from many files as batches of valid comments on disk, with every row accounted for."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from hotwords.errors import InputError, NoInputError
from hotwords.inputs.batches import BatchWriter
from hotwords.inputs.deduplication import find_duplicates, hash_comment_keys
from hotwords.inputs.rejects import RejectLog
from hotwords.model.manifest import RowCounts
from hotwords.utils.frame_files import read_batch

log = logging.getLogger(__name__)

CONFLICT_REASON = "an earlier row has this id with another text"
_MAX_EXAMPLES = 5

# A file's display name, and its frames as `read_rows` yields them.
type Source = tuple[str, Iterable[pl.DataFrame]]


@dataclass(frozen=True)
class IngestionResult:
    file_names: list[str]
    row_counts: RowCounts
    text_bytes: int
    rejects: RejectLog
    unfiltered_batch_paths: list[Path]
    row_masks: dict[Path, pl.Series]  # The rows to keep, for each batch that has duplicates.

    @cached_property
    def batch_paths(self) -> list[Path]:
        """The batches, rewritten without their duplicates."""
        for path, mask in self.row_masks.items():
            if mask.any():
                read_batch(path).filter(mask).write_ipc(path)
            else:
                path.unlink()
        return [path for path in self.unfiltered_batch_paths if path.exists()]

    def validate_counts(self, max_reject_ratio: float, rejects_hint: str) -> None:
        """Raise on too many rejects or no comments. `rejects_hint` says where all rejects are."""
        counts, examples = self.row_counts, self.rejects.read_first_rows(_MAX_EXAMPLES)
        if CONFLICT_REASON in examples["reason"]:
            rejects_hint += " If the ids are only row numbers, use --id-column none."
        lines = (f"  {file}, line {line}: {reason}" for file, line, reason, *_ in examples.rows())
        details = "\n".join([*lines, rejects_hint])
        if counts.rejected_count > max(1, max_reject_ratio * counts.read_count):
            raise InputError(
                f"too many rejects: {counts}. The limit is {max_reject_ratio * 100:g}% "
                f"(HOTWORDS_MAX_REJECT_SHARE).\n{details}"
            )
        if not counts.accepted_count:
            message = f"no comments in {', '.join(self.file_names[:_MAX_EXAMPLES])}"
            if len(self.file_names) > _MAX_EXAMPLES:
                message += ", …"
            raise NoInputError(f"{message}\n{details}" if counts.rejected_count else message)
        if counts.rejected_count:
            log.warning("rejected rows:\n%s", details)


def ingest_sources(
    sources: Iterable[Source], directory: Path, on_batch: Callable[[Path], object] | None = None
) -> IngestionResult:
    """Write `sources` to `directory`. `on_batch` gets each batch before it is deduplicated."""
    file_names: list[str] = []
    keys: dict[Path, pl.Series] = {}

    def register_batch(path: Path, batch: pl.DataFrame) -> None:
        if on_batch:
            on_batch(path)
        keys[path] = hash_comment_keys(batch)

    counts = RowCounts()
    writer, rejects = BatchWriter(directory, register_batch), RejectLog(directory, file_names)
    for file_index, (name, frames) in enumerate(sources):
        file_names.append(name)
        for frame in frames:
            counts.read_count += frame.height
            rows = frame.with_columns(file=pl.lit(file_index, pl.UInt32))
            if rows["reject"].null_count() < rows.height:
                rejects.add_rows(rows.drop_nulls("reject"))
                rows = rows.filter(pl.col("reject").is_null())
            writer.add_rows(rows.drop("reject"))
    writer.flush_buffer()

    counts.accepted_count = sum(map(len, keys.values()))
    row_masks = {}
    for path, duplicates in find_duplicates(writer.paths, list(keys.values())):
        conflicts = duplicates.filter("is_conflict")["row"]
        if len(conflicts):
            rejects.add_rows(
                read_batch(path)[conflicts].with_columns(reject=pl.lit(CONFLICT_REASON))
            )
        counts.duplicate_count += len(duplicates) - len(conflicts)
        counts.accepted_count -= len(duplicates)
        mask = pl.repeat(True, len(keys[path]), eager=True)
        row_masks[path] = mask.scatter(duplicates["row"], False)
    counts.rejected_count = rejects.row_count
    return IngestionResult(file_names, counts, writer.text_bytes, rejects, writer.paths, row_masks)
