"""A lock on HDFS: a file whose holder renews its modification time."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from hdfs import HdfsError

from hotwords.errors import TransientError
from hotwords.storage.file_store import CheckLock
from hotwords.utils.processes import get_process_id, has_exited

log = logging.getLogger(__name__)

RENEWAL_SECONDS = 5.0
EXPIRY_SECONDS = 60.0
EXPIRED_LOCK_INFIX = ".broken-"
_ALREADY_LOCKED_EXCEPTIONS = ("FileAlreadyExistsException", "AlreadyBeingCreatedException")


@contextmanager
def acquire_lease(client: Any, path: str) -> Iterator[CheckLock]:
    """Wait for the lock at `path`, and yield a check that raises if the lease has expired."""
    file_id = _create_lock_file(client, path)
    released = threading.Event()

    def check_lock() -> None:
        status = client.status(path, strict=False)
        if not status or status["fileId"] != file_id:
            raise TransientError(f"the lock {path} was lost while this process stalled")

    def renew_lease() -> None:
        while not released.wait(RENEWAL_SECONDS):
            with suppress(Exception):  # The holder's next request reports the same failure.
                check_lock()
                client.set_times(path, modification_time=int(time.time() * 1000))

    threading.Thread(target=renew_lease, daemon=True).start()
    try:
        yield check_lock
    finally:
        released.set()
        with suppress(Exception):  # A lock that cannot be deleted expires.
            check_lock()
            client.delete(path)


def _create_lock_file(client: Any, path: str) -> int:
    """Return the new file's id, once the previous holder has released it, exited or expired."""
    last_state, last_change_time = None, 0.0
    while True:
        try:
            client.write(path, get_process_id().encode())
            return int(client.status(path)["fileId"])
        except HdfsError as error:
            if error.exception not in _ALREADY_LOCKED_EXCEPTIONS:
                raise
        with suppress(HdfsError):  # The lock was released, or another waiter expired it first.
            status = client.status(path)
            with client.read(path, encoding="utf-8") as reader:
                holder_id = reader.read()
            if last_state is None:
                log.info("waiting for %s, which %s holds", path, holder_id)
            # Expiry uses the local monotonic clock, so clock skew between hosts has no effect.
            if last_state != (state := (status["fileId"], status["modificationTime"])):
                last_state, last_change_time = state, time.monotonic()
            if has_exited(holder_id) or time.monotonic() - last_change_time > EXPIRY_SECONDS:
                # Only one waiter can rename to this name, so none of them expires a newer lock.
                client.rename(path, f"{path}{EXPIRED_LOCK_INFIX}{status['fileId']}")
        time.sleep(0.5)
