"""Finding the lines of a lexicon that can never have an effect."""

import logging
import re

import polars as pl

from hotwords.text.lexicon import Lexicon
from hotwords.text.normalization import map_texts
from hotwords.text.phrases import HAN
from hotwords.text.segmentation import get_segmenter

log = logging.getLogger(__name__)

_MAX_EXAMPLES = 10
_CHINESE_WORD = re.compile(f"[{HAN}]+")
_CONTEXT_TEMPLATES = ("{}", "“{}”")  # A word such as 网页链接 is markup only when it stands alone.


def warn_of_unmatchable_words(lexicon: Lexicon) -> None:
    """Log the entries, stop words and synonyms that are not one token in any context."""
    # In jieba's format, a frequency of 0 requests that the word be split.
    entries = [entry.word for entry in lexicon.entries if entry.frequency != 0]
    words_by_problem = {
        "dictionary entries can never match (markup, no letters, or too low a frequency)": entries,
        "stop words can never match (not one word; add them to the dictionary too)": (
            lexicon.stop_words
        ),
        "synonyms can never match (markup, no letters, or too low a frequency)": (
            list(lexicon.synonyms)
        ),
    }
    for problem, words in words_by_problem.items():
        if unmatchable := _find_unmatchable_words(words, lexicon):
            examples = ", ".join(unmatchable[:_MAX_EXAMPLES])
            ellipsis = ", …" if len(unmatchable) > _MAX_EXAMPLES else ""
            log.warning("%d %s: %s%s", len(unmatchable), problem, examples, ellipsis)


def _find_unmatchable_words(words: list[str], lexicon: Lexicon) -> list[str]:
    series = pl.Series(words, dtype=pl.String)
    for template in _CONTEXT_TEMPLATES:
        if not series.is_empty():
            series = series.filter(~_is_only_token(series, template, lexicon))
    if series.is_empty():
        return []
    # jieba prefers a more probable split of an entry in every context. Only if that split consists
    # of single characters can its HMM, whose result depends on the context, join them again.
    jieba = get_segmenter(lexicon).jieba
    entries = {entry.word for entry in lexicon.entries if entry.frequency != 0}
    return [
        word
        for word in series
        if word not in entries
        or not _CHINESE_WORD.fullmatch(word)
        or len(jieba.cut(word, False)) < len(word)
    ]


def is_single_token(words: pl.Series, lexicon: Lexicon) -> pl.Series:
    """Return whether each word, as a text of its own, segments to that word or its synonym."""
    return _is_only_token(words, "{}", lexicon)


def _is_only_token(words: pl.Series, template: str, lexicon: Lexicon) -> pl.Series:
    texts = map_texts(words, template.format)
    expected = map_texts(words, lambda word: lexicon.synonyms.get(word, word))
    return get_segmenter(lexicon).list_words(texts).list.join("\n") == expected
