"""The input formats. To add one, write its parser in this package and add a row here."""

from collections.abc import Callable
from typing import NamedTuple

from hotwords.inputs.formats.delimited.parser import try_parse_delimited
from hotwords.inputs.formats.imported import try_parse_imported
from hotwords.inputs.formats.input_file import InputFile
from hotwords.inputs.formats.json.parser import try_parse_json
from hotwords.inputs.formats.lines import parse_lines
from hotwords.inputs.formats.xlsx import try_parse_xlsx
from hotwords.inputs.records import Records


class InputFormat(NamedTuple):
    # Returns None for a file of another format, so it must not be a generator function itself.
    try_parse: Callable[[InputFile], Records | None]
    # Whether to strip padding and spreadsheet wrappers from ids and topics.
    normalize_ids: bool = True


# The first format that accepts a file parses it. Binary formats precede `json`, because decoding
# a binary file raises. `lines` is last, because it accepts any text.
INPUT_FORMATS = {
    "imported": InputFormat(try_parse_imported, normalize_ids=False),
    "xlsx": InputFormat(try_parse_xlsx),
    "json": InputFormat(try_parse_json),
    "delimited": InputFormat(try_parse_delimited),
    "lines": InputFormat(parse_lines),
}
