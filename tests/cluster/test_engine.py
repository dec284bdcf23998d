import os
import re
import subprocess
from collections import Counter

import polars as pl
import pytest

import hotwords
from hotwords.model.attempt import JOB_NAMES
from hotwords.model.tables import TABLES
from hotwords.pipeline.context import create_context
from hotwords.pipeline.day_run import DayRun
from hotwords.settings import Settings
from hotwords.text.phrase_candidates import TOKEN_SEPARATOR
from tests.engines.suite import (
    DAY,
    EngineSuite,
    assert_scores_are_reproducible,
    write_special_character_input,
)
from tests.support import ROOT, find_python, load_context, run_cli, write_inbox_file

PHRASE_TEXTS = {
    "title": "又看了一遍《爸爸去哪儿》",
    "negation": "米饭不好吃，服务不太满意",
    "latin": "Taylor Swift，Love Story",
    "synonym": "周董，周杰倫",
    "phrase": "补水效果，价格便宜",
    # These two have equal tokens, so the phrase occurs only in duplicates.
    "original": "拍照，效果",
    "duplicate": "拍照效果",
    "line_break": "等等……下雨\n回家",  # Staging must not change the offsets of its tokens.
    "no_words": "[大哭]",
}


def read_hive_table(cluster, name):
    """Return the table's rows for DAY, without `runs.topics`, which Hive returns as text."""
    schema = {column: dtype for column, dtype in TABLES[name].items() if column != "topics"}
    # PyHive truncates fractional seconds incorrectly, so timestamps are fetched as text.
    expressions = (
        f"CAST(`{column}` AS STRING)" if dtype == pl.Datetime else f"`{column}`"
        for column, dtype in schema.items()
    )
    rows = cluster.query_hive(f"SELECT {', '.join(expressions)} FROM {name} WHERE dt = '{DAY}'")
    time_columns = [column for column, dtype in schema.items() if dtype == pl.Datetime]
    frame = pl.DataFrame(rows, schema | dict.fromkeys(time_columns, pl.String), orient="row")
    return frame.with_columns(pl.col(time_columns).str.to_datetime("%F %T%.f", time_unit="ms"))


class TestHadoopEngine(EngineSuite):
    @pytest.fixture(autouse=True)
    def read_table(self, cluster):
        self.cluster = cluster
        return lambda name: read_hive_table(cluster, name)

    def check_queries(self):
        query_hive = self.cluster.query_hive
        page = (ROOT / "docs/tables.md").read_text(encoding="utf-8")
        top_query, history_query, topic_query = re.findall(r"```sql\n(.*?)```", page, re.DOTALL)
        assert query_hive(top_query)[:3] == [("前奏", 40), ("吉他", 40), ("钢琴", 40)]
        assert query_hive(history_query) == [(str(DAY), 40, pytest.approx(1 / 3))]
        published = load_context().warehouse.find_day(DAY)
        expected = published.read_table("topic_words", pl.col("topic") == "a_b")
        rows = query_hive(topic_query.replace("song-a", "a_b"))
        assert {row[:2] for row in rows} == {
            (word, df) for word, df in expected["word", "df"].rows() if len(word) > 1
        }


def test_six_reducers_without_uber_mode_match_the_local_engine(cluster, home, monkeypatch):
    """The input is on HDFS and spans several blocks, and the nodes' Python has no packages."""
    node_python = home / "empty_venv/bin/python"
    command = [find_python("3.11"), "-m", "venv", "--without-pip", home / "empty_venv"]
    subprocess.run(command, check=True)
    assert subprocess.run([node_python, "-c", "import polars"]).returncode
    write_special_character_input(home)
    text = "深夜听着钢琴看书，毕业那年的夏天。" * 3
    texts = {
        f"p{index}": text if index % 8 else f"{text} w{index % 999}" for index in range(30_000)
    }
    write_inbox_file(home, DAY, texts, "duplicates.tsv")
    comments = [
        {"comment_id": f"{name}{index or ''}", "text": text}
        for index in range(20)
        for name, text in PHRASE_TEXTS.items()
    ]
    pl.DataFrame(comments).write_ndjson(write_inbox_file(home, DAY, [], "phrases.jsonl"))
    synonyms_path = home / "synonyms.txt"
    synonyms_path.write_text("周董 => 周杰伦")
    monkeypatch.setenv("HOTWORDS_SYNONYMS", str(synonyms_path))
    local_context = create_context(Settings(home=str(home), synonyms=str(synonyms_path)))
    DayRun(local_context, DAY).run_stages()

    root = os.environ["HOTWORDS_HDFS_ROOT"]
    subprocess.run(["hadoop", "fs", "-put", home / "inbox", f"{root}-inbox"], check=True)
    monkeypatch.setenv("HOTWORDS_INBOX", f"hdfs://{root}-inbox")
    monkeypatch.setenv("HOTWORDS_NODE_PYTHON", str(node_python))
    monkeypatch.setenv("HOTWORDS_REDUCERS", "6")
    monkeypatch.setenv("HOTWORDS_YARN_QUEUE", "nightly")
    job_options = (
        "mapreduce.job.ubertask.enable=false my.secret=hunter2222 "
        "mapreduce.input.fileinputformat.split.maxsize=3000000"
    )
    monkeypatch.setenv("HOTWORDS_JOB_OPTIONS", job_options)
    log = run_cli("run", "--day", DAY).stderr
    for message in ("url to track", "uber mode : false", "reduce 100%", "Launched reduce tasks=6"):
        assert log.count(message) >= len(JOB_NAMES)
    assert "hunter2222" not in log
    assert "leaked semaphore" not in log

    context = load_context()
    published = context.warehouse.find_day(DAY)
    attempt = published.attempt
    for job in JOB_NAMES[:2]:
        count_path = attempt.get_output_path(job, "part-r-00003")
        assert context.store.read_bytes(count_path) == b"count\t30300\n"
    assert context.store.get_info(attempt.get_path("raw/duplicates.tsv"))
    frequencies = published.read_word_frequencies().sort("word")
    local_frequencies = local_context.warehouse.find_day(DAY).read_word_frequencies()
    assert frequencies.equals(local_frequencies.sort("word"))
    for name in ("comments", "word_stats", "topic_words"):
        expected = pl.read_parquet(home / "warehouse" / name).drop("dt")
        assert Counter(read_hive_table(cluster, name).rows()) == Counter(expected.rows())
    run = read_hive_table(cluster, "runs").drop("attempt", "published_at")
    assert run.equals(pl.read_parquet(home / "warehouse/runs").select(run.columns))
    assert published.topics.equals(local_context.warehouse.find_day(DAY).topics)
    expected = pl.read_parquet(home / "warehouse/comment_keywords").drop("dt")
    assert hotwords.show(all_words=True).drop("rank").equals(expected.drop("rank"))
    assert read_hive_table(cluster, "comment_keywords").equals(expected)
    assert hotwords.status()["state"].to_list() == ["published"]

    # The comparison covers each kind of term, whatever the model's parameters are.
    candidates = frequencies["word"].str.replace_all(TOKEN_SEPARATOR, "")
    assert {"补水效果", "拍照效果", "taylor swift", "不好吃", "不太满意"} <= set(candidates)
    assert candidates.filter(frequencies["quoted_df"] > 0).to_list() == ["爸爸去哪儿"]
    assert set(expected["word"]) - set(frequencies["word"]), "no phrase is listed"
    assert expected.filter(comment_id="synonym")["word", "count"].rows() == [("周杰伦", 2)]
    assert_scores_are_reproducible(expected, comments[: len(PHRASE_TEXTS)])
