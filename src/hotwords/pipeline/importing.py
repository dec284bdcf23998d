"""Splitting a history export into inbox days."""

import logging
import shutil
from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import polars as pl

from hotwords.errors import NoInputError
from hotwords.inputs import IMPORTED_SUFFIX, read_rows
from hotwords.inputs.arguments import resolve_files
from hotwords.inputs.ingestion import IngestionResult, ingest_sources
from hotwords.model.attempt import SUCCESS_MARKER
from hotwords.model.manifest import RowCounts
from hotwords.model.tables import COMMENTS
from hotwords.pipeline.context import PipelineContext
from hotwords.pipeline.inbox import Inbox
from hotwords.storage.file_store import FileStore, compute_digest
from hotwords.utils.frame_files import read_batch

log = logging.getLogger(__name__)


def import_into_inbox(context: PipelineContext, paths: Sequence[Path]) -> dict[date, int]:
    """Add the comments of `paths` to their days, and return the comment count of each day."""
    settings = context.settings
    comment_counts: Counter[date] = Counter()
    row_counts = RowCounts()
    day_files_by_name: dict[str, dict[date, Path]] = {}
    with context.engine.create_staging_directory() as staging_directory:
        for display_name, path in resolve_files(paths, staging_directory):
            # Named by content, so that importing it again with any options replaces the files.
            name = f"import-{compute_digest(path)[:16]}{IMPORTED_SUFFIX}"
            if name in day_files_by_name:
                continue
            directory = staging_directory / name
            directory.mkdir()
            frames = read_rows(path, settings, name=display_name, need_time=True)
            result = ingest_sources([(display_name, frames)], directory)
            rejects_hint = _store_rejects(context.store, result, directory)
            result.validate_counts(settings.max_reject_share, rejects_hint)
            day_files_by_name[name] = _split_by_day(
                result, directory, settings.timezone, comment_counts
            )
            row_counts += result.row_counts
        if not day_files_by_name:
            raise NoInputError("no files to import")
        changed_count = sum(
            _sync_day_files(context.inbox, name, files) for name, files in day_files_by_name.items()
        )
    log.info("%s", row_counts)
    log.info(
        "%d days from %s to %s; %d files changed in %s",
        len(comment_counts),
        min(comment_counts),
        max(comment_counts),
        changed_count,
        context.inbox.store.get_location(""),
    )
    log.info("The first and last day may be partial: an export seldom starts or ends at midnight.")
    return dict(sorted(comment_counts.items()))


def _store_rejects(store: FileStore, result: IngestionResult, directory: Path) -> str:
    """Return a sentence that says where the rejects are, if there are any."""
    if not result.row_counts.rejected_count:
        return ""
    local_path = directory / "rejects.csv"
    with local_path.open("wb") as stream:
        result.rejects.write_csv(stream)
    path = f"imports/rejects-{compute_digest(local_path)[:16]}.csv"
    with store.create_file(path) as temporary_path:
        shutil.copyfile(local_path, temporary_path)
    return f"All are in {store.get_location(path)}."


def _split_by_day(
    result: IngestionResult, directory: Path, timezone: str, comment_counts: Counter[date]
) -> dict[date, Path]:
    """Write one JSON Lines file per day, and add each day's rows to `comment_counts`."""
    time = pl.col("time")
    zoned_time = time.dt.replace_time_zone(timezone, ambiguous="earliest", non_existent="null")
    time_text = zoned_time.dt.to_string("%Y-%m-%dT%H:%M:%S%.f%:z").fill_null(
        time.dt.to_string("iso")
    )
    day_files = {}
    for path in result.batch_paths:
        rows = read_batch(path, *COMMENTS).with_columns(time_text, day=time.dt.date())
        for (day,), day_rows in rows.group_by("day"):
            day_files[day] = directory / f"{day}.jsonl"
            comment_counts[day] += day_rows.height
            with day_files[day].open("ab") as stream:
                day_rows.select(*COMMENTS).write_ndjson(stream)
    return day_files


def _sync_day_files(inbox: Inbox, name: str, day_files: dict[date, Path]) -> int:
    """Make `day_files` the only inbox files called `name`. Return how many files changed."""
    store, changed_count = inbox.store, 0
    for day, local_path in sorted(day_files.items()):
        path, marker_path = f"{day}/{name}", f"{day}/{SUCCESS_MARKER}"
        if not _has_same_content(store, path, local_path):
            changed_count += 1
            with store.create_file(path) as temporary_path:
                shutil.copyfile(local_path, temporary_path)
        marker, file = store.get_info(marker_path), store.get_info(path)
        if marker is None or (file and marker.modified_at < file.modified_at):
            store.write_bytes(marker_path, b"")
    # An earlier import with another time column or time zone may have used other days.
    for day in set(inbox.list_days()) - day_files.keys():
        if store.get_info(f"{day}/{name}"):
            changed_count += 1
            store.delete_path(f"{day}/{name}")
    return changed_count


def _has_same_content(store: FileStore, path: str, local_path: Path) -> bool:
    if store.get_info(path) is None:
        return False
    with store.fetch_file(path) as existing_path:
        return compute_digest(existing_path) == compute_digest(local_path)
