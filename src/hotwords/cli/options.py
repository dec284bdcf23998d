"""Options that several commands share. An option that is not given is None."""

import sys
from collections.abc import Callable
from functools import reduce
from pathlib import Path
from typing import Any

import click

from hotwords.errors import SettingsError
from hotwords.tfidf.weightings import DEFAULT_WEIGHTING, WEIGHTINGS

type Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

PATH_TYPE = click.Path(path_type=Path, readable=False)  # The pipeline's errors are more specific.
DAY_METAVAR = "YYYY-MM-DD"


def add_option(names: str, metavar: str, help: str, **attributes: Any) -> Decorator:
    value_type = {"FILE": PATH_TYPE, "N": int, "SHARE": float}.get(metavar, str)
    return click.option(*names.split(), metavar=metavar, help=help, type=value_type, **attributes)


def add_flag(name: str, help: str) -> Decorator:
    return click.option(name, is_flag=True, help=help)


def combine_decorators(*decorators: Decorator) -> Decorator:
    return lambda command: reduce(
        lambda result, decorate: decorate(result), reversed(decorators), command
    )


def _default_to_stdin(_: click.Context, __: click.Parameter, files: tuple[Path, ...]) -> list[Path]:
    if not files and sys.stdin.isatty():
        raise SettingsError("name a FILE, or pipe comments in")
    return list(files) or [Path("-")]


files_argument = click.argument(
    "files", nargs=-1, type=PATH_TYPE, metavar="[FILE]...", callback=_default_to_stdin
)
output_option = add_option(
    "-o --output", "FILE", "Written atomically; by default, standard output."
)
day_option = add_option("--day", DAY_METAVAR, "By default, the latest published day.")
day_range_options = combine_decorators(
    add_option("--from first", DAY_METAVAR, "The first day of a range."),
    add_option("--to last", DAY_METAVAR, "Its last day, included."),
)
row_format_option = add_option("--format", "NAME", "table (the default), csv or jsonl.")

scoring_options = combine_decorators(
    add_option("--weighting", "NAME", f"{', '.join(WEIGHTINGS)}; by default, {DEFAULT_WEIGHTING}."),
    add_option("--dictionary", "FILE", "Words to keep as one token, in jieba's format."),
    add_option("--stop-words", "FILE", "Words to exclude, one per line."),
    add_option("--synonyms", "FILE", "Words to count as one, in Solr's format: a, b => c."),
    add_option("--workers", "N", "Processes; by default, one a core."),
)
input_options = combine_decorators(
    add_option(
        "--id-column",
        "COLUMN",
        "The comment's id: a name, a dotted JSON path or, without a header, a number from 1.",
    ),
    add_option("--text-column", "COLUMN", "The comment's text."),
    add_option("--topic-column", "COLUMN", "What it is about: a song, post or product."),
    add_option("--time-column", "COLUMN", "When it was written."),
    add_option(
        "--max-reject-share", "SHARE", "Fail above this share of bad rows; 0.01 by default."
    ),
)
