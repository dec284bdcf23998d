"""Size limits that exceed real inputs, and bound memory use for any file."""

from hotwords.errors import InputError

MB = 1 << 20
MAX_COMMENT_BYTES = 1 * MB
MAX_LINE_BYTES = 16 * MB  # A line of JSON Lines may be an entire API page.
MAX_JSON_DOCUMENT_BYTES = 64 * MB
MAX_WORKBOOK_BYTES = 512 * MB
MAX_SHEET_CELLS = 50_000_000


def create_size_error(subject: str, max_bytes: int, remediation: str | None = None) -> InputError:
    message = f"{subject} exceeds the limit of {max_bytes // MB} MB"
    return InputError(f"{message}; {remediation}" if remediation else message)
