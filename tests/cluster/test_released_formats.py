"""Every later version must read a day that a released version stored on HDFS."""

import tarfile

import polars as pl
import pytest

import hotwords
from hotwords.model.tables import FORMAT_VERSION, TABLES, WORD_STATS
from tests.support import ROOT, load_context

DAY = "2025-06-01"
KEYWORD_ROWS = [
    ("1", "甲", "泰裤辣", 0.54931, 1, 1),
    ("1", "甲", "钢琴", 0.20273, 1, 2),
    ("2", None, "钢琴", 0.40547, 1, 1),
]


def upload_archive(store, archive_path):
    with tarfile.open(archive_path) as archive:
        for member in archive:
            if member.isdir():
                store.create_directory(member.name)
            else:
                store.write_bytes(member.name, archive.extractfile(member).read())


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_released_day_is_readable_by_hotwords_and_hive(cluster, monkeypatch, tmp_path, version):
    def query_day(table, columns):
        return cluster.query_hive(f"SELECT {columns} FROM {table} WHERE dt = '{DAY}'")

    context = load_context()
    upload_archive(context.store, ROOT / f"tests/released/format-{version}-hadoop.tgz")
    monkeypatch.setenv("HOTWORDS_INBOX", context.store.get_location("inbox"))
    # The settings are those it was scored with, so only the algorithm version makes it "stale".
    monkeypatch.setenv("HOTWORDS_WEIGHTING", "share")
    (tmp_path / "words.txt").write_text("泰裤辣", encoding="utf-8")
    monkeypatch.setenv("HOTWORDS_DICTIONARY", str(tmp_path / "words.txt"))

    assert hotwords.show(DAY, all_words=True).rows() == KEYWORD_ROWS
    assert hotwords.top()["word"].to_list() == ["钢琴"]
    assert hotwords.status().select("state", "comments").rows() == [("stale", 3)]
    explained = hotwords.explain(DAY, id=1).drop_nulls("score")
    columns = ("comment_id", "topic", "word", "score", "c", "rank")
    assert explained.select(columns).rows() == KEYWORD_ROWS[:2]
    assert explained.select("L", "df", "N").rows() == [(2, 1, 3), (2, 2, 3)]
    extractor = hotwords.KeywordExtractor.from_history()
    assert extractor.extract_keywords("钢琴，泰裤辣") == [row[2:4] for row in KEYWORD_ROWS[:2]]
    extractor = hotwords.KeywordExtractor.from_history(weighting="salience")
    assert [keyword.word for keyword in extractor.extract_keywords("泰裤辣")] == ["泰裤辣"]

    [attempt_directory] = context.store.list_directory(f"attempts/{DAY}")
    attempt = context.warehouse.require_day(None).attempt
    context.engine.commit_partitions(attempt, check_lock=lambda: None)
    assert query_day("comment_keywords", "*") == [(*row, DAY) for row in KEYWORD_ROWS]
    assert query_day("comments", "*") == [
        ("1", "甲", None, "钢琴，泰裤辣", DAY),
        ("2", None, None, "钢琴", DAY),
        ("3", "甲", None, "[大哭]", DAY),
    ]
    assert query_day("word_stats", "word, df, idf, distinct_df") == [
        ("泰裤辣", 1, pytest.approx(1.098612), 1),
        ("钢琴", 2, pytest.approx(0.405465), 2),
    ]
    assert query_day("topic_words", "*") == [("甲", "泰裤辣", 1, 1, DAY), ("甲", "钢琴", 1, 1, DAY)]
    assert query_day("runs", "attempt, kept, format_version") == [
        (attempt_directory.name, 3, version)
    ]

    # A release that adds a column extends the existing table, whose earlier days read as NULL.
    monkeypatch.setitem(TABLES, "word_stats", pl.Schema({**WORD_STATS, "added": pl.Int64}))
    context.engine.commit_partitions(attempt, check_lock=lambda: None)
    assert query_day("word_stats", "word, added") == [("泰裤辣", None), ("钢琴", None)]
