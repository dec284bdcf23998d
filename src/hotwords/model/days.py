"""Parsing and enumerating calendar days."""

from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from hotwords.errors import SettingsError

ONE_DAY = timedelta(days=1)

type DayArgument = str | date | None


def parse_day(value: str | date) -> date:
    if isinstance(value, date):
        return date(value.year, value.month, value.day)
    try:
        return datetime.strptime(value.strip().replace("/", "-"), "%Y-%m-%d").date()
    except ValueError:
        raise SettingsError(f"invalid day {value!r}: expected YYYY-MM-DD") from None


def parse_optional_day(value: DayArgument) -> date | None:
    return parse_day(value) if value else None


def get_yesterday(zone: ZoneInfo) -> date:
    return datetime.now(zone).date() - ONE_DAY


def list_days(start_day: date, end_day: date) -> list[date]:
    """Return the days from `start_day` to `end_day`, both included."""
    if start_day > end_day:
        raise SettingsError(f"--from {start_day} is after --to {end_day}")
    return [start_day + offset * ONE_DAY for offset in range((end_day - start_day).days + 1)]
