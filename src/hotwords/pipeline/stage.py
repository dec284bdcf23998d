"""The first stage: a day's files become the validated comments of a new attempt."""

import logging
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date
from pathlib import Path

from hotwords.errors import NoInputError, TransientError
from hotwords.inputs import read_rows
from hotwords.inputs.ingestion import IngestionResult, Source, ingest_sources
from hotwords.inputs.lexicon_files import load_lexicon
from hotwords.model.attempt import MANIFEST_FILE, REJECTS_FILE, Attempt
from hotwords.model.manifest import Manifest, ManifestFile
from hotwords.pipeline.context import PipelineContext
from hotwords.pipeline.fingerprint import build_scoring_config, compute_fingerprint
from hotwords.pipeline.losses import require_no_loss
from hotwords.pipeline.publish import resume_interrupted_publish
from hotwords.storage.file_store import compute_digest, write_json
from hotwords.text.lexicon_checks import warn_of_unmatchable_words
from hotwords.utils.frame_files import read_batch

log = logging.getLogger(__name__)


def stage_day(context: PipelineContext, day: date, *, force: bool = False) -> Attempt | None:
    """Return the new attempt, or None if `day` is published from the same input and settings."""
    store, inbox = context.store, context.inbox
    published = resume_interrupted_publish(context, day)
    attempt = Attempt.create(day, after=published.attempt if published else None)
    versions = inbox.get_versions(day)
    if not versions:
        location = inbox.store.get_location(str(day))
        raise NoInputError(f"no comments for {day}: no input files in {location}")
    with context.record_failure(attempt, "stage"):
        lexicon = load_lexicon(context.settings)
    config = build_scoring_config(context.settings, lexicon)
    if (
        published
        and not force
        and published.scoring_config == config
        and not inbox.find_changes(day, published.manifest.files)
    ):
        log.info("%s is unchanged, so it is skipped; --force recomputes it", day)
        return None

    with (
        context.record_failure(attempt, "stage", versions),
        context.engine.create_staging_directory() as directory,
    ):
        for name, content in lexicon.to_snapshot().items():
            store.write_bytes(attempt.get_path(name), content)
        warn_of_unmatchable_words(lexicon)
        result, files = _ingest_day(context, attempt, versions, directory)
        rejects_path = attempt.get_path(REJECTS_FILE)
        if result.row_counts.rejected_count:
            with store.create_file(rejects_path) as path, path.open("wb") as stream:
                result.rejects.write_csv(stream)
        rejects_hint = f"All are in {store.get_location(rejects_path)}."
        result.validate_counts(context.settings.max_reject_share, rejects_hint)
        if published and not force:
            require_no_loss(published, files, config, map(read_batch, result.batch_paths))
        context.engine.stage_comments(attempt, result.batch_paths)
        manifest = Manifest(
            files=files,
            scoring_config=config,
            fingerprint=compute_fingerprint(files, config),
            row_counts=result.row_counts,
            text_bytes=result.text_bytes,
            is_forced=force,
            replaced_attempt_id=published.attempt.id if published else None,
        )
        write_json(store, attempt.get_path(MANIFEST_FILE), manifest)
    log.info(
        "%s is staged in %s: %s", day, store.get_location(attempt.get_path()), result.row_counts
    )
    return attempt


def _ingest_day(
    context: PipelineContext, attempt: Attempt, versions: dict[str, str], directory: Path
) -> tuple[IngestionResult, list[ManifestFile]]:
    files = []

    def iterate_sources() -> Generator[Source]:
        for name, version in versions.items():
            inbox_path = f"{attempt.day}/{name}"
            with (
                context.inbox.store.fetch_file(inbox_path) as path,
                ThreadPoolExecutor() as executor,
            ):
                digest = executor.submit(compute_digest, path)
                archiving = executor.submit(context.engine.archive_input_file, attempt, name, path)
                yield inbox_path, read_rows(path, context.settings, name=inbox_path)
                files.append(ManifestFile(name, version, digest.result()))
                archiving.result()

    try:
        with closing(iterate_sources()) as sources:
            result = ingest_sources(sources, directory)
    except Exception:
        _require_unmodified(context, attempt.day, versions)  # A partial upload is not bad input.
        raise
    _require_unmodified(context, attempt.day, versions)
    return result, files


def _require_unmodified(context: PipelineContext, day: date, versions: dict[str, str]) -> None:
    current_versions = context.inbox.get_versions(day)
    for name, version in versions.items():
        if current_versions.get(name) != version:
            raise TransientError(f"{day}/{name} changed while it was read; run the day again")
