"""The registry of output formats for the small frames of `status` and the analysis commands."""

import re
from collections.abc import Callable, Collection
from pathlib import Path

import polars as pl

from hotwords.model.tables import SCORE_DECIMALS
from hotwords.outputs.destinations import open_output
from hotwords.outputs.format_selection import select_format
from hotwords.utils.spreadsheet_csv import encode_csv

# Control characters, line separators and bidirectional overrides.
_TERMINAL_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]+")


def sanitize_line(text: str) -> str:
    """Return untrusted `text` as one line that a terminal does not interpret."""
    return _TERMINAL_CONTROL.sub(" ", text)


def format_table(frame: pl.DataFrame, right_aligned: Collection[str] = ()) -> str:
    """Return aligned columns with one line per row. Numeric columns are right-aligned too."""
    from tabulate import tabulate

    alignments = [
        "right" if dtype.is_numeric() or name in right_aligned else "left"
        for name, dtype in frame.schema.items()
    ]
    # As a data row, the header gets no extra padding.
    rows = [frame.columns, *([_format_cell(value) for value in row] for row in frame.iter_rows())]
    return tabulate(rows, tablefmt="plain", colalign=alignments, disable_numparse=True) + "\n"


def _format_cell(value: object) -> str:
    if isinstance(value, int) and not isinstance(value, bool):
        return f"{value:,}"
    return "" if value is None else sanitize_line(str(value))


ROW_FORMATS: dict[str, Callable[[pl.DataFrame], bytes]] = {
    "table": lambda frame: format_table(frame).encode() if frame.height else b"",
    "csv": lambda frame: encode_csv(frame, float_precision=SCORE_DECIMALS),
    "jsonl": lambda frame: frame.write_ndjson().encode(),
}


def select_row_format(
    requested: str | None, output_path: Path | None, default: str = "table"
) -> str:
    """Return a key of ROW_FORMATS, or `default`, which may be a format of the caller's own."""
    return select_format(requested, output_path, ROW_FORMATS, default)


def write_rows(frame: pl.DataFrame, format_name: str, output_path: Path | None = None) -> None:
    with open_output(output_path) as stream:
        stream.write(ROW_FORMATS[format_name](frame))
