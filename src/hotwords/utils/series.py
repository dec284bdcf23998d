"""Operations on polars series. `rows` is a row index for each value."""

from collections.abc import Callable
from functools import cache
from typing import cast

import polars as pl

_UINT32_RANGE = 2**32
_MAX_LENGTH_FOR_PYTHON = 1000  # Below this, the fixed cost of polars' queries dominates.
_TRUE = pl.Series([True])
_SMALL_INDEXES = pl.int_range(4096, dtype=pl.UInt32, eager=True)


def transform_where(
    values: pl.Series, mask: pl.Series, transform: Callable[[pl.Series], pl.Series]
) -> pl.Series:
    """Apply `transform` only to the values where `mask` is true."""
    if not mask.any():
        return values
    indexes = find_true(mask)
    return values.clone().scatter(indexes, transform(values[indexes]))


def group_by_row(
    rows: pl.Series,
    values: pl.Series,
    row_count: int,
    transform: Callable[[pl.Series], pl.Series] = lambda lists: lists,
) -> pl.Series:
    """Return each row's values as a list in their original order, passed through `transform`."""
    frame = pl.DataFrame({"row": rows, "values": values})
    if rows.is_sorted():
        frame = frame.set_sorted("row")
    groups = frame.group_by("row").agg("values")
    lists = groups["values"].append(pl.Series([[]], dtype=groups["values"].dtype))
    indexes = pl.repeat(groups.height, row_count, dtype=pl.UInt32, eager=True)
    indexes.scatter(groups["row"], pl.int_range(groups.height, dtype=pl.UInt32, eager=True))
    return transform(lists).gather(indexes)


def join_by_row(rows: pl.Series, values: pl.Series, row_count: int, separator: str) -> pl.Series:
    return group_by_row(rows, values, row_count, lambda lists: lists.list.join(separator))


def get_indexes(length: int) -> pl.Series:
    """Return 0, 1, …, `length` - 1."""
    if length <= len(_SMALL_INDEXES):  # A slice takes 1 µs, and an expression about 50.
        return _SMALL_INDEXES.slice(0, length)
    return pl.int_range(length, dtype=pl.UInt32, eager=True)


def find_true(mask: pl.Series) -> pl.Series:
    """Like `mask.arg_true()`, without its fixed cost on a short series."""
    return (
        get_indexes(len(mask)).filter(mask) if len(mask) <= len(_SMALL_INDEXES) else mask.arg_true()
    )


@cache
def _get_scalar(value: int) -> pl.Series:
    return pl.Series([value], dtype=pl.UInt32)


def has_bits(flags: pl.Series, bits: int) -> pl.Series:
    """Return whether each UInt32 value has any of `bits`."""
    return (flags & _get_scalar(bits)).cast(pl.Boolean)


def filter_frame(frame: pl.DataFrame, mask: pl.Series) -> pl.DataFrame:
    """Like `frame.filter(mask)`, without the fixed cost of a query."""
    return pl.DataFrame([column.filter(mask) for column in frame])


def mark_run_starts(values: pl.Series) -> pl.Series:
    """Return whether each value differs from the previous one."""
    if values.is_empty():
        return pl.Series(dtype=pl.Boolean)
    return _TRUE.clone().append(values.slice(1) != values.slice(0, len(values) - 1))


def number_runs(is_run_start: pl.Series) -> pl.Series:
    """Return the index of each value's run, given the result of `mark_run_starts`."""
    if is_run_start.sum() <= 1:  # This avoids the fixed cost of a query.
        return get_indexes(len(is_run_start)) * 0
    return is_run_start.cum_sum() - 1


def measure_runs(values: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Return the start index and the length of each run of equal values."""
    starts = find_true(mark_run_starts(values))
    ends = starts.slice(1).append(pl.Series([len(values)], dtype=pl.UInt32))
    return starts, ends.slice(0, len(starts)) - starts


def count_by_row(rows: pl.Series, row_count: int) -> pl.Series:
    """Return the number of occurrences of each row. `rows` must be sorted."""
    starts, lengths = measure_runs(rows)
    return (get_indexes(row_count) * 0).scatter(rows[starts], lengths)


def sort_by_pairs(high: pl.Series, low: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Return the indexes that sort the pairs stably, and one sortable integer for each pair."""
    low_radix, count = cast(int, low.max() or 0) + 1, len(high)
    pairs = high.cast(pl.UInt64) * low_radix + low.cast(pl.UInt64)
    if not count or (cast(int, pairs.max()) + 1) * count >= 2**63:
        return pairs.to_frame("pair").select(pl.arg_sort_by("pair", maintain_order=True))[
            "pair"
        ], pairs
    # Sorting integers that include their index is several times faster than `arg_sort`.
    packed = pairs * count + get_indexes(count).cast(pl.UInt64)
    return (packed.sort() % count).cast(pl.UInt32), pairs


def factorize_strings(values: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Return the distinct strings, and each value's index among them."""
    if len(values) <= _MAX_LENGTH_FOR_PYTHON:
        strings = values.to_list()
        code_by_string = {string: code for code, string in enumerate(dict.fromkeys(strings))}
        codes = pl.Series(list(map(code_by_string.__getitem__, strings)), dtype=pl.UInt32)
        return pl.Series(list(code_by_string), dtype=pl.String), codes
    dtype = pl.Categorical(pl.Categories.random())  # The global categories are never freed.
    categorical = values.cast(dtype)
    codes = categorical.to_physical()
    all_codes = pl.select(pl.int_range(pl.lit(codes).max().fill_null(-1) + 1, dtype=pl.UInt32))
    return all_codes.to_series().cat.to(dtype).cast(pl.String), codes


def pack_pairs(high: pl.Series, low: pl.Series) -> pl.Series:
    """Combine two 32-bit series into a 64-bit one, which sorts several times faster."""
    return high.cast(pl.UInt64) * _UINT32_RANGE + low.cast(pl.UInt64)


def unpack_pairs(packed: pl.Series) -> tuple[pl.Series, pl.Series]:
    return (packed // _UINT32_RANGE).cast(pl.UInt32), (packed & (_UINT32_RANGE - 1)).cast(pl.UInt32)
