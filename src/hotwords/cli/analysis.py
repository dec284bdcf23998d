"""`top`, `trending`, `explain`, `report` and `idf`: queries on the published days."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from hotwords.analysis.defaults import (
    DEFAULT_BASELINE_DAYS,
    DEFAULT_HISTORY_DAYS,
    DEFAULT_ROW_LIMIT,
)
from hotwords.cli import options
from hotwords.cli.options import add_option
from hotwords.errors import SettingsError

if TYPE_CHECKING:
    from hotwords.analysis.queries import Query

_topic_option = add_option("--topic", "NAME", "Only this song, post or product.")
_limit_option = add_option(
    "--limit", "N", "At most this many rows.", default=DEFAULT_ROW_LIMIT, show_default=True
)
_table_output_options = options.combine_decorators(options.row_format_option, options.output_option)


def _print_query_result(
    query: Query, default_format: str, *, format: str | None, output: Path | None, **arguments: Any
) -> None:
    """Run `query` and write its result. `default_format` names the format of `render_text`."""
    from hotwords.analysis.queries import write_result
    from hotwords.outputs.row_formats import select_row_format, write_rows
    from hotwords.pipeline.context import create_context
    from hotwords.settings import load_settings

    format_name = select_row_format(format, output, default_format)
    if format_name == "html" and output is None and sys.stdout.isatty():
        raise SettingsError("cannot write --format html to a terminal; add -o report.html")
    result = query(create_context(load_settings()), **arguments)
    if format_name == default_format:
        write_result(result, output)
    else:
        write_rows(result.to_frame(), format_name, output)


@click.command("top")
@options.day_option
@options.day_range_options
@_topic_option
@_limit_option
@_table_output_options
def print_top_words(**arguments: Any) -> None:
    """List what people talked about, or what sets a topic apart."""
    from hotwords.analysis.top import query_top_words

    _print_query_result(query_top_words, "table", **arguments)


@click.command("trending")
@options.day_option
@_topic_option
@add_option(
    "--days", "N", "Days to compare with.", default=DEFAULT_BASELINE_DAYS, show_default=True
)
@_limit_option
@_table_output_options
def print_trending_words(**arguments: Any) -> None:
    """List what rose against the days before."""
    from hotwords.analysis.trending import query_trending_words

    _print_query_result(query_trending_words, "table", **arguments)


@click.command("explain")
@options.day_option
@add_option("--id", "ID", "A comment's id.")
@add_option("--word", "WORD", "A word or phrase.")
@_topic_option
@add_option(
    "--days", "N", "Days of a word's history.", default=DEFAULT_HISTORY_DAYS, show_default=True
)
@_table_output_options
def print_explanation(**arguments: Any) -> None:
    """Show how a comment was scored, or a word's history."""
    from hotwords.analysis.explain import query_explanation

    _print_query_result(query_explanation, "table", **arguments)


@click.command("report")
@options.day_option
@add_option("--format", "NAME", "html (the default), or its rows as csv or jsonl.")
@options.output_option
def write_report(**arguments: Any) -> None:
    """Write a day's report as one HTML page."""
    from hotwords.analysis.report import query_report

    _print_query_result(query_report, "html", **arguments)


@click.command("idf")
@options.day_option
@options.day_range_options
@add_option("--format", "NAME", "jieba (the default), table, csv or jsonl.")
@options.output_option
def write_idf_table(**arguments: Any) -> None:
    """Write an idf table that jieba.analyse.set_idf_path loads."""
    from hotwords.analysis.idf import query_idf

    _print_query_result(query_idf, "jieba", **arguments)
