import polars as pl

from hotwords.text.keyword_filters import get_exclusion_reasons, load_builtin_stop_words
from hotwords.text.lexicon import Lexicon
from hotwords.text.normalization import normalize_text


def test_exclusion_reasons():
    words_by_reason = {
        "stop word": "的 我们 the",
        "number": "666 3.5 二十",
        "noise": "哈哈哈哈 啊啊啊 呜呜 hhh haha emmm 略略略",
        "single letter": "ω",
        "your stop word": "前排",
        None: "钢琴 猫 love 哈尔滨 五一 520 t恤",
    }
    lexicon = Lexicon("520", "前排")
    for reason, words in words_by_reason.items():
        assert set(get_exclusion_reasons(pl.Series(words.split()), lexicon)) == {reason}


def test_builtin_stop_words_are_distinct_normalized_and_not_content_words():
    words = load_builtin_stop_words()
    assert "的" in words
    assert len(set(words)) == len(words)
    assert normalize_text(pl.Series(words)).to_list() == words
    assert not {"听", "想", "喜欢", "爱", "好听", "不爱"} & set(words)
