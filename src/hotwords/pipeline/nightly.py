"""The rules of the nightly run. Both the DAG and `hotwords run` apply them."""

import logging
import time
from datetime import date, timedelta
from statistics import median
from typing import NamedTuple

from hotwords.errors import HotwordsError, NoInputError, format_error
from hotwords.model.attempt import SUCCESS_MARKER
from hotwords.model.days import ONE_DAY
from hotwords.pipeline.alert_messages import Alert, describe_published_state
from hotwords.pipeline.context import PipelineContext
from hotwords.pipeline.inbox import ChangeType
from hotwords.warehouse.attempts import list_attempts, read_failure
from hotwords.warehouse.published import PublishedDay

log = logging.getLogger(__name__)

_VOLUME_BASELINE_DAYS = 7
_MIN_VOLUME_BASELINE_DAYS = 3


class InputWait(NamedTuple):
    message: str
    alert: Alert | None  # Set once the wait has lasted `late_minutes`.


def get_unready_reason(context: PipelineContext, day: date) -> str | None:
    """Return None if a `_SUCCESS` is no older than any file, or the quiet period has passed."""
    inbox = context.inbox
    files = inbox.list_input_files(day)
    if not files:
        return f"no files in {inbox.store.get_location(str(day))}"
    marker = inbox.store.get_info(f"{day}/{SUCCESS_MARKER}")
    if marker and marker.modified_at >= max(file.modified_at for file in files):
        return None
    # An upload under a temporary name also restarts the quiet period.
    newest = max(inbox.walk_files(day), key=lambda file: file.modified_at)
    age_seconds = max(time.time() - newest.modified_at, 0)  # The store's clock may be ahead.
    if age_seconds >= context.settings.settle_minutes * 60:
        return None
    return (
        f"{newest.name} changed {age_seconds:.0f} s ago, and no later {SUCCESS_MARKER} marks the "
        f"day complete; without one it is ready after {context.settings.settle_minutes:g} minutes "
        "with no change (settle_minutes)"
    )


def get_input_wait(
    context: PipelineContext, day: date, elapsed: timedelta, *, wait_for_first_file: bool = True
) -> InputWait | None:
    """Return None if the input of `day` is ready after a wait of `elapsed`."""
    reason = get_unready_reason(context, day)
    if reason is None:
        return None
    if not wait_for_first_file and not context.inbox.list_input_files(day):
        raise NoInputError(f"no comments for {day}: {reason}")
    alert, late_minutes = None, context.settings.late_minutes
    if elapsed >= timedelta(minutes=late_minutes):
        alert = Alert(
            summary=f"the input of {day} is late",
            day=day,
            stage="wait_for_input",
            cause=f"after {late_minutes:g} minutes, {reason}",
            published_state=describe_published_state(lambda: context, day),
            remediation=f"Deliver the day's files, then {SUCCESS_MARKER}. The run is waiting.",
        )
    return InputWait(f"the input of {day} is not ready: {reason}", alert)


def find_late_days(context: PipelineContext, scheduled_day: date) -> list[date]:
    """Return those of the `late_days` days before `scheduled_day` that have unpublished input."""
    offsets = range(context.settings.late_days, 0, -1)
    days = (scheduled_day - offset * ONE_DAY for offset in offsets)
    return [day for day in days if _needs_reprocessing(context, day)]


def _needs_reprocessing(context: PipelineContext, day: date) -> bool:
    current = context.warehouse.find_day(day)
    if context.warehouse.find_interrupted_publish(day, current):
        return True
    if get_unready_reason(context, day):
        return False
    attempts = list_attempts(context.store, day)
    failure = read_failure(context.store, attempts[-1]) if attempts else None
    if failure and failure.input_versions == context.inbox.get_versions(day):
        return False  # These same files were refused before, and an alert was sent then.
    if current is None:
        return True
    changes = context.inbox.find_changes(day, current.manifest.files)
    return any(change.type is not ChangeType.REMOVED for change in changes)


def describe_low_volume(published: PublishedDay, min_ratio: float) -> str | None:
    """Return the counts if the day has less than `min_ratio` of the previous week's median."""
    days = (published.day - offset * ONE_DAY for offset in range(1, _VOLUME_BASELINE_DAYS + 1))
    counts = [day.comment_count for day in map(published.warehouse.find_day, days) if day]
    if len(counts) < _MIN_VOLUME_BASELINE_DAYS:
        return None
    if published.comment_count >= min_ratio * median(counts):
        return None
    return f"{published.comment_count:,} comments; the past week's median is {median(counts):,.0f}"


def build_low_volume_alert(context: PipelineContext, day: date) -> Alert | None:
    """Return an alert if `day` has low volume. Call it after each publish outside a backfill."""
    try:
        published = context.warehouse.require_day(day)
        cause = describe_low_volume(published, context.settings.low_volume_share)
    except (HotwordsError, OSError) as error:  # The day is published, so the run has succeeded.
        message = context.settings.redact_text(format_error(error))
        log.warning("cannot compare with the past week: %s", message)
        return None
    if cause is None:
        return None
    return Alert(
        summary=f"{day} has few comments",
        day=day,
        stage="load",
        cause=cause,
        published_state=f"{day} with these {published.comment_count:,} comments",
        remediation="If the export was truncated, deliver the rest. The next nightly run adds it.",
    )
