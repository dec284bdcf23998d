"""Splitting UTF-8 chunks into blocks: frames of numbered lines."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import polars as pl

from hotwords.errors import InputError
from hotwords.inputs import decoding, limits


def split_into_blocks(chunks: Iterable[bytes]) -> Iterator[pl.DataFrame]:
    """Yield frames of `line` (the number), `raw` (the text) and `is_terminated`.

    A CR before the LF stays in `raw`, because it may be inside a quoted cell. A last line without
    a line ending is in a frame of its own.
    """
    line_number, remainder = 1, b""
    for chunk in _normalize_line_endings(iter(chunks)):
        end = chunk.find(b"\n")
        if len(remainder) + (len(chunk) if end < 0 else end) > limits.MAX_LINE_BYTES:
            raise limits.create_size_error(f"line {line_number}", limits.MAX_LINE_BYTES)
        if end < 0:
            remainder += chunk
            continue
        end = chunk.rfind(b"\n")
        block = _split_lines(b"".join((remainder, memoryview(chunk)[:end])), line_number)
        line_number, remainder = line_number + block.height, chunk[end + 1 :]
        yield block.with_columns(is_terminated=True)
    if remainder := remainder.rstrip(b"\x1a"):  # `copy a+b` ends a file with Ctrl-Z.
        block = _split_lines(remainder, line_number)
        if match := re.search(rf"{decoding.UNDECODABLE_PATTERN}\Z", block["raw"][0]):
            raise InputError(
                f"the file is truncated: line {line_number} ends inside a {match[1]} character. "
                f"Export the file again"
            )
        yield block.with_columns(is_terminated=remainder.endswith(b"\r"))


def create_truncation_error(line_number: int, symptom: str) -> InputError:
    return InputError(
        f"the file is truncated: line {line_number} {symptom} and has no line ending. Export the "
        f"file again or, if it is complete, add the line ending"
    )


def _normalize_line_endings(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Convert CR to LF if CR is the file's line ending. In other files, a bare CR is text."""
    first_chunk = next(chunks, b"")
    head = re.sub(rb"\r{1,2}\n", b"\n", first_chunk[: decoding.HEAD_BYTES])
    uses_cr = re.match(rb"[^\r\n]*\r", head) and head.count(b"\r") >= head.count(b"\n")
    previous_chunk = b""
    for chunk in chain([first_chunk], chunks):
        if uses_cr:
            data = chunk.removeprefix(b"\n") if previous_chunk.endswith(b"\r") else chunk
            previous_chunk, chunk = chunk, data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        yield chunk


def _split_lines(data: bytes, start_line: int) -> pl.DataFrame:
    try:
        text = pl.Series("raw", [data]).cast(pl.String)
    except pl.exceptions.PolarsError:
        text = pl.Series("raw", [decoding.decode_utf8(data)])
    # Concatenated files have a BOM at the start of each part.
    raw = text.str.split("\n").explode().str.strip_prefix(decoding.BOM)
    line_numbers = pl.int_range(start_line, start_line + len(raw), eager=True)
    return pl.DataFrame([line_numbers.alias("line"), raw])
