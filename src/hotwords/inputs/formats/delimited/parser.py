"""Parsing a table: well-formed lines in bulk with polars, and the others one row at a time."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from hotwords.errors import InputError
from hotwords.inputs import limits
from hotwords.inputs.formats.delimited.layout import (
    TableLayout,
    detect_table_layout,
    has_only_empty_cells,
    list_candidate_tables,
)
from hotwords.inputs.formats.delimited.repair import RowRepairer
from hotwords.inputs.formats.delimited.splitter import RowSplitter
from hotwords.inputs.formats.input_file import InputFile
from hotwords.inputs.formats.lines import LineLayout, parse_line_blocks
from hotwords.inputs.line_blocks import create_truncation_error
from hotwords.inputs.records import (
    Record,
    Records,
    build_record_frame,
    create_reject,
    select_records,
)

_MAX_BULK_COLUMN_COUNT = 500  # A pattern for more columns exceeds polars' regex size limit.


class _MalformedRows(NamedTuple):
    records: list[Record]
    continuation_indexes: list[int]  # The lines of multiline rows, except each row's first line.
    end_index: int  # The first line that is deferred to the next block.


def try_parse_delimited(file: InputFile) -> Records | None:
    lines = file.sample_lines
    if not any(map(str.strip, lines)):
        return None
    candidates = list_candidate_tables(lines)
    if has_only_empty_cells(candidates):
        # No layout can be inferred, so any lines after the sample are bare comments.
        return parse_line_blocks(file.read_blocks(), LineLayout(start_line=len(lines) + 1))
    layout = detect_table_layout(file, candidates)
    return _parse_table(file.read_blocks(), layout) if layout else None


def _parse_table(blocks: Iterable[pl.DataFrame], layout: TableLayout) -> Records:
    deferred_lines = None
    for block in blocks:
        block = block.filter(pl.col("line") >= layout.start_line)
        if deferred_lines is not None:
            block = pl.concat([deferred_lines, block])
        records, deferred_lines = _parse_block(block, layout, is_last=False)
        yield records
    if deferred_lines is not None and deferred_lines.height:
        yield _parse_block(deferred_lines, layout, is_last=True)[0]


def _parse_block(
    block: pl.DataFrame, layout: TableLayout, *, is_last: bool
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the records, and the lines from a quote that `block` does not close."""
    is_well_formed = _detect_well_formed_lines(block["raw"], layout)
    if is_well_formed.all():
        return _parse_well_formed_lines(block, layout), block.clear()
    malformed = _parse_malformed_rows(block, (~is_well_formed).arg_true(), layout, is_last=is_last)
    end_index = malformed.end_index
    is_well_formed = is_well_formed.scatter(malformed.continuation_indexes, False).head(end_index)
    frames = [
        _parse_well_formed_lines(block.head(end_index).filter(is_well_formed), layout),
        build_record_frame(malformed.records, layout.column_indexes),
    ]
    return pl.concat(frames).sort("line"), block.slice(end_index)


def _detect_well_formed_lines(lines: pl.Series, layout: TableLayout) -> pl.Series:
    """Return True for each complete row that is not blank, a header or part of a text."""
    if layout.column_count > _MAX_BULK_COLUMN_COUNT or not layout.delimiter.isascii():
        return pl.repeat(False, len(lines), eager=True)
    delimiter = f"\\x{{{ord(layout.delimiter):x}}}"
    cell_patterns = [rf'(?:"(?:[^"]|"")*"|[^"\r{delimiter}]*)'] * layout.column_count
    if layout.has_numeric_ids:
        cell_patterns[layout.column_indexes["id"]] = r'(?:[0-9]+|"[0-9]+")'
    is_well_formed = lines.str.contains(rf"^{delimiter.join(cell_patterns)}\r*$")
    if not layout.has_numeric_ids:
        is_well_formed &= lines.str.contains(rf'[^\s"{delimiter}]')
        if layout.header:
            text_name = re.sub(r"\W", ".", layout.header[layout.column_indexes["text"]].strip())
            header_pattern = rf'(?i)(?:^|{delimiter})[\s"]*{text_name}[\s"]*(?:$|{delimiter})'
            is_well_formed &= ~lines.str.contains(header_pattern)
    return is_well_formed


def _parse_well_formed_lines(block: pl.DataFrame, layout: TableLayout) -> pl.DataFrame:
    if block.is_empty():
        return build_record_frame([], layout.column_indexes)
    # A synthetic header stops polars from interpreting the first row as a BOM or compressed data.
    header = layout.delimiter.join(f"c{index}" for index in range(layout.column_count))
    lines = pl.concat([pl.Series([header]), block["raw"].str.strip_chars_end("\r")])
    cells = pl.read_csv(
        lines.str.join("\n").cast(pl.Binary).item(),
        separator=layout.delimiter,
        columns=sorted(set(layout.column_indexes.values())),
        infer_schema=False,
        empty_string_is_null=False,
    )
    fields = {name: pl.col(f"c{index}") for name, index in layout.column_indexes.items()}
    return select_records(cells, block["line"], fields)


def _parse_malformed_rows(
    block: pl.DataFrame, indexes: pl.Series, layout: TableLayout, *, is_last: bool
) -> _MalformedRows:
    """Parse the rows that start at the lines `indexes` of `block`."""
    text: str = block["raw"].str.join("\n").item()
    line_lengths = block["raw"].str.len_chars().cast(pl.Int64) + 1
    offsets = (line_lengths.cum_sum() - line_lengths).gather(indexes)
    splitter, start_line = RowSplitter(layout.delimiter), block["line"][0]
    repairer = RowRepairer(layout, splitter)
    records: list[Record] = []
    continuation_indexes: list[int] = []
    for index, offset in zip(indexes.to_list(), offsets.to_list(), strict=True):
        if continuation_indexes and index <= continuation_indexes[-1]:
            continue
        line_number = start_line + index
        cells, end_offset, has_unclosed_quote = splitter.split_row(text, offset)
        if has_unclosed_quote and not is_last and len(text) - offset <= limits.MAX_LINE_BYTES:
            return _MalformedRows(records, continuation_indexes, index)
        if has_unclosed_quote and not repairer.starts_with_rows(text[end_offset + 1 :]):
            raise InputError(
                f"the file is truncated: the quote in line {line_number} is never closed. Export "
                f"the file again or, if it is complete, close the quote"
            )
        is_unterminated = end_offset == len(text) and not block["is_terminated"][-1]
        if is_unterminated and repairer.is_truncated_row(cells):
            symptom = f"has {len(cells)} of {layout.column_count} columns"
            raise create_truncation_error(block["line"][-1], symptom)
        raw_row = text[offset:end_offset].rstrip("\r")
        continuation_count = raw_row.count("\n")
        if not (continuation_count and repairer.spans_multiple_rows(raw_row)):
            records += repairer.repair_row(line_number, cells, raw_row)
        elif layout.delimiter == "\t":  # The quotes are text, and each line is a row.
            cells, continuation_count = splitter.split_row(text, offset, single_line=True).cells, 0
            records += repairer.repair_row(line_number, cells, raw_row)
        else:
            reason = f"a quote in line {line_number} runs over lines that look like rows"
            records += (
                create_reject(number, reason, line, layout.column_indexes)
                for number, line in enumerate(raw_row.split("\n"), line_number)
            )
        continuation_indexes += range(index + 1, index + continuation_count + 1)
    return _MalformedRows(records, continuation_indexes, block.height)
