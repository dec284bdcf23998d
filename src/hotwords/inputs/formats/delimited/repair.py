"""Repairing rows that do not match the table's layout. An ambiguous row is rejected."""

from hotwords.errors import InputError
from hotwords.inputs.column_aliases import normalize_column_name
from hotwords.inputs.formats.delimited.layout import TableLayout
from hotwords.inputs.formats.delimited.splitter import RowSplitter
from hotwords.inputs.records import Record, create_reject
from hotwords.inputs.sampling import HAN_CHARACTER, ID_CELL, NUMERIC_CELL, is_majority


class RowRepairer:
    def __init__(self, layout: TableLayout, splitter: RowSplitter) -> None:
        self._layout, self._splitter = layout, splitter
        self._header_names = [
            normalize_column_name(name) for name in layout.header or () if name.strip()
        ]

    def repair_row(self, line_number: int, cells: list[str], raw_row: str) -> list[Record]:
        """Return the row's records: none for a blank row or a repeated header."""
        column_count, indexes = self._layout.column_count, self._layout.column_indexes
        if not any(map(str.strip, cells)) or self._is_repeated_header(line_number, cells):
            return []
        if len(cells) == column_count:
            aligned_cells: list[str] | None = cells
        elif "\r" in raw_row and len(raw_rows := self._split_at_cr(raw_row)) > 1:
            return [
                record
                for row in raw_rows
                for record in self.repair_row(line_number, self._split_cells(row), row)
            ]
        else:
            aligned_cells = self._align_cells(cells)
        if aligned_cells is None:
            noun = "columns" if len(cells) > 1 else "column"
            reason = f"{len(cells)} {noun} instead of {column_count}"
            return [create_reject(line_number, reason, raw_row, indexes)]
        comment_id = aligned_cells[indexes["id"]] if self._layout.has_numeric_ids else ""
        if HAN_CHARACTER.search(comment_id) and not any(map(str.isdecimal, comment_id)):
            # A row of totals, or the remainder of a text with an unquoted line break.
            return [create_reject(line_number, "words in place of an id", raw_row, indexes)]
        return [(line_number, None, *(aligned_cells[index] for index in indexes.values()))]

    def is_truncated_row(self, cells: list[str]) -> bool:
        """Return whether `cells` start a row, and are neither a footer nor a normal short row."""
        layout = self._layout
        if len(cells) >= layout.column_count or len(cells) in layout.sample_cell_counts:
            return False
        if not "".join(cells).strip():
            return False
        id_index = layout.column_indexes.get("id")
        if id_index is None or id_index >= len(cells) or not (comment_id := cells[id_index]):
            return True
        if layout.has_numeric_ids:
            return bool(ID_CELL.fullmatch(comment_id))
        return comment_id.isascii()

    def starts_with_rows(self, text: str) -> bool:
        """Return whether the table continues in `text`, as it does after an unmatched quote."""
        lines = [line for line in text.split("\n", 100)[:100] if line.strip()]
        if self._layout.column_count > 1:
            return is_majority(map(self._looks_like_row, lines))
        return len(lines) > 20

    def spans_multiple_rows(self, raw_row: str) -> bool:
        """Return whether `raw_row` is rows between two unmatched quotes, not a multiline text."""
        lines = [line for line in raw_row.split("\n") if line.strip()]
        # Most TSV is unquoted, and comments contain commas far more often than tabs.
        min_line_count = 2 if self._layout.delimiter == "\t" else 4
        if len(lines) < min_line_count:
            return False
        return sum(map(self._looks_like_row, lines)) >= 0.9 * len(lines)

    def _is_repeated_header(self, line_number: int, cells: list[str]) -> bool:
        if not self._header_names or any(len(cell) > 100 or cell.isdecimal() for cell in cells):
            return False
        if len(self._header_names) == 1:
            header = self._layout.header or ()
            return [cell.strip() for cell in cells] == [name.strip() for name in header]
        names = [normalize_column_name(cell) for cell in cells if cell.strip()]
        if names != self._header_names and {*names} >= {*self._header_names}:
            raise InputError(
                f"line {line_number} starts a table with different columns; split the file there"
            )
        return names == self._header_names

    def _align_cells(self, cells: list[str]) -> list[str] | None:
        """Return exactly `column_count` cells, or None if the alignment is ambiguous."""
        column_count, indexes = self._layout.column_count, self._layout.column_indexes
        text_index = indexes["text"]
        if len(cells) < column_count:
            # Writers omit trailing empty cells. A numeric text means that the cells have shifted.
            max_required_index = max(text_index, indexes.get("id", 0))
            if len(cells) <= max_required_index or NUMERIC_CELL.fullmatch(cells[text_index]):
                return None
            return cells + [""] * (column_count - len(cells))
        while len(cells) > column_count > 1 and not cells[-1].strip():
            cells = cells[:-1]
        # Extra delimiters are text if an id, a number or the row's boundary is on both sides.
        text_end = text_index + 1 + len(cells) - column_count
        previous_cells = cells[text_index - 1 : text_index] if text_index else []
        adjacent_cells = previous_cells + cells[text_end : text_end + 1]
        if len(cells) > column_count and not all(map(_is_id_or_number, adjacent_cells)):
            return None
        text = self._layout.delimiter.join(cells[text_index:text_end])
        return [*cells[:text_index], text, *cells[text_end:]]

    def _split_cells(self, line: str) -> list[str]:
        return self._splitter.split_row(line).cells

    def _looks_like_row(self, line: str) -> bool:
        cells = self._split_cells(line)
        if len(cells) < max(self._layout.column_count, 2):
            return False
        id_index = self._layout.column_indexes.get("id")
        return any(map(_is_id_or_number, cells if id_index is None else [cells[id_index]]))

    def _split_at_cr(self, raw_row: str) -> list[str]:
        """Return the rows in one line of a file that mixes CR with other line endings."""
        parts = raw_row.split("\r")
        return parts if all(map(self._looks_like_row, parts)) else [raw_row]


def _is_id_or_number(cell: str) -> bool:
    return bool(ID_CELL.fullmatch(cell) or NUMERIC_CELL.fullmatch(cell))
