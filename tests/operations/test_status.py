import os
import shutil
from pathlib import Path

import pytest

import hotwords
from hotwords.errors import InputError, SettingsError
from hotwords.model.days import ONE_DAY
from tests.engines.suite import DAY
from tests.support import set_algorithm_version, write_inbox_file


def test_each_state_has_a_reason(home, monkeypatch):
    days = [DAY + offset * ONE_DAY for offset in range(7)]
    input_paths = [write_inbox_file(home, day, ["钢琴"]) for day in days[:4]]
    for day in days[:4]:
        hotwords.run(day)
    write_inbox_file(home, days[1], {2: "吉他"}, "late.tsv")
    original_stat = input_paths[2].stat()
    input_paths[2].write_text("1\t吉他\n")
    os.utime(input_paths[2], ns=(original_stat.st_atime_ns, original_stat.st_mtime_ns))
    shutil.rmtree(input_paths[3].parent)
    write_inbox_file(home, days[4], [], "old.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    with pytest.raises(InputError):
        hotwords.run(days[4])
    write_inbox_file(home, days[6], ["夏天"])

    rows = hotwords.status().select("state", "why").rows()
    state, reason = rows.pop(4)
    assert state == "failed"
    assert reason.startswith(f"stage failed: {days[4]}/old.xls")
    assert rows == [
        ("published", ""),
        ("stale", "late.tsv is new"),
        ("stale", "comments.tsv changed"),
        ("published", "the input is archived"),
        ("missing", "no input"),
        ("missing", "not run yet"),
    ]
    Path("words.txt").write_text("泰裤辣")
    set_algorithm_version(monkeypatch, 0)
    assert hotwords.status(DAY, DAY, dictionary="words.txt", weighting="count")["why"].item() == (
        "the weighting changed; the dictionary changed; the algorithm version changed"
    )
    assert hotwords.run(DAY) == "published"


def test_missing_dictionary_fails_the_run_but_not_status(home):
    write_inbox_file(home, DAY, ["钢琴"])
    with pytest.raises(SettingsError):
        hotwords.run(DAY, dictionary="missing.txt")
    assert "missing.txt" in hotwords.status(dictionary="missing.txt")["why"].item()
