import re
from concurrent.futures import ThreadPoolExecutor

import opencc
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hotwords.text.lexicon import Lexicon
from hotwords.text.lexicon_checks import warn_of_unmatchable_words
from hotwords.text.markup import MARKUP_PATTERNS, strip_markup
from hotwords.text.normalization import load_simplification_table, normalize_text
from hotwords.text.phrases import ASCII_WORD, NON_CHINESE_WORD, PHRASE_SENTINEL, PhraseMatcher
from hotwords.text.segmentation import get_segmenter

MARKUP = [
    "![晚霞](https://example.com/a.png)",
    '![](images/a_(1).png "标题")',
    "[![徽章](https://example.com/a.svg)](https://example.com)",
    *("O网页链接", "O抽奖详情", "展开全文c", "收起全文d", "¡查看图片", "¡评论配图"),
    *("L央视新闻的微博视频", "L小明_01的秒拍视频", " LBob的微博视频 "),
    *(" 网页链接 ", " 查看图片 评论配图 ", "回复@某人:图片评论 ", "[doge]查看动图 "),
    '<a href="https://t.cn/a"><span class="surl-text">网页链接</span></a>',
    *("[CQ:image,file=ab12.image]", "[CQ:at,qq=10001]", "[CQ:shake]"),
    '[CQ:json,data={"a":&#91;&#91;1&#93;&#44;"标题"&#93;}]',
    *("[mirai:image:{01E9451B-70ED}.jpg]", r"[mirai:app:\[标题\]]", "<:smile:123>", "<@!123>"),
    *("[img]static/a.gif[/img]", "[img=10,20]a.gif[/img]", "[em]e100[/em]", "[attach]12[/attach]"),
    *("[color=#ff0000]", "[/color]", "[font=微软雅黑]", '[quote name="a"]', "[s:ac:哭笑]"),
    *("{:1_234:}", "[url]example.com/a[/url]"),
    *("mit.edu/news", "example.xyz/promo", "mit.edu", "example.xyz", "bbc.co.uk", "spiegel.de"),
    *("t.me/news", "example.photography/a", "a.example.in:8080", "example.pizza?id=1"),
    *("192.168.1.1", "10.0.0.1:8080/admin", "localhost:3000/a", "example.xn--fiqs8s/a"),
]


def clean_text(text, punctuation=True):
    texts = strip_markup(normalize_text(pl.Series([text]), punctuation=punctuation))
    return " ".join(texts.item().split())


def list_words(text):
    return get_segmenter(Lexicon()).list_words(pl.Series([text]))[0].to_list()


@pytest.mark.parametrize("pattern", [ASCII_WORD, NON_CHINESE_WORD])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("这瓶精华7.5ml,接口3.5mm", "7.5ml 3.5mm"),
        ("1.5x2.5m 12.25kg v2.0beta 1.2.3a", "1.5x2.5m 12.25kg v2.0beta 1.2.3a"),
        ("3.5 no.1 3.5/5", "3.5 no.1 3.5 5"),
        ("end.2nd 1.hello 5.", "end 2nd 1 hello 5"),
    ],
)
def test_decimal_and_its_unit_are_one_word(pattern, text, expected):
    assert pl.Series([text]).str.extract_all(pattern).item().to_list() == expected.split()


@pytest.mark.parametrize("punctuation", [True, False])
@pytest.mark.parametrize("markup", MARKUP)
def test_markup_is_removed(markup, punctuation):
    assert clean_text(f"钢琴{markup}吉他", punctuation) == "钢琴 吉他"


def test_union_of_markup_patterns_is_a_valid_pattern():
    texts = normalize_text(pl.Series(MARKUP))
    assert texts.str.contains("|".join(MARKUP_PATTERNS.values())).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("推荐[这本菜谱](https://example.com/a)给你", "推荐 这本菜谱 给你"),
        ('[菜谱](../a.md "标题")[Love Story](/wiki/词条_(歌曲))', "菜谱 love story"),
        ("[菜谱[doge]](example.com)", "菜谱"),
        ("好吃！[菜谱](https://example.com)", "好吃! 菜谱"),
        ("[doge](bushi)[大哭](真的)", "(bushi) (真的)"),
        ("[url=https://example.com][b]菜谱[/b][/url]", "菜谱"),
        ("攻略在这里 O网页链接", "攻略在这里"),
        ("很长...展开全文", "很长"),
        ("转发微博", ""),
    ],
)
def test_text_next_to_markup_is_kept(text, expected):
    assert clean_text(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("网页链接打不开", "打不开网页链接", "vivo网页链接打不开", "点展开全文看", "无法查看图片"),
        *("lisa的微博视频很好看", "他的微博视频", "node.js/react", "3.5/5", "2023.10.1", "main.py"),
        *("end.next", "about us.it is", "oppo.vivo", "mr.li", "1.ai/ml", "dr.dre", "1.2.3.456"),
    ],
)
def test_text_that_resembles_markup_is_unchanged(text):
    assert clean_text(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, text) for text in ("萧乾写的书", "姜振乾", "毕昇", "於梨华", "欧阳脩", "打坏了")),
        ("萧乾果然来了", "萧乾果然来了"),
        ("姜振乾写的这本書", "姜振乾写的这本书"),
        ("乾淨", "干净"),
        ("餅乾", "饼干"),
        ("乾杯", "干杯"),
        ("终於知道为什麽", "终于知道为什么"),
        ("這裡太乾了", "这里太干了"),
        ("將於本週發售", "将于本周发售"),
        ("⻋载⽀架,⻓度合适", "车载支架,长度合适"),
        ("⻑度 ㇐个", "长度 一个"),
    ],
)
def test_simplification(text, expected):
    assert clean_text(text) == expected


def test_traditional_text_is_converted_like_opencc():
    texts = [f"這個們說話時對會。{key}" for key in load_simplification_table()[0]]
    converter = opencc.OpenCC("t2s", include_tofu_risk_dictionaries=False)
    assert normalize_text(pl.Series(texts)).to_list() == list(map(converter.convert, texts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("这瓶精华7.5ml，接口3.5mm", {"7.5ml", "3.5mm"}),
        ("推荐[这本菜谱](https://example.com/a)给你", {"菜谱"}),
        ("萧乾写的书", {"萧乾"}),
        ("⻋载⽀架，⻓度合适", {"车载", "长度"}),
    ],
)
def test_segmentation_has_the_expected_words(text, expected):
    assert expected <= set(list_words(text))


def test_result_is_independent_of_the_batch_and_the_thread():
    texts = [*MARKUP, "你還記得，@小明 [大哭]", "萧乾", "好听", ""]
    with ThreadPoolExecutor(4) as executor:
        expected = list(executor.map(clean_text, texts))
    *cleaned, missing = strip_markup(normalize_text(pl.Series([*texts, None])))
    assert [" ".join(text.split()) for text in cleaned] == expected
    assert missing is None


@given(
    st.sets(st.text("ab ·钢琴", min_size=2, max_size=5), max_size=8),
    st.lists(st.text("ab ·钢琴"), min_size=1),
)
def test_phrase_matcher_is_equivalent_to_a_regex(phrases, texts):
    alternatives = [
        ("(?<![ab])" if phrase[0] in "ab" else "")
        + phrase
        + ("(?![ab])" if phrase[-1] in "ab" else "")
        for phrase in sorted(phrases, key=len, reverse=True)
    ]
    pattern = re.compile("|".join(alternatives) or "(?!)")
    texts = [*texts, "".join(sorted(phrases))]
    expected = [pattern.sub(rf"{PHRASE_SENTINEL}\g<0>{PHRASE_SENTINEL}", text) for text in texts]
    assert PhraseMatcher(phrases).mark_phrases(pl.Series(texts)).to_list() == expected


def test_phrase_matcher_finds_every_phrase_of_a_large_dictionary():
    names = [chr(0x4E00 + index) for index in range(2000)]
    phrases = [phrase for name in names for phrase in (f"{name}·{name}", f"x{name}", f"{name}2")]
    marked = PhraseMatcher(phrases).mark_phrases(pl.Series(phrases))
    assert marked.to_list() == [f"{PHRASE_SENTINEL}{phrase}{PHRASE_SENTINEL}" for phrase in phrases]


@pytest.mark.parametrize(
    ("lexicon", "expected"),
    [
        (Lexicon("云南 2"), []),
        (Lexicon("云南 2", "云南"), []),
        (Lexicon("网页链接\n蛋挞 0"), []),
        (Lexicon("李医生", "", "李医生 => 李文亮"), []),
        (Lexicon("[大哭]\n！！\n我们喜欢 1"), ["[大哭], !!, 我们喜欢"]),
        (Lexicon("", "钢琴吉他"), ["钢琴吉他"]),
        (Lexicon("", "", "[大哭] => 难过"), ["[大哭]"]),
    ],
)
def test_only_words_that_no_context_can_match_cause_a_warning(lexicon, expected, caplog):
    warn_of_unmatchable_words(lexicon)
    assert [message.rpartition(": ")[2] for message in caplog.messages] == expected
