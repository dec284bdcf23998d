"""Decoding JSON values and converting them to records, for documents and JSON Lines."""

import json
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import polars as pl

from hotwords.errors import InputError
from hotwords.inputs.columns import resolve_columns
from hotwords.inputs.formats.json.pages import CommentExtractor, ErrorPage, KeyPath, Scalars
from hotwords.inputs.records import Record, build_record_frame, create_reject
from hotwords.model.columns import ColumnNames

_SAMPLE_ENTRY_COUNT = 1000
_SURROGATE = re.compile("[\ud800-\udfff]")


class MalformedLine(NamedTuple):
    text: str


type Entry = Scalars | ErrorPage | MalformedLine


def _normalize_float(literal: str) -> str:
    """Return 12.0 as 12, and an inexact float in the notation that id validation refuses."""
    number = float(literal)
    if abs(number) >= 2**53 or (abs(number) >= 1e11 and "e" in literal.lower()):
        return re.sub(r"0*E", "E", f"{number:.15E}").replace(".E", "E")
    return str(int(number)) if number.is_integer() else literal


# Decodes numbers as strings. It accepts Python's NaN, and unescaped tabs in strings.
JSON_DECODER = json.JSONDecoder(
    parse_int=str, parse_float=_normalize_float, parse_constant=lambda _: None, strict=False
)


def _convert_to_string(value: Any) -> str:
    if isinstance(value, str):
        # Websites truncate a text inside an emoji, which leaves an unpaired surrogate.
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    return "" if value is None else json.dumps(value)


class RecordBuilder:
    """Infers each field's key path from the first comments, and uses it for the entire file."""

    def __init__(self, columns: ColumnNames, key_paths: dict[str, KeyPath] | None = None) -> None:
        self.extractor = CommentExtractor(columns)
        self.key_paths = key_paths or {}
        self._id_column = columns.id
        self._last_error_page: str | None = None

    def build_records(self, numbered_entries: Iterable[tuple[int, Entry]]) -> pl.DataFrame:
        entries = list(numbered_entries)
        if not self.key_paths:
            self._infer_key_paths(
                [entry for _, entry in entries[:_SAMPLE_ENTRY_COUNT] if isinstance(entry, dict)]
            )
        key_paths = self.key_paths or {"text": ("text",)}
        records = (self._build_record(number, entry, key_paths) for number, entry in entries)
        return build_record_frame(records, key_paths)

    def check_error_pages(self) -> None:
        """Raise if the file had an error page and no comments. Otherwise the page is a reject."""
        if self._last_error_page and not self.key_paths:
            raise InputError(
                f"the file is an API error page, without comments: {self._last_error_page[:200]}"
            )

    def _infer_key_paths(self, sample: list[Scalars]) -> None:
        if not any(sample):
            return
        paths = list({path: None for scalars in sample for path in scalars})
        rows = [[_convert_to_string(scalars.get(path)) for path in paths] for scalars in sample]
        header = [_convert_to_string(".".join(path)) for path in paths]
        columns = ColumnNames(**{"id": self._id_column} | self.extractor.configured_paths)
        indexes = resolve_columns(header, rows, columns)
        self.key_paths = {field_name: paths[index] for field_name, index in indexes.items()}

    def _build_record(
        self, line_number: int, entry: Entry, key_paths: dict[str, KeyPath]
    ) -> Record:
        if isinstance(entry, MalformedLine):
            return create_reject(line_number, "not valid JSON", entry.text, key_paths)
        if isinstance(entry, ErrorPage):
            self._last_error_page = _convert_to_string(entry.text)
            return create_reject(line_number, "an error page", self._last_error_page, key_paths)
        if key_paths["text"] not in entry:
            flat_object = {".".join(path): value for path, value in entry.items()}
            raw_row = _convert_to_string(json.dumps(flat_object, ensure_ascii=False))
            return create_reject(line_number, "no text", raw_row, key_paths)
        values = (_convert_to_string(entry.get(path)) for path in key_paths.values())
        return (line_number, None, *values)
