"""Committing a verified attempt as a day's published tables."""

import logging
from datetime import date, datetime

import polars as pl

from hotwords.errors import VerifyError
from hotwords.model.attempt import (
    PUBLISHED_MARKER,
    PUBLISHING_MARKER,
    TABLE_FILE,
    VERIFIED_MARKER,
    Attempt,
    get_partition_path,
)
from hotwords.model.tables import RUNS
from hotwords.pipeline.context import PipelineContext
from hotwords.pipeline.losses import require_no_loss
from hotwords.storage.file_store import CheckLock
from hotwords.utils.frame_files import write_parquet
from hotwords.warehouse.attempts import has_marker, read_manifest
from hotwords.warehouse.published import PublishedDay

log = logging.getLogger(__name__)


def publish_attempt(context: PipelineContext, attempt: Attempt) -> bool:
    """Publish `attempt`. Return False instead if one that was staged later is published."""
    store = context.store
    manifest = read_manifest(store, attempt)
    with (
        context.record_failure(attempt, "load"),
        store.acquire_lock(str(attempt.day)) as check_lock,
    ):
        if not has_marker(store, attempt, VERIFIED_MARKER):
            raise VerifyError(f"the attempt {attempt.id} of {attempt.day} is not verified")
        current = _resume_with_lock(context, attempt.day, check_lock)
        if current and current.attempt > attempt:
            log.warning("a later attempt of %s is published, so this one is dropped", attempt.day)
            return False
        if not current or current.attempt != attempt:
            # Staging compared only with the attempt that was published at that time.
            if (
                current
                and current.attempt.id != manifest.replaced_attempt_id
                and not manifest.is_forced
            ):
                comments = (read_part() for read_part in context.engine.list_comment_parts(attempt))
                require_no_loss(current, manifest.files, manifest.scoring_config, comments)
            store.write_bytes(attempt.get_path(PUBLISHING_MARKER), b"")
            _commit_attempt(context, attempt, check_lock)
    log.info("%s is published: %s", attempt.day, manifest.row_counts)
    return True


def resume_interrupted_publish(context: PipelineContext, day: date) -> PublishedDay | None:
    """Finish an interrupted publish of `day`, if there is one, and return the published day."""
    current = context.warehouse.find_day(day)
    if context.warehouse.find_interrupted_publish(day, current) is None:
        return current
    with context.store.acquire_lock(str(day)) as check_lock:
        return _resume_with_lock(context, day, check_lock)


def _resume_with_lock(
    context: PipelineContext, day: date, check_lock: CheckLock
) -> PublishedDay | None:
    current = context.warehouse.find_day(day)
    if attempt := context.warehouse.find_interrupted_publish(day, current):
        log.info("resuming the interrupted publish of %s", day)
        _commit_attempt(context, attempt, check_lock)
        return context.warehouse.find_day(day)
    return current


def _commit_attempt(context: PipelineContext, attempt: Attempt, check_lock: CheckLock) -> None:
    store = context.store
    context.engine.commit_partitions(attempt, check_lock)
    now = datetime.now(context.settings.zone).replace(tzinfo=None)
    with store.fetch_file(attempt.get_table_path("runs", TABLE_FILE)) as path:
        run = pl.read_parquet(path.read_bytes())
    with store.create_file(get_partition_path("runs", attempt.day)) as path:
        write_parquet(
            [run.with_columns(published_at=pl.lit(now, RUNS["published_at"]))], RUNS, path
        )
        check_lock()
    store.write_bytes(attempt.get_path(PUBLISHED_MARKER), b"")
