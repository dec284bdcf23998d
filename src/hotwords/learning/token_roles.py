"""A token's role in word formation, as one letter, so that a rule can be a regular expression.

N  a noun             n  a character that is a noun or a name
P  a proper noun      v  a character that is a verb
G  a noun or verb     c  any other content character
V  a verb             a  a stop word that is also an affix, as in 非线性 and 机器人
A  any other word     s  another stop word that may be part of a name, as in 丁真
E  a Latin word       q  a measure word
9  a number           x  a function word, which no entry contains
"""

import re

import polars as pl

from hotwords.text.keyword_filters import load_builtin_stop_words
from hotwords.text.phrases import HAN
from hotwords.text.segmentation import Segmenter
from hotwords.text.token_classes import NAME_TAGS, NOUN_TAGS

# The most frequent surnames, except those that are more often ordinary words, such as 高 and 方.
SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩冯邓曹彭肖田董袁潘蒋蔡余杜叶程苏魏吕丁"
    "沈姚卢姜崔钟谭陆汪范廖贾韦傅邹孟熊秦邱江尹薛闫雷侯陶黎贺郝龚邵覃戴孔"
)
_AFFIXES = "多非全超内外无自可中少总者子人段场点"
# jieba's part-of-speech tags do not identify the characters of these three sets.
_MEASURE_WORDS = "根棵颗块节型"
_NUMERALS = "一二两三四五六七八九十百千万亿"
_FUNCTION_WORDS = "不没别是有就也都很还又再才会要能去来说看让给到个们"
_FUNCTION_WORD_TAG = re.compile("[cemopqruy].?")
_CHINESE_CHARACTER = re.compile(f"[{HAN}]")
_ROLE_DTYPE = pl.Enum(list("NPGVAEnvcasq9x"))


def assign_roles(vocabulary: pl.Series, segmenter: Segmenter) -> pl.Series:
    """Return the role of each token in `vocabulary`."""
    stop_words = set(load_builtin_stop_words())
    roles = [_get_token_role(token, token in stop_words, segmenter) for token in vocabulary]
    return pl.Series(roles, dtype=_ROLE_DTYPE)


def _get_token_role(token: str, is_stop_word: bool, segmenter: Segmenter) -> str:
    if token.isascii():
        if token.isdigit():
            return "9"
        return "x" if is_stop_word and len(token) > 1 else "E"
    if not _CHINESE_CHARACTER.match(token):
        return "x"
    _, pos_tag = segmenter.jieba.tag(token, False)[0]
    if len(token) == 1:
        return _get_character_role(token, pos_tag, is_stop_word)
    return "x" if is_stop_word else _get_word_role(pos_tag)


def _get_character_role(character: str, pos_tag: str, is_stop_word: bool) -> str:
    if character in SURNAMES:
        return "n"
    if character in _MEASURE_WORDS:
        return "q"
    if character in _AFFIXES:
        return "a"
    if is_stop_word:
        return "x" if character in _FUNCTION_WORDS or _FUNCTION_WORD_TAG.fullmatch(pos_tag) else "s"
    if character in _NUMERALS:
        return "9"
    return "n" if pos_tag.startswith("n") else {"v": "v", "q": "q", "m": "q"}.get(pos_tag, "c")


def _get_word_role(pos_tag: str) -> str:
    if pos_tag in NAME_TAGS:
        return "P"
    if pos_tag in NOUN_TAGS or pos_tag in ("l", "s"):
        return "N"
    if _FUNCTION_WORD_TAG.fullmatch(pos_tag):
        return "9" if pos_tag == "m" else "x"
    return {"vn": "G", "v": "V", "vd": "V"}.get(pos_tag, "A")
