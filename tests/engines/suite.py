"""The behaviour that every engine must have. Each engine's tests subclass EngineSuite."""

import json
import math
import re
from collections import Counter
from datetime import date, datetime
from pathlib import Path

import polars as pl
import pytest

import hotwords
from hotwords.engines.job_output import COUNT_PART, WORDS_PART
from hotwords.errors import InputError, LossError, NoInputError, VerifyError
from hotwords.model.attempt import JOB_NAMES
from hotwords.model.tables import TABLES
from hotwords.operations.clean import delete_garbage
from hotwords.pipeline.jobs import is_job_output_ready, run_job
from hotwords.pipeline.publish import publish_attempt
from hotwords.pipeline.stage import stage_day
from hotwords.pipeline.verify import verify_attempt
from tests import oracle
from tests.support import load_context, write_inbox_file

DAY = date(2025, 6, 1)

# Ids and topics that collide with keys, separators, escapes, quotes and Hive's NULL.
SPECIAL_STRINGS = [
    "count",
    "a_b",
    "a\tb",
    "a\nb\rc",
    "'\"",
    "a\x01\x02\x03\x04b",
    "\\N",
    "\\",
    "%09%25",
    "\ufeffx",
]
TEXTS = [
    "深夜听着钢琴看书",
    "count count 钢琴\t\\N",
    "吉他\r\n前奏，吉他",
    "！！",
    "吉他，前奏！吉他",
    "的",
]
COMMENTS = [
    {
        "comment_id": f"{prefix}{index // 10 or ''}",
        "topic": [None, *SPECIAL_STRINGS][index % 7 + index % 5],
        "time": "2025-06-01T08:30:15.250+08:00" if index % 2 else None,
        "text": TEXTS[index % 6] + (f" word{index % 40}" if index % 4 == 0 else ""),
    }
    for index, prefix in enumerate(SPECIAL_STRINGS * 12)
]


def write_special_character_input(home, day=DAY):
    """Write COMMENTS to the inbox of `day`, and return the file's path."""
    path = write_inbox_file(home, day, [], "day.hotwords.jsonl")
    path.write_text("".join(json.dumps(comment) + "\n" for comment in COMMENTS))
    return path


def create_verified_attempt(context, day=DAY, **options):
    attempt = stage_day(context, day, **options)
    for job in JOB_NAMES:
        run_job(context, attempt, job)
    verify_attempt(context, attempt)
    return attempt


def compute_expected_frequencies(texts):
    """Return the oracle's (word, df, distinct_df) tuples."""
    distinct_texts = {tuple(oracle.segment_text(text)): text for text in texts}.values()
    df = oracle.count_document_frequencies(texts)
    distinct_df = oracle.count_document_frequencies(distinct_texts)
    return {(word, df[word], distinct_df[word]) for word in df}


def assert_scores_are_reproducible(keywords, comments):
    """Assert that `explain` and `KeywordExtractor` reproduce the `keywords` table for `comments`.

    DAY must be the only published day.
    """
    extractor = hotwords.KeywordExtractor.from_history()
    for comment in comments:
        stored = keywords.filter(comment_id=comment["comment_id"])
        explained = hotwords.explain(DAY, id=comment["comment_id"]).drop_nulls("score")
        expected = stored.select("word", "score", "count", "rank").rows()
        assert explained.select("word", "score", "c", "rank").rows() == expected
        expected = stored.filter(pl.col("rank") <= 3).select("word", "score").rows()
        assert extractor.extract_keywords(comment["text"], top=3) == expected


class EngineSuite:
    @pytest.fixture
    def read_table(self):
        """Return a function from a table name to its rows for DAY, as external readers get them."""
        raise NotImplementedError

    def test_tables_match_the_oracle(self, home, read_table, monkeypatch):
        monkeypatch.setenv("HOTWORDS_WEIGHTING", "share")
        input_path = write_special_character_input(home)
        write_inbox_file(home, DAY, {"x": "垃圾"}, ".hidden.tsv")
        assert hotwords.run(DAY) == "published"
        texts = {row["comment_id"]: row["text"] for row in COMMENTS}
        topics = {row["comment_id"]: row["topic"] for row in COMMENTS}

        local_time = datetime(2025, 6, 1, 8, 30, 15, 250_000)
        assert read_table("comments").to_dicts() == [
            row | {"time": row["time"] and local_time} for row in COMMENTS
        ]
        keywords = read_table("comment_keywords")
        assert oracle.group_by_comment(keywords, texts) == oracle.compute_keywords(texts)
        assert all(topics[comment_id] == topic for comment_id, topic in keywords[:, :2].rows())
        assert keywords.filter(pl.col("rank") <= 10).equals(hotwords.extract(input_path))

        words = read_table("word_stats")
        assert Counter(words.drop("idf").rows()) == Counter(
            compute_expected_frequencies(texts.values())
        )
        assert words["idf"].to_list() == pytest.approx([math.log(120 / df) for df in words["df"]])
        assert Counter(read_table("topic_words").rows()) == Counter(
            (topic, *frequencies)
            for topic in set(topics.values()) - {None}
            for frequencies in compute_expected_frequencies(
                [row["text"] for row in COMMENTS if row["topic"] == topic]
            )
        )
        published = load_context().warehouse.find_day(DAY)
        assert read_table("runs")["attempt", "kept"].rows() == [(published.attempt.id, 120)]
        assert dict(published.topics[:, :2].rows()) == Counter(topics.values())

        for format_name in ("tsv", "jsonl", "csv"):
            for all_words in (False, True):
                options = {"format": format_name, "all_words": all_words}
                hotwords.show(DAY, output="shown", **options)
                hotwords.extract(input_path, output="extracted", **options)
                assert Path("shown").read_bytes() == Path("extracted").read_bytes()
        assert "钢琴" in "".join(hotwords.top(DAY)["word"])
        assert_scores_are_reproducible(keywords, COMMENTS[: len(SPECIAL_STRINGS)])
        self.check_queries()

    def check_queries(self):
        """Override to add an engine's own assertions on the published COMMENTS."""

    def test_jobs_use_the_lexicon_snapshot_and_reject_invalid_parts(self, home, read_table):
        text = "听Love Story的周董泰褲辣，前排"
        input_path = write_inbox_file(home, DAY, [text])
        Path("words.txt").write_text("Love Story\n泰裤辣")
        Path("stop.txt").write_text("前排")
        Path("synonyms.txt").write_text("周董 => 周杰伦")
        settings = {"dictionary": "words.txt", "stop_words": "stop.txt", "synonyms": "synonyms.txt"}
        expected_words = hotwords.extract(input_path, all_words=True, **settings)
        expected_keywords = hotwords.extract(input_path, **settings)
        context = load_context(**settings)
        store, attempt = context.store, stage_day(context, DAY)
        Path("words.txt").unlink()
        Path("stop.txt").write_text("泰裤辣")
        Path("synonyms.txt").write_text("周董 => 周星驰")

        invalid_parts_by_job = {
            "term_frequency": [
                (COUNT_PART, b"", f"{COUNT_PART} is empty"),
                (COUNT_PART, b"count\t2\n", f"{COUNT_PART} counts 2 comments, but 1 were staged"),
                (COUNT_PART, b"count\t1\nmore\n", f"{COUNT_PART} contains .*more.*; expected"),
            ],
            "document_frequency": [
                (WORDS_PART, b"", f"the sum of df in .*{WORDS_PART} is 0; expected 6"),
                (WORDS_PART, b"word\t2\t1\t0\t0\t2\n", f"invalid row .*{WORDS_PART}: .* df <= 1$"),
                (WORDS_PART, b"word\tmany\n", f"cannot parse .*{WORDS_PART}: expected lines of"),
            ],
        }
        for job, invalid_parts in invalid_parts_by_job.items():
            assert not is_job_output_ready(context, attempt, job)
            run_job(context, attempt, job)
            for part_name, invalid_content, message_pattern in invalid_parts:
                path = attempt.get_output_path(job, part_name)
                valid_content = store.read_bytes(path)
                store.write_bytes(path, invalid_content)
                with pytest.raises(VerifyError, match=message_pattern):
                    is_job_output_ready(context, attempt, job)
                with pytest.raises(VerifyError, match=message_pattern):
                    verify_attempt(context, attempt)
                store.write_bytes(path, valid_content)
            assert is_job_output_ready(context, attempt, job)
        with pytest.raises(VerifyError, match="not verified"):
            publish_attempt(context, attempt)
        run_job(context, attempt, "tfidf")
        verify_attempt(context, attempt)
        publish_attempt(context, attempt)

        tokens = ["love story", "前排", "听", "周杰伦", "泰裤辣", "的"]
        assert sorted(read_table("word_stats")["word"]) == tokens
        keywords = read_table("comment_keywords")
        assert keywords.drop("rank").equals(expected_words.drop("rank"))
        assert keywords.drop_nulls("rank").equals(expected_keywords)
        assert set(tokens) <= set(keywords["word"])
        assert "泰裤辣" in "".join(expected_keywords["word"])
        assert not {"前排", "的"} & set(expected_keywords["word"])
        assert (expected_keywords["score"] > 0).all()  # Although df equals N.
        assert delete_garbage(context)
        count_path = attempt.get_output_path("term_frequency", COUNT_PART)
        assert store.read_bytes(count_path) == b"count\t1\n"
        assert hotwords.show().equals(expected_keywords)
        assert_scores_are_reproducible(keywords, [{"comment_id": "1", "text": text}])

    def test_rerun_replaces_the_day_and_supersedes_earlier_attempts(self, home, read_table):
        context = load_context()
        input_path = write_inbox_file(home, DAY, ["[大哭]", "！"])
        assert hotwords.run(DAY) == "published"
        assert [read_table(name).height for name in TABLES] == [2, 0, 0, 0, 1]
        assert hotwords.show(all_words=True).is_empty()
        assert hotwords.explain(id=1).select("word", "score").rows() == [("[大哭]", None)]
        [keyword] = hotwords.KeywordExtractor.from_history().extract_keywords("钢琴")
        assert keyword.word == "钢琴"
        input_path.touch()
        assert hotwords.run(DAY) == "unchanged"

        input_path.rename("archived.tsv")
        write_inbox_file(home, DAY, {3: "钢琴"}, "late.tsv")
        with pytest.raises(LossError, match="lose 2 of the 2 comments"):
            hotwords.run(DAY)
        earlier_attempt = create_verified_attempt(context, force=True)
        Path("archived.tsv").rename(input_path)
        assert hotwords.run(DAY) == "published"
        assert not publish_attempt(context, earlier_attempt)
        assert [read_table(name).height for name in TABLES] == [3, 1, 1, 0, 1]
        assert hotwords.status().select("state", "comments").rows() == [("published", 3)]

    def test_empty_or_truncated_input_publishes_nothing(self, home):
        with pytest.raises(NoInputError, match=f"no comments for {DAY}"):
            hotwords.run(DAY)
        write_inbox_file(home, DAY, [])
        with pytest.raises(NoInputError, match="no comments in"):
            hotwords.run(DAY)
        write_inbox_file(home, DAY, ["钢琴"])
        write_inbox_file(home, DAY, [], "truncated.tsv.gz").write_bytes(b"\x1f\x8b\x08\x00\x00")
        with pytest.raises(InputError, match=re.escape("truncated.tsv.gz")):
            hotwords.run(DAY)
        assert load_context().store.list_directory("warehouse") == []
        assert hotwords.status()["state"].to_list() == ["failed"]
