"""A local directory as a FileStore."""

import fcntl
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hotwords.storage.file_store import CheckLock, FileInfo
from hotwords.utils.temporary_files import write_atomically


class LocalFileStore:
    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).expanduser().absolute()

    def get_location(self, path: str) -> str:
        return str(self.root / path)

    def list_directory(self, path: str) -> list[FileInfo]:
        try:
            children = sorted((self.root / path).iterdir())
        except FileNotFoundError:
            return []
        return [info for child in children if (info := self.get_info(str(child)))]

    def get_info(self, path: str) -> FileInfo | None:
        file = self.root / path
        try:
            # A dangling symlink is listed, so that reading it fails with its name.
            status = file.stat() if file.exists() else file.lstat()
        except FileNotFoundError:
            return None
        # `cp -p` and rsync can restore the mtime, but nothing restores the ctime.
        version = f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}"
        is_directory = stat.S_ISDIR(status.st_mode)
        # An archive from another time zone may set an mtime in the future.
        modified_at = min(status.st_mtime, status.st_ctime)
        return FileInfo(file.name, is_directory, status.st_size, modified_at, version)

    def read_bytes(self, path: str) -> bytes | None:
        try:
            return (self.root / path).read_bytes()
        except FileNotFoundError:
            return None

    def write_bytes(self, path: str, content: bytes) -> None:
        with self.create_file(path) as temporary_path:
            temporary_path.write_bytes(content)

    @contextmanager
    def fetch_file(self, path: str) -> Iterator[Path]:
        yield self.root / path

    @contextmanager
    def create_file(self, path: str) -> Iterator[Path]:
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        with write_atomically(target, temporary_root=self.root, fsync=True) as temporary_path:
            yield temporary_path

    def delete_path(self, path: str) -> None:
        target = self.root / path
        if target.is_dir() and not target.is_symlink():
            shutil.rmtree(target)
        else:
            target.unlink(missing_ok=True)

    @contextmanager
    def acquire_lock(self, name: str) -> Iterator[CheckLock]:
        lock_path = self.root / "locks" / name
        lock_path.parent.mkdir(parents=True, exist_ok=True)
        with lock_path.open("a") as stream:
            fcntl.flock(stream, fcntl.LOCK_EX)
            yield lambda: None  # A running process cannot lose an flock.
