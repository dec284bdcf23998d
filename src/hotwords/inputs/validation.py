"""Converting the records of any format to rows: ids, timestamps and reject reasons."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from hotwords.errors import InputError
from hotwords.inputs import limits
from hotwords.inputs.decoding import UNDECODABLE_PATTERN, UNDECODABLE_SENTINEL
from hotwords.inputs.files import compute_content_digest
from hotwords.inputs.records import FIELD_BY_COLUMN, TIME_OF_DAY, Records
from hotwords.inputs.timestamps import add_time_of_day, parse_timestamps
from hotwords.model.tables import COMMENTS

# `reject` is the reason for rejecting the row, or null for a comment.
ROWS = pl.Schema({"line": pl.Int64(), **COMMENTS, "reject": pl.String()})

_STRING_COLUMNS = [column for column, dtype in COMMENTS.items() if dtype == pl.String]
_IDENTIFIER_FIELDS = ("id", "topic")
_REJECT_EXCERPT_LENGTH = 300
_TOTAL_LABELS = ["Total", "TOTAL", "total", "Sum", "合计", "总计", "小计", "汇总", "合計", "總計"]
_SCIENTIFIC_NOTATION = r"^-?\d([.,]\d+)?[eE]\+\d+$"


def validate_records(
    records: Records, path: Path, timezone: str, *, need_time: bool, normalize_ids: bool
) -> Iterator[pl.DataFrame]:
    """Yield frames of `ROWS`. Without an `id` field, ids are generated from `path`'s content."""
    row_count, id_prefix = 0, None
    for batch in records:
        if batch.is_empty():
            continue
        if need_time and "time" not in batch:
            raise InputError("no time column was detected; specify it with --time-column")
        _check_text_sizes(batch)
        if normalize_ids:
            batch = batch.with_columns(
                _normalize_ids(batch, name) for name in _IDENTIFIER_FIELDS if name in batch
            )
        if "id" not in batch:
            id_prefix = id_prefix or f"{compute_content_digest(path)}-"
            row_numbers = pl.int_range(row_count + 1, row_count + 1 + batch.height, eager=True)
            batch = batch.with_columns(id=id_prefix + row_numbers.cast(pl.String))
        row_count += batch.height
        yield _mark_rejects(_convert_to_rows(batch, timezone), need_time=need_time)


def create_rounded_id_error(line_number: int, field_name: str, value: str) -> InputError:
    return InputError(
        f"line {line_number} has the {field_name} {value}, a number that a program such as Excel "
        f"has rounded. Export the file again with that column as text, or specify another column "
        f"with --{field_name}-column"
    )


def _check_text_sizes(batch: pl.DataFrame) -> None:
    is_oversized = batch["text"].str.len_bytes() > limits.MAX_COMMENT_BYTES
    if is_oversized.any():
        subject = f"the comment in line {batch['line'].filter(is_oversized)[0]}"
        raise limits.create_size_error(subject, limits.MAX_COMMENT_BYTES)


def _normalize_ids(batch: pl.DataFrame, field_name: str) -> pl.Series:
    """Strip padding and Excel's wrapper from a field, and raise if a value was rounded."""
    values = batch[field_name]
    # Fast path: nearly every batch needs only this one search.
    if not values.str.contains(r"^[\s=]|\s$|[eE]\+").any():
        return values
    # Crawlers write ="123" or append a tab, so that Excel does not round the number.
    values = values.str.strip_chars().str.replace(r'^="([^"]*)"$', "$1")
    rounded_indexes = values.str.contains(_SCIENTIFIC_NOTATION).arg_true()
    if len(rounded_indexes):
        index = rounded_indexes[0]
        raise create_rounded_id_error(batch["line"][index], field_name, values[index])
    return values


def _convert_to_rows(batch: pl.DataFrame, timezone: str) -> pl.DataFrame:
    columns = {
        column: _convert_field(batch, field_name, timezone).cast(COMMENTS[column])
        for column, field_name in FIELD_BY_COLUMN.items()
    }
    return batch.select("line", **columns, reject="reject")


def _convert_field(batch: pl.DataFrame, field_name: str, timezone: str) -> pl.Expr | pl.Series:
    if field_name not in batch:
        return pl.lit(None, pl.String)
    if field_name == "time":
        times = parse_timestamps(batch["time"], timezone)
        return add_time_of_day(times, batch[TIME_OF_DAY]) if TIME_OF_DAY in batch else times
    value = pl.col(field_name)
    # In an optional field, an empty string means null.
    return value if field_name in ("id", "text") else pl.when(value != "").then(value)


def _mark_rejects(rows: pl.DataFrame, *, need_time: bool) -> pl.DataFrame:
    """Set `reject` on invalid rows, and shorten the text of each reject to an excerpt."""
    comment_id, text, strings = pl.col("comment_id"), pl.col("text"), pl.col(_STRING_COLUMNS)
    conditions_by_reason = {
        "no id": comment_id.fill_null("") == "",
        "no text": text.is_null(),
        "a row of totals": (text == "") & comment_id.is_in(_TOTAL_LABELS),
    }
    if need_time:
        conditions_by_reason["no readable time"] = pl.col("time").is_null()
    is_invalid = pl.any_horizontal(
        pl.col("reject").is_not_null(),
        strings.str.contains(UNDECODABLE_SENTINEL, literal=True),
        *conditions_by_reason.values(),
    )
    if not rows.select(is_invalid.any()).item():
        return rows
    # Undecodable bytes take precedence, because they may have caused the other defects.
    encoding = rows.select(pl.coalesce(strings.str.extract(UNDECODABLE_PATTERN))).to_series()
    reject = pl.coalesce(
        "bytes that do not decode as " + pl.lit(encoding),
        "reject",
        *(pl.when(match).then(pl.lit(reason)) for reason, match in conditions_by_reason.items()),
    )
    excerpt = text.str.replace_all(UNDECODABLE_PATTERN, "\ufffd").str.head(_REJECT_EXCERPT_LENGTH)
    return rows.with_columns(
        strings.exclude("text").str.replace_all(UNDECODABLE_PATTERN, "\ufffd"),
        text=pl.when(reject.is_null()).then(text).otherwise(excerpt),
        reject=reject,
    )
