"""The protocol of a file system, and the operations that are built on it."""

import hashlib
import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, Protocol

import msgspec

from hotwords.errors import VerifyError
from hotwords.utils.temporary_files import TEMPORARY_PREFIX

type CheckLock = Callable[[], None]


class FileInfo(NamedTuple):
    name: str
    is_directory: bool
    size: int
    modified_at: float  # Unix time.
    version: str  # Changes with every write.


class FileStore(Protocol):
    """Paths are relative to the root. A missing file is a result; a failed request raises."""

    def get_location(self, path: str) -> str:
        """Return the absolute path or URL."""

    def list_directory(self, path: str) -> list[FileInfo]:
        """Return the entries sorted by name, or none if the directory does not exist."""

    def get_info(self, path: str) -> FileInfo | None: ...

    def read_bytes(self, path: str) -> bytes | None:
        """Return the content of a small file, or None if it does not exist."""

    def write_bytes(self, path: str, content: bytes) -> None:
        """Create or replace a file atomically."""

    def fetch_file(self, path: str) -> AbstractContextManager[Path]:
        """Yield a read-only local path that has the file's content."""

    def create_file(self, path: str) -> AbstractContextManager[Path]:
        """Yield a temporary local path that atomically becomes `path` if the block succeeds."""

    def delete_path(self, path: str) -> None:
        """Delete a file or a directory tree, if it exists."""

    def acquire_lock(self, name: str) -> AbstractContextManager[CheckLock]:
        """Wait for a lock that expires with its holder. Yield a check that raises if it is lost."""


def write_json(store: FileStore, path: str, record: msgspec.Struct) -> None:
    store.write_bytes(path, msgspec.json.format(msgspec.json.encode(record)) + b"\n")


def read_json[Record: msgspec.Struct](
    store: FileStore, path: str, record_type: type[Record]
) -> Record | None:
    content = store.read_bytes(path)
    try:
        return None if content is None else msgspec.json.decode(content, type=record_type)
    except msgspec.DecodeError as error:
        raise VerifyError(f"{store.get_location(path)} is corrupt: {error}") from None


def check_write_access(store: FileStore) -> str:
    """Write and delete a file, and return a description for `hotwords doctor`."""
    path = f"attempts/{TEMPORARY_PREFIX}{os.urandom(4).hex()}"
    store.write_bytes(path, b"probe")
    store.delete_path(path)
    return f"can write to {store.get_location('')}"


def compute_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
