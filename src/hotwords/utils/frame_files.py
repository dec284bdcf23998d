"""Reading and writing frames as Arrow IPC and Parquet files, one batch at a time."""

import io
from collections.abc import Buffer, Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, cast

import polars as pl
from polars.io.plugins import register_io_source


def read_batch(path: Path, *columns: str) -> pl.DataFrame:
    return pl.read_ipc(path.read_bytes(), columns=list(columns) or None)


def scan_parquet(path: Path) -> pl.LazyFrame:
    # A directory named `dt=…` or `[x]` must not be read as a partition column or a glob.
    return pl.scan_parquet(path, glob=False, hive_partitioning=False)


def write_parquet(
    batches: Iterable[pl.DataFrame], schema: pl.Schema, target: Path | IO[bytes]
) -> None:
    """Stream `batches` into one file. An error of `batches` or `target` keeps its type."""
    errors: list[BaseException] = []  # Polars would wrap these in its own exception types.

    def iterate_batches(*_: object) -> Iterator[pl.DataFrame]:
        try:
            yield from batches
        except BaseException as error:
            errors.append(error)

    class Sink(io.RawIOBase):
        def write(self, content: Buffer) -> int:
            try:
                return stream.write(content)
            except OSError as error:
                errors.append(error)
                raise

    with target.open("wb") if isinstance(target, Path) else nullcontext(target) as stream:
        source = register_io_source(iterate_batches, schema=schema)
        try:
            source.sink_parquet(cast(IO[bytes], Sink()), compression_level=1)
        except pl.exceptions.PolarsError, OSError:
            if not errors:
                raise
    if errors:
        raise errors[0]
