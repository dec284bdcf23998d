"""`hotwords run`: backfills, the nightly run, and their alerts."""

from pathlib import Path

import pytest

import hotwords
from hotwords.cli.main import app
from hotwords.errors import NoInputError
from hotwords.model.days import ONE_DAY, get_yesterday
from hotwords.operations import runner
from hotwords.settings import load_settings
from tests.engines.suite import DAY
from tests.pipeline.support import set_file_age
from tests.support import run_cli, write_inbox_file


class FakeClock:
    """Replaces the module `time` in `runner`. Each sleep runs the next of `callbacks`, if any."""

    def __init__(self):
        self.callbacks = []
        self.sleep_count = 0
        self._seconds = 0

    def monotonic(self):
        return self._seconds

    def sleep(self, seconds):
        assert seconds > 0, "the polling loop is a busy wait"
        self._seconds += seconds
        self.sleep_count += 1
        if self.callbacks:
            self.callbacks.pop(0)()


@pytest.fixture
def clock(monkeypatch):
    fake_clock = FakeClock()
    monkeypatch.setattr(runner, "time", fake_clock)
    return fake_clock


@pytest.fixture
def scheduled_day(home):
    return get_yesterday(load_settings().zone)


def run_in_process(*arguments):
    """Run `hotwords run` in this process, where `clock` applies."""
    app(["run", *map(str, arguments)], standalone_mode=False)


def write_complete_input(home, day, comment_count):
    write_inbox_file(home, day, ["钢琴"] * comment_count)
    write_inbox_file(home, day, [], "_SUCCESS")


def publish_volume_baseline(home, end_day):
    """Publish 20 comments for each of the three days that end with `end_day`."""
    for offset in range(3):
        write_complete_input(home, end_day - offset * ONE_DAY, comment_count=20)
    run_in_process("--from", end_day - 2 * ONE_DAY, "--to", end_day)


def list_alert_titles(webhook):
    return [alert["title"] for alert in webhook.alerts]


def test_backfill_continues_after_a_failed_day(home):
    for day in ("2025-06-01", "2025-06-03"):
        write_inbox_file(home, day, ["钢琴"])
    result = run_cli("run", "--from", "2025-06-01", "--to", "2025-06-03", expect_failure=True)
    assert "3 days: 2 published, 1 failed" in result.stderr
    assert hotwords.status()["state"].to_list() == ["published", "missing", "published"]


def test_failed_backfill_sends_one_alert(home, webhook):
    write_inbox_file(home, DAY, ["钢琴"])
    run_cli("run", "--day", DAY)
    write_inbox_file(home, DAY, [], "truncated.gz").write_bytes(b"\x1f\x8b\x08")
    run_cli("run", "--from", DAY, "--to", "2025-06-03", expect_failure=True)
    [alert] = webhook.alerts
    assert alert["title"] == f"hotwords: {DAY} and 2 more days failed"
    for expected_text in (
        "Stage: stage",
        "truncated.gz",
        "the earlier result",
        "Next: Fix or replace the file",
    ):
        assert expected_text in alert["message"]


def test_undelivered_alert_does_not_mask_the_failure(webhook):
    webhook.status_code = 500
    errors = run_cli("run", "--day", DAY, expect_failure=True).stderr.splitlines()
    assert errors[0].startswith("error: the alert was not delivered")
    assert errors[1].startswith(f"error: no comments for {DAY}")
    assert webhook.token not in "".join(errors)


def test_explicit_day_skips_the_readiness_and_volume_checks(home, webhook, clock, scheduled_day):
    publish_volume_baseline(home, scheduled_day - ONE_DAY)
    write_inbox_file(home, scheduled_day, ["钢琴"])
    run_in_process("--day", scheduled_day)
    assert hotwords.status()["comments"].to_list() == [20, 20, 20, 1]
    assert (clock.sleep_count, webhook.alerts) == (0, [])


def test_nightly_run_reprocesses_late_files_but_not_a_dictionary_change(
    home, monkeypatch, scheduled_day
):
    days = {offset: scheduled_day - offset * ONE_DAY for offset in (0, 1, 2, 3, 7, 8)}
    for offset in (1, 2, 7, 8):
        write_inbox_file(home, days[offset], ["钢琴"])
        hotwords.run(days[offset])
    for offset in (0, 2, 3, 7, 8):
        write_inbox_file(home, days[offset], {2: "吉他"}, "late.tsv")
    set_file_age(home / "inbox", hours=1)
    Path("words.txt").write_text("泰裤辣")
    monkeypatch.setenv("HOTWORDS_DICTIONARY", "words.txt")
    run_cli("run")
    states = dict(hotwords.status().select("day", "state").rows())
    assert [offset for offset, day in days.items() if states[day] == "stale"] == [1, 8]
    assert [offset for offset, day in days.items() if states[day] == "published"] == [0, 2, 3, 7]


@pytest.mark.parametrize("completion", ["success marker", "quiet period"])
def test_nightly_run_waits_for_complete_input(home, webhook, clock, scheduled_day, completion):
    write_inbox_file(home, scheduled_day, {1: "钢琴"})
    complete_input = {
        "success marker": lambda: write_inbox_file(home, scheduled_day, [], "_SUCCESS"),
        "quiet period": lambda: set_file_age(home / "inbox", hours=1),
    }[completion]
    clock.callbacks = [
        lambda: write_inbox_file(home, scheduled_day, {2: "吉他"}, "more.tsv"),
        complete_input,
    ]
    run_in_process()
    assert clock.callbacks == []
    assert hotwords.status().select("state", "comments").rows() == [("published", 2)]
    assert webhook.alerts == []


@pytest.mark.parametrize("settle_minutes", ["10", "0"])
def test_future_mtime_does_not_delay_the_nightly_run(
    home, clock, monkeypatch, scheduled_day, settle_minutes
):
    monkeypatch.setenv("HOTWORDS_SETTLE_MINUTES", settle_minutes)
    set_file_age(write_inbox_file(home, scheduled_day, ["钢琴"]), hours=-8)
    if settle_minutes != "0":
        write_inbox_file(home, scheduled_day, [], "_SUCCESS")
    run_in_process()
    assert clock.sleep_count == 0
    assert hotwords.status()["state"].to_list() == ["published"]


def test_nightly_run_alerts_once_on_late_input_and_then_publishes(
    home, webhook, clock, monkeypatch, scheduled_day
):
    monkeypatch.setenv("HOTWORDS_LATE_MINUTES", "0")
    input_path = write_inbox_file(home, scheduled_day, ["钢琴"])
    clock.callbacks = [lambda: None, lambda: None, lambda: set_file_age(input_path, hours=1)]
    run_in_process()
    assert clock.callbacks == []
    assert list_alert_titles(webhook) == [f"hotwords: the input of {scheduled_day} is late"]
    assert hotwords.status()["state"].to_list() == ["published"]


def test_late_days_do_not_wait_for_the_scheduled_day(home, clock, scheduled_day):
    write_complete_input(home, scheduled_day - ONE_DAY, comment_count=1)
    write_inbox_file(home, scheduled_day, ["钢琴"])
    states_during_wait = []
    clock.callbacks = [
        lambda: states_during_wait.extend(hotwords.status()["state"]),
        lambda: write_inbox_file(home, scheduled_day, [], "_SUCCESS"),
    ]
    run_in_process()
    assert states_during_wait == ["published", "missing"]


def test_nightly_run_times_out_on_incomplete_input(home, webhook, clock, scheduled_day):
    write_inbox_file(home, scheduled_day, ["钢琴"])
    with pytest.raises(NoInputError, match=f"the input of {scheduled_day} is not ready"):
        run_in_process()
    assert list_alert_titles(webhook) == [
        f"hotwords: the input of {scheduled_day} is late",
        f"hotwords: {scheduled_day} failed",
    ]
    assert "Stage: wait_for_input" in webhook.alerts[1]["message"]
    assert hotwords.status()["state"].to_list() == ["missing"]


def test_nightly_run_without_files_fails_without_waiting(webhook, clock, scheduled_day):
    with pytest.raises(NoInputError, match=f"no comments for {scheduled_day}"):
        run_in_process()
    assert clock.sleep_count == 0
    assert list_alert_titles(webhook) == [f"hotwords: {scheduled_day} failed"]
    assert "Stage: stage" in webhook.alerts[0]["message"]


def test_nightly_run_alerts_on_low_volume_only_when_it_publishes(home, webhook, scheduled_day):
    publish_volume_baseline(home, scheduled_day - ONE_DAY)
    write_complete_input(home, scheduled_day, comment_count=2)
    run_cli("run")
    assert list_alert_titles(webhook) == [f"hotwords: {scheduled_day} has few comments"]
    assert "is unchanged" in run_cli("run").stderr
    assert len(webhook.alerts) == 1


def test_nightly_run_checks_the_volume_of_late_days(home, webhook, scheduled_day):
    late_day = scheduled_day - ONE_DAY
    publish_volume_baseline(home, late_day - ONE_DAY)
    write_complete_input(home, late_day, comment_count=2)
    write_complete_input(home, scheduled_day, comment_count=20)
    run_cli("run")
    assert list_alert_titles(webhook) == [f"hotwords: {late_day} has few comments"]
