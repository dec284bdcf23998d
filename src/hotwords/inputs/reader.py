"""Reading one file of any input format as validated rows."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from hotwords.errors import InputError
from hotwords.inputs.formats.input_file import InputFile
from hotwords.inputs.formats.registry import INPUT_FORMATS
from hotwords.inputs.validation import validate_records
from hotwords.settings import Settings


def read_rows(
    path: Path, settings: Settings, *, name: str | None = None, need_time: bool = False
) -> Iterator[pl.DataFrame]:
    """Yield each data row of `path` once, in order, in frames with the schema `ROWS`.

    `name` is the file's name in messages. With `need_time`, a row without a valid time is a
    reject. An error that invalidates the file raises `InputError`, possibly after some frames.
    """
    name = name or str(path)
    file = InputFile(path, name, settings.columns)
    try:
        for input_format in INPUT_FORMATS.values():
            if (records := input_format.try_parse(file)) is not None:
                yield from validate_records(
                    records,
                    path,
                    settings.timezone,
                    need_time=need_time,
                    normalize_ids=input_format.normalize_ids,
                )
                return
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(
            f"{name}: the gzip file is truncated or corrupt ({error}); copy or export it again"
        ) from None
    except OSError as error:
        raise InputError(f"{name}: cannot read the file ({error.strerror or error})") from None
