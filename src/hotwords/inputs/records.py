"""Records: the unvalidated output of every parser.

A frame of records has the columns of `create_record_schema`, in any order. The functions here
build one from tuples or from another frame.
"""

from collections.abc import Iterable, Iterator, Mapping

import polars as pl

from hotwords.model.tables import COMMENTS

type Records = Iterator[pl.DataFrame]
# The line number, the reject reason or None, and one value for each field.
type Record = tuple[int, str | None, *tuple[str | None, ...]]

# The record field from which each column of `comments` is read.
FIELD_BY_COLUMN = {column: column for column in COMMENTS} | {"comment_id": "id"}
# An additional field, for files that have the date and the time of day in separate columns.
TIME_OF_DAY = "time_of_day"


def create_record_schema(field_names: Iterable[str]) -> pl.Schema:
    """`field_names` are the fields that the file has. Only `text` is required."""
    strings = dict.fromkeys(("reject", *field_names), pl.String())
    return pl.Schema({"line": pl.Int64(), **strings})


def build_record_frame(records: Iterable[Record], field_names: Iterable[str]) -> pl.DataFrame:
    return pl.DataFrame(list(records), create_record_schema(field_names), orient="row")


def select_records(
    frame: pl.DataFrame, line_numbers: pl.Series, fields: Mapping[str, pl.Expr | pl.Series]
) -> pl.DataFrame:
    """Return one record for each row of `frame`, none of them a reject."""
    return frame.select(line=line_numbers, reject=pl.lit(None, pl.String), **fields)


def create_reject(
    line_number: int, reason: str, raw_row: str, field_names: Iterable[str]
) -> Record:
    """Return a rejected record, with `raw_row` as its text."""
    return (line_number, reason, *(raw_row if name == "text" else None for name in field_names))
