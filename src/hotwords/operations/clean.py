"""Deleting superseded attempts and intermediate files."""

import logging
import time
from datetime import date

from hotwords.engines.job_output import COUNT_PART, WORDS_PART
from hotwords.model.attempt import (
    JOB_NAMES,
    MANIFEST_FILE,
    PUBLISHED_MARKER,
    PUBLISHING_MARKER,
    VERIFIED_MARKER,
    Attempt,
    get_partition_path,
)
from hotwords.pipeline.context import PipelineContext
from hotwords.storage.file_store import FileStore
from hotwords.utils.temporary_files import delete_orphaned_directories
from hotwords.warehouse.attempts import has_marker, list_attempts, list_day_directories

log = logging.getLogger(__name__)

# A query may still be reading a replaced attempt, and a failed one may be retried.
GRACE_SECONDS = 24 * 3600


def delete_garbage(context: PipelineContext, *, dry_run: bool = False) -> list[str]:
    """Delete what no reader or run needs, and return the locations."""
    store, locations = context.store, []
    for day in list_day_directories(store, "attempts"):
        if not _list_garbage(context, day):
            continue
        with store.acquire_lock(str(day)) as check_lock:  # Excludes a concurrent publish.
            for path in _list_garbage(context, day):
                locations.append(store.get_location(path))
                if not dry_run:
                    check_lock()
                    store.delete_path(path)
    if not dry_run:
        delete_orphaned_directories()
        context.engine.delete_obsolete_files()
        log.info("removed %d superseded attempts and intermediate files", len(locations))
    return locations


def _list_garbage(context: PipelineContext, day: date) -> list[str]:
    store, current = context.store, context.warehouse.find_day(day)
    interrupted_attempt = context.warehouse.find_interrupted_publish(day, current)
    attempts = list_attempts(store, day)
    paths = []
    for index, attempt in enumerate(attempts):
        if attempt == interrupted_attempt:
            continue
        later_attempts = attempts[index + 1 :]
        if current and attempt == current.attempt:
            paths += _list_intermediate_paths(store, attempt)
        elif time.time() - _get_last_use_time(store, attempt, later_attempts) >= GRACE_SECONDS:
            paths += _list_unpublished_paths(store, attempt, is_latest=not later_attempts)
    return paths


def _list_unpublished_paths(store: FileStore, attempt: Attempt, is_latest: bool) -> list[str]:
    entries = store.list_directory(attempt.get_path())
    # These are deleted first, so that a late retry cannot publish a partly deleted attempt.
    names = [entry.name for entry in entries if entry.name in (VERIFIED_MARKER, MANIFEST_FILE)]
    if not is_latest:
        return [*map(attempt.get_path, names), attempt.get_path()]
    # `status` needs the failure record and the rejects of a day's latest attempt.
    names += [entry.name for entry in entries if entry.is_directory]
    return list(map(attempt.get_path, names))


def _list_intermediate_paths(store: FileStore, attempt: Attempt) -> list[str]:
    """Return everything in `work/` except the small files that the sensors check."""
    paths = []
    for directory in store.list_directory(attempt.get_work_path()):
        if directory.name not in JOB_NAMES:
            paths.append(attempt.get_work_path(directory.name))
            continue
        for file in store.list_directory(attempt.get_work_path(directory.name)):
            if file.name not in (COUNT_PART, WORDS_PART) and not file.name.startswith("_"):
                paths.append(attempt.get_work_path(directory.name, file.name))
    return paths


def _get_last_use_time(store: FileStore, attempt: Attempt, later_attempts: list[Attempt]) -> float:
    """Return the Unix time at which `attempt` was last written to, or was replaced."""
    directories = (attempt.get_path(), attempt.get_work_path(), attempt.get_path("tables"))
    times = [entry.modified_at for path in directories for entry in store.list_directory(path)]
    if has_marker(store, attempt, PUBLISHING_MARKER):
        paths = [later.get_path(PUBLISHED_MARKER) for later in later_attempts]
        paths.append(get_partition_path("runs", attempt.day))
        replacement = next(filter(None, map(store.get_info, paths)), None)
        times.append(replacement.modified_at if replacement else time.time())
    return max(times, default=attempt.started_at.timestamp())
