"""Mapping the fields of a comment (id, text, topic, time) to a file's columns."""

from collections.abc import Sequence

import polars as pl
from msgspec.structs import asdict

from hotwords.errors import InputError
from hotwords.inputs import column_aliases
from hotwords.inputs.column_aliases import normalize_column_name
from hotwords.inputs.records import TIME_OF_DAY
from hotwords.inputs.sampling import (
    ID_CELL,
    NUMERIC_CELL,
    SampleRows,
    format_cells,
    get_column_values,
    has_distinct_first_cells,
    is_majority,
    is_nearly_all,
)
from hotwords.inputs.timestamps import parse_times_of_day, parse_timestamps
from hotwords.model.columns import ColumnNames

type ColumnIndexes = dict[str, int]  # Each field's column, from 0.


def is_id_disabled(columns: ColumnNames) -> bool:
    """Return whether `--id-column none` declares that no column contains ids."""
    return (columns.id or "").lower() == "none"


def get_configured_columns(columns: ColumnNames) -> dict[str, str]:
    """Return the column name, path or number of each field that the user configured."""
    names = asdict(columns)
    if is_id_disabled(columns):
        del names["id"]
    return {field_name: name for field_name, name in names.items() if name}


def resolve_columns(
    header: Sequence[str] | None, sample: SampleRows, columns: ColumnNames
) -> ColumnIndexes:
    """Locate the configured `columns`, and infer the others from `header` or else `sample`."""
    column_count = len(header) if header else max(map(len, sample))
    indexes = {
        field_name: _find_configured_column(field_name, name, header, column_count)
        for field_name, name in get_configured_columns(columns).items()
    }
    detect_id = not is_id_disabled(columns)
    if header is None:
        return _infer_from_values(indexes, sample, column_count, detect_id=detect_id)
    return _infer_from_header(indexes, header, sample, detect_id=detect_id)


def _find_configured_column(
    field_name: str, name: str, header: Sequence[str] | None, column_count: int
) -> int:
    for normalize in (str.strip, normalize_column_name):
        for index, header_name in enumerate(header or ()):
            if normalize(header_name) == normalize(name) != "":
                return index
    if name.isdecimal() and 1 <= int(name) <= column_count:
        return int(name) - 1
    if header:
        hint = f"the columns are {format_cells(header)}"
    else:
        hint = f"specify a number from 1 to {column_count}"
    raise InputError(f"there is no column {name!r} for --{field_name}-column; {hint}")


def _infer_from_header(
    indexes: ColumnIndexes, header: Sequence[str], sample: SampleRows, *, detect_id: bool
) -> ColumnIndexes:
    names = [normalize_column_name(name) for name in header]

    def find_candidates(aliases: list[str]) -> list[int]:
        """Return the unassigned columns named in `aliases`: non-empty first, then by priority."""
        candidates = [
            index
            for index, name in enumerate(names)
            if name in aliases and index not in indexes.values()
        ]
        return sorted(
            candidates,
            key=lambda index: (not get_column_values(sample, index), aliases.index(names[index])),
        )

    if "text" not in indexes:
        tiers = [find_candidates(tier) for tier in column_aliases.TEXT_TIERS]
        indexes["text"] = _select_text_column(tiers, header, sample)
    aliases_by_field = dict(column_aliases.OPTIONAL_FIELDS)
    if not detect_id:
        del aliases_by_field["id"]
    elif names[indexes["text"]] in column_aliases.POST_TEXT:
        aliases_by_field["id"] = column_aliases.ID + column_aliases.POST_ID
    for field_name, aliases in aliases_by_field.items():
        if field_name not in indexes and (candidates := find_candidates(aliases)):
            if field_name == "time" and len(candidates) > 1:  # Such as a date and a time of day.
                candidates.sort(
                    key=lambda index: not _are_timestamps(get_column_values(sample, index))
                )
            indexes[field_name] = candidates[0]
    if "time" in indexes:
        for index in find_candidates(column_aliases.TIME):
            if _are_times_of_day(get_column_values(sample, index)):
                return indexes | {TIME_OF_DAY: index}
    return indexes


def _select_text_column(tiers: list[list[int]], header: Sequence[str], sample: SampleRows) -> int:
    """Return the only text column of the first non-empty tier of candidates."""
    values = {index: get_column_values(sample, index) for tier in tiers for index in tier}
    # Next to a post's text, a numeric column called 评论 or `comments` is the comment count.
    eligible_tiers = [
        [index for index in tier if not all(map(NUMERIC_CELL.fullmatch, values[index]))]
        for tier in tiers
    ]
    if len(sample) < 10 or not any(values.values()):
        eligible_tiers += tiers  # In a small sample, every comment may be a number such as 666.
    candidates = next(filter(None, eligible_tiers), [])
    if candidates and all(values[index] == values[candidates[0]] for index in candidates):
        return candidates[0]
    names = [header[index] for index in candidates] or header
    raise InputError(
        f"cannot determine the text column among {format_cells(names)}. "
        f"Specify it with --text-column"
    )


def _infer_from_values(
    indexes: ColumnIndexes, sample: SampleRows, column_count: int, *, detect_id: bool
) -> ColumnIndexes:
    is_first_unassigned = column_count > 1 and 0 not in indexes.values()
    if detect_id and "id" not in indexes and is_first_unassigned and _starts_with_ids(sample):
        indexes["id"] = 0
    if "text" not in indexes:
        candidates = [index for index in range(column_count) if index not in indexes.values()]
        if len(candidates) > 1:
            candidates = [
                index
                for index in candidates
                if any(map(_is_prose, get_column_values(sample, index)))
            ]
        if len(candidates) != 1:
            raise InputError(
                f"the file has {column_count} columns and no recognized header; the first row is "
                f"{format_cells(sample[0])}. Specify the text column's number with --text-column"
            )
        indexes["text"] = candidates[0]
    return indexes


def _starts_with_ids(sample: SampleRows) -> bool:
    cells = get_column_values(sample, 0)
    return (
        has_distinct_first_cells(sample)
        and is_nearly_all(map(ID_CELL.fullmatch, cells))
        and not _are_timestamps(cells)
    )


def _are_timestamps(cells: list[str]) -> bool:
    return is_majority(parse_timestamps(pl.Series(cells, dtype=pl.String), "UTC").is_not_null())


def _are_times_of_day(cells: list[str]) -> bool:
    return is_majority(parse_times_of_day(pl.Series(cells, dtype=pl.String)).is_not_null())


def _is_prose(cell: str) -> bool:
    return not NUMERIC_CELL.fullmatch(cell) and (not cell.isascii() or " " in cell.strip())
