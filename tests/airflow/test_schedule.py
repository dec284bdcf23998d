from datetime import date, datetime
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import pytest

from hotwords.airflow.schedule import build_daily_cron, get_due_day, get_run_day
from hotwords.errors import SettingsError
from hotwords.settings import load_settings

SHANGHAI = ZoneInfo("Asia/Shanghai")


def parse_utc(text):
    return text and datetime.fromisoformat(f"2025-{text}Z")


def build_run(run_type, logical_date, run_after):
    """Return a run that was cleared and restarted months later, which must not change its day."""
    return SimpleNamespace(
        run_type=run_type,
        logical_date=parse_utc(logical_date),
        run_after=parse_utc(run_after),
        start_date=parse_utc("08-30T12:00"),
    )


@pytest.mark.parametrize(
    ("run_type", "logical_date", "run_after", "day_param", "expected_day"),
    [
        pytest.param("scheduled", "06-07T18:00", "06-08T18:00", None, 8, id="nightly"),
        pytest.param("backfill", "06-02T18:00", "06-03T18:00", None, 3, id="backfill"),
        pytest.param("manual", None, "06-08T17:00", None, 8, id="no date, after midnight"),
        pytest.param("manual", None, "06-08T15:00", "", 7, id="no date, before midnight"),
        pytest.param("manual", "06-08T07:00", "06-08T07:01", None, 7, id="form default"),
        pytest.param("manual", "06-02T16:00", "06-20T07:00", None, 3, id="local midnight"),
        pytest.param("manual", "06-03T00:00", "06-20T07:00", None, 3, id="UTC midnight"),
        pytest.param("manual", "06-03T00:00", "06-20T07:00", "2025-06-20", 20, id="param"),
        pytest.param("operator_triggered", "06-03T04:00", "06-03T04:00", None, 3, id="by DAG"),
    ],
)
def test_run_day(run_type, logical_date, run_after, day_param, expected_day):
    dag_run = build_run(run_type, logical_date, run_after)
    assert get_run_day(dag_run, day_param, SHANGHAI) == date(2025, 6, expected_day)


def test_run_day_with_a_negative_utc_offset():
    dag_run = build_run("scheduled", "06-09T03:00", "06-10T03:00")  # 23:00 on the 8th and the 9th
    assert get_run_day(dag_run, None, ZoneInfo("America/New_York")) == date(2025, 6, 8)


def test_backfill_rejects_the_day_param():
    with pytest.raises(SettingsError, match="leave `day` empty"):
        get_run_day(build_run("backfill", "06-02T18:00", "06-03T18:00"), "2025-06-01", SHANGHAI)


@pytest.mark.parametrize(("run_at", "expected_day"), [("02:00", 8), ("23:30", 7)])
def test_due_day_is_that_of_the_last_run_before_the_deadline(run_at, expected_day):
    due_day = get_due_day(parse_utc("06-09T00:00"), load_settings(run_at=run_at))
    assert due_day == date(2025, 6, expected_day)


def test_time_of_day_converts_to_cron():
    assert build_daily_cron("02:05") == "5 2 * * *"
