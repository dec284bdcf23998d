"""One JSON document, or several concatenated ones. The file is loaded into memory."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import batched
from typing import Any

from hotwords.errors import InputError
from hotwords.inputs import limits
from hotwords.inputs.decoding import BOM, decode_utf8
from hotwords.inputs.formats.json.record_builder import JSON_DECODER, RecordBuilder
from hotwords.inputs.records import Records
from hotwords.model.columns import ColumnNames

_JSONP_CALLBACK = r"(?:/\*\*/ ?)?[A-Za-z_$][\w$.]*\("  # JD and others wrap a page in a call.
_VALUE_SEPARATOR = re.compile(rf"(?:[\s,;){BOM}\x1a]|{_JSONP_CALLBACK}|(?://|#|```).*)*+")
_BATCH_ROW_COUNT = 20_000


def parse_document(chunks: Iterable[bytes], columns: ColumnNames) -> Records:
    """Each record's `line` is the comment's number in the document."""
    builder = RecordBuilder(columns)
    try:
        entries = (
            entry
            for value in _decode_values(_read_text(chunks))
            for item in _list_items(value)
            for entry in builder.extractor.extract_comments(item)
        )
        for batch in batched(enumerate(entries, 1), _BATCH_ROW_COUNT, strict=False):
            yield builder.build_records(batch)
    except json.JSONDecodeError as error:
        raise InputError(
            f"the JSON is truncated or malformed at line {error.lineno}, column {error.colno} "
            f"({error.msg})"
        ) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    builder.check_error_pages()


def _read_text(chunks: Iterable[bytes]) -> str:
    data = bytearray()
    for chunk in chunks:
        data += chunk
        if len(data) > limits.MAX_JSON_DOCUMENT_BYTES:
            raise limits.create_size_error(
                "the JSON document",
                limits.MAX_JSON_DOCUMENT_BYTES,
                "write it as JSON Lines, which has no size limit",
            )
    return decode_utf8(data)


def _decode_values(text: str) -> Iterator[Any]:
    offset = 0
    while (separator := _VALUE_SEPARATOR.match(text, offset)) and separator.end() < len(text):
        value, offset = JSON_DECODER.raw_decode(text, separator.end())
        yield value


def _list_items(value: Any) -> list[Any]:
    """Return the items of an array, or the rows of a table in one of pandas' orientations."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        return [value] if value else []
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):  # "split"
        names = [*map(str, value["columns"])]
        rows = value["data"]
        return [dict(zip(names, row, strict=False)) if type(row) is list else row for row in rows]
    children = list(value.values())
    if all(isinstance(child, dict) for child in children):
        if all(key.isdecimal() for key in value):  # "index"
            return children
        if children[0] and all(key.isdecimal() for child in children for key in child):  # "columns"
            row_keys = {key: None for child in children for key in child}
            return [{name: value[name].get(key) for name in value} for key in row_keys]
    if all(map(_is_column, children)) and len({*map(len, children)}) == 1:  # "list"
        return [dict(zip(value, row, strict=True)) for row in zip(*children, strict=True)]
    return [value]


def _is_column(value: Any) -> bool:
    return type(value) is list and not any(type(item) is dict for item in value)
