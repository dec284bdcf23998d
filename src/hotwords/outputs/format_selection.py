"""Selecting an output format from `--format` or the output's suffix."""

from collections.abc import Collection
from pathlib import Path

from hotwords.errors import SettingsError

# A file with one of these suffixes must not silently receive the default format.
_FORMAT_SUFFIXES = ("csv", "gz", "json", "jsonl", "parquet", "xls", "xlsx", "zip")


def select_format(
    requested: str | None, output_path: Path | None, supported: Collection[str], default: str
) -> str:
    """Return `requested`, or else the format that the suffix names, or else `default`."""
    names = list(dict.fromkeys([default, *supported]))
    if requested is not None:
        if requested not in names:
            raise SettingsError(f"invalid --format {requested!r}: use {', '.join(names)}")
        return requested
    suffix = output_path.suffix.lower().removeprefix(".") if output_path else ""
    if suffix in supported and suffix != "table":  # A terminal table is not a file type.
        return suffix
    if suffix in _FORMAT_SUFFIXES:
        suffixes = " or ".join(f".{name}" for name in names if name in _FORMAT_SUFFIXES)
        raise SettingsError(f"cannot write .{suffix} to {output_path}: use {suffixes}, or --format")
    return default
