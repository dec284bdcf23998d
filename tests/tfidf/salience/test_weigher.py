"""Properties of `salience` that must hold for any fit of the model."""

import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

import hotwords
from hotwords.tfidf import document_frequencies
from hotwords.tfidf.salience.weigher import USER_WORD_FACTORS
from tests.analysis.synthetic_days import (
    generate_mentions,
    generate_noise,
    publish_day,
    write_dictionary,
)


def list_keywords(texts, **settings):
    """Return the keywords of the first text."""
    return hotwords.extract(texts=texts, **settings).filter(comment_id="1")["word"].to_list()


@pytest.mark.parametrize("phrase", ["补水效果", "小米11", "爸爸去哪儿", "花儿与少年"])
def test_repeated_compound_or_title_replaces_its_tokens(phrase):
    texts = [phrase, *generate_mentions(phrase, 30), *generate_noise(200, 1)]
    assert list_keywords(texts) == [phrase]


@pytest.mark.parametrize("title", ["爸爸去哪儿", "我和我的祖国", "那些年"])
@pytest.mark.parametrize("other_text_count", [0, 1200])
def test_quoted_title_is_a_keyword_at_its_first_occurrence(title, other_text_count):
    assert list_keywords([f"《{title}》", *generate_noise(other_text_count, 1)]) == [title]


def test_nouns_that_jieba_tags_as_verbs_are_keywords():
    assert {"拍照", "充电"} <= set(list_keywords(["拍照很清晰，充电也很快"]))


@pytest.mark.parametrize("text", ["周杰伦的歌词，钢琴", "喜欢", "猫", "love", "不好吃"])
@pytest.mark.parametrize("copy_count", [1, 50])
def test_word_that_occurs_in_every_comment_has_a_positive_score(text, copy_count):
    rows = hotwords.extract(texts=[text] * copy_count)
    assert rows["comment_id"].n_unique() == copy_count
    assert rows["score"].min() > 0


def test_user_stop_word_is_neither_a_keyword_nor_part_of_one():
    Path("stop.txt").write_text("效果\n")
    texts = ["《补水效果》，效果", *generate_mentions("补水效果", 30)]
    assert list_keywords(texts, stop_words="stop.txt") == ["补水"]


@pytest.mark.parametrize("text", ["补水效果", "《补水效果》"])
def test_user_stop_word_may_be_a_phrase(text):
    Path("stop.txt").write_text("补水效果\n")
    assert list_keywords([text] * 30) == ["补水效果"]
    assert "补水效果" not in list_keywords([text] * 30, stop_words="stop.txt")


def test_user_stop_word_may_be_a_negation():
    Path("stop.txt").write_text("不好吃\n")
    assert list_keywords(["豆浆，不好吃"], stop_words="stop.txt") == ["豆浆"]


def test_dictionary_word_is_a_keyword_even_if_it_is_a_builtin_stop_word():
    assert list_keywords(["我们"]) == []
    dictionary_path = write_dictionary("我们", "泰裤辣")
    assert set(list_keywords(["我们，泰裤辣"], dictionary=dictionary_path)) == {"我们", "泰裤辣"}


def test_dictionary_word_has_a_constant_factor():
    texts = ["钢琴，吉他", "吉他"]
    scores, dictionary_scores = (
        dict(
            hotwords.extract(texts=texts, **settings).filter(comment_id="1")["word", "score"].rows()
        )
        for settings in ({}, {"dictionary": write_dictionary("钢琴")})
    )
    expected = scores | {"钢琴": scores["钢琴"] * USER_WORD_FACTORS["term"]}
    assert dictionary_scores == pytest.approx(expected, abs=1e-4)


def test_rare_phrases_are_pruned_in_a_large_day(monkeypatch):
    texts = ["补水效果"] * 3 + ["《我和我的祖国》"] + ["小米11"] * 30 + generate_noise(66, 1)
    assert list_keywords(texts) == ["补水效果"]

    monkeypatch.setattr(document_frequencies, "_COMMENTS_PER_PHRASE_OCCURRENCE", 25)
    input_path = publish_day(1, texts)
    rows = hotwords.show()
    assert "补水效果" not in rows["word"]
    assert {"补水", "我和我的祖国", "小米11"} <= set(rows["word"])
    assert hotwords.extract(input_path).equals(rows)
    explained = hotwords.explain(id=1).drop_nulls("rank")
    assert explained["word", "score"].equals(rows.filter(comment_id="1")["word", "score"])


def test_only_comment_keywords_has_phrases(home):
    publish_day(1, {"a": ["我的《爸爸去哪儿》不好看"]})
    words = {
        table: set(pl.read_parquet(home / "warehouse" / table)["word"])
        for table in ("word_stats", "topic_words", "comment_keywords")
    }
    tokens = {"我", "的", "爸爸", "去", "哪儿", "不好看"}
    assert words["word_stats"] == words["topic_words"] == tokens
    assert words["comment_keywords"] == tokens | {"爸爸去哪儿"}


def test_salience_requires_only_bundled_libraries():
    code = """
import sys
sys.modules.update(jieba=None, msgspec=None, numpy=None)
import polars as pl
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.document_frequencies import count_word_frequencies
from hotwords.tfidf.scores import DayScorer
from hotwords.tfidf.term_counts import count_terms
comments = pl.DataFrame({"comment_id": "1", "topic": "t", "text": ["周杰伦"]})
counts = count_terms(comments, Lexicon(), "salience")
scorer = DayScorer(count_word_frequencies(counts), 1, "salience", Lexicon())
assert scorer.score_batch(counts).entries["word"].item() == "周杰伦"
"""
    subprocess.run([sys.executable, "-c", code], check=True)
