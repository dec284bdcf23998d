"""`extract` and `show`: each comment's keywords."""

import sys
from pathlib import Path
from typing import Any

import click

from hotwords.cli import options
from hotwords.cli.options import add_flag, add_option
from hotwords.errors import SettingsError

_keyword_output_options = options.combine_decorators(
    options.output_option,
    add_option("--top", "N", "Each comment's best N words; 10 by default."),
    add_flag("--all-words", "Every word, with no filter."),
    add_option(
        "--format", "NAME", "tsv, csv, jsonl or parquet; by default from -o's name, else tsv."
    ),
)


@click.command("extract")
@options.files_argument
@_keyword_output_options
@options.scoring_options
@options.input_options
@add_option("--rejects", "FILE", "Write the rejected rows here, as CSV.")
@add_option("--history-days", "N", "Score against the latest N published days, not the files.")
def extract_keywords(files: list[Path], output: Path | None, **arguments: Any) -> None:
    """Turn files of comments into keywords, and store nothing.

    A FILE may be a directory, or - for standard input.
    """
    from hotwords import api

    api.extract(files, output=_get_output_path(output, arguments["format"]), **arguments)


@click.command("show")
@options.day_option
@_keyword_output_options
def show_keywords(output: Path | None, **arguments: Any) -> None:
    """Print the keywords of a published day."""
    from hotwords import api

    api.show(output=_get_output_path(output, arguments["format"]), **arguments)


def _get_output_path(output: Path | None, format: str | None) -> Path:
    if output is None and format == "parquet" and sys.stdout.isatty():
        raise SettingsError("cannot write --format parquet to a terminal; add -o FILE")
    return output or Path("-")
