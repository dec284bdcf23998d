"""Checking that an attempt's counts are consistent, and writing its remaining tables."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

import msgspec
import polars as pl

from hotwords.engines.job_output import COUNT_PART, WORDS_PART
from hotwords.errors import VerifyError
from hotwords.model.attempt import TABLE_FILE, VERIFIED_MARKER, Attempt
from hotwords.model.manifest import Manifest
from hotwords.model.part_files import decode_topic_frequencies
from hotwords.model.tables import FORMAT_VERSION, RUNS, TABLES, WORD_STATS
from hotwords.pipeline import jobs
from hotwords.pipeline.context import PipelineContext
from hotwords.storage.file_store import FileStore
from hotwords.tfidf.document_frequencies import (
    compute_idf,
    split_topic_totals,
    summarize_topic_totals,
)
from hotwords.utils.frame_files import write_parquet
from hotwords.warehouse.attempts import has_marker, read_manifest


def verify_attempt(context: PipelineContext, attempt: Attempt) -> None:
    """Require that staging and all three jobs agree on the comment and entry counts."""
    store = context.store
    if has_marker(store, attempt, VERIFIED_MARKER):
        return
    manifest = read_manifest(store, attempt)
    with context.record_failure(attempt, "verify"):
        jobs.read_validated_count(store, attempt, "term_frequency")
        comment_count = jobs.read_validated_count(store, attempt, "document_frequency")
        words = jobs.read_validated_words(store, attempt, comment_count)
        summary = jobs.read_job_summary(store, attempt, "tfidf")
        files = store.list_directory(attempt.get_output_path("tfidf"))
        stored_bytes = sum(file.size for file in files if not file.name.startswith(("_", ".")))
        _require_count("comments were scored", summary.comment_count, comment_count)
        _require_count("words were scored", summary.entry_count, int(words["df"].sum()))
        _require_count("bytes of keywords are stored", stored_bytes, summary.output_bytes)

        topic_totals: list[pl.DataFrame] = []
        with ThreadPoolExecutor() as executor:  # On HDFS, writing a file is mostly latency.
            word_stats = words.with_columns(compute_idf(comment_count)).select(*WORD_STATS)
            writing = executor.submit(_write_table, store, attempt, "word_stats", [word_stats])
            topic_words = _read_topic_words(store, attempt, topic_totals)
            _write_table(store, attempt, "topic_words", topic_words)
            run = _build_run_row(attempt, manifest, pl.concat(topic_totals))
            _write_table(store, attempt, "runs", [run])
            writing.result()
        store.write_bytes(attempt.get_path(VERIFIED_MARKER), b"")


def _require_count(description: str, actual: int, expected: int) -> None:
    if actual != expected:
        raise VerifyError(f"{actual:,} {description}; expected {expected:,}")


def _read_topic_words(
    store: FileStore, attempt: Attempt, topic_totals: list[pl.DataFrame]
) -> Iterator[pl.DataFrame]:
    """Yield the second job's data parts. Their totals are appended to `topic_totals`."""
    for file in store.list_directory(attempt.get_output_path("document_frequency")):
        if file.name.startswith("part-") and file.name not in (COUNT_PART, WORDS_PART):
            content = store.read_bytes(attempt.get_output_path("document_frequency", file.name))
            rows = decode_topic_frequencies(content or b"")
            words, totals = split_topic_totals(rows)
            topic_totals.append(totals)
            yield words.sort("topic", "word")


def _build_run_row(attempt: Attempt, manifest: Manifest, totals: pl.DataFrame) -> pl.DataFrame:
    day_total, topics = summarize_topic_totals(totals)
    counts = manifest.row_counts
    accepted_count = counts.accepted_count
    _require_count("comments were counted for the day", day_total["comments"], accepted_count)
    _require_count("comments were counted by topic", int(topics["comments"].sum()), accepted_count)
    classified_count = accepted_count + counts.duplicate_count + counts.rejected_count
    _require_count("rows are accounted for", classified_count, counts.read_count)
    row = {
        "attempt": attempt.id,
        "rows_read": counts.read_count,
        "kept": accepted_count,
        "repeated": counts.duplicate_count,
        "rejected": counts.rejected_count,
        "distinct_texts": day_total["distinct_texts"],
        "topics": topics.to_dicts(),
        "settings": msgspec.json.encode(manifest.scoring_config).decode(),
        "fingerprint": manifest.fingerprint,
        "format_version": FORMAT_VERSION,
    }
    return pl.DataFrame([row], RUNS)


def _write_table(
    store: FileStore, attempt: Attempt, table: str, batches: Iterable[pl.DataFrame]
) -> None:
    with store.create_file(attempt.get_table_path(table, TABLE_FILE)) as path:
        write_parquet(batches, TABLES[table], path)
