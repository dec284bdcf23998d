from datetime import date, datetime
from pathlib import Path

import polars as pl
import pytest

import hotwords
from hotwords.errors import InputError
from hotwords.pipeline.nightly import get_unready_reason
from tests.support import load_context, run_cli

MARCH_4, MARCH_5 = date(2023, 3, 4), date(2023, 3, 5)
EXPORT = (
    "key,time,content\n"
    "1,1677945599,钢琴\n"
    "2,1677945600000,吉他\n"
    "3,2023-03-04T16:30:00Z,夏天\n"
    "4,2023/3/5,前奏\n"
    "5,2023年3月4日,毕业\n"
    '6,Sun Mar 05 14:13:09 +0800 2023,"两行\n文字"\n'
)


def snapshot_inbox(home):
    """Return the content and mtime of each file in the inbox, by path."""
    paths = (path for path in (home / "inbox").rglob("*") if path.is_file())
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in paths}


def test_days_are_split_in_the_configured_time_zone_and_marked_ready(home):
    Path("export.csv").write_text(EXPORT)
    result = run_cli("import", "export.csv", "--id-column", "key")
    assert "6 rows read = 6 kept" in result.stderr
    assert "first and last day may be partial" in result.stderr
    assert get_unready_reason(load_context(settle_minutes=60), MARCH_5) is None
    hotwords.run(MARCH_5, text_column="for the nightly files")
    assert pl.read_parquet(home / "warehouse/comments").drop("topic", "dt").rows() == [
        ("2", datetime(2023, 3, 5), "吉他"),
        ("3", datetime(2023, 3, 5, 0, 30), "夏天"),
        ("4", datetime(2023, 3, 5), "前奏"),
        ("6", datetime(2023, 3, 5, 14, 13, 9), "两行\n文字"),
    ]
    utc_counts = hotwords.import_files("export.csv", timezone="UTC", home="other")
    assert utc_counts == {MARCH_4: 4, MARCH_5: 2}


def test_import_is_idempotent_and_a_reused_file_name_overwrites_nothing(home):
    Path("export.csv").write_text(EXPORT)
    hotwords.import_files("export.csv")
    snapshot = snapshot_inbox(home)
    assert snapshot
    hotwords.import_files("export.csv")
    assert snapshot_inbox(home) == snapshot
    Path("export.csv").write_text("time,content\n2023-03-05,新的\n")
    hotwords.import_files("export.csv")
    hotwords.run(MARCH_5)
    assert hotwords.status(MARCH_5, MARCH_5)["comments"].item() == 5


def test_row_without_a_time_is_rejected_and_too_many_rejects_abort_the_import(home):
    Path("good.csv").write_text(EXPORT + "7,不记得,春天\n")
    Path("bad.csv").write_text(EXPORT + "7,,春天\n8,不记得,秋天\n")
    with pytest.raises(InputError, match=r"bad\.csv, line 9: no readable time"):
        hotwords.import_files("good.csv", "bad.csv")
    assert not snapshot_inbox(home)
    assert hotwords.import_files("good.csv") == {MARCH_4: 2, MARCH_5: 4}
    stored_rejects = "".join(path.read_text() for path in (home / "imports").iterdir())
    assert "good.csv,9,no readable time" in stored_rejects


def test_reimport_with_other_options_replaces_the_first_import(home):
    Path("export.csv").write_text(
        "id,唱片,time,text\n1,甲,2023-03-04T20:00Z,钢琴\n2,乙,2023-03-05,吉他\n"
    )
    hotwords.import_files("export.csv", timezone="UTC")
    [march_4_path] = (home / f"inbox/{MARCH_4}").glob("*.jsonl")
    hotwords.import_files("export.csv", topic_column="唱片")
    assert not list(march_4_path.parent.glob("*.jsonl"))
    hotwords.run(MARCH_5)
    assert hotwords.show()["comment_id", "topic"].rows() == [("1", "甲"), ("2", "乙")]
