"""The jobs on YARN, the files on HDFS, and the tables in Hive."""

import posixpath
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import cache, cached_property, partial
from itertools import batched
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import polars as pl

from hotwords.engines.hadoop import health_checks
from hotwords.engines.hadoop.bundle import BUNDLE_DIRECTORY, upload_bundle
from hotwords.engines.hadoop.connections import build_url_connections
from hotwords.engines.hadoop.hive_session import ExecuteStatement, open_hive_session
from hotwords.engines.hadoop.hive_tables import set_partition_location, synchronize_tables
from hotwords.engines.hadoop.submit import jobs
from hotwords.engines.hadoop.submit.orphaned_applications import track_application
from hotwords.engines.hadoop.submit.yarn_client import YarnClient
from hotwords.engines.hadoop.task import records
from hotwords.engines.hadoop.task.streams import read_blocks
from hotwords.engines.protocol import Connections, HealthCheck, JobRequest, ReadPart
from hotwords.model.attempt import Attempt, get_partition_path
from hotwords.model.tables import COMMENTS, TABLES
from hotwords.settings import Settings
from hotwords.storage.file_store import CheckLock, FileStore, check_write_access
from hotwords.storage.hdfs import UPLOAD_DIRECTORY, HdfsFileStore, translate_hdfs_errors
from hotwords.storage.hdfs_lock import EXPIRED_LOCK_INFIX
from hotwords.storage.local import LocalFileStore
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.scores import Keywords
from hotwords.utils.frame_files import read_batch, write_parquet
from hotwords.utils.temporary_files import create_temporary_directory
from hotwords.utils.threads import map_in_threads

_BATCHES_PER_PART = 4  # Small parts keep the download for a sample of comments short.
_UPLOAD_THREAD_COUNT = 6
_RETAINED_BUNDLE_COUNT = 5
_OBSOLETE_AFTER_SECONDS = 24 * 3600


class HadoopEngine:
    """Implements `Engine`, which documents the methods."""

    def __init__(self, settings: Settings, connections: Connections | None = None) -> None:
        self._settings = settings
        self._connections = connections or build_url_connections(settings)
        self._get_hdfs_client = cache(self._create_hdfs_client)
        self.store = HdfsFileStore(self._get_hdfs_client, settings.hdfs_root)

    def _create_hdfs_client(self) -> Any:
        with translate_hdfs_errors():
            client = self._connections.create_hdfs_client()
        client._timeout = self._settings.timeout_seconds  # The provider's hook sets none.
        return client

    @cached_property
    def _yarn(self) -> YarnClient:
        # Without Kerberos, jobs must run as the user who owns the staged files.
        user = (self._get_hdfs_client()._session.params or {}).get("user.name")
        return YarnClient(self._settings, user)

    def _open_hive_session(self) -> AbstractContextManager[ExecuteStatement]:
        return open_hive_session(self._connections.connect_to_hive, self._settings.timeout_seconds)

    def open_inbox_store(self) -> FileStore:
        location = self._settings.inbox_location
        if self._settings.is_inbox_on_hdfs:
            return HdfsFileStore(self._get_hdfs_client, urlsplit(location).path)
        return LocalFileStore(location)

    def create_staging_directory(self) -> AbstractContextManager[Path]:
        return create_temporary_directory()

    def archive_input_file(self, attempt: Attempt, name: str, path: Path) -> None:
        # Exports contain more than the tables do, such as user names.
        self.store.create_directory(attempt.get_path("raw"), "700")
        # HDFS does not allow a colon in a path.
        self.store.upload_file(path, attempt.get_path("raw", name.replace(":", "%3A")))

    def stage_comments(self, attempt: Attempt, batch_paths: Sequence[Path]) -> None:
        def encode_batches() -> Iterator[bytes]:
            position = 0
            for comments in map(read_batch, batch_paths):
                yield records.encode_staged_comments(comments, position)
                position += comments.height

        def upload_table_part(index: int, paths: Sequence[Path]) -> None:
            part_path = attempt.get_table_path("comments", f"part-{index:06}.parquet")
            with self.store.create_file(part_path) as local_path:
                write_parquet((read_batch(path, *COMMENTS) for path in paths), COMMENTS, local_path)

        staged_path = attempt.get_work_path(jobs.STAGED_FILE)
        uploads = [partial(self.store.write_bytes, staged_path, encode_batches())]
        groups = enumerate(batched(batch_paths, _BATCHES_PER_PART, strict=False))
        uploads += [partial(upload_table_part, index, paths) for index, paths in groups]
        with ThreadPoolExecutor(_UPLOAD_THREAD_COUNT) as executor:
            list(executor.map(lambda upload: upload(), uploads))

    def build_job_command(self, request: JobRequest) -> list[str]:
        job = jobs.build_streaming_job(self.store, self._settings, request)
        return job.build_command(self._settings)

    def run_job(self, request: JobRequest, on_tracking_url: Callable[[str], None]) -> None:
        job = jobs.build_streaming_job(self.store, self._settings, request)
        upload_bundle(self.store, request.lexicon)
        owner = self._connections.job_owner
        with track_application(self.store, self._yarn, request.attempt, job.application_tag, owner):
            self.store.delete_path(jobs.get_temporary_output_path(request))
            client_log = self._yarn.run_job(job, on_tracking_url)
        jobs.commit_job_output(self.store, request, job, client_log)

    def cancel_job(self) -> None:
        self._yarn.cancel_job()

    def commit_partitions(self, attempt: Attempt, check_lock: CheckLock) -> None:
        database = self._settings.hive_database
        directories = {table: attempt.get_table_path(table) for table in TABLES}
        # `runs` has a fixed location, so that one rename commits it for Hive and for hotwords.
        directories["runs"] = posixpath.dirname(get_partition_path("runs", attempt.day))
        self.store.create_directory(directories["runs"])
        with self._open_hive_session() as execute:
            synchronize_tables(execute, database, self.store)
            for table, directory in directories.items():
                check_lock()
                location = self.store.get_location(directory)
                set_partition_location(execute, database, table, attempt.day, location)

    def _list_part_paths(self, attempt: Attempt, table: str) -> list[str]:
        names = (file.name for file in self.store.list_directory(attempt.get_table_path(table)))
        return [attempt.get_table_path(table, name) for name in names if name.startswith("part-")]

    def list_comment_parts(self, attempt: Attempt) -> list[ReadPart]:
        def read_part(path: str) -> pl.DataFrame:
            with self.store.fetch_file(path) as local_path:
                return pl.read_parquet(local_path.read_bytes())

        return [partial(read_part, path) for path in self._list_part_paths(attempt, "comments")]

    def read_keywords(self, attempt: Attempt) -> Iterator[Keywords]:
        for path in self._list_part_paths(attempt, "comment_keywords"):
            with self.store.fetch_file(path) as local_path, local_path.open("rb") as stream:
                yield from map_in_threads(records.decode_keywords, read_blocks(stream))

    def delete_obsolete_files(self) -> None:
        def list_old_paths(directory: str) -> list[str]:
            files = sorted(self.store.list_directory(directory), key=lambda file: file.modified_at)
            cutoff = time.time() - _OBSOLETE_AFTER_SECONDS
            return [f"{directory}/{file.name}" for file in files if file.modified_at < cutoff]

        bundles = list_old_paths(BUNDLE_DIRECTORY)[:-_RETAINED_BUNDLE_COUNT]
        expired_locks = [path for path in list_old_paths("locks") if EXPIRED_LOCK_INFIX in path]
        for path in bundles + list_old_paths(UPLOAD_DIRECTORY) + expired_locks:
            self.store.delete_path(path)

    def list_health_checks(self, load_lexicon: Callable[[], Lexicon]) -> list[HealthCheck]:
        store, database = self.store, self._settings.hive_database
        return [
            HealthCheck("HDFS", lambda: check_write_access(store), health_checks.HDFS_REMEDIATION),
            HealthCheck(
                "YARN",
                lambda: health_checks.check_node_managers(self._yarn),
                health_checks.YARN_REMEDIATION,
                dependencies=("HDFS",),
            ),
            HealthCheck(
                "nodes",
                lambda: health_checks.check_node_python(store, self._yarn, load_lexicon()),
                health_checks.NODES_REMEDIATION,
                dependencies=("dictionary", "HDFS", "YARN"),
            ),
            HealthCheck(
                "Hive",
                lambda: health_checks.check_hive_access(store, self._open_hive_session(), database),
                health_checks.HIVE_REMEDIATION,
                dependencies=("HDFS",),
            ),
        ]
