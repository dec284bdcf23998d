import pytest

from hotwords.text.lexicon import Lexicon
from hotwords.text.segmentation import get_segmenter
from hotwords.text.token_classes import CATEGORIES, USER_WORD_TYPES


def describe_token(word, dictionary=""):
    return get_segmenter(Lexicon(dictionary)).classifier.describe_token(word)


@pytest.mark.parametrize(
    ("expected", "words"),
    [
        ("person", "周杰伦 鲁迅"),
        ("place", "北京 黑龙江"),
        ("organization", "北京大学"),
        ("noun", "歌词 豆浆 演唱会"),
        ("verb", "喜欢"),
        ("adjective", "漂亮"),
        ("idiom", "一心一意"),
        ("function word", "的 和"),
        ("foreign word", "iphone rapper こんにちは"),
        ("code", "5g x"),
        ("number", "2023 3.14"),
        ("negation", "不好吃 不太满意 没味道"),
    ],
)
def test_builtin_word_categories(expected, words):
    categories = {word: CATEGORIES[describe_token(word).category] for word in words.split()}
    assert categories == dict.fromkeys(words.split(), expected)


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("上头", "term"),
        ("上头 50", "term"),
        ("上头 nz", "term"),
        ("上头 50 nr", "name"),
        ("上头 50 n", "noun"),
        ("上头 vn", "noun"),
        ("上头 50 v", "none"),
        ("上头 ad", "none"),
        ("猫", "term"),
        ("喜欢 0", "none"),
    ],
)
def test_user_word_type_depends_on_its_pos_tag(entry, expected):
    assert USER_WORD_TYPES[describe_token(entry.split()[0], entry).user_word_type] == expected


def test_dictionary_entry_does_not_affect_the_description_of_other_words():
    assert describe_token("钢琴", "钢 99999 v\n琴 99999 d") == describe_token("钢琴")
