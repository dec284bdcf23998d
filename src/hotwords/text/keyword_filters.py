"""Which words are excluded from keyword lists. A filter never changes a score."""

import re
from functools import cache, lru_cache

import polars as pl

from hotwords.text.lexicon import Lexicon
from hotwords.text.normalization import DATA_DIRECTORY
from hotwords.text.phrases import HAN

NUMBER = "number"
SINGLE_LETTER = "single letter"
STOP_WORD = "stop word"
USER_STOP_WORD = "your stop word"

_HOLIDAYS = ("五一", "五四", "六一")
_PATTERNS = {
    NUMBER: r"[\d.〇]+|[零一二两三四五六七八九十百千万亿]+",
    "noise": (
        "[哈呵嘿嘻啊呜唔哦噢喔嗯唉哎诶欸呀哇嗷吼嘤咦哼呃额嘛呐啦哟呦喽噗嘶嘎哒啧吖嘞哩啵]+"
        r"|(?:[hx][aei]){2,}[hx]?|a+h+(?:a+h*)?|[ou]+h+|e+m{2,}|[hu]m{2,}|hh|ww|(?:wu){2,}"
        r"|(?:la){2,}|(?P<character>.)(?P=character){2,}"
    ),
    SINGLE_LETTER: f"[^{HAN}]",
}
_REASON_BY_GROUP = {f"group{index}": reason for index, reason in enumerate(_PATTERNS)}
_EXCLUDED_WORD = re.compile(
    "|".join(f"(?P<{group}>{_PATTERNS[reason]})" for group, reason in _REASON_BY_GROUP.items())
)


class KeywordFilter:
    def __init__(self, lexicon: Lexicon) -> None:
        user_words = [entry.word for entry in lexicon.entries] + list(lexicon.synonyms.values())
        self._reason_by_word: dict[str, str | None] = {
            **dict.fromkeys(load_builtin_stop_words(), STOP_WORD),
            **dict.fromkeys([*user_words, *_HOLIDAYS]),
            **dict.fromkeys(lexicon.stop_words, USER_STOP_WORD),
        }

    def get_exclusion_reason(self, word: str) -> str | None:
        """Return the reason why `word` is not a keyword, or None if it may be one."""
        if word in self._reason_by_word:
            return self._reason_by_word[word]
        match = _EXCLUDED_WORD.fullmatch(word)
        return _REASON_BY_GROUP[str(match.lastgroup)] if match else None


@lru_cache(maxsize=2)
def get_keyword_filter(lexicon: Lexicon) -> KeywordFilter:
    return KeywordFilter(lexicon)


def get_exclusion_reasons(words: pl.Series, lexicon: Lexicon) -> pl.Series:
    reasons = map(get_keyword_filter(lexicon).get_exclusion_reason, words.to_list())
    return pl.Series("exclusion_reason", list(reasons), pl.String)


@cache
def load_builtin_stop_words() -> list[str]:
    return (DATA_DIRECTORY / "stop_words.txt").read_text(encoding="utf-8").split()
