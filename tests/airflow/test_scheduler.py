"""The DAG on a real scheduler and PostgreSQL. Each test uses different days."""

import os
import shutil
import signal
from contextlib import closing, contextmanager
from datetime import UTC, date, datetime, timedelta
from importlib.util import find_spec
from zoneinfo import ZoneInfo

import pytest
import requests

from hotwords.model.attempt import PUBLISHING_MARKER, Attempt
from hotwords.model.days import get_yesterday
from hotwords.storage.local import LocalFileStore
from tests.airflow.servers import (
    DAG_ID,
    WebhookServer,
    get_clean_environment,
    start_airflow,
    start_postgres,
)
from tests.support import require_dependency, run_cli, wait_until, write_inbox_file

pytestmark = pytest.mark.server

# A zone in which it is about noon, so that neither midnight nor a deadline occurs during the tests.
ZONE = f"Etc/GMT{datetime.now(UTC).hour - 12:+d}"
SCHEDULED_DAY = get_yesterday(ZoneInfo(ZONE))
LATE_DAY = SCHEDULED_DAY - timedelta(days=2)
TEXTS = [f"第{number}次听钢琴" for number in range(20)]
DEADLINE_DAG_ID = f"{DAG_ID}_deadline"


@pytest.fixture(scope="module")
def webhook():
    with WebhookServer() as server:
        yield server


@pytest.fixture(scope="module")
def airflow(tmp_path_factory, webhook):
    """The unpaused DAG: three published days, a late file in LATE_DAY, and SCHEDULED_DAY empty."""
    require_dependency(
        find_spec("psycopg2"), "Airflow's PostgreSQL provider", "make install EXTRAS=postgres"
    )
    directory = tmp_path_factory.mktemp("scheduler")
    home = directory / "home"
    variables = get_clean_environment() | {"HOTWORDS_HOME": str(home), "HOTWORDS_TIMEZONE": ZONE}
    published_days = [SCHEDULED_DAY - timedelta(days=offset) for offset in (3, 2, 1)]
    for day in published_days:
        write_inbox_file(home, day, TEXTS)
    run_cli("run", "--from", published_days[0], "--to", published_days[-1], env=variables)
    write_inbox_file(home, LATE_DAY, {"late": "迟到的吉他"}, "late.tsv")

    with start_postgres() as database_url:
        variables |= {
            "AIRFLOW__DATABASE__SQL_ALCHEMY_CONN": database_url,
            "AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_USERS": "admin:admin,reader:viewer,unauthorized:",
            "HOTWORDS_ALERT_URLS": webhook.url,
            "HOTWORDS_RETRIES": "1",
            "HOTWORDS_SETTLE_MINUTES": "0",
            "HOTWORDS_LATE_MINUTES": "0",
        }
        with start_airflow(directory / "airflow", variables) as airflow:
            airflow.home, airflow.database_url = home, database_url
            airflow.show_day = lambda day: run_cli("show", "--day", day, env=variables).stdout
            airflow.unpause_dag()
            [airflow.nightly_run] = wait_until(
                lambda: airflow.list_runs(run_type="scheduled"), "the nightly run"
            )
            yield airflow


def run_backfill(airflow, start_day, end_day, **options):
    """Return the runs of a new backfill once they have ended."""
    zone = ZoneInfo(ZONE)
    start, end = (datetime.fromisoformat(day).replace(tzinfo=zone) for day in (start_day, end_day))
    date_range = {"from_date": start.isoformat(), "to_date": end.replace(hour=23).isoformat()}
    backfill = airflow.call_api("backfills", "POST", dag_id=DAG_ID, **date_range, **options)
    return wait_for_backfill(airflow, backfill)


def wait_for_backfill(airflow, backfill):
    start, end = (datetime.fromisoformat(backfill[key]) for key in ("from_date", "to_date"))
    runs = [
        run
        for run in airflow.list_runs(run_type="backfill")
        if start <= datetime.fromisoformat(run.fields["logical_date"]) <= end
    ]
    for run in runs:
        run.wait_for_final_state()
    # The scheduler marks backfills complete only every 30 s, and allows no new one until then.
    airflow.admin_session.put(f"{airflow.url}/api/v2/backfills/{backfill['id']}/cancel")
    return runs


@contextmanager
def trigger_blocked_run(airflow, day):
    """Yield a run whose `stage` blocks on the day's lock, to resume an interrupted publish."""
    write_inbox_file(airflow.home, day, TEXTS)
    store = LocalFileStore(airflow.home)
    store.write_bytes(Attempt.create(date.fromisoformat(day)).get_path(PUBLISHING_MARKER), b"")
    with store.acquire_lock(day):
        yield airflow.trigger_run(conf={"day": day})


def test_backfill_from_the_form_publishes_its_days(airflow):
    chromium_path = shutil.which("chromium")
    require_dependency(chromium_path, "Chromium", "sudo scripts/system-packages browser")
    from playwright.sync_api import expect, sync_playwright

    for day, text in {"01": "冬天", "02": "钢琴", "03": "吉他", "04": "夏天"}.items():
        write_inbox_file(airflow.home, f"2025-06-{day}", [f"{text}真好", "晚安"])
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path)
        page = browser.new_page(timezone_id=ZONE, locale="en-US")
        page.set_default_timeout(120_000)
        page.goto(f"{airflow.url}/dags/{DAG_ID}")
        page.locator("input[name=username]").fill("admin")
        page.locator("input[name=password]").fill(airflow.get_password("admin"))
        page.locator("button[type=submit]").click()
        page.get_by_role("button", name="Trigger").first.click()
        form = page.get_by_role("dialog").first
        form.get_by_text("Backfill", exact=True).click()
        for day in ("2025/06/02", "2025/06/03"):
            form.get_by_text("Select date and time").first.click()
            date_input = page.get_by_placeholder("YYYY/MM/DD").locator("visible=true")
            date_input.fill(day)
            page.keyboard.press("Escape")
            date_input.wait_for(state="hidden")
        form.get_by_role("spinbutton").fill("2")
        with page.expect_response("**/api/v2/backfills") as response:
            form.get_by_role("button", name="Run Backfill").click()
        backfill = response.value.json()
        page.goto("about:blank")  # Stops the UI's polling of the server.
        runs = wait_for_backfill(airflow, backfill)

        assert [run.wait_for_final_state() for run in runs] == ["success", "success"]
        assert "钢琴" in airflow.show_day("2025-06-02")
        assert "吉他" in airflow.show_day("2025-06-03")
        partitions = airflow.home.glob("warehouse/runs/dt=2025-06-*")
        assert sorted(partition.name[-2:] for partition in partitions) == ["02", "03"]
        backfill_task = runs[0].get_task("stage")
        nightly_task = airflow.nightly_run.get_task("stage")
        assert backfill_task["pool"] == nightly_task["pool"] == "hotwords"
        assert backfill_task["priority_weight"] < nightly_task["priority_weight"]

        links = sorted(run.get_task("load", "/links")["extra_links"]["Report"] for run in runs)
        page.goto(airflow.url + links[0])
        expect(page.locator("body")).to_contain_text("2025-06-02")
        page.goto(airflow.url)
        page.get_by_role("link", name="Hot words").click()
        report = page.frame_locator("iframe").locator("body")
        expect(report).to_contain_text("distinct texts", timeout=120_000)


def test_report_requires_permission_to_read_the_dag(airflow):
    url = f"{airflow.url}/hotwords/report?day={LATE_DAY}"
    session = airflow.create_session("reader")
    assert str(LATE_DAY) in session.get(url).text
    assert "default-src 'none'" in session.get(url).headers["Content-Security-Policy"]
    assert requests.get(url).status_code == 401
    assert airflow.create_session("unauthorized").get(url).status_code == 403
    assert session.get(url.replace(str(LATE_DAY), "2020-01-01")).status_code == 404
    assert session.get(url.replace(str(LATE_DAY), "invalid")).status_code == 400


def test_unchanged_day_is_skipped_unless_forced(airflow, webhook):
    day = SCHEDULED_DAY - timedelta(days=3)
    run = airflow.trigger_run(logical_date=f"{day}T12:00:00{datetime.now(ZoneInfo(ZONE)):%z}")
    assert run.wait_for_final_state() == "success"
    assert run.get_task("load")["state"] == "skipped"
    forced_run = airflow.trigger_run(conf={"day": str(day), "force": True})
    assert forced_run.wait_for_final_state() == "success"
    assert forced_run.get_task("load")["state"] == "success"
    assert webhook.find_alerts(day) == []


def test_invalid_input_fails_without_a_retry_and_alerts_with_the_cause(airflow, webhook):
    path = write_inbox_file(airflow.home, "2025-01-01", [], f"{webhook.TOKEN}.tsv.gz")
    path.write_bytes(b"\x1f\x8b\x08 truncated")
    run = airflow.trigger_run(conf={"day": "2025-01-01"})
    assert run.wait_for_final_state() == "failed"
    assert run.get_task("stage")["try_number"] == 1
    [alert] = webhook.find_alerts("2025-01-01")
    assert "Stage: stage\nCause: 2025-01-01/***.tsv.gz" in alert
    assert f"Log: {airflow.url}/dags/{DAG_ID}/runs/manual__" in alert
    assert "Readers see: no rows for 2025-01-01\nNext: Fix or replace the file" in alert

    failure_xcom = str(run.get_task("stage", "/xcomEntries/failure"))
    outputs = [alert, failure_xcom, *airflow.read_all_logs()]
    assert not any(webhook.TOKEN in text for text in outputs)


def test_disk_error_is_retried_and_an_undelivered_alert_is_logged(airflow, webhook, monkeypatch):
    monkeypatch.setattr(webhook, "status_code", 500)
    write_inbox_file(airflow.home, "2025-01-02", TEXTS)
    (airflow.home / "attempts/2025-01-02").touch()
    run = airflow.trigger_run(conf={"day": "2025-01-02"})
    assert run.wait_for_final_state() == "failed"
    assert run.get_task("stage")["try_number"] == 2
    assert run.get_task("alert")["state"] == "failed"
    assert "Not a directory" in run.read_log("alert")
    assert "was not delivered" in run.read_log("alert")
    assert len(webhook.find_alerts("2025-01-02")) == 1


def test_killed_task_sends_an_alert(airflow, webhook):
    with trigger_blocked_run(airflow, "2025-01-03") as run:
        for try_number in (1, 2):
            task = run.wait_for_task("stage", state="running", try_number=try_number)
            os.kill(task["pid"], signal.SIGKILL)
        assert run.wait_for_final_state() == "failed"
    [alert] = webhook.find_alerts("2025-01-03")
    assert "Stage: stage\nCause: the task ended without an error of its own" in alert


def test_task_marked_failed_sends_an_alert(airflow, webhook):
    with trigger_blocked_run(airflow, "2025-01-04") as run:
        run.wait_for_task("stage", state="running")
        airflow.call_api(f"{run.path}/taskInstances/stage", "PATCH", new_state="failed")
        assert run.wait_for_final_state() == "failed"
    [alert] = webhook.find_alerts("2025-01-04")
    assert "marked failed" in alert


def test_each_backfill_sends_one_alert(airflow, webhook):
    runs = run_backfill(airflow, "2025-02-01", "2025-02-03", max_active_runs=2)
    assert [run.wait_for_final_state() for run in runs] == ["failed"] * 3
    [alert] = webhook.find_alerts("2025-02-")
    assert "Stage: wait_for_input\nCause: no comments for 2025-02-0" in alert

    run_backfill(airflow, "2025-02-02", "2025-02-03", reprocess_behavior="failed")
    assert len(webhook.find_alerts("2025-02-")) == 2


def test_late_day_is_reprocessed_while_the_scheduled_day_has_no_input(airflow):
    [run] = wait_until(lambda: airflow.list_runs(run_type="operator_triggered"), "the late run")
    assert run.wait_for_final_state() == "success"
    assert "吉他" in airflow.show_day(LATE_DAY)


def test_nightly_run_alerts_on_late_input_missed_deadline_and_low_volume(airflow, webhook):
    nightly_run = airflow.nightly_run
    [deadline_run] = wait_until(lambda: airflow.list_runs(DEADLINE_DAG_ID), "the deadline's run")
    # This deadline passed before the DAG was unpaused.
    assert deadline_run.wait_for_final_state() == "success"
    wait_until(
        lambda: nightly_run.read_log("wait_for_input").count("waiting:") > 1,
        "two pokes",
        interval_seconds=1,
    )
    [alert] = webhook.find_alerts(SCHEDULED_DAY)
    assert f"the input of {SCHEDULED_DAY} is late" in alert

    assert airflow.trigger_run(DEADLINE_DAG_ID).wait_for_final_state() == "failed"
    [alert] = webhook.find_alerts(f"{SCHEDULED_DAY} is not published by")
    assert "Stage: wait_for_input" in alert

    nightly_run.wait_for_task("wait_for_input", state="up_for_reschedule")
    write_inbox_file(airflow.home, SCHEDULED_DAY, TEXTS[:2])
    nightly_run.clear_task("wait_for_input")  # Avoids waiting for the next poke.
    assert nightly_run.wait_for_final_state() == "success"
    assert nightly_run.get_task("clean")["state"] == "success"
    [alert] = webhook.find_alerts(f"{SCHEDULED_DAY} has few comments")
    assert "2 comments; the past week's median is 20" in alert
    assert airflow.trigger_run(DEADLINE_DAG_ID).wait_for_final_state() == "success"
    assert len(webhook.find_alerts(SCHEDULED_DAY)) == 3


def test_deadline_alerts_when_the_run_never_started(airflow, webhook):
    import sqlalchemy

    with closing(sqlalchemy.create_engine(airflow.database_url).connect()) as database:
        statement = sqlalchemy.text(
            "UPDATE dag_run SET start_date = '2024-01-01' WHERE run_id = :run AND dag_id = :dag"
        )
        database.execute(statement, {"run": airflow.nightly_run.id, "dag": DAG_ID})
        database.commit()
    deadline = datetime(2024, 3, 2, 8, tzinfo=ZoneInfo(ZONE))
    run = airflow.trigger_run(DEADLINE_DAG_ID, run_after=deadline.isoformat())
    assert run.wait_for_final_state() == "failed"
    [alert] = webhook.find_alerts("2024-03-01 is not published by 08:00")
    assert "Cause: the nightly run never started" in alert
