"""The interface between the pipeline and an engine."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import polars as pl

from hotwords.model.attempt import Attempt, JobName
from hotwords.model.manifest import Manifest
from hotwords.storage.file_store import CheckLock, FileStore
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.scores import Keywords

type ReadPart = Callable[[], pl.DataFrame]


class Connections(NamedTuple):
    """Client factories that replace those built from the settings. Airflow passes its hooks."""

    create_hdfs_client: Callable[[], Any]  # Returns an hdfs.Client.
    connect_to_hive: Callable[[], Any]  # Returns a DB-API connection.
    # Identifies the DAG run. A job first kills the applications of the same owner's earlier tries.
    job_owner: str | None = None


class JobRequest(NamedTuple):
    attempt: Attempt
    job: JobName
    manifest: Manifest
    lexicon: Lexicon


class HealthCheck(NamedTuple):
    name: str
    function: Callable[[], str]  # Returns a description of the healthy state, or raises.
    remediation: str
    dependencies: tuple[str, ...] = ()  # The names of the checks that must pass first.


class Engine(Protocol):
    @property
    def store(self) -> FileStore:
        """The store of `attempts/` and `warehouse/`."""

    def open_inbox_store(self) -> FileStore:
        """Return the store that the setting `inbox` names."""

    def create_staging_directory(self) -> AbstractContextManager[Path]:
        """Yield a local temporary directory for the batches passed to `stage_comments`."""

    def archive_input_file(self, attempt: Attempt, name: str, path: Path) -> None:
        """Store an unmodified copy of an input file, if the engine keeps such copies."""

    def stage_comments(self, attempt: Attempt, batch_paths: Sequence[Path]) -> None:
        """Write validated batches as the table `comments` and as the first job's input."""

    def build_job_command(self, request: JobRequest) -> list[str]:
        """Return the external command that `run_job` executes, if any, without secrets."""

    def run_job(self, request: JobRequest, on_tracking_url: Callable[[str], None]) -> None:
        """Create the job's output directory. SUCCESS_MARKER appears only when it is complete."""

    def cancel_job(self) -> None:
        """Stop the work of a running `run_job` that would outlive this process."""

    def commit_partitions(self, attempt: Attempt, check_lock: CheckLock) -> None:
        """Atomically publish each table except `runs`, calling `check_lock` before each."""

    def list_comment_parts(self, attempt: Attempt) -> list[ReadPart]:
        """Return a reader for each part of the table `comments`, in input order."""

    def read_keywords(self, attempt: Attempt) -> Iterator[Keywords]:
        """Yield every comment's scored words, in input order."""

    def delete_obsolete_files(self) -> None:
        """Delete the engine's own unused files outside `attempts/`."""

    def list_health_checks(self, load_lexicon: Callable[[], Lexicon]) -> list[HealthCheck]:
        """Return the checks for `hotwords doctor`, starting with that of `store`."""
