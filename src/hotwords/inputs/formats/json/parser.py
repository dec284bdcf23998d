"""Detecting JSON, and selecting the document or the JSON Lines parser."""

import re
from collections.abc import Iterator
from itertools import chain

from hotwords.inputs import limits
from hotwords.inputs.decoding import decode_head
from hotwords.inputs.formats.input_file import InputFile
from hotwords.inputs.formats.json.document import parse_document
from hotwords.inputs.formats.json.json_lines import is_json_lines, parse_json_lines
from hotwords.inputs.line_blocks import split_into_blocks
from hotwords.inputs.records import Records

# Strict enough that a first comment such as [doge], [1]楼 or {微笑} does not match.
_JSON_START = re.compile(
    r"(?:(?://|#|```).*\s+)*+(?:/\*\*/ ?)?(?:[A-Za-z_$][\w$.]*\(\s*)?(?:\[\s*)*\{\s*[\"']"
    r'|\[\s*(?:"|\[\s*(?:"|\d+\s*,)|(?:null|\{\s*\})\s*,)|(?:\[\s*\]?|\{\s*\}?)\s*$'
    r'|(?:.*\n){1,3}\{ ?".+\}\s*(?:\n\{ ?"|$)'  # JSON Lines whose first lines are malformed.
)


def try_parse_json(file: InputFile) -> Records | None:
    if not _JSON_START.match(file.head_text):
        return None
    chunks = file.read_chunks()
    head = _read_first_lines(chunks)
    chunks = chain([head], chunks)
    if is_json_lines(decode_head(head)):
        return parse_json_lines(split_into_blocks(chunks), file.columns)
    return parse_document(chunks, file.columns)


def _read_first_lines(chunks: Iterator[bytes]) -> bytes:
    """Consume `chunks` until they contain enough lines for `is_json_lines`."""
    head = b""
    for chunk in chunks:
        head += chunk
        if head.count(b"\n") > 5 or len(head) > limits.MAX_LINE_BYTES:
            break
    return head
