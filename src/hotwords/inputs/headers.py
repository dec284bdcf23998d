"""Locating the header row of a delimited file or a sheet."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hotwords.inputs import column_aliases
from hotwords.inputs.column_aliases import normalize_column_name
from hotwords.inputs.columns import get_configured_columns
from hotwords.inputs.sampling import (
    HAN_CHARACTER,
    ID_CELL,
    NUMERIC_CELL,
    get_column_values,
    is_majority,
    is_nearly_all,
)
from hotwords.model.columns import ColumnNames

type _Rows = Sequence[Sequence[str]]

_MAX_HEADER_SEARCH_ROWS = 30
_COLUMN_NAME = re.compile(r"[^，。！？!?\n]{0,40}")


class HeaderMatch(NamedTuple):
    row_index: int
    score: int  # The number of recognized names, plus 1 if one of them is a text column's.


def find_recognized_header(rows: _Rows, columns: ColumnNames) -> HeaderMatch | None:
    """Return the row with the most aliases or configured names. The rows above it are titles."""
    configured_names = {
        normalize_column_name(name)
        for name in get_configured_columns(columns).values()
        if not name.isdecimal()
    }
    recognized_names = column_aliases.ALL | configured_names
    text_names = {*column_aliases.TEXT, *configured_names}
    best_match = None
    for index, row in enumerate(rows[:_MAX_HEADER_SEARCH_ROWS]):
        if _is_data_row(row):
            break
        names = {normalize_column_name(cell) for cell in row if len(cell) < 100} & recognized_names
        has_text_name = bool(names & text_names)
        if len(row) < 2 or not (len(names) > 1 or has_text_name):
            continue
        if not _has_tabular_context(rows, index, len(names)):
            continue
        score = len(names) + 1 if has_text_name else len(names)
        if best_match is None or score > best_match.score:
            best_match = HeaderMatch(index, score)
    return best_match


def _has_tabular_context(rows: _Rows, index: int, name_count: int) -> bool:
    """Return whether the rows around `index` form a table. Aliases also occur in comments."""
    above, row, below = rows[:index], rows[index], rows[index + 1 : index + 50]
    if name_count > 1:
        if not above:
            return True
        if not below:
            return 2 * name_count > len(row)
        return any(len(cells) == len(row) for cells in below)
    if ID_CELL.fullmatch(row[0]) or any(any(cells[1:]) for cells in above if cells[0][:1] != "#"):
        return False
    if not below:
        return not above
    return len(above) <= len(below) + 2 and is_nearly_all(cells[1:] for cells in below)


def _is_data_row(row: Sequence[str]) -> bool:
    """Return whether `row` starts with a number: the 评论 in `7 TAB 评论` is a comment."""
    return bool(re.match(r" *\d+ *\t+[^\t]", "\t".join(row)))


def count_title_rows(rows: _Rows) -> int:
    """Return the number of single-cell rows above the first row of the table."""
    first_row = list(rows[0]) if rows else []
    numbers = [*map(str, range(len(first_row)))]
    if len(first_row) > 1 and first_row in (numbers, ["", *numbers[:-1]]):
        return 1  # pandas numbers unnamed columns.
    for index, row in enumerate(rows[:10]):
        if any(map(str.strip, row[1:])) or ID_CELL.fullmatch(row[0]):
            return index
    return 0


def has_unrecognized_header(rows: _Rows) -> bool:
    """Return whether the first row looks like column names above values of other types."""
    first_row, below = rows[0], rows[1:]
    if not any(first_row[1:] or first_row):
        return False
    if any(NUMERIC_CELL.fullmatch(cell) or not _COLUMN_NAME.fullmatch(cell) for cell in first_row):
        return False
    if len(first_row) == 2 and first_row[0].isascii() and HAN_CHARACTER.search(first_row[1]):
        # An alphabetic id and a short comment are indistinguishable from two names.
        return bool(re.search(r"(?i)(id|no|index)$", first_row[0]))
    for index, cell in enumerate(first_row):
        values = get_column_values(below, index)
        if not ID_CELL.fullmatch(cell) and is_nearly_all(map(ID_CELL.fullmatch, values)):
            return True
        if is_nearly_all(map(NUMERIC_CELL.fullmatch, values)):
            return True
    return all(map(str.isascii, first_row)) and is_majority(
        HAN_CHARACTER.search("".join(row)) for row in below
    )


def is_single_column_header(cell: str, columns: ColumnNames, *, is_table: bool) -> bool:
    """Return whether the first `cell` of a single column is its name, and not a comment."""
    name = normalize_column_name(cell) if re.fullmatch(r'[\w\s".()（）-]{1,100}', cell) else None
    if columns.text and not columns.text.isdecimal():
        return name == normalize_column_name(columns.text)
    # 评论 or 内容 is a plausible comment, but 评论内容 or `content` is not.
    return name in column_aliases.TEXT and (is_table or len(name or "") > 2)
