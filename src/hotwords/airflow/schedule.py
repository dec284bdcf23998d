"""When the DAGs run, and which day a run processes."""

from datetime import date, datetime, time
from typing import Any
from zoneinfo import ZoneInfo

from hotwords.errors import SettingsError
from hotwords.model.days import ONE_DAY, parse_day
from hotwords.settings import Settings

SCHEDULED_RUN_PREFIX = "scheduled__"  # In a run id, this is followed by the time it was due.


def _parse_time_of_day(text: str) -> time:
    return time.strptime(text, "%H:%M")


def build_daily_cron(time_of_day: str) -> str:
    parsed = _parse_time_of_day(time_of_day)
    return f"{parsed.minute} {parsed.hour} * * *"


def get_run_day(dag_run: Any, day_param: str | None, zone: ZoneInfo) -> date:
    """Return `day_param`, or else the logical date's day in `zone`, but at most yesterday.

    The trigger form defaults the logical date to the current time, and a user who keeps that
    default means the last complete day. Clearing a run later does not change its day.
    """
    requested_at = dag_run.run_after
    if dag_run.run_type == "operator_triggered":  # Its run_after is a copy of its logical date.
        requested_at = dag_run.start_date or requested_at
    day: date = requested_at.astimezone(zone).date() - ONE_DAY
    if dag_run.logical_date:
        day = min(day, dag_run.logical_date.astimezone(zone).date())
    if not day_param:
        return day
    if dag_run.run_type == "backfill" and parse_day(day_param) != day:
        raise SettingsError(f"every run of this backfill would do {day_param}; leave `day` empty")
    return parse_day(day_param)


def get_due_day(deadline: datetime, settings: Settings) -> date:
    """Return the day of the last nightly run that was scheduled to start before `deadline`."""
    local_deadline = deadline.astimezone(settings.zone)
    has_run_today = local_deadline.time() > _parse_time_of_day(settings.run_at)
    return local_deadline.date() - ONE_DAY * (1 if has_run_today else 2)
