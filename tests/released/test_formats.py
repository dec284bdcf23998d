"""A day that a released version stored must be readable by every later version."""

import json
import tarfile
from datetime import date
from pathlib import Path

import pytest

import hotwords
from hotwords.model.days import ONE_DAY
from hotwords.model.tables import FORMAT_VERSION
from hotwords.operations import runner
from hotwords.pipeline.fingerprint import compute_fingerprint
from tests.support import load_context, set_algorithm_version, write_inbox_file

DAY = date(2025, 6, 1)

pytestmark = pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))


@pytest.fixture(autouse=True)
def released_day(home, version):
    with tarfile.open(Path(__file__).with_name(f"format-{version}.tgz")) as archive:
        archive.extractall(home, filter="data")


def test_released_day_is_readable():
    assert hotwords.show(DAY, all_words=True).rows() == [
        ("1", "甲", "泰裤辣", 0.54931, 1, 1),
        ("1", "甲", "钢琴", 0.20273, 1, 2),
        ("2", None, "钢琴", 0.40547, 1, 1),
    ]
    assert hotwords.top()["word"].to_list() == ["钢琴"]
    assert hotwords.status()["comments"].to_list() == [3]
    assert hotwords.run(DAY, force=True) == "published"


def test_released_day_has_the_same_fingerprint(monkeypatch):
    warehouse = load_context().warehouse
    released = warehouse.find_day(DAY)
    set_algorithm_version(monkeypatch, released.scoring_config.algorithm_version)
    monkeypatch.setenv("HOTWORDS_WEIGHTING", released.scoring_config.weighting)
    Path("words.txt").write_text(released.lexicon.dictionary_text)
    assert hotwords.run(DAY, dictionary="words.txt") == "unchanged"

    # "unchanged" compares the files and the scoring config, so recompute the fingerprint too.
    assert hotwords.run(DAY, dictionary="words.txt", force=True) == "published"
    recomputed = warehouse.find_day(DAY)
    assert recomputed.attempt != released.attempt
    assert recomputed.scoring_config == released.scoring_config

    # A later version may add settings, so only the released ones are hashed.
    settings = json.loads(recomputed.run["settings"])
    released_settings = {name: settings[name] for name in json.loads(released.run["settings"])}
    fingerprint = compute_fingerprint(recomputed.manifest.files, released_settings)
    assert fingerprint == released.run["fingerprint"]


def test_explain_and_report_read_the_released_scores():
    rows = hotwords.explain(id=1).drop_nulls("score")
    assert rows["word", "c", "L", "df", "N", "idf", "score", "rank"].rows() == [
        ("泰裤辣", 1, 2, 1, 3, 1.09861, 0.54931, 1),
        ("钢琴", 1, 2, 2, 3, 0.40547, 0.20273, 2),
    ]
    assert hotwords.explain(id=2)["word", "score"].rows() == [("钢琴", 0.40547)]
    assert hotwords.explain(id=3)["score"].is_null().all()
    assert hotwords.explain(word="钢琴")["comments"].to_list() == [2]
    assert "钢琴" in hotwords.report(output="report.html")["word"]
    assert "钢琴" in Path("report.html").read_text()


def test_released_day_is_usable_as_history():
    keywords = hotwords.KeywordExtractor.from_history().extract_keywords("泰裤辣，钢琴")
    assert {keyword.word for keyword in keywords} == {"泰裤辣", "钢琴"}
    extractor = hotwords.KeywordExtractor.from_history(weighting="share")
    assert extractor.extract_keywords("泰裤辣，钢琴") == [("泰裤辣", 0.54931), ("钢琴", 0.20273)]


def test_nightly_run_does_not_rewrite_the_released_day(home, monkeypatch):
    def read_partitions():
        return {path: path.read_bytes() for path in home.glob(f"warehouse/*/dt={DAY}/*")}

    partitions, rows = read_partitions(), hotwords.show(DAY)
    write_inbox_file(home, DAY + ONE_DAY, ["钢琴不好听", "吉他", "夏天"])
    monkeypatch.setattr(runner, "get_yesterday", lambda zone: DAY + ONE_DAY)
    runner.run_nightly(load_context(settle_minutes=0))
    assert "不好听" in hotwords.show()["word"]
    assert len(partitions) == 5
    assert read_partitions() == partitions
    assert hotwords.show(DAY).equals(rows)
    assert hotwords.trending().is_empty()
    assert hotwords.top(first=DAY)["word", "comments"].row(0) == ("钢琴", 3)
