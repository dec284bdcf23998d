"""JSON Lines: single-comment lines in bulk with polars, and the others one at a time."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from hotwords.inputs.formats.json.pages import REPLY_KEYS, CommentExtractor, KeyPath
from hotwords.inputs.formats.json.record_builder import (
    JSON_DECODER,
    Entry,
    MalformedLine,
    RecordBuilder,
)
from hotwords.inputs.line_blocks import create_truncation_error
from hotwords.inputs.records import Records, select_records
from hotwords.model.columns import ColumnNames

_SAMPLE_LINE_COUNT = 300
# A block that polars fails to parse is bisected down to this size, and then parsed by line.
_MIN_BISECTION_LINE_COUNT = 500
_IGNORED_LINE = r"^\s*(?:$|//|#|```)"
_UNPAIRED_SURROGATE = r"\\u[dD][89abAB]..(?:[^\\]|\\[^u]|\\u[^dD]|\\u[dD][^c-fC-F])"
_NESTED_REPLIES = rf'"(?:{"|".join(REPLY_KEYS)})"\s*:\s*\[\s*\{{'


def parse_json_lines(
    blocks: Iterable[pl.DataFrame],
    columns: ColumnNames,
    key_paths: dict[str, KeyPath] | None = None,
) -> Records:
    """Without `key_paths`, each field's path is inferred from the first comments."""
    builder = RecordBuilder(columns, key_paths)
    for block in blocks:
        block = block.filter(~pl.col("raw").str.contains(_IGNORED_LINE))
        if not builder.key_paths:  # Building records infers the paths.
            builder.build_records(_parse_by_line(block.head(_SAMPLE_LINE_COUNT), builder.extractor))
        frames = list(_parse_in_bulk(block, builder.key_paths)) if builder.key_paths else []
        if sum(map(len, frames)) < block.height:
            parsed_lines = pl.concat([block.clear()["line"], *(frame["line"] for frame in frames)])
            remainder = block.filter(~pl.col("line").is_in(parsed_lines.implode()))
            frames.append(builder.build_records(_parse_by_line(remainder, builder.extractor)))
            yield pl.concat(frames).sort("line", maintain_order=True)
        elif frames:
            yield pl.concat(frames)
    builder.check_error_pages()


def _parse_by_line(block: pl.DataFrame, extractor: CommentExtractor) -> Iterator[tuple[int, Entry]]:
    for line_number, line, is_terminated in block.iter_rows():
        entries: list[Entry]
        try:
            # An exporter that intended to write an array leaves a comma after each line.
            value = JSON_DECODER.decode(line.strip().removesuffix(","))
            if isinstance(value, dict | list):
                entries = [*extractor.extract_comments(value)]
            else:
                entries = [MalformedLine(line)]
        except ValueError, RecursionError:
            if not is_terminated and line.lstrip().startswith(("{", "[")):
                raise create_truncation_error(line_number, "is not valid JSON") from None
            entries = [MalformedLine(line)]
        for entry in entries:
            yield line_number, entry


def _parse_in_bulk(block: pl.DataFrame, key_paths: dict[str, KeyPath]) -> Records:
    """Yield records only for the lines on which polars and `_parse_by_line` always agree."""
    string_keys = "|".join(
        pl.escape_regex(path[-1]) for field_name, path in key_paths.items() if field_name != "time"
    )
    float_or_container = rf'"(?:{string_keys})"\s*:\s*(?:-?[0-9]+[.eE]|[\[{{])'
    raw = pl.col("raw")
    block = block.filter(
        raw.str.starts_with("{"),
        raw.str.strip_chars_end().str.ends_with("}"),
        ~raw.str.contains(f"{float_or_container}|{_NESTED_REPLIES}|{_UNPAIRED_SURROGATE}"),
    )
    required_fields = [field_name for field_name in ("id", "text") if field_name in key_paths]
    # Without an id, a page's status `message` is indistinguishable from a comment's text.
    if required_fields == ["text"] and key_paths["text"][-1] == "message":
        return
    for frame in _decode_block(block, key_paths):
        yield frame.drop_nulls(required_fields)


def _decode_block(block: pl.DataFrame, key_paths: dict[str, KeyPath]) -> Records:
    if block.is_empty():
        return
    data = block["raw"].str.join("\n").cast(pl.Binary).item()
    try:
        frame = pl.read_ndjson(data, schema=_build_schema(key_paths.values()))
    except pl.exceptions.PolarsError:
        if block.height > _MIN_BISECTION_LINE_COUNT:
            yield from _decode_block(block.head(block.height // 2), key_paths)
            yield from _decode_block(block.slice(block.height // 2), key_paths)
        return
    fields = {}
    for field_name, (root_key, *nested_keys) in key_paths.items():
        fields[field_name] = frame[root_key]
        for key in nested_keys:
            fields[field_name] = fields[field_name].struct.field(key)
    yield select_records(block, block["line"], fields)


def _build_schema(key_paths: Iterable[KeyPath]) -> dict[str, Any]:
    subpaths_by_key: dict[str, list[KeyPath]] = {}
    for root_key, *nested_keys in key_paths:
        subpaths = subpaths_by_key.setdefault(root_key, [])
        if nested_keys:
            subpaths.append(tuple(nested_keys))
    return {
        key: pl.Struct(_build_schema(subpaths)) if subpaths else pl.String
        for key, subpaths in subpaths_by_key.items()
    }


def is_json_lines(head: str) -> bool:
    """Return whether the JSON that starts with `head` has several lines of one value each."""
    lines = [line.rstrip() for line in re.split(r"[\r\n]+", head, maxsplit=5)[:5] if line.strip()]
    if len(lines) < 2 or any(line == "{" or line.endswith("[") for line in lines[:2]):
        return _is_json_container(lines[0]) and len(lines) > 1
    return any(map(_is_json_container, lines[:1] if lines[0].startswith("[") else lines))


def _is_json_container(line: str) -> bool:
    try:
        return line[0] in "{[" and JSON_DECODER.decode(line.removesuffix(",")) is not None
    except ValueError, RecursionError:
        return False
