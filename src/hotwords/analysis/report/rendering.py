"""Rendering `page.html`, and laying out its SVG bar charts."""

from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import NamedTuple

import polars as pl
from jinja2 import Environment, FileSystemLoader, StrictUndefined

# In SVG user units: each day is 1 wide, and the maximum value is 100 high.
_MIN_CHART_WIDTH = 8  # Keeps the bars of a short history narrow.
_MIN_BAR_HEIGHT = 3  # Distinguishes a small value from zero.


class Bar(NamedTuple):
    day: date
    x: int
    height: float | None  # None for an unpublished day.
    value: float | None


class Chart(NamedTuple):
    width: int
    max_value: float
    bars: list[Bar]


def render_page(variables: Mapping[str, object]) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["format_number"] = "{:,.0f}".format
    return environment.get_template("page.html").render(variables, build_chart=_build_chart)


def _build_chart(daily_values: pl.DataFrame, column: str) -> Chart:
    """Return one bar per `day` for `column`, aligned to the right edge."""
    max_value = max(filter(None, daily_values[column]), default=1)
    width = max(daily_values.height, _MIN_CHART_WIDTH)
    rows = daily_values.select("day", column).iter_rows()
    bars = [
        Bar(day, x, _compute_bar_height(value, max_value), value)
        for x, (day, value) in enumerate(rows, width - daily_values.height)
    ]
    return Chart(width, max_value, bars)


def _compute_bar_height(value: float | None, max_value: float) -> float | None:
    if not value:
        return value
    return round(max(100 * value / max_value, _MIN_BAR_HEIGHT), 1)
