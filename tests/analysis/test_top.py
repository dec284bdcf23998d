from pathlib import Path

import pytest

import hotwords
from hotwords import HotwordsError
from hotwords.analysis.sampling import part_reader, sampler
from hotwords.engines.local import engine
from tests.analysis.synthetic_days import (
    format_day,
    generate_mentions,
    generate_noise,
    get_counts_by_word,
    publish_day,
    publish_noise_days,
)


def test_words_are_scored_against_background_frequencies():
    texts = (
        generate_mentions("问题", 50, 1)
        + generate_mentions("雪豹", 30, 2)
        + generate_mentions("听", 90, 3)
        + generate_mentions("因为", 90, 4)
    )
    publish_day(1, texts + ["锦鲤"] * 500)
    words = hotwords.top(limit=100)["word"].to_list()
    assert words.index("雪豹") < words.index("问题")
    assert not {"听", "因为", "锦鲤"} & set(words)


def test_comments_and_distinct_texts_are_summed_over_a_range(caplog):
    for day in (1, 2, 4):
        publish_day(day, [*generate_mentions("雪豹", 10 * day, day), "雪豹", "雪豹！", "雪豹"])
    assert get_counts_by_word(hotwords.top())["雪豹"] == (43, 41)
    assert get_counts_by_word(hotwords.top(first=format_day(2), last=format_day(4)))["雪豹"] == (
        66,
        62,
    )
    assert "excluded: 2025-03-03" in caplog.text
    assert get_counts_by_word(hotwords.top(last=format_day(2)))["雪豹"] == (36, 32)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("泰裤辣", "泰裤辣"),
        ("电子烟", "电子烟"),
        ("電子煙", "电子烟"),
        ("不喜欢", "不喜欢"),
        ("我的雪豹啊", "雪豹"),
        ("Love Story", "love story"),
    ],
)
def test_tokens_are_expanded_to_phrases(phrase, expected):
    publish_day(1, generate_noise(200, 1) + generate_mentions(phrase, 80) + [phrase] * 3)
    assert get_counts_by_word(hotwords.top(limit=1)) == {expected: (83, 81)}


def test_phrase_requires_a_majority_and_has_exact_counts():
    texts = generate_mentions("不喜欢", 70, 1) + generate_mentions("喜欢", 30, 2)
    texts += generate_mentions("雪豹", 70, 3) + generate_mentions("小雪豹", 30, 4)
    publish_day(1, texts, weighting="share")
    rows = hotwords.top()
    assert rows.filter(root="喜欢").select("word", "comments", "exact").rows() == [
        ("不喜欢", 70, True)
    ]
    assert "雪豹" in rows["word"]


def test_negation_is_counted_separately_from_its_opposite():
    publish_day(1, generate_mentions("不喜欢", 70, 1) + generate_mentions("喜欢", 30, 2))
    counts = dict(hotwords.top(limit=50)["word", "comments"].rows())
    assert (counts["不喜欢"], counts["喜欢"]) == (70, 30)


def test_large_day_sample_matches_variants_and_marks_estimates(monkeypatch):
    monkeypatch.setattr(sampler, "_MAX_COMMENTS_FOR_FULL_SCAN", 0)
    monkeypatch.setattr(engine, "_ROWS_PER_PART", 100)
    variants = (
        generate_mentions("電子煙", 100, 1)
        + generate_mentions("LOVE", 100, 2)
        + generate_mentions("ｒａｐ", 100, 3)
    )
    publish_day(1, generate_noise(300, 1) + variants)
    rows = {row["word"]: row for row in hotwords.top(limit=50).to_dicts()}
    assert (rows["电子烟"]["comments"], rows["电子烟"]["exact"]) == (100, False)
    assert rows["love"]["example"].endswith("LOVE")
    assert rows["rap"]["example"].endswith("ｒａｐ")
    assert rows["rap"]["exact"]


def test_reading_stops_at_the_row_limit_and_table_counts_stay_exact(monkeypatch):
    monkeypatch.setattr(part_reader, "MAX_ROWS_READ", 200)
    monkeypatch.setattr(engine, "_ROWS_PER_PART", 100)
    publish_day(1, generate_noise(700, 1) + generate_mentions("雪豹", 100))
    (row,) = hotwords.top(limit=50).filter(word="雪豹").to_dicts()
    assert (row["comments"], row["exact"], row["example"]) == (100, True, None)


def test_topic_is_scored_against_the_other_topics():
    shared_texts = generate_noise(100, 1) + generate_mentions("好听", 60)
    publish_day(
        1,
        {
            "Snow song": shared_texts + generate_mentions("雪豹", 20),
            "Rain song": shared_texts + generate_mentions("彩虹", 20),
        },
    )
    rows = hotwords.top(topic="Snow song")
    assert next(iter(get_counts_by_word(rows).items())) == ("雪豹", (20, 20))
    assert not {"好听", "彩虹"} & set(rows["word"])
    with pytest.raises(HotwordsError, match="no topic 'snow'; try 'Snow song'"):
        hotwords.top(topic="snow")


def test_single_topic_is_scored_against_background_frequencies():
    publish_day(1, {"a": generate_noise(50, 1)})
    assert hotwords.top(topic="a").equals(hotwords.top())


def test_stop_words_come_from_the_lexicon_snapshot():
    Path("stop.txt").write_text("雪豹\n电子烟\n", encoding="utf-8")
    publish_day(
        1,
        generate_mentions("雪豹", 50)
        + generate_mentions("电子烟", 50)
        + generate_mentions("丁真", 50),
        stop_words="stop.txt",
    )
    Path("stop.txt").write_text("丁真\n", encoding="utf-8")
    words = set(hotwords.top(stop_words="stop.txt")["word"])
    assert words & {"雪豹", "电子", "电子烟", "丁真"} == {"丁真"}


def test_days_without_words_return_no_rows():
    for day in (1, 2):
        publish_day(day, ["！！！", "[大哭]"])
    assert hotwords.top().is_empty()
    assert hotwords.trending().is_empty()
    assert hotwords.report(output="report.html").is_empty()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"day": format_day(9)}, "not published; the latest day is 2025-03-01"),
        (
            {"first": format_day(8), "last": format_day(9)},
            "no day in the range --from 2025-03-08 --to 2025-03-09 is published",
        ),
        ({"first": format_day(2), "last": format_day(1)}, "is after"),
        ({"day": format_day(1), "first": format_day(1)}, "either --day"),
        ({"topic": "a"}, "have no topics"),
        ({"limit": 0}, "--limit must be 1 or more, not 0"),
    ],
)
def test_invalid_arguments_raise_specific_errors(options, message):
    publish_noise_days(1)
    with pytest.raises(HotwordsError, match=message):
        hotwords.top(**options)
