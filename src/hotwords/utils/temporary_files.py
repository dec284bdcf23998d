"""Temporary directories that are reclaimed after SIGKILL, and atomic writes through them."""

import errno
import fcntl
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

TEMPORARY_PREFIX = ".hotwords-tmp-"


@contextmanager
def create_temporary_directory(parent: Path | None = None) -> Iterator[Path]:
    """Yield a private directory that stays locked while in use, after deleting orphaned ones."""
    delete_orphaned_directories(parent)
    while True:
        with ExitStack() as stack:
            directory = tempfile.TemporaryDirectory(
                prefix=TEMPORARY_PREFIX, dir=parent, ignore_cleanup_errors=True
            )
            path = Path(stack.enter_context(directory))
            with suppress(FileNotFoundError):
                stack.enter_context(_lock_directory(path, fcntl.LOCK_EX))
            if path.exists():  # Otherwise another process deleted it before it was locked.
                yield path
                return


def delete_orphaned_directories(parent: Path | None = None) -> None:
    """Delete the unlocked temporary directories in `parent`, by default in the system's."""
    for path in Path(parent or tempfile.gettempdir()).glob(TEMPORARY_PREFIX + "*"):
        # OSError: the directory is locked, belongs to another user, or is already deleted.
        with suppress(OSError), _lock_directory(path, fcntl.LOCK_EX | fcntl.LOCK_NB):
            shutil.rmtree(path)


@contextmanager
def _lock_directory(path: Path, operation: int) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        fcntl.flock(descriptor, operation)
        yield
    finally:
        os.close(descriptor)


@contextmanager
def write_atomically(
    target: Path, *, temporary_root: Path | None = None, fsync: bool = False
) -> Iterator[Path]:
    """Yield a temporary path that replaces `target` if the block succeeds.

    `temporary_root` must be on the file system of `target`, and defaults to its directory.
    """
    if target.exists() and not target.is_file() and not target.is_dir():
        yield target  # A pipe or a device, such as /dev/stdout, cannot be replaced.
        return
    target = target.resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "No such directory", str(target.parent))
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "Is a directory", str(target))
    with create_temporary_directory(temporary_root or target.parent) as directory:
        temporary_path = directory / "content"
        yield temporary_path
        if target.exists() and temporary_path.stat().st_nlink == 1:
            shutil.copymode(target, temporary_path)
        if fsync:
            with temporary_path.open("rb") as stream:
                os.fsync(stream.fileno())
        temporary_path.replace(target)
