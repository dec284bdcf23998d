from datetime import timedelta

import pytest

import hotwords
from hotwords.errors import InputError, NoInputError
from hotwords.model.days import ONE_DAY
from hotwords.pipeline.nightly import find_late_days, get_input_wait, get_unready_reason
from tests.engines.suite import DAY
from tests.pipeline.support import set_file_age
from tests.support import load_context, write_inbox_file


def test_input_is_ready_after_a_success_marker_or_the_quiet_period(home):
    context = load_context(settle_minutes=10)
    marker_file = write_inbox_file(home, DAY, [], "_SUCCESS")
    assert "no files" in get_unready_reason(context, DAY)
    set_file_age(marker_file, hours=1)
    input_path = write_inbox_file(home, DAY, ["钢琴"])
    assert "comments.tsv changed" in get_unready_reason(context, DAY)
    set_file_age(input_path, hours=0.5)
    assert get_unready_reason(context, DAY) is None
    write_inbox_file(home, DAY, ["吉"], "more.tsv.part")
    assert "more.tsv.part changed" in get_unready_reason(context, DAY)
    marker_file.touch()
    assert get_unready_reason(context, DAY) is None


def test_wait_has_an_alert_after_late_minutes():
    context = load_context(late_minutes=30)
    assert get_input_wait(context, DAY, elapsed=timedelta(minutes=29)).alert is None
    alert = get_input_wait(context, DAY, elapsed=timedelta(minutes=30)).alert
    assert alert.summary == f"the input of {DAY} is late"
    assert alert.cause.startswith("after 30 minutes, no files in")


def test_day_without_files_fails_unless_waiting_for_the_first_file():
    with pytest.raises(NoInputError, match=f"no comments for {DAY}"):
        get_input_wait(load_context(), DAY, elapsed=timedelta(), wait_for_first_file=False)


def test_rejected_input_is_not_reprocessed_until_it_changes(home):
    context, scheduled_day = load_context(settle_minutes=0), DAY + ONE_DAY
    write_inbox_file(home, DAY, [])
    assert find_late_days(context, scheduled_day) == [DAY]
    with pytest.raises(InputError):
        hotwords.run(DAY)
    assert find_late_days(context, scheduled_day) == []
    write_inbox_file(home, DAY, ["钢琴"])
    assert find_late_days(context, scheduled_day) == [DAY]
