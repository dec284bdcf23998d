"""Detecting the delimiter, header and columns of a table from a file's first lines."""

import re
from collections import Counter
from typing import NamedTuple

from hotwords.errors import InputError
from hotwords.inputs import headers
from hotwords.inputs.columns import ColumnIndexes, get_configured_columns, resolve_columns
from hotwords.inputs.formats.delimited.splitter import RowSplitter
from hotwords.inputs.formats.input_file import InputFile
from hotwords.inputs.formats.lines import detect_line_layout
from hotwords.inputs.sampling import (
    ID_CELL,
    NUMERIC_CELL,
    format_cells,
    get_column_values,
    is_majority,
    is_nearly_all,
)
from hotwords.model.columns import ColumnNames

_DELIMITERS = "\t,;|\x01"
# These are so common in comments that they are delimiters only under a recognized header.
_HEADER_ONLY_DELIMITERS = "， "
_SEP_DIRECTIVE = re.compile(r'(?i)"?sep=([\t -~])"?[,;\t]*\r?')  # Excel's delimiter declaration.


class TableLayout(NamedTuple):
    delimiter: str
    start_line: int  # The first line of data.
    header: list[str] | None
    column_count: int
    column_indexes: ColumnIndexes
    has_numeric_ids: bool
    sample_cell_counts: set[int]  # These vary if the writer omits trailing empty cells.


class CandidateTable:
    """The non-blank rows that result from splitting the sample lines at one delimiter."""

    def __init__(self, lines: list[str], delimiter: str, *, is_declared: bool = False) -> None:
        """`is_declared` means that the first line is a `sep=` directive."""
        self.delimiter, self.is_declared = delimiter, is_declared
        skipped_count = 1 if is_declared else 0
        numbered_rows = [
            (skipped_count + line_number, cells)
            for line_number, cells in RowSplitter(delimiter).iterate_rows(
                "\n".join(lines[skipped_count:])
            )
            if any(map(str.strip, cells))
        ]
        self.rows = [cells for _, cells in numbered_rows]
        self._line_numbers = [line_number for line_number, _ in numbered_rows] + [len(lines) + 1]

    def build_layout(self, header_index: int | None, columns: ColumnNames) -> TableLayout:
        header = None if header_index is None else self.rows[header_index]
        start_index = 0 if header_index is None else header_index + 1
        sample = self.rows[start_index:]
        column_count = len(header) if header else self.infer_column_count()
        complete_rows = [row for row in sample if len(row) == column_count]
        indexes = resolve_columns(
            header, complete_rows or [row[:column_count] for row in sample], columns
        )
        ids = get_column_values(sample, indexes["id"]) if "id" in indexes else []
        return TableLayout(
            delimiter=self.delimiter,
            start_line=self._line_numbers[start_index],
            header=header,
            column_count=column_count,
            column_indexes=indexes,
            has_numeric_ids=is_majority(cell.strip().isdecimal() for cell in ids),
            sample_cell_counts={*map(len, sample[:-1])},
        )

    def infer_column_count(self) -> int:
        """Return the most frequent cell count, and the smallest one in a tie."""
        row_counts = Counter(map(len, self.rows))
        return max(row_counts, key=lambda cell_count: (row_counts[cell_count], -cell_count))

    def is_rectangular(self) -> bool:
        """Return whether all rows have the same number of delimiters, which is rare in comments."""
        return (
            self.delimiter in _DELIMITERS
            and len(self.rows) > 1
            and len({*map(len, self.rows)}) == 1
            and self.infer_column_count() > 1
        )

    def drop_title_rows(self) -> None:
        title_count = headers.count_title_rows(self.rows)
        del self.rows[:title_count], self._line_numbers[:title_count]

    def is_table(self, columns: ColumnNames) -> bool:
        """Comments also contain commas, so a table requires a column of ids or numbers."""
        rows, column_count = self.rows, self.infer_column_count()
        if column_count < 2 or not is_majority(len(row) > 1 for row in rows):
            return False
        if self.delimiter in "\t\x01" or {*get_configured_columns(columns).values()} - {"1"}:
            return is_nearly_all(len(row) >= column_count for row in rows)
        if headers.has_unrecognized_header(rows):
            rows = rows[1:]
        if is_nearly_all(len(row) > 1 and ID_CELL.fullmatch(row[0]) for row in rows):
            return True
        return (
            len(self.rows) > 1
            and is_nearly_all(len(row) == column_count for row in rows)
            and any(
                is_nearly_all(map(NUMERIC_CELL.fullmatch, get_column_values(rows, index)))
                for index in range(column_count)
            )
        )


def list_candidate_tables(lines: list[str]) -> list[CandidateTable]:
    """Split `lines` at the declared delimiter, or else at each delimiter that occurs in them."""
    if directive := _SEP_DIRECTIVE.fullmatch(lines[0]):
        return [CandidateTable(lines, directive[1], is_declared=True)]
    head = "\n".join([line for line in lines if line.strip()][:40])
    delimiters = _DELIMITERS + _HEADER_ONLY_DELIMITERS
    return [CandidateTable(lines, delimiter) for delimiter in delimiters if delimiter in head]


def has_only_empty_cells(candidates: list[CandidateTable]) -> bool:
    return any(
        not candidate.rows and (candidate.is_declared or candidate.delimiter == ",")
        for candidate in candidates
    )


def detect_table_layout(file: InputFile, candidates: list[CandidateTable]) -> TableLayout | None:
    """Return None if `file` is not a table, and raise if that is ambiguous."""
    candidates = [candidate for candidate in candidates if candidate.rows]
    return (
        _detect_by_header(candidates, file.columns)
        or _detect_single_column(file)
        or _detect_by_values(candidates, file.sample_lines, file.columns)
    )


def _detect_by_header(candidates: list[CandidateTable], columns: ColumnNames) -> TableLayout | None:
    matches = [
        (match, candidate)
        for candidate in candidates
        if (match := headers.find_recognized_header(candidate.rows, columns))
    ]
    for match, candidate in sorted(matches, key=lambda pair: -pair[0].score):
        rows = candidate.rows[match.row_index :]
        is_certain = match.score > 2 and is_majority(len(row) > 1 for row in rows)
        if candidate.is_declared or candidate.delimiter in _DELIMITERS or is_certain:
            return candidate.build_layout(match.row_index, columns)
    return None


def _detect_single_column(file: InputFile) -> TableLayout | None:
    candidate = CandidateTable(file.sample_lines, ",")
    first_row = candidate.rows[0]
    has_csv_suffix = ".csv" in file.display_name.lower()
    if len(first_row) == 1 and headers.is_single_column_header(
        first_row[0], file.columns, is_table=has_csv_suffix
    ):
        return candidate.build_layout(0, file.columns)
    return None


def _detect_by_values(
    candidates: list[CandidateTable], lines: list[str], columns: ColumnNames
) -> TableLayout | None:
    line_layout = detect_line_layout(lines)
    rectangular_tables = [candidate for candidate in candidates if candidate.is_rectangular()]
    for candidate in candidates:
        candidate.drop_title_rows()
        delimiter = candidate.delimiter
        if candidate.is_declared or (delimiter in _DELIMITERS and candidate.is_table(columns)):
            if headers.has_unrecognized_header(candidate.rows):
                return candidate.build_layout(0, columns)
            is_two_column_tsv = delimiter == "\t" and candidate.infer_column_count() == 2
            if is_two_column_tsv and line_layout.matches_columns(columns):
                return None  # In id-and-text lines, quotes and further tabs are text.
            return candidate.build_layout(None, columns)
    if rectangular_tables and not line_layout.id_pattern and not get_configured_columns(columns):
        table = rectangular_tables[0]
        raise InputError(
            f"every line has {table.infer_column_count()} columns, and there is no recognized "
            f"header; the first row is {format_cells(table.rows[0])}. Specify the text column's "
            f"name or number with --text-column, where 1 reads each entire line as a comment"
        )
    return None
