from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import hotwords
from hotwords import HotwordsError, KeywordExtractor
from hotwords.errors import InputError, SettingsError
from tests.analysis.synthetic_days import (
    generate_mentions,
    generate_noise,
    publish_day,
    write_dictionary,
)

TEXTS = [
    "回复@小明:周杰伦的鋼琴，钢琴 Love Story [大哭] https://example.com/a",
    "补水效果不是很明显，价格便宜",
    "我在看《爸爸去哪儿》",
    "我买了3部手机，小米11不好用",
    "！！！",
    "的了",
]
DAY_TEXTS = [*TEXTS, *generate_mentions("补水效果", 10), *generate_noise(50, 1)]
NEW_TEXTS = ["企鹅和骆驼在灯塔", "《我和我的祖国》真好看", "zzyzx 9000", "补水效果，吉他", ""]


def list_keywords(rows, comment_id):
    return rows.filter(comment_id=str(comment_id))["word", "score"].rows()


@pytest.mark.parametrize("weighting", ["salience", "share", "count"])
def test_comment_of_the_history_has_its_nightly_keywords(weighting):
    publish_day(1, DAY_TEXTS, weighting=weighting)
    extractor, rows = KeywordExtractor.from_history(weighting=weighting), hotwords.show(top=5)
    for comment_id, text in enumerate(DAY_TEXTS[:20], 1):
        assert extractor.extract_keywords(text, top=5) == list_keywords(rows, comment_id)


@pytest.mark.parametrize("weighting", ["salience", "share"])
def test_keywords_equal_those_of_extract_with_history_days(weighting):
    publish_day(1, DAY_TEXTS)
    publish_day(2, generate_noise(50, 2))
    texts = [*TEXTS, *NEW_TEXTS]
    extractor = KeywordExtractor.from_history(days=2, weighting=weighting)
    rows = hotwords.extract(texts=texts, history_days=2, top=3, weighting=weighting)
    for comment_id, text in enumerate(texts, 1):
        assert extractor.extract_keywords(text) == list_keywords(rows, comment_id)


def test_keywords_with_history_days_are_independent_of_the_other_texts():
    publish_day(1, DAY_TEXTS)
    texts = ["爸爸的花园", "《爸爸的花园》", "企鹅骆驼", "《企鹅》", "《企鹅》，企鹅骆驼"]
    rows = hotwords.extract(texts=texts, history_days=1)
    for comment_id, text in enumerate(texts, 1):
        expected = list_keywords(hotwords.extract(texts=[text], history_days=1), 1)
        assert list_keywords(rows, comment_id) == expected


def test_extractor_from_another_process_is_rejected(monkeypatch):
    publish_day(1, DAY_TEXTS)
    extractor = KeywordExtractor.from_history()
    monkeypatch.setattr("os.getpid", lambda: 0)
    with pytest.raises(SettingsError, match="before a fork"):
        extractor.extract_keywords("钢琴")


def test_long_text_has_the_keywords_of_extract():
    publish_day(1, DAY_TEXTS)
    text = "，".join(DAY_TEXTS * 10)
    expected = list_keywords(hotwords.extract(texts=[text], history_days=1, top=3), 1)
    assert KeywordExtractor.from_history().extract_keywords(text) == expected


def test_days_selects_the_latest_published_days():
    publish_day(1, ["钢琴"] * 6)
    publish_day(5, ["钢琴", "吉他"])
    scores = [
        KeywordExtractor.from_history(days, weighting="share").extract_keywords("钢琴")[0].score
        for days in (1, 2, 30)
    ]
    assert scores == [0.69315, 0.13353, 0.13353]  # ln(2 / 1) and ln(8 / 7)


def test_unseen_words_and_titles_have_positive_scores():
    publish_day(1, DAY_TEXTS)
    keywords = KeywordExtractor.from_history().extract_keywords("企鹅，《我和我的祖国》，zzyzx")
    assert {keyword.word for keyword in keywords} == {"企鹅", "我和我的祖国", "zzyzx"}
    assert all(keyword.score > 0 for keyword in keywords)


def test_lexicon_defaults_to_the_snapshot_of_the_latest_day():
    dictionary_path = write_dictionary("泰裤辣")
    Path("stop.txt").write_text("吉他\n")
    publish_day(1, DAY_TEXTS, dictionary=dictionary_path, stop_words="stop.txt")
    dictionary_path.unlink()
    keywords = KeywordExtractor.from_history().extract_keywords("泰裤辣，吉他")
    assert [keyword.word for keyword in keywords] == ["泰裤辣"]


def test_threads_share_an_extractor_that_reads_no_more_files(home):
    publish_day(1, DAY_TEXTS)
    extractor, texts = KeywordExtractor.from_history(), [*TEXTS, *NEW_TEXTS]
    home.rename("moved")
    with ThreadPoolExecutor(16) as executor:
        results = list(executor.map(extractor.extract_keywords, texts * 8))
    assert results == list(map(extractor.extract_keywords, texts)) * 8


def test_invalid_arguments_raise():
    publish_day(1, ["钢琴"])
    extractor = KeywordExtractor.from_history()
    for text, message in [
        (None, "must be a string, not NoneType"),
        (b"abc", "must be a string, not bytes"),
        ("a\ud800", "unpaired surrogate"),
        ("琴" * 400_000, "1,200,000 bytes"),
    ]:
        with pytest.raises(InputError, match=message):
            extractor.extract_keywords(text)
    for value in (0, -1, 1.5, "3", None):
        with pytest.raises(SettingsError, match="top must be"):
            extractor.extract_keywords("钢琴", top=value)
        with pytest.raises(SettingsError, match="history days must be"):
            KeywordExtractor.from_history(days=value)
    with pytest.raises(SettingsError, match="weighting"):
        KeywordExtractor.from_history(weighting="bm25")


def test_history_requires_a_published_day():
    with pytest.raises(HotwordsError, match="no day is published"):
        KeywordExtractor.from_history()
    with pytest.raises(HotwordsError, match="no day is published"):
        hotwords.extract(texts=["钢琴"], history_days=3)
