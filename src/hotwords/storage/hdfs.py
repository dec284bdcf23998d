"""A directory on HDFS as a FileStore."""

import os
import posixpath
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import requests
import urllib3
from hdfs import HdfsError

from hotwords.errors import HotwordsError, SettingsError, TransientError
from hotwords.storage.file_store import CheckLock, FileInfo
from hotwords.storage.hdfs_lock import acquire_lease
from hotwords.utils.temporary_files import TEMPORARY_PREFIX, create_temporary_directory

# All uploads start in this directory, so that those of a killed process can be found.
UPLOAD_DIRECTORY = f"{TEMPORARY_PREFIX}drafts"
_CHUNK_BYTES = 1 << 20


@contextmanager
def translate_hdfs_errors() -> Iterator[None]:
    """Raise the client's errors as FileNotFoundError, SettingsError or TransientError."""
    try:
        yield
    except HdfsError as error:
        if error.exception == "FileNotFoundException":
            raise FileNotFoundError(str(error)) from None
        message = str(error).partition("\n")[0][:300]
        if error.exception in ("AccessControlException", "SecurityException"):
            raise SettingsError(f"HDFS denied access: {message}") from None
        raise TransientError(f"HDFS failed: {message}") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
        # The URL in the library's message may contain a delegation token.
        url = getattr(getattr(error, "request", None), "url", None)
        host = urllib3.util.parse_url(url).netloc if url else "a DataNode"
        message = f"HDFS is down: no response from {host} ({type(error).__name__})"
        raise TransientError(message) from None


class HdfsFileStore:
    def __init__(self, get_client: Callable[[], Any], root: str) -> None:
        self._get_client = get_client
        self._configured_root = root

    @property
    def client(self) -> Any:
        return self._get_client()

    @cached_property
    def root(self) -> str:
        """The absolute root. The NameNode resolves a relative one against the user's home."""
        with translate_hdfs_errors():
            return str(self.client.resolve(self._configured_root))

    def get_absolute_path(self, path: str) -> str:
        return posixpath.join(self.root, path).rstrip("/")

    def get_location(self, path: str) -> str:
        return f"hdfs://{self.get_absolute_path(path)}"

    def list_directory(self, path: str) -> list[FileInfo]:
        with suppress(FileNotFoundError), translate_hdfs_errors():
            listing = self.client.list(self.get_absolute_path(path), status=True)
            return sorted(_to_file_info(name, status) for name, status in listing)
        return []

    def get_info(self, path: str) -> FileInfo | None:
        with suppress(FileNotFoundError), translate_hdfs_errors():
            status = self.client.status(self.get_absolute_path(path))
            return _to_file_info(posixpath.basename(path), status)
        return None

    def _read_chunks(self, path: str) -> Iterator[bytes]:
        with (
            translate_hdfs_errors(),
            self.client.read(self.get_absolute_path(path), chunk_size=_CHUNK_BYTES) as chunks,
        ):
            yield from chunks

    def read_bytes(self, path: str) -> bytes | None:
        with suppress(FileNotFoundError):
            return b"".join(self._read_chunks(path))
        return None

    @contextmanager
    def fetch_file(self, path: str) -> Iterator[Path]:
        with create_temporary_directory() as directory:
            local_path = directory / "download"
            with local_path.open("wb") as stream:
                stream.writelines(self._read_chunks(path))
            yield local_path

    def create_directory(self, path: str, mode: str = "755") -> None:
        """Create `path`. The default mode admits Hive's user; the root restricts other users."""
        with translate_hdfs_errors():
            self.client.makedirs(self.get_absolute_path(path), permission=mode)

    def write_bytes(self, path: str, content: bytes | Iterable[bytes]) -> None:
        temporary_path = f"{UPLOAD_DIRECTORY}/{os.urandom(8).hex()}"
        self.create_directory(posixpath.dirname(path))
        self.create_directory(UPLOAD_DIRECTORY, "700")  # Second: new parents would get its mode.
        try:
            with translate_hdfs_errors():
                self.client.write(self.get_absolute_path(temporary_path), content, permission="644")
            self.rename_path(temporary_path, path)
        except HotwordsError, OSError:
            with suppress(HotwordsError):
                self.delete_path(temporary_path)
            raise

    def upload_file(self, local_path: Path, path: str) -> None:
        with local_path.open("rb") as stream:
            self.write_bytes(path, iter(lambda: stream.read(_CHUNK_BYTES), b""))

    @contextmanager
    def create_file(self, path: str) -> Iterator[Path]:
        with create_temporary_directory() as directory:
            yield directory / "upload"
            self.upload_file(directory / "upload", path)

    def rename_path(self, source: str, target: str) -> None:
        """Replace `target` atomically. The client's public methods delete it first."""
        with translate_hdfs_errors():
            self.client._rename(
                self.get_absolute_path(source),
                destination=self.get_absolute_path(target),
                renameoptions="OVERWRITE",
            )

    def delete_path(self, path: str) -> None:
        with translate_hdfs_errors():
            self.client.delete(self.get_absolute_path(path), recursive=True)

    @contextmanager
    def acquire_lock(self, name: str) -> Iterator[CheckLock]:
        with (
            translate_hdfs_errors(),
            acquire_lease(self.client, self.get_absolute_path(f"locks/{name}")) as check_lock,
        ):
            yield check_lock


def _to_file_info(name: str, status: dict[str, Any]) -> FileInfo:
    size, modified_milliseconds = status["length"], status["modificationTime"]
    version = f"{size}:{modified_milliseconds}:{status.get('fileId')}"
    is_directory = status["type"] == "DIRECTORY"
    return FileInfo(name, is_directory, size, modified_milliseconds / 1000, version)
