"""Invariants of the keyword lists of `salience`, on arbitrary text."""

import re
from itertools import permutations

import polars as pl
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import hotwords
from hotwords.engines.local import process_pool
from hotwords.inputs import batches
from hotwords.text.keyword_filters import get_exclusion_reasons
from hotwords.text.lexicon import Lexicon
from hotwords.text.phrases import HAN
from hotwords.text.segmentation import get_segmenter
from hotwords.tfidf.selection import MAX_KEYWORDS
from tests.analysis.synthetic_days import OTHER_WORDS
from tests.support import SAMPLE

FRAGMENTS = [
    *'的了我和不没很好吃猫去《》“”"#，！ \n\t\x00\x01\x03\x04\x1f😀3c',
    *(
        "补水",
        "效果",
        "小米",
        "11",
        "爸爸",
        "哪儿",
        "好吃",
        "价格便宜",
        "部手机",
        "钢琴",
        "钢",
        "琴",
    ),
    *("love", " story", "《爸爸去哪儿》", "补水效果", "哈哈哈", "[大哭]"),
]
TEXT = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join) | st.text(max_size=20)
TEXTS = st.lists(TEXT, min_size=1, max_size=20)
DEGENERATE_DAYS = [[""], ["！？。"], ["\x00\x1f\x04"], ["的了我"], ["《》"], ["2023"], ["", "不"]]


def assert_invariants(texts):
    keywords = hotwords.extract(texts=texts, top=MAX_KEYWORDS)
    all_rows = hotwords.extract(texts=texts, all_words=True)
    assert not all_rows.select("comment_id", "word").is_duplicated().any()
    assert set(keywords.drop("rank").rows()) <= set(all_rows.drop("rank").rows())
    assert all(min(word) >= " " and word == word.strip() for word in all_rows["word"])
    token_lists = get_segmenter(Lexicon()).list_words(pl.Series(texts), refine=True)
    for comment_id, tokens in enumerate(token_lists, 1):
        rows = keywords.filter(comment_id=str(comment_id))
        assert set(tokens) <= set(all_rows.filter(comment_id=str(comment_id))["word"])
        pairs = permutations(rows["word"], 2)
        assert not [(a, b) for a, b in pairs if a in b and re.fullmatch(f"[{HAN}]+", a)]
        assert rows["rank"].to_list() == list(range(1, rows.height + 1))
        assert rows["score"].is_sorted(descending=True)
        assert rows["score"].is_finite().all()
        if get_exclusion_reasons(tokens, Lexicon()).has_nulls():
            assert rows.height


@given(TEXTS)
@example(["钢琴，钢 琴，《钢琴》，琴"])
def test_keywords_are_distinct_and_exist_if_there_is_a_content_word(texts):
    assert_invariants(texts)


@given(st.lists(st.permutations(OTHER_WORDS[:6]), min_size=1, max_size=4), st.integers(1, 20))
def test_keywords_of_one_comment_do_not_overlap(word_lists, copy_count):
    # The words have no character in common, so a repeated character is an overlap.
    texts = ["".join(words) for words in word_lists] * copy_count
    for words in hotwords.extract(texts=texts).group_by("comment_id").agg("word")["word"]:
        characters = "".join(words)
        assert len(characters) == len(set(characters))


def assert_extract_equals_show(input_path, day, **settings):
    hotwords.run(day, **settings)
    for all_words in (False, True):
        assert_frame_equal(
            hotwords.extract(input_path, all_words=all_words, **settings),
            hotwords.show(day, all_words=all_words, **settings),
        )


def write_day(home, texts):
    path = home / "inbox/2025-03-01/comments.jsonl"
    path.parent.mkdir(parents=True)
    pl.DataFrame({"text": texts}).with_row_index("id", 1).write_ndjson(path)
    return path


@pytest.mark.parametrize("texts", DEGENERATE_DAYS, ids=ascii)
def test_day_without_content_words_has_no_keywords(texts, home):
    assert_invariants(texts)
    assert_extract_equals_show(write_day(home, texts), "2025-03-01")
    assert hotwords.show().is_empty()
    assert hotwords.explain(id=1)["rank"].is_null().all()
    assert hotwords.KeywordExtractor.from_history().extract_keywords("钢琴")[0].word == "钢琴"


@settings(max_examples=12)
@given(TEXTS)
def test_extract_and_explain_equal_show_for_arbitrary_text(tmp_path_factory, texts):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOTWORDS_HOME", str(home))
        assert_extract_equals_show(write_day(home, texts), "2025-03-01")
        explained = hotwords.explain(id=1).drop_nulls("rank")
        expected = hotwords.show(top=MAX_KEYWORDS).filter(comment_id="1")
        assert explained["word", "score"].rows() == expected["word", "score"].rows()


def test_extract_equals_show_for_the_sample(home):
    hotwords.import_files(SAMPLE)
    assert_extract_equals_show(next(home.glob("inbox/2025-06-08/import-*")), "2025-06-08")


def extract_in_batches(texts, batch_bytes, workers, all_words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(batches, "BATCH_BYTES", batch_bytes)
        patch.setattr(process_pool, "_MIN_BYTES_FOR_WORKERS", 1)
        return hotwords.extract(texts=texts, workers=workers, all_words=all_words)


@settings(max_examples=20)
@given(TEXTS, st.integers(30, 400), st.booleans())
def test_results_are_independent_of_the_batch_size(texts, batch_bytes, all_words):
    expected = hotwords.extract(texts=texts, all_words=all_words)
    assert extract_in_batches(texts, batch_bytes, 1, all_words).rows() == expected.rows()


@pytest.mark.parametrize(("workers", "all_words"), [(2, False), (3, True)])
def test_results_are_independent_of_the_worker_count(workers, all_words):
    texts = SAMPLE.read_text(encoding="utf-8").splitlines()[:400]
    expected = hotwords.extract(texts=texts, workers=1, all_words=all_words)
    assert extract_in_batches(texts, 5000, workers, all_words).rows() == expected.rows()


def test_keyword_count_is_bounded():
    text = "，".join(f"word{number}x" for number in range(3 * MAX_KEYWORDS))
    assert 10 < hotwords.extract(texts=[text], top=1000).height <= MAX_KEYWORDS


def test_latin_word_is_not_hidden_by_a_longer_word():
    assert set(hotwords.extract(texts=["apple，app"])["word"]) == {"apple", "app"}
