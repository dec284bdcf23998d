from math import log

import pytest

import hotwords
from hotwords import HotwordsError
from tests.analysis.synthetic_days import (
    OTHER_WORDS,
    format_day,
    generate_mentions,
    generate_noise,
    get_counts_by_word,
    publish_day,
    publish_noise_days,
    write_dictionary,
)


def test_burst_is_a_trend_but_duplicates_and_higher_volume_are_not():
    publish_noise_days(1, 2, 3)
    publish_day(
        4,
        generate_noise(2000, 4) + generate_mentions("演唱会", 60) + ["转发锦鲤，好运连连！"] * 500,
    )
    assert get_counts_by_word(hotwords.trending()) == {"演唱会": (60, 60)}


def test_score_is_the_log_likelihood_ratio():
    publish_day(1, generate_noise(195, 1) + generate_mentions("演唱会", 5))
    publish_day(2, generate_noise(70, 2) + generate_mentions("演唱会", 30))
    (row,) = hotwords.trending().to_dicts()
    assert row["expected"] == 2.5
    assert row["score"] == round(2 * (30 * log(30 / (35 / 3)) + 5 * log(5 / (35 * 2 / 3))), 1)


@pytest.mark.parametrize(("count", "length"), [(2000, 4), (200, 16), (2000, 12), (600, 2)])
def test_change_in_comment_count_or_length_is_not_a_trend(count, length):
    publish_noise_days(1, 2)
    publish_day(3, generate_noise(count, 3, length))
    assert hotwords.trending().is_empty()


def test_topic_shift_is_not_a_trend_but_burst_within_a_topic_is():
    for day in (1, 2):
        publish_day(
            day, {"a": generate_noise(400, day), "b": generate_noise(40, day, words=OTHER_WORDS)}
        )
    shifted = {"a": generate_noise(200, 3), "b": generate_noise(1000, 3, words=OTHER_WORDS)}
    publish_day(3, shifted)
    assert hotwords.trending().is_empty()
    publish_day(3, shifted | {"a": shifted["a"] + generate_mentions("演唱会", 30)})
    assert get_counts_by_word(hotwords.trending()) == {"演唱会": (30, 30)}
    assert get_counts_by_word(hotwords.trending(topic="a")) == {"演唱会": (30, 30)}
    assert hotwords.trending(topic="b").is_empty()


def test_new_topic_trends_in_the_day_but_has_no_baseline():
    publish_day(1, {"a": generate_noise(200, 1)})
    publish_day(2, {"a": generate_noise(200, 2), "b": generate_mentions("演唱会", 30)})
    assert list(get_counts_by_word(hotwords.trending())) == ["演唱会"]
    with pytest.raises(HotwordsError, match="'b' has no comments in 2025-03-01"):
        hotwords.trending(topic="b")


@pytest.mark.parametrize(
    "near_duplicates",
    [
        ["，".join([*OTHER_WORDS[:index], *OTHER_WORDS[index + 1 :]]) for index in range(30)],
        ["，".join(OTHER_WORDS[index : index + 15]) for index in range(16)],
        [f"坦克，火箭，卫星 {number}" for number in range(100)],
        generate_mentions("，".join(OTHER_WORDS[:5]), 300, seed=5),
    ],
    ids=["one word removed", "sliding window", "number appended", "random prefix"],
)
def test_near_duplicates_are_grouped_into_one_row(near_duplicates):
    publish_noise_days(1, 2, 3)
    publish_day(4, generate_noise(200, 4) + generate_mentions("演唱会", 25) + near_duplicates)
    rows = hotwords.trending()
    (row,) = rows.filter(rows["word"] != "演唱会").to_dicts()
    assert rows.height == 2
    assert row["example"] in near_duplicates
    assert {row["word"], *row["with"].split("、")} <= set(OTHER_WORDS)


def test_long_near_duplicate_is_ranked_after_a_burst():
    publish_noise_days(1, 2, 3)
    long_text = "，".join(f"word{number}x" for number in range(600))
    publish_day(
        4,
        generate_noise(200, 4)
        + generate_mentions("演唱会", 15, 7)
        + generate_mentions(long_text, 40),
    )
    rows = hotwords.trending()
    assert rows["texts", "pasted"].rows() == [(15, False), (40, True)]
    assert rows["word"][0] == "演唱会"


def test_word_below_the_minimum_text_count_is_not_a_trend():
    publish_day(1, generate_noise(2000, 1))
    publish_day(
        2,
        generate_noise(100, 2) + generate_mentions("演唱会", 4) + generate_mentions("音乐节", 5, 7),
    )
    assert list(get_counts_by_word(hotwords.trending())) == ["音乐节"]


def test_unpublished_days_do_not_count_as_zero(caplog):
    for day in (1, 20):
        publish_day(day, generate_noise(200, day) + generate_mentions("演唱会", 40, day))
    assert hotwords.trending().is_empty()
    assert "not published, and so excluded: 2025-03-02" in caplog.text


def test_first_day_has_no_baseline():
    publish_noise_days(1, 2)
    with pytest.raises(HotwordsError, match="no day before 2025-03-01 is published"):
        hotwords.trending(format_day(1))


@pytest.mark.parametrize("is_added", [True, False])
def test_dictionary_change_is_a_warning_and_not_a_trend(is_added, caplog):
    with_dictionary = {"dictionary": write_dictionary("芝士雪豹")}
    old_settings, new_settings = ({}, with_dictionary) if is_added else (with_dictionary, {})
    publish_day(1, generate_noise(200, 1) + generate_mentions("芝士雪豹", 40, 1), **old_settings)
    publish_day(
        2,
        generate_noise(200, 2)
        + generate_mentions("芝士雪豹", 40, 2)
        + generate_mentions("演唱会", 30),
        **new_settings,
    )
    assert list(get_counts_by_word(hotwords.trending())) == ["演唱会"]
    warning = "the dictionary changed between 2025-03-01 and 2025-03-02, so earlier days were"
    assert warning in caplog.text
    caplog.clear()

    publish_day(3, generate_noise(200, 3) + generate_mentions("芝士雪豹", 40, 3), **new_settings)
    assert hotwords.trending().is_empty()
    assert warning in caplog.text
