"""xlsx workbooks. Each sheet is loaded into memory."""

import re
import zipfile
import zlib
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from hotwords.errors import InputError
from hotwords.inputs import column_aliases, headers, limits
from hotwords.inputs.column_aliases import normalize_column_name
from hotwords.inputs.columns import ColumnIndexes, resolve_columns
from hotwords.inputs.files import has_signature
from hotwords.inputs.formats.input_file import InputFile
from hotwords.inputs.records import Records, select_records
from hotwords.inputs.sampling import NUMERIC_CELL, get_column_values, is_majority
from hotwords.inputs.validation import create_rounded_id_error
from hotwords.model.columns import ColumnNames

if TYPE_CHECKING:
    from fastexcel import ExcelReader

_ZIP_SIGNATURE = b"PK\x03\x04"
_BATCH_ROW_COUNT = 50_000
_SAMPLE_ROW_COUNT = 300
_SIZE_REMEDIATION = "save it as CSV, which has no size limit"


def try_parse_xlsx(file: InputFile) -> Records | None:
    if has_signature(file.path, _ZIP_SIGNATURE):
        return _parse_workbook(file.path, file.columns)
    return None


def _parse_workbook(path: Path, columns: ColumnNames) -> Records:
    import fastexcel  # Imported here, so that other formats do not incur the import time.

    try:
        _validate_archive(path)
        # Given a path, fastexcel would select the format by the file extension.
        workbook = fastexcel.read_excel(path.read_bytes())
        sheets = [_Sheet(workbook, name, columns) for name in workbook.sheet_names]
        sheets = [sheet for sheet in sheets if sheet.first_rows]
        # If some sheets contain comments, the others are notes and summaries.
        comment_sheets = [sheet for sheet in sheets if sheet.has_comments()] or sheets
        previous_sheet = None
        for sheet in sheets:
            if sheet in comment_sheets:
                yield from sheet.read_records(sheet.resolve_columns())
                previous_sheet = sheet
            elif previous_sheet and sheet.is_continuation_of(previous_sheet):
                yield from sheet.read_records(previous_sheet.resolve_columns())
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        fastexcel.FastExcelError,
    ) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(
            f"the workbook is truncated or corrupt ({cause}); copy or export it again"
        ) from None


def _validate_archive(path: Path) -> None:
    """Raise unless `path` is an intact workbook within the size limits."""
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError(
                "the file is an archive or a document, not an .xlsx workbook; extract it first"
            )
        decompressed_bytes = sum(member.file_size for member in archive.infolist())
        if max(path.stat().st_size, decompressed_bytes) > limits.MAX_WORKBOOK_BYTES:
            raise limits.create_size_error(
                "the decompressed workbook", limits.MAX_WORKBOOK_BYTES, _SIZE_REMEDIATION
            )
        if corrupt_name := archive.testzip():  # This also verifies the declared sizes.
            raise zipfile.BadZipFile(corrupt_name)
        for name in archive.namelist():
            with archive.open(name) as member:
                _check_cell_count(member.read(4096))


def _check_cell_count(xml_head: bytes) -> None:
    """fastexcel allocates memory for every cell up to the last one, including empty cells."""
    match = re.search(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"', xml_head)
    if match and _parse_column_letters(match[1]) * int(match[2]) > limits.MAX_SHEET_CELLS:
        raise InputError(
            f"a sheet extends to cell {(match[1] + match[2]).decode()}, which exceeds the limit "
            f"of {limits.MAX_SHEET_CELLS:,} cells; {_SIZE_REMEDIATION}"
        )


def _parse_column_letters(letters: bytes) -> int:
    """Return the column's number from 1: 27 for AA."""
    return sum((letter - 64) * int(26**power) for power, letter in enumerate(reversed(letters)))


def _find_header(rows: list[list[str]], columns: ColumnNames) -> tuple[list[str] | None, int]:
    """Return the header, if there is one, and the index of the first data row."""
    if match := headers.find_recognized_header(rows, columns):
        return rows[match.row_index], match.row_index + 1
    for index, row in enumerate(rows[:3]):
        if len(row) == 1 and headers.is_single_column_header(row[0], columns, is_table=True):
            return row, index + 1
    index = headers.count_title_rows(rows)
    if rows[index:] and headers.has_unrecognized_header(rows[index:]):
        return rows[index], index + 1
    return None, index


class _Sheet:
    """The non-blank rows of a sheet. `first_rows` is empty for a hidden or empty sheet."""

    def __init__(self, workbook: ExcelReader, name: str, columns: ColumnNames) -> None:
        self._workbook, self._name, self._columns = workbook, name, columns
        self.first_rows: list[list[str]] = []
        sheet = workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
        if sheet.visible != "visible" or not sheet.height or not sheet.width:
            return
        cells = sheet.to_polars().fill_null("")
        has_content = cells.select(pl.any_horizontal(pl.all().str.contains(r"\S"))).to_series()
        self._line_numbers = has_content.arg_true().cast(pl.Int64) + 1
        self._cells = cells.filter(has_content)
        self.first_rows = [list(row) for row in self._cells.head(_SAMPLE_ROW_COUNT).rows()]
        self._header, self._start_index = _find_header(self.first_rows, columns)
        self._sample = self.first_rows[self._start_index :]

    def resolve_columns(self) -> ColumnIndexes:
        return resolve_columns(self._header, self._sample, self._columns)

    def has_comments(self) -> bool:
        """Return whether a column with a text column's name has a non-numeric value."""
        text_column = self._columns.text
        text_names = [normalize_column_name(text_column)] if text_column else column_aliases.TEXT
        return any(
            not NUMERIC_CELL.fullmatch(cell)
            for index, name in enumerate(self._header or ())
            if normalize_column_name(name) in text_names
            for cell in get_column_values(self._sample, index)
        )

    def is_continuation_of(self, other: _Sheet) -> bool:
        """Return whether this sheet has no header, and the same numeric columns as `other`."""
        if self._header is not None:
            return False
        return self._detect_numeric_columns() == other._detect_numeric_columns() != [False]

    def _detect_numeric_columns(self) -> list[bool]:
        return [
            is_majority(map(NUMERIC_CELL.fullmatch, get_column_values(self._sample, index)))
            for index in range(self._cells.width)
        ]

    def read_records(self, column_indexes: ColumnIndexes) -> Records:
        fields = {field_name: pl.nth(index) for field_name, index in column_indexes.items()}
        records = select_records(self._cells, self._line_numbers, fields).slice(self._start_index)
        if self._header:
            is_header = pl.all_horizontal(
                pl.nth(index) == name for index, name in enumerate(self._header)
            )
            data_rows = self._cells.slice(self._start_index)
            records = records.filter(~data_rows.select(is_header).to_series())
        for field_name in column_indexes.keys() & {"id", "topic"}:
            self._check_precision(records, field_name, column_indexes[field_name])
        yield from records.iter_slices(_BATCH_ROW_COUNT)

    def _check_precision(self, records: pl.DataFrame, field_name: str, column_index: int) -> None:
        """Raise on rounded ids: a numeric cell stores 15 digits, and zeros for the remainder."""
        long_ids = records.filter(pl.col(field_name).str.contains(r"^\d{16,}$"))
        rounded_ids = long_ids.filter(pl.col(field_name).str.ends_with("0"))
        if 2 * rounded_ids.height > long_ids.height:
            line_number = rounded_ids["line"][0]
            row = self._workbook.load_sheet(
                self._name, header_row=None, skip_rows=line_number - 1, n_rows=1
            )
            if row.to_polars().dtypes[column_index].is_numeric():
                raise create_rounded_id_error(line_number, field_name, rounded_ids[field_name][0])
