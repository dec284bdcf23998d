"""Id-and-text lines and bare comments. They have no quoting, so each line is one row."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from hotwords.inputs.columns import get_configured_columns, is_id_disabled, resolve_columns
from hotwords.inputs.formats.input_file import InputFile
from hotwords.inputs.line_blocks import create_truncation_error
from hotwords.inputs.records import Records
from hotwords.inputs.sampling import has_distinct_first_cells, is_majority, is_nearly_all
from hotwords.model.columns import ColumnNames

_ID = r"[!#-~][!-~]*"  # A quoted id indicates a delimited file.
_ID_AND_TAB = rf"{_ID} *\t"
# A comment may start with a word and a space, so an id before a space must contain a digit.
_ID_WITH_DIGIT = r"[A-Za-z_-]{0,32}[0-9][0-9A-Za-z_-]{0,64}|[0-9]\.[0-9]+(?:[eE]\+[0-9]+)?"
_SPACE = "[ \u3000\xa0]"


class LineLayout(NamedTuple):
    id_pattern: str | None = None  # Matches an id and its delimiter. None for bare comments.
    start_line: int = 1
    has_ids: bool = True  # If False, the first field is a label, and is dropped.

    def matches_columns(self, columns: ColumnNames) -> bool:
        """Return whether these are id-and-text lines, and `columns` does not contradict that."""
        default_columns = {("id", "1"), ("text", "2")}
        return bool(self.id_pattern) and get_configured_columns(columns).items() <= default_columns


def parse_lines(file: InputFile) -> Records:
    layout = _resolve_layout(file.sample_lines, file.columns)
    return parse_line_blocks(file.read_blocks(), layout)


def _resolve_layout(sample_lines: list[str], columns: ColumnNames) -> LineLayout:
    """Return the detected layout, unless the configured `columns` override it."""
    if not any(map(str.strip, sample_lines)):
        return LineLayout()
    layout = detect_line_layout(sample_lines)
    if get_configured_columns(columns) and not layout.matches_columns(columns):
        # Raises unless the only column is the text.
        resolve_columns(None, [[line] for line in sample_lines], columns)
        return LineLayout()
    if layout.id_pattern and columns.id:
        return layout._replace(has_ids=not is_id_disabled(columns))
    return layout


def detect_line_layout(sample_lines: list[str]) -> LineLayout:
    title_count = _count_title_lines(sample_lines)
    lines = [line.strip(" \r") for line in sample_lines[title_count:] if line.strip()]
    tab_matches = [re.match(_ID_AND_TAB, line) for line in lines]
    if is_majority(tab_matches):
        # In a tab-delimited file, an id before a space or the line's end needs a typical length.
        id_lengths = [len(match[0].rstrip()) for match in tab_matches if match]
        typical_id = f"[0-9]{{{max(min(id_lengths) - 1, 1)},{max(id_lengths) + 1}}}"
        has_ids = has_distinct_first_cells(line.split("\t", 1) for line in lines if "\t" in line)
        id_pattern = rf"^ *(?:{_ID_AND_TAB}|{typical_id}(?:{_SPACE}+|$))"
        return LineLayout(id_pattern, title_count + 1, has_ids)
    id_pattern = rf"^ *(?:{_ID_WITH_DIGIT})(?: *\t|{_SPACE}+|$)"
    matches = [re.match(id_pattern, line) for line in lines]
    ids_and_lines = [(match[0].strip(), match.string) for match in matches if match]
    contains_text = is_majority(match and match.end() < len(match.string) for match in matches)
    are_dates = is_majority(re.fullmatch(r"\d{4}-\d\d?-\d\d?", id_) for id_, _ in ids_and_lines)
    if (
        is_nearly_all(matches, min_count_for_outlier=10)
        and contains_text
        and not are_dates
        and has_distinct_first_cells(ids_and_lines)
    ):
        return LineLayout(id_pattern, title_count + 1)
    return LineLayout()


def _count_title_lines(lines: list[str]) -> int:
    """The lines above the first id are titles if they start with # or end with a blank line."""
    for index, line in enumerate(lines[:10]):
        if re.match(rf" *(?:{_ID_AND_TAB}|(?:{_ID_WITH_DIGIT}){_SPACE})", line):
            has_title_prefix = all(title.startswith("#") for title in lines[:index])
            return index if has_title_prefix or not lines[index - 1].strip() else 0
    return 0


def parse_line_blocks(blocks: Iterable[pl.DataFrame], layout: LineLayout) -> Records:
    for block in blocks:
        records = _parse_block(block, layout)
        yield records if layout.has_ids else records.drop("id")


def _parse_block(block: pl.DataFrame, layout: LineLayout) -> pl.DataFrame:
    raw, no_reject = pl.col("raw"), pl.lit(None, pl.String)
    line_number, last_line, is_terminated = block.row(-1)
    if layout.id_pattern and not is_terminated and re.fullmatch(_ID_WITH_DIGIT, last_line):
        raise create_truncation_error(line_number, "contains only an id")
    block = block.select("line", raw.str.strip_chars_end("\r")).filter(
        pl.col("line") >= layout.start_line, raw.str.contains(r"\S")
    )
    if layout.id_pattern is None:
        return block.select("line", reject=no_reject, text=raw)
    if block["raw"].str.contains("\r", literal=True).any():
        # With mixed line endings, a CR ends a line if an id and a tab follow it.
        lines = raw.str.replace_all(r"\r+([0-9]+\t)", "\n$1").str.split("\n")
        block = block.with_columns(lines).explode("raw")
    if block["raw"].str.contains(rf"^{_ID}\t").all():
        fields = raw.str.splitn("\t", 2).struct.rename_fields(["id", "text"])
        return block.select("line", fields.struct.unnest(), reject=no_reject)
    prefix = pl.col("prefix")
    return block.with_columns(prefix=raw.str.extract(layout.id_pattern, 0)).select(
        "line",
        id=prefix.str.strip_chars(),
        text=raw.str.strip_prefix(prefix.fill_null("")),
        reject=pl.when(prefix.is_null()).then(pl.lit("no id")),
    )
