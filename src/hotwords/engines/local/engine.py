"""The jobs on a process pool, and the tables as Parquet files."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path

import polars as pl

from hotwords.engines.job_output import COUNT_PART, WORDS_PART, encode_count_line, get_part_name
from hotwords.engines.local import steps
from hotwords.engines.protocol import Connections, HealthCheck, JobRequest, ReadPart
from hotwords.engines.scoring import load_scorer
from hotwords.errors import VerifyError
from hotwords.model.attempt import (
    SUCCESS_MARKER,
    SUMMARY_FILE,
    TABLE_FILE,
    Attempt,
    get_partition_path,
)
from hotwords.model.manifest import JobSummary
from hotwords.model.part_files import encode_topic_frequencies
from hotwords.model.tables import COMMENT_KEYWORDS, COMMENTS, TABLES
from hotwords.settings import Settings
from hotwords.storage.file_store import CheckLock, check_write_access, read_json, write_json
from hotwords.storage.local import LocalFileStore
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.scores import Keywords
from hotwords.utils.frame_files import read_batch, scan_parquet, write_parquet
from hotwords.utils.temporary_files import create_temporary_directory, delete_orphaned_directories
from hotwords.utils.tsv import encode_tsv

_ROWS_PER_PART = 250_000


class LocalEngine:
    """Implements `Engine`, which documents the methods."""

    def __init__(self, settings: Settings, connections: Connections | None = None) -> None:
        self.store = LocalFileStore(settings.data_directory)
        self._root = settings.data_directory
        self._settings = settings

    def open_inbox_store(self) -> LocalFileStore:
        return LocalFileStore(self._settings.inbox_location)

    def create_staging_directory(self) -> AbstractContextManager[Path]:
        # On the attempts' file system, so that staging is a rename. /tmp may also be a tmpfs.
        self._root.mkdir(parents=True, exist_ok=True)
        return create_temporary_directory(self._root)

    def archive_input_file(self, attempt: Attempt, name: str, path: Path) -> None:
        """Do nothing, because the inbox is already on this machine."""

    def stage_comments(self, attempt: Attempt, batch_paths: Sequence[Path]) -> None:
        batches = (read_batch(path, *COMMENTS) for path in batch_paths)
        with self.store.create_file(attempt.get_table_path("comments", TABLE_FILE)) as table_path:
            write_parquet(batches, COMMENTS, table_path)
        staged_directory = self._root / attempt.get_work_path("staged")
        staged_directory.mkdir(parents=True)
        for path in batch_paths:
            path.rename(staged_directory / path.name)

    def build_job_command(self, request: JobRequest) -> list[str]:
        return []

    def run_job(self, request: JobRequest, on_tracking_url: Callable[[str], None]) -> None:
        output_directory = self._root / request.attempt.get_output_path(request.job)
        output_directory.mkdir(parents=True)
        run_step = {
            "term_frequency": self._count_terms,
            "document_frequency": self._count_frequencies,
            "tfidf": self._score_comments,
        }[request.job]
        summary = run_step(request, output_directory)
        write_json(self.store, request.attempt.get_output_path(request.job, SUMMARY_FILE), summary)
        (output_directory / SUCCESS_MARKER).touch()

    def _count_terms(self, request: JobRequest, output_directory: Path) -> JobSummary:
        staged_directory = self._root / request.attempt.get_work_path("staged")
        with steps.open_term_counter(
            output_directory,
            request.lexicon,
            request.manifest.scoring_config.weighting,
            self._settings.workers,
            request.manifest.text_bytes,
            with_signatures=True,
        ) as counter:
            for batch_path in sorted(staged_directory.iterdir()):
                counter.submit_batch(batch_path)
            list(counter.iterate_counts())
        (output_directory / COUNT_PART).write_bytes(encode_count_line(counter.comment_count))
        return JobSummary(counter.comment_count, counter.entry_count)

    def _list_counts_paths(self, attempt: Attempt) -> list[Path]:
        return sorted((self._root / attempt.get_output_path("term_frequency")).glob("*.arrow"))

    def _count_frequencies(self, request: JobRequest, output_directory: Path) -> JobSummary:
        frequencies = steps.sum_day_frequencies(self._list_counts_paths(request.attempt))
        parts = {
            get_part_name(0): encode_topic_frequencies(frequencies.topics),
            COUNT_PART: encode_count_line(frequencies.comment_count),
            WORDS_PART: encode_tsv(frequencies.words.sort("word")),
        }
        for name, content in parts.items():
            (output_directory / name).write_bytes(content)
        return JobSummary(frequencies.comment_count, frequencies.entry_count)

    def _score_comments(self, request: JobRequest, output_directory: Path) -> JobSummary:
        attempt = request.attempt
        scorer = load_scorer(
            self._root / attempt.get_output_path("document_frequency"),
            request.manifest.scoring_config.weighting,
            request.lexicon,
        )
        batch_sizes, token_entry_counts = [], []

        def iterate_tables() -> Iterator[pl.DataFrame]:
            counts_paths = self._list_counts_paths(attempt)
            for keywords in steps.score_batches(counts_paths, scorer, lambda batch: batch):
                batch_sizes.append((keywords.comments.height, keywords.entries.height))
                token_entry_counts.append(keywords.token_entry_count)
                yield keywords.to_table()

        with self.store.create_file(str(output_directory / TABLE_FILE)) as table_path:
            write_parquet(iterate_tables(), COMMENT_KEYWORDS, table_path)
            output_bytes = table_path.stat().st_size
        comment_count = sum(count for count, _ in batch_sizes)
        return JobSummary(comment_count, sum(token_entry_counts), output_bytes, batch_sizes)

    def cancel_job(self) -> None:
        """Do nothing, because the workers exit with this process."""

    def commit_partitions(self, attempt: Attempt, check_lock: CheckLock) -> None:
        with self.create_staging_directory() as directory:
            for table in filter(lambda name: name != "runs", TABLES):
                target = self._root / get_partition_path(table, attempt.day)
                target.parent.mkdir(parents=True, exist_ok=True)
                os.link(self._root / attempt.get_table_path(table, TABLE_FILE), directory / table)
                check_lock()
                (directory / table).replace(target)

    def _scan_table(self, attempt: Attempt, table: str) -> pl.LazyFrame:
        return scan_parquet(self._root / attempt.get_table_path(table, TABLE_FILE))

    def list_comment_parts(self, attempt: Attempt) -> list[ReadPart]:
        table = self._scan_table(attempt, "comments")
        offsets = range(0, table.select(pl.len()).collect().item(), _ROWS_PER_PART)
        return [table.slice(offset, _ROWS_PER_PART).collect for offset in offsets]

    def read_keywords(self, attempt: Attempt) -> Iterator[Keywords]:
        summary_path = attempt.get_output_path("tfidf", SUMMARY_FILE)
        summary = read_json(self.store, summary_path, JobSummary)
        if summary is None:
            raise VerifyError(f"{self.store.get_location(summary_path)} is missing")
        key = ["comment_id", "topic"]
        all_comments = self._scan_table(attempt, "comments").select(key)
        all_entries = self._scan_table(attempt, "comment_keywords")
        comment_offset = entry_offset = 0
        for comment_count, entry_count in summary.batch_sizes:
            comments = all_comments.slice(comment_offset, comment_count).collect()
            entries = all_entries.slice(entry_offset, entry_count).collect()
            entries = entries.join(
                comments.with_row_index("row"), key, nulls_equal=True, maintain_order="left"
            )
            yield Keywords.from_ranked_entries(comments, entries)
            comment_offset += comment_count
            entry_offset += entry_count

    def delete_obsolete_files(self) -> None:
        delete_orphaned_directories(self._root)

    def list_health_checks(self, load_lexicon: Callable[[], Lexicon]) -> list[HealthCheck]:
        remediation = (
            "Give this user write access to HOTWORDS_HOME and free space, or choose another."
        )
        return [HealthCheck("storage", partial(check_write_access, self.store), remediation)]
