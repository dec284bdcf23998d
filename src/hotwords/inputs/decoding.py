"""Detecting a text file's encoding, and transcoding it to UTF-8."""

import codecs
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from hotwords.errors import InputError
from hotwords.inputs import limits
from hotwords.inputs.files import check_supported_format, open_decompressed

CHUNK_BYTES = 4 * limits.MB
HEAD_BYTES = 1 << 16  # The prefix from which a file's format and line endings are detected.
BOM = "\ufeff"

# Replaces undecodable bytes. U+FFFD cannot be the sentinel, because real comments contain it.
UNDECODABLE_SENTINEL = f"\ufdd0{os.urandom(4).hex()}\ufdd0"
# Matches the sentinel, and captures the encoding name that follows it.
UNDECODABLE_PATTERN = f"{UNDECODABLE_SENTINEL}([^\ufdd1]*)\ufdd1"

_ERROR_HANDLER = "hotwords.undecodable"
_SAMPLE_BYTES = 1 << 14  # chardet scores at most this many bytes.
_ENCODINGS = ["utf-8", "utf-8-sig", "gb18030"]
_ENCODINGS += [f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")]


def _replace_with_sentinel(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    encoding = re.sub("HKSCS|-[LB]E", "", error.encoding.upper())
    return f"{UNDECODABLE_SENTINEL}{encoding}\ufdd1", error.end


codecs.register_error(_ERROR_HANDLER, _replace_with_sentinel)


def read_utf8_chunks(path: Path) -> Iterator[bytes]:
    """Yield the content as UTF-8. A chunk may end inside a character.

    The first chunk covers at least `HEAD_BYTES` of the file.
    """
    with open_decompressed(path) as stream:
        chunk = stream.read(max(CHUNK_BYTES, HEAD_BYTES))
        check_supported_format(chunk)
        # ASCII does not identify the encoding, so detection starts at the first other byte.
        while chunk and chunk.isascii() and b"\0" not in chunk:
            yield chunk
            chunk = stream.read(CHUNK_BYTES)
        if not chunk:
            return
        chunk += stream.read(HEAD_BYTES)
        encoding = _detect_encoding(chunk)
        chunks = chain([chunk], iter(lambda: stream.read(CHUNK_BYTES), b""))
        if encoding.startswith("utf-8"):
            yield from chunks
        else:
            yield from map(str.encode, codecs.iterdecode(chunks, encoding, _ERROR_HANDLER))


def decode_utf8(data: bytes | bytearray) -> str:
    """Decode `data`, with `UNDECODABLE_SENTINEL` in place of invalid bytes."""
    return data.decode("utf-8", _ERROR_HANDLER)


def decode_head(data: bytes) -> str:
    """Decode the start of a file for format detection, without a BOM or leading whitespace."""
    return data.decode(errors="replace").lstrip(BOM).lstrip()


def _detect_encoding(chunk: bytes) -> str:
    import chardet

    sample = _select_sample(chunk)
    candidates = list(_ENCODINGS)
    # One or two characters match GBK as well as Big5, and GBK is far more common.
    if len(set(re.findall(rb"[\x80-\xff].", sample))) > 2:
        candidates.append("big5hkscs")
    encoding = chardet.detect(
        sample, include_encodings=candidates, no_match_encoding="utf-8", compat_names=False
    )["encoding"]
    if encoding is None:
        raise InputError("the file is not a text file; export the comments as CSV, JSON or xlsx")
    return encoding.lower()


def _select_sample(chunk: bytes) -> bytes:
    """Return the first non-ASCII lines, except corrupt ones, which exclude the true encoding."""
    non_ascii = re.search(rb"[^\x01-\x7f]", chunk)
    start = non_ascii.start() // 256 * 256 if non_ascii else 0  # Aligned to UTF-16 code units.
    sample = chunk[start : start + _SAMPLE_BYTES]
    if chunk.startswith((b"\xff\xfe", b"\xfe\xff")):
        return chunk[:4] if chunk[2:4] == b"\0\0" else chunk[:2]
    if b"\0" in sample:  # UTF-16 cannot be split into lines before it is decoded.
        return sample
    encodings_by_line = {
        line: _list_valid_encodings(line) for line in sample.splitlines(True) if not line.isascii()
    }
    line_counts = Counter(encodings_by_line.values())
    typical_lines = (
        line
        for line, encodings in encodings_by_line.items()
        if encodings and 10 * line_counts[encodings] >= len(encodings_by_line)
    )
    return b"".join(typical_lines) or sample


def _list_valid_encodings(line: bytes) -> tuple[str, ...]:
    encodings = ("utf-8", "gb18030", "big5")
    return tuple(name for name in encodings if "\ufffd" not in line.decode(name, "replace"))
