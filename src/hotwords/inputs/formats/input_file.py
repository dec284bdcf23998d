"""The argument of every parser."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain
from pathlib import Path

import polars as pl

from hotwords.inputs import decoding, limits
from hotwords.inputs.line_blocks import split_into_blocks
from hotwords.model.columns import ColumnNames

_SAMPLE_LINE_COUNT = 300
_MAX_SAMPLE_LINE_LENGTH = 20_000


class InputFile:
    """A file and its column settings. Data read for format detection is reused for parsing."""

    def __init__(self, path: Path, display_name: str, columns: ColumnNames) -> None:
        self.path = path
        self.display_name = display_name
        self.columns = columns
        self._buffered_chunks: Iterator[bytes] | None = None
        self._buffered_blocks: Iterator[pl.DataFrame] | None = None

    def read_chunks(self) -> Iterator[bytes]:
        """Return the content from the start, as chunks of UTF-8."""
        chunks, self._buffered_chunks = self._buffered_chunks, None
        return chunks or decoding.read_utf8_chunks(self.path)

    def read_blocks(self) -> Iterator[pl.DataFrame]:
        """Return the content from the start, as the frames of `split_into_blocks`."""
        blocks, self._buffered_blocks = self._buffered_blocks, None
        return blocks or split_into_blocks(self.read_chunks())

    @cached_property
    def head_text(self) -> str:
        """The start of the content, without a BOM or leading whitespace."""
        chunks = self.read_chunks()
        first_chunk = next(chunks, b"")
        self._buffered_chunks = chain([first_chunk], chunks)
        return decoding.decode_head(first_chunk[: decoding.HEAD_BYTES])

    @cached_property
    def sample_lines(self) -> list[str]:
        """The first lines, each truncated to a maximum length."""
        blocks = self.read_blocks()
        sampled_blocks: list[pl.DataFrame] = []
        lines: list[str] = []
        sampled_bytes = 0.0
        for block in blocks:
            sampled_blocks.append(block)
            raw = block["raw"].head(_SAMPLE_LINE_COUNT - len(lines))
            lines += raw.str.head(_MAX_SAMPLE_LINE_LENGTH).to_list()
            sampled_bytes += block.estimated_size()
            if len(lines) == _SAMPLE_LINE_COUNT or sampled_bytes > limits.MAX_LINE_BYTES:
                break
        self._buffered_blocks = chain(sampled_blocks, blocks)
        return lines
