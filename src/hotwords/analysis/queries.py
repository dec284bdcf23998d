"""The argument handling and the result protocol that all analysis commands share.

A command's module has a function `query_…(context, **arguments)`. It validates the arguments as the
user passed them, logs its warnings, and returns a `QueryResult`. The command in `cli/analysis.py`
and the export in `api.py` both call that function.
"""

import logging
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Protocol

import polars as pl

from hotwords.analysis.day_checks import check_missing_days
from hotwords.analysis.scope import Scope, list_days_between
from hotwords.errors import SettingsError
from hotwords.model.days import DayArgument, parse_optional_day
from hotwords.outputs.destinations import open_output
from hotwords.pipeline.context import PipelineContext
from hotwords.warehouse.published import PublishedDay

log = logging.getLogger(__name__)


class QueryResult(Protocol):
    def to_frame(self) -> pl.DataFrame:
        """Return the rows for Python callers, CSV and JSON Lines."""

    def render_text(self) -> str:
        """Return the result in the command's default format, such as a table or an HTML page."""


type Query = Callable[..., QueryResult]
type TopicArgument = str | int | None


def resolve_day(context: PipelineContext, day: DayArgument) -> PublishedDay:
    """Return the published `day`, by default the latest."""
    return context.warehouse.require_day(parse_optional_day(day))


def resolve_scope(
    context: PipelineContext, day: DayArgument, start_day: DayArgument, end_day: DayArgument
) -> Scope:
    """Return the scope of either one day or a range, and warn of unpublished days in the range."""
    if not (start_day or end_day):
        return Scope([resolve_day(context, day)])
    if day:
        raise SettingsError(
            f"--day {day} cannot be combined with a range; give either --day, or --from and --to"
        )
    bounds = parse_optional_day(start_day), parse_optional_day(end_day)
    days = list_days_between(context.warehouse, *bounds)
    log_warnings(check_missing_days(days, *bounds))
    return Scope(days)


def parse_topic(topic: TopicArgument) -> str | None:
    """Convert a numeric song or post id to a string, as the tables store it."""
    return None if topic is None else str(topic)


def validate_positive(**values: int) -> None:
    """Raise unless each value is 1 or more. Each keyword is the name of an option."""
    for name, value in values.items():
        if value < 1:
            raise SettingsError(f"--{name} must be 1 or more, not {value}")


def log_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        log.warning("%s", warning)


def write_result(result: QueryResult, output_path: Path | None) -> None:
    """Write `result` in its default format, to standard output if `output_path` is None."""
    with open_output(output_path) as stream:
        stream.write(result.render_text().encode())
