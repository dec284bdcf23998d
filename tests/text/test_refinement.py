import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hotwords
from hotwords.text.lexicon import Lexicon
from hotwords.text.segmentation import get_segmenter


def list_tokens(text, dictionary="", refine=True):
    segmenter = get_segmenter(Lexicon(dictionary))
    return segmenter.list_words(pl.Series([text]), refine=refine)[0].to_list()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("这个不好吃", "不好吃"),
        ("一点都不好吃", "不好吃"),
        ("不太满意", "不太满意"),
        ("不是很新鲜", "不是很新鲜"),
        ("不怎么好吃", "不怎么好吃"),
        ("没味道", "没味道"),
        ("没有味道", "没有味道"),
        ("从来不迟到", "不迟到"),
        ("不喜欢不喜欢", "不喜欢"),
        ("不是不好吃", "不是不好吃"),
        ("不好吃不好吃不好吃", "不好吃"),
        ("不够大", "不够大"),
        ("不够辣", "不够辣"),
        ("一点都不好用", "不好用"),
        ("不敢再用了", "不敢再用"),
        ("没有以前好吃了", "没有以前好吃"),
        ("不如上次新鲜", "不如上次新鲜"),
        ("没有想象中好玩", "没有想象中好玩"),
        ("算不上干净", "算不上干净"),
    ],
)
def test_negation_is_one_token_and_the_only_keyword(text, expected):
    assert expected in list_tokens(text)
    assert hotwords.extract(texts=[text])["word"].to_list() == [expected]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("不得不说", "不得不 说"),
        ("不错味道", "不错 味道"),
        ("好不好看电影", "好不好 看 电影"),
        ("喜欢不喜欢", "喜欢 不 喜欢"),
        ("是不是新鲜", "是不是 新鲜"),
        ("有没有味道", "有没有 味道"),
        ("不仅好吃", "不仅 好吃"),
        ("不过好吃", "不过 好吃"),
        ("非常好吃", "非常 好吃"),
        ("特别好吃", "特别 好吃"),
        ("忍不住流泪", "忍不住 流泪"),
        ("不，好吃", "不 好吃"),
    ],
)
def test_non_negation_is_not_joined(text, expected):
    assert list_tokens(text) == expected.split()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("价格便宜", "价格 便宜"),
        ("价格不贵", "价格 不贵"),
        ("质量不错", "质量 不错"),
        ("我买了3部手机", "我 买 了 3 手机"),
    ],
)
def test_noun_is_separated_from_its_predicate_or_classifier(text, expected):
    assert list_tokens(text) == expected.split()


@pytest.mark.parametrize(("text", "expected"), [("价格便宜", "价格"), ("我买了3部手机", "手机")])
def test_separated_noun_is_a_keyword(text, expected):
    assert expected in hotwords.extract(texts=[text])["word"]


@pytest.mark.parametrize("text", ["三部手机", "这部手机", "3台手机", "这家的手机"])
def test_classifier_is_not_part_of_a_keyword(text):
    assert hotwords.extract(texts=[text])["word"][0] == "手机"


def test_hyphenated_name_is_one_token():
    assert list_tokens("Wi-Fi和F-35，3-5天") == ["wi-fi", "和", "f-35", "3", "5", "天"]
    assert list_tokens("Wi-Fi", refine=False) == ["wi", "fi"]


@pytest.mark.parametrize(
    "lexicon", [Lexicon("不是 100000 c\n很 100 d"), Lexicon("", "不是\n很\n新鲜\n价格便宜")]
)
def test_listing_a_negator_in_the_lexicon_changes_no_token(lexicon):
    tokens = get_segmenter(lexicon).list_words(pl.Series(["不是很新鲜，价格便宜"]), refine=True)
    assert tokens.to_list() == [["不是很新鲜", "价格", "便宜"]]


def test_dictionary_word_is_not_split():
    assert list_tokens("价格便宜", "价格便宜") == ["价格便宜"]


@pytest.mark.parametrize("refine", [False, True])
def test_dictionary_frequency_of_zero_splits_a_word(refine):
    assert list_tokens("蛋挞好吃", refine=refine) == ["蛋挞", "好吃"]
    assert list_tokens("蛋挞好吃", "蛋挞 0", refine) == ["蛋", "挞", "好吃"]


def test_split_word_is_not_a_phrase(tmp_path):
    (tmp_path / "words.txt").write_text("蛋挞 0", encoding="utf-8")
    rows = hotwords.extract(texts=["蛋挞"] * 5, dictionary=tmp_path / "words.txt")
    assert set(rows["word"]) == {"蛋", "挞"}


@pytest.mark.parametrize("weighting", ["share", "count"])
def test_classic_weightings_use_unrefined_tokens(weighting):
    rows = hotwords.extract(texts=["不好吃，价格便宜"], weighting=weighting, all_words=True)
    assert set(rows["word"]) == {"不", "好吃", "价格便宜"}


FRAGMENTS = [*"不没是很太好吃3， ", "好吃", "没有", "喜欢", "价格便宜", "部手机"]


@given(st.lists(st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join), min_size=1))
def test_refined_tokens_are_independent_of_the_batch(texts):
    batch_tokens = get_segmenter(Lexicon()).list_words(pl.Series(texts), refine=True)
    assert batch_tokens.to_list() == list(map(list_tokens, texts))
