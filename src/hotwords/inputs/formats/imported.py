"""The files that `hotwords import` writes: UTF-8 JSON Lines with the columns of `comments`."""

from pathlib import Path

from hotwords.inputs import decoding
from hotwords.inputs.files import IMPORTED_SUFFIX, open_decompressed
from hotwords.inputs.formats.input_file import InputFile
from hotwords.inputs.formats.json.json_lines import parse_json_lines
from hotwords.inputs.formats.json.pages import KeyPath
from hotwords.inputs.line_blocks import split_into_blocks
from hotwords.inputs.records import FIELD_BY_COLUMN, Records
from hotwords.model.columns import ColumnNames

_KEY_PATHS: dict[str, KeyPath] = {field: (column,) for column, field in FIELD_BY_COLUMN.items()}


def try_parse_imported(file: InputFile) -> Records | None:
    if any(name.endswith(IMPORTED_SUFFIX) for name in (file.display_name, file.path.name)):
        return _parse_imported(file.path)
    return None


def _parse_imported(path: Path) -> Records:
    """The encoding and keys are fixed, so detection and the column settings do not apply."""
    with open_decompressed(path) as stream:
        blocks = split_into_blocks(iter(lambda: stream.read(decoding.CHUNK_BYTES), b""))
        yield from parse_json_lines(blocks, ColumnNames(), _KEY_PATHS)
