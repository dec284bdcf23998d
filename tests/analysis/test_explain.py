from math import log

import polars as pl
import pytest

import hotwords
from hotwords import HotwordsError
from hotwords.tfidf.salience.weigher import BACKGROUND_COMMENT_COUNT
from tests.analysis.synthetic_days import (
    format_day,
    generate_mentions,
    generate_noise,
    publish_day,
    write_dictionary,
)

TEXT = "回复@小明:周杰伦的鋼琴，钢琴 Love Story 3.5 [大哭] https://example.com/a 喜欢！"


@pytest.mark.parametrize("weighting", ["share", "count", "salience"])
def test_comment_scores_equal_the_published_table(weighting):
    dictionary_path = write_dictionary("love story")
    publish_day(1, [TEXT, "钢琴", "吉他", "喜欢"], weighting=weighting, dictionary=dictionary_path)
    dictionary_path.unlink()  # `explain` must use the day's snapshot.
    rows = hotwords.explain(id=1).drop_nulls("score")
    table = pl.read_parquet("home/warehouse/comment_keywords/*/*.parquet").filter(comment_id="1")
    assert (
        rows["word", "score", "c", "rank"].rows() == table["word", "score", "count", "rank"].rows()
    )

    (row,) = rows.filter(word="钢琴").to_dicts()
    assert [row[name] for name in ("c", "L", "df", "N")] == [2, 7, 2, 4]
    length = 1 if weighting == "count" else 7
    if weighting != "salience":
        assert (row["score"], row["weight"]) == (round(2 / length * log(2), 5), 1)
    assert (row["kind"] is not None) == (weighting == "salience")


def test_salience_factors_multiply_to_the_score_of_tokens_and_phrases():
    text = "补水效果不太满意，补水效果，在看《爸爸去哪儿》"
    publish_day(1, [text, *generate_mentions("补水效果", 30), *generate_noise(100, 1)])
    rows = {row["word"]: row for row in hotwords.explain(id=1).drop_nulls("score").to_dicts()}
    for row in rows.values():
        idf = log((row["N"] + BACKGROUND_COMMENT_COUNT) / (row["df"] + row["background_df"]))
        assert row["idf"] == pytest.approx(idf, abs=2e-5)
        product = row["c"] / row["L"] * row["idf"] * row["weight"]
        assert row["score"] == pytest.approx(product, rel=1e-5, abs=2e-5)
    assert [rows["补水效果"][name] for name in ("c", "df", "kind")] == [2, 31, "phrase"]
    assert (rows["爸爸去哪儿"]["kind"], rows["不太满意"]["kind"]) == ("title", "negation")
    assert rows["补水"]["dropped"] == "part of 补水效果"
    assert all((row["rank"] is None) != (row["dropped"] is None) for row in rows.values())


def test_dropped_column_has_the_exclusion_reason():
    publish_day(1, [TEXT, "[大哭]"])
    assert dict(hotwords.explain(id="1").drop_nulls("dropped")["word", "dropped"].rows()) == {
        "的": "stop word",
        "3.5": "number",
        "回复@小明:": "reply prefix",
        "[大哭]": "emoticon",
        "https://example.com/a": "link",
        ",!": "punctuation and symbols",
    }
    assert hotwords.explain(id="2")["word", "dropped"].rows() == [("[大哭]", "emoticon")]


def test_id_in_two_topics_returns_both_comments(caplog):
    publish_day(1, {"a": ["钢琴"], "b": ["吉他"]})
    assert hotwords.explain(id="1")["topic", "word"].rows() == [("a", "钢琴"), ("b", "吉他")]
    assert "2 topics have the id '1'" in caplog.text
    assert hotwords.explain(id="1", topic="b")["word"].to_list() == ["吉他"]


def test_unknown_id_or_word_error_has_suggestions():
    publish_day(1, ["演唱会"] * 12)
    with pytest.raises(HotwordsError, match="no comment with the id '120'; try '12'"):
        hotwords.explain(id="120")
    with pytest.raises(HotwordsError, match="has the word '演唱'; try '演唱会'"):
        hotwords.explain(word="演唱")
    with pytest.raises(HotwordsError, match="has the word ''"):
        hotwords.explain(word="")
    with pytest.raises(HotwordsError, match="either --id or --word"):
        hotwords.explain()


def test_history_distinguishes_unpublished_day_from_zero_count():
    publish_day(1, ["還記得嗎", "还记得吗", "记得带伞", "钢琴"])
    publish_day(3, generate_noise(5, 3))
    publish_day(4, ["记得"])
    rows = hotwords.explain(format_day(3), word="記得")
    assert rows["word", "comments", "texts", "percent"].rows() == [
        ("记得", 3, 2, 66.667),
        ("记得", None, None, None),
        ("记得", 0, 0, 0.0),
    ]
    assert len(rows["examples"][0].splitlines()) == 2
    assert hotwords.explain(word="记得", days=2)["comments"].to_list() == [0, 1]


def test_split_phrase_is_explained_by_its_rarest_token(caplog):
    publish_day(1, generate_mentions("泰裤辣", 3) + generate_mentions("辣", 9))
    (row,) = hotwords.explain(word="泰裤辣").to_dicts()
    assert (row["word"], row["comments"]) == ("泰裤", 3)
    assert all("泰裤辣" in line for line in row["examples"].splitlines())
    assert "these are the counts of 泰裤" in caplog.text
