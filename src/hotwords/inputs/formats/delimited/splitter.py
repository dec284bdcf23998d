"""Splitting one row at a time into cells, for samples and malformed rows.

The csv module is unsuitable: it raises on a bare CR, and after an unmatched quote it consumes the
following rows.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple


class SplitRow(NamedTuple):
    cells: list[str]
    end_offset: int  # The end of the row's last line.
    has_unclosed_quote: bool  # A quote was open at the end of the input, and was read as text.


class RowSplitter:
    def __init__(self, delimiter: str) -> None:
        self._delimiter = delimiter
        escaped_delimiter = re.escape(delimiter)
        padding = "" if delimiter == " " else " *+"
        self._quoted_cell = re.compile(rf'{padding}"((?:[^"]++|"")*+)(?:("){padding})?')
        self._cell_end = re.compile(rf"{escaped_delimiter}|\r*+(?:\n|\Z)")
        self._unquoted_cell = re.compile(rf"[^{escaped_delimiter}\n]*+")

    def split_row(self, text: str, offset: int = 0, *, single_line: bool = False) -> SplitRow:
        """Split the row at `offset`. A quote is text unless its closing quote ends the cell."""
        cells, has_unclosed_quote = [], False
        max_offset = _find_line_end(text, offset) if single_line else len(text)
        while True:
            quoted = self._quoted_cell.match(text, offset, max_offset)
            if quoted and quoted[2] and self._cell_end.match(text, quoted.end()):
                cells.append(quoted[1].replace('""', '"'))
                offset = quoted.end()
            else:
                has_unclosed_quote |= bool(quoted and not quoted[2])
                unquoted = self._unquoted_cell.match(text, offset)
                assert unquoted
                offset = unquoted.end()
                is_last_cell = not text.startswith(self._delimiter, offset)
                cells.append(unquoted[0].rstrip("\r") if is_last_cell else unquoted[0])
            if not text.startswith(self._delimiter, offset):
                return SplitRow(cells, _find_line_end(text, offset), has_unclosed_quote)
            offset += 1

    def iterate_rows(self, text: str) -> Iterator[tuple[int, list[str]]]:
        """Yield the number of each row's first line, and the row's cells."""
        offset, line_number = 0, 1
        while offset < len(text):
            cells, end_offset, _ = self.split_row(text, offset)
            yield line_number, cells
            line_number += 1 + text.count("\n", offset, end_offset)
            offset = end_offset + 1


def _find_line_end(text: str, offset: int) -> int:
    end_offset = text.find("\n", offset)
    return len(text) if end_offset < 0 else end_offset
