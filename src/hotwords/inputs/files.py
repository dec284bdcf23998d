"""Input files before decoding: ignored names, signatures, decompression and content digests."""

import gzip
import io
import re
from pathlib import Path

from hotwords.errors import InputError
from hotwords.inputs import limits

IMPORTED_SUFFIX = ".hotwords.jsonl"

# Hadoop also treats a leading underscore as hidden, as in _SUCCESS and _temporary.
_IGNORED_NAME = re.compile(
    r"^[._~]|~$|^#.*#$|^(thumbs\.db|ehthumbs\.db|desktop\.ini|icon\r)$|:zone\.identifier$"
    r"|\.(te?mp|part|partial|filepart|crdownload|download|downloading|opdownload|uploading"
    r"|inprogress|aria2|xltd|swp|swo|bak|lock|crc|_copying_)$",
    re.IGNORECASE,
)
_GZIP_SIGNATURE = b"\x1f\x8b"
# Each signature pattern, with the format's description and the remediation.
_UNSUPPORTED_FORMATS = {
    rb"\xd0\xcf\x11\xe0": (
        "an .xls or password-protected workbook; save it as unprotected .xlsx or CSV"
    ),
    rb"PK\x03\x04|Rar!\x1a|7z\xbc\xaf|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|\x1f\x8b|.{257}ustar": (
        "an archive; extract it first"
    ),
    rb"PAR1\x15|SQLite format 3\0|%PDF-|\{\\rtf": "not a text file; export the comments as CSV",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)\b": (
        "a web page or XML; export the comments as CSV or JSON"
    ),
}


def is_input(name: str) -> bool:
    """Return False for hidden, temporary, partially downloaded, lock and marker files."""
    return not _IGNORED_NAME.search(name.rpartition("/")[2])


def has_signature(path: Path, signature: bytes) -> bool:
    with path.open("rb") as stream:
        return stream.read(len(signature)) == signature


def open_decompressed(path: Path) -> io.BufferedReader | gzip.GzipFile:
    return gzip.open(path) if has_signature(path, _GZIP_SIGNATURE) else path.open("rb")


def check_supported_format(first_chunk: bytes) -> None:
    """Raise if `first_chunk` starts with the signature of a format that has no parser."""
    for signature, description in _UNSUPPORTED_FORMATS.items():
        if re.match(signature, first_chunk, re.DOTALL):
            raise InputError(f"the file is {description}")


def compute_content_digest(path: Path) -> str:
    """Return a short digest of the decompressed content, so recompression does not change it."""
    import hashlib

    digest, line_bytes = hashlib.sha256(), 0
    with open_decompressed(path) as stream:
        # A line this long exceeds every parser's limit, so the remainder need not be read.
        while line_bytes <= 2 * limits.MAX_JSON_DOCUMENT_BYTES and (
            chunk := stream.read(limits.MB)
        ):
            digest.update(chunk)
            line_bytes = 0 if b"\n" in chunk or b"\r" in chunk else line_bytes + len(chunk)
    return digest.hexdigest()[:12]
