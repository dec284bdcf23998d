import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotwords.text.lexicon import Lexicon
from hotwords.text.segmentation import get_segmenter


def list_sorted_tokens(text, dictionary=""):
    return sorted(get_segmenter(Lexicon(dictionary)).list_words(pl.Series([text]))[0])


@pytest.mark.parametrize(
    "markup",
    [
        *(
            "[流感]",
            "[多多大哭][doge]",
            "[笑cry]",
            "[哆啦A梦害怕]",
            "[Facepalm]",
            "［大哭］",
            "[東雪蓮_流汗]",
        ),
        *(
            "@小明 ",
            "＠Bob_1 ",
            "回复@用户0001:",
            "回复 @某人 ：",
            "//@路人-甲:",
            "me@example.com ",
        ),
        *("http://t.cn/A6x9", "HTTPS://example.com/a?b=1&c=%20#d", "www.example.com", "b23.tv/xYz"),
        *(
            "<br />",
            "</P>",
            '<img alt="[心] 好" src="a.png">',
            "<a href=/n/x>@某人</a>",
            "<!-- 注释 -->",
        ),
        *("&amp;", "&nbsp;", "&lt;br&gt;", "&#x1F600;", "❤️", "\x00\x01\x02\r\n\t\u2028"),
    ],
)
def test_markup_produces_no_tokens(markup):
    assert list_sorted_tokens(f"钢琴{markup}吉他") == ["吉他", "钢琴"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[深夜听着钢琴看书]", "深夜 听 着 钢琴 看书"),
        ("[钢琴 吉他][前奏，夏天]", "钢琴 吉他 前奏 夏天"),
        ("#毕业# 【夏天】", "毕业 夏天"),
        ("a<b and c>d 我<3吉他", "a b and c d 我 3 吉他"),
        ("<Love Story> <晴天>", "love story 晴天"),
        ("Ｉｎｔｅｒｎｅｔ INTERNET 钢\u200b琴 &#38050;琴", "internet internet 钢琴 钢琴"),
        ("記得 记得 乾淨 乾隆", "记得 记得 干净 乾隆"),
        (
            "喜欢cafe\u0301和Café Привет 사랑해 ありがとう हिन्दी",
            "喜欢 和 café café привет 사랑해 ありがとう हिन्दी",
        ),
        ("白T恤做B超学C++", "白 t恤 做 b超 学 c++"),
        ("club超棒 ＴＥＳＴ恤", "club 超棒 test 恤"),
        ("hello_world rock-n-roll 3.5分 end.Next", "hello world rock n roll 3.5 分 end next"),
        ("！？…😀", ""),
    ],
)
def test_builtin_segmentation(text, expected):
    assert list_sorted_tokens(text) == sorted(expected.split())


@pytest.mark.parametrize(
    ("dictionary", "text", "expected"),
    [
        ("泰裤辣", "真是泰裤辣", ["泰裤辣", "真是"]),
        ("泰褲辣 100 nz", "泰裤辣", ["泰裤辣"]),
        ("泰裤辣\tnz", "泰褲辣", ["泰裤辣"]),
        ("Love Story", "听LOVE　 story了", ["love story", "了", "听"]),
        ("Love Story 10 nz\nLove Story 2 5", "love story 2", ["love story 2"]),
        ("Love Story", "glove story, love storybook", ["glove", "love", "story", "storybook"]),
        (
            "Plan B\niPhone 15\nJava n",
            "plan b iphone 15 java n",
            ["iphone 15", "java", "n", "plan b"],
        ),
        ("love", "lovely", ["lovely"]),
        ("迈克尔·杰克逊 10 nr", "迈克尔•杰克逊的", ["的", "迈克尔·杰克逊"]),
        ("你好，李焕英", "看你好，李焕英", ["你好,李焕英", "看"]),
        ("G.E.M.\n$1 (live)", "听g.e.m.的$1 (Live)", ["$1 (live)", "g.e.m.", "听", "的"]),
        ("钢琴 0", "钢琴，吉他", ["吉他", "琴", "钢"]),
    ],
)
def test_segmentation_with_dictionary_entries(dictionary, text, expected):
    assert list_sorted_tokens(text, dictionary) == expected


def test_dictionary_does_not_affect_other_segmenters():
    assert list_sorted_tokens("泰裤辣", "泰裤辣") == ["泰裤辣"]
    assert list_sorted_tokens("泰裤辣") == ["泰裤", "辣"]


@given(st.lists(st.text() | st.text("钢琴記T恤 ab[]@<>&#;:/.\n\x00\x01\x02\\")))
def test_tokens_are_independent_of_the_batch_and_contain_no_control_characters(texts):
    segmenter = get_segmenter(Lexicon("a b\nt恤衫"))
    batch_tokens = segmenter.list_words(pl.Series([*texts, "钢琴"])).to_list()
    assert batch_tokens == [
        segmenter.list_words(pl.Series([text]))[0].to_list() for text in [*texts, "钢琴"]
    ]
    assert all(word and min(word) >= " " for tokens in batch_tokens for word in tokens)


@given(st.text("ab1.2 _钢"))
def test_ascii_fast_path_matches_the_general_pattern(text):
    assert sorted([*list_sorted_tokens(text), "é"]) == list_sorted_tokens(f"{text} é")
