import math
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hotwords
from hotwords.engines.local import process_pool
from hotwords.errors import VerifyError
from hotwords.inputs import batches
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.document_frequencies import count_word_frequencies
from hotwords.tfidf.scores import DayScorer
from hotwords.tfidf.term_counts import count_terms
from tests import oracle

FRAGMENTS = [
    *"的了我你好听歌想哭夏天雨猫泰裤辣",
    "钢琴",
    "前奏",
    "毕业",
    "南京市长江大桥",
    "，",
    " ",
    "！",
    "\n",
]
FRAGMENTS += [" Love ", "，abc，", " 2023 ", "-", "_", "%", "😀"]
TEXTS = st.lists(
    st.lists(st.sampled_from(FRAGMENTS), max_size=12).map("".join), min_size=1, max_size=25
)


def test_scores_match_the_reference_values():
    dfs = [4, 6, 9, 10, 51, 54, 59, 63, 87, 320]
    texts = [" ".join(f"w{df}" for df in dfs if number < df) for number in range(4340)]
    keywords = hotwords.extract(texts=texts, weighting="share").filter(comment_id="1")
    assert keywords["word"].to_list() == [f"w{df}" for df in dfs]
    assert keywords["score"].to_list() == [
        *(0.69893, 0.65839, 0.61784, 0.60730, 0.44438),
        *(0.43866, 0.42981, 0.42325, 0.39097, 0.26073),
    ]


def assert_matches_oracle(texts, random, weighting, batch_bytes, workers):
    texts = list(enumerate(texts))
    random.shuffle(texts)
    texts = {str(index): text for index, text in texts}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_BYTES", batch_bytes)
        patch.setattr(process_pool, "_MIN_BYTES_FOR_WORKERS", 1)
        keywords = hotwords.extract(
            texts=texts, all_words=True, weighting=weighting, workers=workers
        )
    assert oracle.group_by_comment(keywords, texts) == oracle.compute_keywords(texts, weighting)
    ids_with_words = [comment_id for comment_id, text in texts.items() if oracle.segment_text(text)]
    assert keywords["comment_id"].unique(maintain_order=True).to_list() == ids_with_words


ORACLE_STRATEGIES = TEXTS, st.randoms(), st.sampled_from(["share", "count"]), st.integers(30, 2000)


@given(*ORACLE_STRATEGIES)
def test_scores_match_the_oracle_for_any_batch_size_and_order(
    texts, random, weighting, batch_bytes
):
    assert_matches_oracle(texts, random, weighting, batch_bytes, workers=1)


@settings(max_examples=8)
@given(*ORACLE_STRATEGIES, st.integers(2, 4))
def test_scores_match_the_oracle_for_any_worker_count(
    texts, random, weighting, batch_bytes, workers
):
    assert_matches_oracle([*texts, "深夜听着钢琴看书"], random, weighting, batch_bytes, workers)


@given(TEXTS, st.lists(st.integers(0, 24), min_size=1, max_size=30), st.integers(30, 400))
def test_duplicate_rows_do_not_affect_the_output(texts, indexes, batch_bytes):
    rows = [{"id": str(index % len(texts)), "text": texts[index % len(texts)]} for index in indexes]
    pl.DataFrame(rows).write_ndjson("in.jsonl")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_BYTES", batch_bytes)
        keywords = hotwords.extract("in.jsonl", all_words=True, weighting="share")
        hotwords.extract("in.jsonl", output="out.tsv")
    texts_by_id = {row["id"]: row["text"] for row in rows}
    assert oracle.group_by_comment(keywords, texts_by_id) == oracle.compute_keywords(texts_by_id)
    lines = Path("out.tsv").read_text().splitlines()
    assert [line.split("\t")[0] for line in lines] == list(texts_by_id)


def test_ties_are_broken_by_descending_length_then_code_point():
    # With N = 4, a word with count 2 and df 2 ties with a word with count 1 and df 1.
    texts = ["b b 钢琴 a 吉他 zzz", "b", "", ""]
    keywords = hotwords.extract(texts=texts, all_words=True, weighting="share")
    assert keywords.filter(comment_id="1")["word"].to_list() == ["zzz", "吉他", "钢琴", "a", "b"]


def test_filters_and_top_change_no_score():
    texts = ["我的钢琴和吉他哈哈哈 666", "我的吉他", "夏天"]
    all_rows = hotwords.extract(texts=texts, all_words=True, weighting="share").drop("rank")
    top_rows = hotwords.extract(texts=texts, top=1, weighting="share")
    assert top_rows.select("word", "rank").rows() == [("钢琴", 1), ("吉他", 1), ("夏天", 1)]
    assert set(top_rows.drop("rank").rows()) <= set(all_rows.rows())
    assert top_rows["score"][0] == round(math.log(3) / 7, 5)


@pytest.mark.parametrize("weighting", ["salience", "share"])
def test_top_defaults_to_ten_keywords(weighting, monkeypatch):
    monkeypatch.setenv("HOTWORDS_WEIGHTING", weighting)
    text = "，".join(f"word{number}" for number in range(15))
    assert hotwords.extract(texts=[text]).height == 10
    assert hotwords.extract(texts=[text], all_words=True).height == 15
    assert hotwords.extract(texts=[text], all_words=True, top=12).height == 12


@pytest.mark.parametrize("weighting", ["salience", "share"])
def test_word_without_a_document_frequency_raises(weighting):
    def count_text(text):
        comments = pl.DataFrame({"comment_id": "1", "topic": "t", "text": [text]})
        return count_terms(comments, Lexicon(), weighting)

    scorer = DayScorer(count_word_frequencies(count_text("钢琴")), 1, weighting, Lexicon())
    with pytest.raises(VerifyError, match="吉他"):
        scorer.score_batch(count_text("钢琴，吉他"))
