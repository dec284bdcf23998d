"""The inputs that a caller passes: files, directories, frames, standard input, or `texts`."""

import io
import math
import os
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, cast

import polars as pl

from hotwords.errors import InputError, SettingsError
from hotwords.inputs import ROWS, is_input, read_rows
from hotwords.inputs.frames import (
    Frame,
    is_frame,
    is_pandas_object,
    list_pandas_values,
    write_frame,
)
from hotwords.inputs.ingestion import Source
from hotwords.settings import Settings
from hotwords.utils.temporary_files import create_temporary_directory

type FileOrFrame = str | os.PathLike[str] | Frame
type Texts = Iterable[str] | Mapping[Any, str]

_STANDARD_INPUT = Path("-")


class _SpooledFrame(Path):
    """A temporary file with the rows of a frame. Messages show its name, without the directory."""


@contextmanager
def open_inputs(
    files: Iterable[FileOrFrame | Iterable[FileOrFrame]], texts: Texts | Frame | None = None
) -> Iterator[tuple[list[Path], Texts | None]]:
    """Yield the paths and texts. Each frame, in `files` or as `texts`, becomes a temporary file."""
    items = [item for argument in files for item in _list_items(argument)]
    if is_frame(texts):
        if items:
            raise SettingsError("give either files or texts=")
        items, texts = [cast(Frame, texts)], None
    with ExitStack() as stack:
        paths = []
        for number, item in enumerate(items, 1):
            if isinstance(item, str | os.PathLike):
                paths.append(Path(os.fsdecode(item)))
                continue
            directory = stack.enter_context(create_temporary_directory())
            path = _SpooledFrame(directory, "frame" if len(items) == 1 else f"frame {number}")
            write_frame(item, path, path.name)
            paths.append(path)
        yield paths, cast(Texts | None, texts)


def _list_items(argument: Any) -> list[FileOrFrame]:
    """Return the paths and frames of one positional argument."""
    is_scalar = isinstance(argument, str | bytes | os.PathLike | Mapping | io.IOBase | pl.Series)
    is_scalar = is_scalar or is_frame(argument) or is_pandas_object(argument, "Series")
    items = [argument] if is_scalar or not isinstance(argument, Iterable) else list(argument)
    for item in items:
        if not isinstance(item, str | os.PathLike) and not is_frame(item):
            raise InputError(
                "an input must be a path, a polars or pandas frame, or a list of those, not "
                f"{type(item).__name__}; `extract` and `learn` take comments as texts="
            )
    return items


def iterate_sources(
    paths: Sequence[Path], texts: Texts | None, settings: Settings, spool_directory: Path
) -> Iterator[Source]:
    if bool(paths) == (texts is not None):
        raise SettingsError("give either files or texts=")
    for name, path in resolve_files(paths, spool_directory):
        yield name, read_rows(path, settings, name=name)
    if texts is not None:
        yield "texts", [_convert_texts_to_rows(texts)]


def _convert_texts_to_rows(texts: Texts) -> pl.DataFrame:
    """Unless `texts` is a mapping, the ids are the numbers from 1."""
    is_table = hasattr(texts, "columns")  # Of a library other than polars and pandas.
    if isinstance(texts, str | bytes) or is_table or not isinstance(texts, Iterable):
        raise InputError(
            "texts= takes a list or a column of comments, or a mapping from id to text, "
            f"not a {type(texts).__name__}"
        )
    if is_pandas_object(texts, "Series"):
        values = list_pandas_values(texts)
    else:
        values = list(texts.values() if isinstance(texts, Mapping) else texts)
    # `Series.tolist` and `Series.to_dict` of pandas return NaN for a missing text.
    values = [None if isinstance(value, float) and math.isnan(value) else value for value in values]
    for value in values:
        if not isinstance(value, str | None):
            raise InputError(f"texts= takes strings only, not {type(value).__name__}")
    try:
        rows = pl.DataFrame({"text": values}, {"text": pl.String}).fill_null("")
    except UnicodeEncodeError as error:
        raise InputError(f"texts= contains an unpaired surrogate: {error.object[:40]!r}") from None
    rows = rows.with_columns(line=pl.int_range(1, pl.len() + 1))
    ids = pl.Series(map(str, texts)) if isinstance(texts, Mapping) else rows["line"]
    rows = rows.with_columns(comment_id=ids.cast(pl.String))
    return rows.match_to_schema(ROWS, missing_columns="insert")


def resolve_files(paths: Sequence[Path], spool_directory: Path) -> Iterator[tuple[str, Path]]:
    """Yield each input's display name and a seekable file. Directories are expanded."""
    for path in paths:
        if path != _STANDARD_INPUT and not path.exists():
            raise InputError(f"{path}: no such file")
    for path in paths:
        is_standard_input = path == _STANDARD_INPUT
        if not is_standard_input and path.is_dir():
            children = [child for child in sorted(path.iterdir()) if is_input(child.name)]
            yield from resolve_files(children, spool_directory)
        elif not is_standard_input and path.is_file():
            yield path.name if isinstance(path, _SpooledFrame) else str(path), path
        else:  # A pipe can be read only once, but format detection reads the start first.
            spool_path = spool_directory / "piped"
            with spool_path.open("wb") as spool:
                shutil.copyfileobj(
                    sys.stdin.buffer if is_standard_input else path.open("rb"), spool
                )
            yield "standard input" if is_standard_input else str(path), spool_path


def list_input_paths(paths: Sequence[Path], settings: Settings) -> list[Path]:
    """Return every file that the command reads, which its output must not replace."""
    lexicon_paths = filter(None, (settings.dictionary, settings.stop_words, settings.synonyms))
    return [
        *paths,
        *(child for path in paths if path.is_dir() for child in path.rglob("*")),
        *(Path(path).expanduser() for path in lexicon_paths),
    ]
