"""`status`, `clean` and `doctor`."""

import logging

import click

from hotwords.cli import options
from hotwords.errors import HotwordsError

log = logging.getLogger(__name__)


@click.command("status")
@options.add_option("--day", options.DAY_METAVAR, "Only this day.")
@options.day_range_options
@options.row_format_option
def print_status(day: str | None, first: str | None, last: str | None, format: str | None) -> None:
    """List each day as published, stale (and why), failed or missing."""
    from hotwords import api
    from hotwords.outputs.row_formats import select_row_format, write_rows

    statuses = api.status(day or first, day or last)
    if statuses.is_empty():
        log.info("no days yet: put comments in inbox/YYYY-MM-DD/, or use `hotwords import`")
    write_rows(statuses, select_row_format(format, None))


@click.command("clean")
@options.add_flag("--dry-run", "Only list what would be deleted.")
def clean_storage(dry_run: bool) -> None:
    """Remove superseded attempts and intermediate files."""
    from hotwords.operations.clean import delete_garbage
    from hotwords.pipeline.context import create_context
    from hotwords.settings import load_settings

    for location in delete_garbage(create_context(load_settings()), dry_run=dry_run):
        print(location)


@click.command("doctor")
@options.add_flag("--test-alert", "Also send an alert.")
def check_installation(test_alert: bool) -> None:
    """Check the installation, and say how to fix it."""
    from hotwords.operations.doctor import run_health_checks

    logging.getLogger("hotwords").setLevel(logging.WARNING)
    failures = []
    for result in run_health_checks(send_test_alert=test_alert):
        print(f"{result.state:8}{result.name:12}{result.detail}", flush=True)
        if result.state == "FAILED":
            print(f"{'':8}{'fix':12}{result.remediation}", flush=True)
            failures.append(f"{result.name}: {result.detail}")
    if failures:
        raise HotwordsError("; ".join(failures))
