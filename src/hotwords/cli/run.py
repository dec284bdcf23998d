"""`run` and `import`: getting comments into the inbox and the tables, without Airflow."""

import logging
from pathlib import Path
from typing import Any

import click

from hotwords.cli import options
from hotwords.errors import SettingsError

log = logging.getLogger(__name__)


@click.command("run")
@options.add_option(
    "--day",
    options.DAY_METAVAR,
    "Without a day or range: yesterday and recent days with late files, then clean.",
)
@options.day_range_options
@options.add_flag("--force", "Recompute an unchanged day, or one that would lose comments.")
@options.add_option("--engine", "NAME", "local or hadoop.")
@options.scoring_options
@options.input_options
def run_days(
    day: str | None, first: str | None, last: str | None, force: bool, **settings: Any
) -> None:
    """Run and publish a day, or a range of days, from the inbox."""
    from hotwords.model.days import list_days, parse_day
    from hotwords.operations.runner import run_backfill, run_nightly
    from hotwords.pipeline.context import create_context
    from hotwords.settings import load_settings

    if bool(first) != bool(last) or (day and first):
        raise SettingsError("give either --day, or both --from and --to")
    context = create_context(load_settings(**settings))
    start_day, end_day = day or first, day or last
    if start_day and end_day:
        run_backfill(context, list_days(parse_day(start_day), parse_day(end_day)), force=force)
    else:
        run_nightly(context, force=force)


@click.command("import")
@options.files_argument
@options.input_options
def import_files(files: list[Path], **settings: Any) -> None:
    """Sort history exports into inbox days by their time column."""
    from hotwords import api

    days = api.import_files(files, **settings)
    log.info("Next: hotwords run --from %s --to %s", min(days), max(days))
