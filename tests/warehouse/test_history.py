"""Comparing and pooling days whose tokenizations differ."""

import pytest

import hotwords
from hotwords.tfidf import ALGORITHM_VERSION
from hotwords.warehouse import history
from tests.analysis.synthetic_days import (
    generate_mentions,
    generate_noise,
    get_counts_by_word,
    publish_day,
)
from tests.support import set_algorithm_version


def generate_day(seed):
    """Return comments whose refined tokens differ from jieba's."""
    texts = generate_noise(200, seed)
    for index, phrase in enumerate(["不好吃", "价格便宜", "3部手机"], 1):
        texts += generate_mentions(phrase, 40, seed + 100 * index)
    return texts


def publish_unrefined_day(day_of_month, texts, algorithm_version):
    """Publish jieba's tokens, as `share` does, and as every weighting of version 1 did."""
    with pytest.MonkeyPatch.context() as patch:
        set_algorithm_version(patch, algorithm_version)
        publish_day(day_of_month, texts, weighting="share")


@pytest.mark.parametrize("topic", [None, "a"])
@pytest.mark.parametrize(
    ("algorithm_version", "label"),
    [(1, "algorithm version"), (ALGORITHM_VERSION, "weighting")],
)
def test_burst_is_a_trend_but_a_change_of_tokens_is_not(algorithm_version, label, topic, caplog):
    for day in (1, 2):
        publish_unrefined_day(day, {topic or "": generate_day(day)}, algorithm_version)
    texts = generate_day(3) + generate_mentions("演唱会", 30) + generate_mentions("不新鲜", 25, 7)
    publish_day(3, {topic or "": texts})
    expected = {"演唱会": (30, 30), "不新鲜": (25, 25)}
    assert get_counts_by_word(hotwords.trending(topic=topic)) == expected
    assert f"the {label} changed between 2025-03-02 and 2025-03-03" in caplog.text
    assert {"演唱会", "不新鲜"} <= set(hotwords.report()["word"])


def test_trending_for_a_day_of_the_old_algorithm_after_a_change_of_tokens():
    publish_day(1, generate_day(1))
    publish_unrefined_day(2, generate_day(2) + generate_mentions("演唱会", 30), 1)
    assert get_counts_by_word(hotwords.trending()) == {"演唱会": (30, 30)}


def test_sampled_baseline_has_no_false_trends(monkeypatch):
    monkeypatch.setattr(history, "MAX_RECOUNTED_COMMENTS", 400)
    monkeypatch.setattr(history, "_BATCH_ROWS", 50)
    for day in (1, 2):
        publish_unrefined_day(day, generate_day(day), 1)
    publish_day(3, generate_day(3) + generate_mentions("演唱会", 30))
    assert get_counts_by_word(hotwords.trending()) == {"演唱会": (30, 30)}


def test_recounted_history_equals_a_history_published_with_the_same_tokens(monkeypatch):
    monkeypatch.setattr(history, "_BATCH_ROWS", 50)
    texts = ["不好吃，价格便宜", "《旋律》和3部手机"]
    publish_day(1, generate_day(1))
    publish_day(2, generate_day(2))
    expected = hotwords.extract(texts=texts, history_days=2)
    publish_unrefined_day(1, generate_day(1), 1)
    assert hotwords.extract(texts=texts, history_days=2).rows() == expected.rows()
