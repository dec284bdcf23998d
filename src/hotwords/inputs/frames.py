"""Writing a polars or pandas frame as JSON Lines, so that it is read exactly like a file."""

import sys
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, Protocol

import msgspec
import polars as pl

from hotwords.errors import InputError

_ROWS_PER_WRITE = 50_000
_MAX_EXACT_FLOAT64, _MAX_EXACT_FLOAT32 = 2**53, 2**24


class PandasFrame(Protocol):
    """A `pandas.DataFrame`. pandas is not a dependency."""

    @property
    def columns(self) -> Any: ...
    @property
    def iloc(self) -> Any: ...


type Frame = pl.DataFrame | pl.LazyFrame | PandasFrame


def is_frame(value: object) -> bool:
    return isinstance(value, pl.DataFrame | pl.LazyFrame) or is_pandas_object(value, "DataFrame")


def is_pandas_object(value: object, class_name: str) -> bool:
    # No instance can exist unless the caller has imported pandas.
    return isinstance(value, getattr(sys.modules.get("pandas"), class_name, ()))


def list_pandas_values(series: Any) -> list[Any]:
    """Return the values of a pandas series or index, with None for NaN, NaT and NA."""
    pairs = zip(series.tolist(), series.isna().tolist(), strict=True)
    return [None if is_missing else value for value, is_missing in pairs]


def write_frame(frame: Frame, path: Path, name: str) -> None:
    """Write one line per row. `name` is the frame's name in messages."""
    try:
        with path.open("wb") as stream:
            if isinstance(frame, pl.DataFrame | pl.LazyFrame):
                _write_polars_frame(frame.lazy(), stream)
            else:
                _write_pandas_frame(frame, stream)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{name}: {error}") from None
    except UnicodeEncodeError as error:
        raise InputError(f"{name} contains an unpaired surrogate: {error.object[:40]!r}") from None


def _write_polars_frame(frame: pl.LazyFrame, stream: BinaryIO) -> None:
    for batch in frame.collect_batches(chunk_size=_ROWS_PER_WRITE):
        batch.select(map(_convert_polars_column, batch.iter_columns())).write_ndjson(stream)


def _convert_polars_column(column: pl.Series) -> pl.Series:
    if column.dtype in (pl.Binary, pl.Object):
        values = [None if value is None else _format_value(value) for value in column]
        return pl.Series(column.name, values, pl.String)
    if column.dtype == pl.Float32:
        return pl.Series(column.name, list(map(_format_float32, column)), pl.String)
    if column.dtype == pl.Float64:
        numbers = column.fill_nan(None)
        # The reader parses a line with a float id in Python, and the others in bulk.
        if ((numbers.abs() < _MAX_EXACT_FLOAT64) & (numbers == numbers.floor())).all():
            return numbers.cast(pl.Int64)
    return column


def _write_pandas_frame(frame: Any, stream: BinaryIO) -> None:
    encoder = msgspec.json.Encoder(enc_hook=_format_value)
    for start in range(0, len(frame), _ROWS_PER_WRITE):
        batch = frame.iloc[start : start + _ROWS_PER_WRITE]
        # An unnamed index contains row numbers, not ids.
        levels = [
            (label, batch.index.get_level_values(level))
            for level, label in enumerate(batch.index.names)
            if label is not None
        ]
        columns: dict[str, list[Any]] = {}
        for label, series in [*batch.items(), *levels]:
            parts = label if isinstance(label, tuple) else (label,)
            name = ".".join(filter(None, map(str, parts)))
            if name not in columns:  # Of two columns with one name, a file's first is used too.
                columns[name] = _convert_pandas_column(series)
        rows = zip(*columns.values(), strict=True)
        stream.write(encoder.encode_lines([dict(zip(columns, row, strict=True)) for row in rows]))


def _convert_pandas_column(series: Any) -> list[Any]:
    convert = _format_float32 if str(series.dtype).lower() == "float32" else _convert_value
    return list(map(convert, list_pandas_values(series)))


def _convert_value(value: object) -> object:
    # pandas stores an integer column that has a missing value as floats.
    if isinstance(value, float) and value.is_integer() and abs(value) < _MAX_EXACT_FLOAT64:
        return int(value)
    return _format_value(value) if isinstance(value, bytes) else value


def _format_float32(value: float | None) -> str | None:
    """Return a possibly rounded number in the notation that id validation refuses."""
    if value is None or value != value:
        return None
    return f"{value:.8E}" if abs(value) >= _MAX_EXACT_FLOAT32 else str(_convert_value(value))


def _format_value(value: object) -> str:
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return value.isoformat() if isinstance(value, datetime) else str(value)
