"""Where output goes: a file that is written atomically, or standard output."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from hotwords.errors import SettingsError
from hotwords.utils.temporary_files import write_atomically


@contextmanager
def open_output(path: Path | None, input_paths: Iterable[Path] = ()) -> Iterator[IO[bytes]]:
    """Yield a file that appears only if the block succeeds, or standard output for None or `-`."""
    if path is None or str(path) == "-":
        # Under PYTHONUNBUFFERED, sys.stdout.buffer.write may write only part of its argument.
        with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
            yield stream
        return
    if path.is_file() and any(other.exists() and path.samefile(other) for other in input_paths):
        raise SettingsError(f"the output {path} is an input too; choose another output path")
    with write_atomically(path) as temporary_path, temporary_path.open("wb") as stream:
        yield stream
