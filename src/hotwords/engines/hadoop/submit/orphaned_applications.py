"""Killing the YARN applications that outlived their client."""

from collections.abc import Iterator
from contextlib import contextmanager

from msgspec import Struct, field

from hotwords.engines.hadoop.submit.yarn_client import YarnClient
from hotwords.errors import JobError, SettingsError
from hotwords.model.attempt import Attempt
from hotwords.storage.file_store import FileStore, read_json, write_json
from hotwords.utils.processes import get_process_id, has_exited

_RECORD_SUFFIX = ".job.json"


class JobRecord(Struct):
    """Exists while an application may be running. Querying YARN instead costs a JVM start."""

    application_tag: str = field(name="tag")
    owner: str | None = field(name="owner")
    process_id: str = field(name="process")


@contextmanager
def track_application(
    store: FileStore, yarn: YarnClient, attempt: Attempt, application_tag: str, owner: str | None
) -> Iterator[None]:
    """Kill the orphaned applications of `attempt.day`, then keep a record while the job runs."""
    directory = f"attempts/{attempt.day}"
    for file in store.list_directory(directory):
        path = f"{directory}/{file.name}"
        record = read_json(store, path, JobRecord) if path.endswith(_RECORD_SUFFIX) else None
        if record is None:
            continue
        is_retry = record.application_tag == application_tag or (owner and record.owner == owner)
        if is_retry or has_exited(record.process_id):
            yarn.kill_applications(record.application_tag)
            store.delete_path(path)

    record_path = f"{directory}/{attempt.id}{_RECORD_SUFFIX}"
    write_json(store, record_path, JobRecord(application_tag, owner, get_process_id()))
    try:
        yield
    except JobError, SettingsError:  # The application has ended, or was never submitted.
        store.delete_path(record_path)
        raise
    store.delete_path(record_path)
