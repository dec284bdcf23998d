"""What the dictionary says about a token: its grammatical roles, category and frequency."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import polars as pl

from hotwords.text.keyword_filters import (
    NUMBER,
    SINGLE_LETTER,
    STOP_WORD,
    USER_STOP_WORD,
    KeywordFilter,
    load_builtin_stop_words,
)
from hotwords.text.lexicon import Lexicon
from hotwords.text.phrases import HAN
from hotwords.text.token_sequence import INNER_SPACE, TokenSequence, is_word

if TYPE_CHECKING:
    from rjieba import Jieba


class Role:
    """The grammatical roles of a token, as bit flags. Arithmetic on an IntFlag is too slow here."""

    CONTENT_WORD = 1 << 0
    PHRASE_PART = 1 << 1  # It may follow a content word in a compound: 小米 11.
    TITLE_START = 1 << 2  # A noun or verb that may be followed by a link: 爸爸 去哪儿.
    TITLE_LINK = 1 << 3  # A function word that joins the parts of a title: 花儿 与 少年.
    PRONOUN = 1 << 4
    QUOTABLE = 1 << 5
    OPENING_QUOTE = 1 << 6
    CLOSING_QUOTE = 1 << 7
    NEGATOR = 1 << 8
    ENDS_WITH_HAO = 1 << 9  # A negator such as 不好 or 不太好.
    NEGATION_MODIFIER = 1 << 10  # It may stand between a negator and its head: 不是 很 新鲜.
    NEGATION_HEAD = 1 << 11
    SHORT_VERB = 1 << 12
    DETERMINER = 1 << 13  # A number or a demonstrative.
    COMPOUND = 1 << 14  # `split_token` applies.
    CLASSIFIED_NOUN = 1 << 15  # `split_token` applies after a determiner: 3 部手机.
    SPACE = 1 << 16
    CLASSIFIER = 1 << 17


_PHRASE_ROLES = (
    Role.CONTENT_WORD
    | Role.PHRASE_PART
    | Role.TITLE_START
    | Role.TITLE_LINK
    | Role.PRONOUN
    | Role.QUOTABLE
)


# Content words, and the excluded words that may complete them: 小米 11, 维生素 c.
PHRASE_PART_REASONS = (None, NUMBER, SINGLE_LETTER)

_OPENING_QUOTES, _CLOSING_QUOTES = '《〈「『“【＃"', '》〉」』”】＃"'
_NEGATION_MODIFIER = (
    "是|有|不|很|太|大|够|算|怎么|那么|这么|特别|非常|十分|什么|啥|任何|多少|一点|再|曾"
    "|会|能|要|用|想|敢|肯|愿意?|可能|应该|给|让|法|觉得|感觉|以前|之前|从前|上次|原来|想象|中"
)
_NEGATOR_STEM = "不如|不见得|[谈算称说]不上|[不没未]|毫?无|别"
# The group excludes the adverbs that jieba joins to a negator: 从来不, 再也不会.
_NEGATOR = re.compile(
    f"[再也从来并绝永都还就真太很却才更又总]*((?:{_NEGATOR_STEM}|非)(?:{_NEGATION_MODIFIER})*好?)"
)
_MODIFIERS = re.compile(f"(?:{_NEGATION_MODIFIER})+")
_NEGATED_WORD = re.compile(f"(?:{_NEGATOR_STEM}|非(?=不))(?:{_NEGATION_MODIFIER})*(.+)")
_CHINESE_WORD = re.compile(f"[{HAN}]+")
_CLASSIFIERS = "个部台本件条张只支双套瓶盒包袋箱杯碗份块片颗粒首篇家位名款种次遍集章天周年岁元斤克"
_DETERMINERS = frozenset("这那每哪几")
_DETERMINER_WITH_CLASSIFIER = re.compile(f"[这那每哪]一?[{_CLASSIFIERS}]")  # 这家, 那一瓶

# jieba's part-of-speech tags.
NAME_TAGS = frozenset(["nr", "nrfg", "nrt", "ns", "nt", "nw", "nz"])
NOUN_TAGS = frozenset(["n", "ng", "an", "j"])
# The longest matching prefix of a tag selects the category.
_CATEGORY_BY_TAG = {
    "n": "noun",
    "nr": "person",
    "ns": "place",
    "nt": "organization",
    "nz": "name",
    "nw": "name",
    "j": "abbreviation",
    "vn": "verbal noun",
    "v": "verb",
    "a": "adjective",
    "z": "adjective",
    "b": "attribute",
    "d": "adverb",
    "i": "idiom",
    "l": "set phrase",
    "m": "quantity",
    "q": "quantity",
    "t": "time",
    "f": "direction",
    "s": "direction",
    "r": "pronoun",
}
CATEGORIES = (
    *dict.fromkeys(_CATEGORY_BY_TAG.values()),
    *("function word", "number", "foreign word", "code", "negation", "new name", "new word"),
)
USER_WORD_TYPES = ("none", "noun", "name", "term")
_CATEGORY_INDEXES = {category: index for index, category in enumerate(CATEGORIES)}
_CACHE_SIZE = 500_000

Value = TypeVar("Value")


def strip_negator_adverbs(negator: str) -> str:
    match = _NEGATOR.fullmatch(negator)
    return match[1] if match else negator


class TokenDescription(NamedTuple):
    """Categories are indexes into CATEGORIES. Frequencies are per 60 million words."""

    category: int
    first_character_category: int
    last_character_category: int
    frequency: int
    first_character_frequency: int
    last_character_frequency: int
    length: int
    stop_character_count: int  # Characters that are stop words by themselves.
    user_word_type: int  # An index into USER_WORD_TYPES.


class _Cache(dict[str, Value]):
    """Memoizes a function in a bounded dict. A hit costs a third of one in lru_cache."""

    def __init__(self, function: Callable[[str], Value]) -> None:
        self._function = function

    def __missing__(self, key: str) -> Value:
        if len(self) >= _CACHE_SIZE:
            self.clear()
        value = self[key] = self._function(key)
        return value


class TokenClassifier:
    """The methods cache their results, and are safe to call from several threads."""

    def __init__(self, lexicon: Lexicon, builtin_jieba: "Jieba") -> None:
        # Without the user's entries, so that one entry cannot change the class of another word.
        self._jieba = builtin_jieba
        self._user_stop_words = frozenset(lexicon.stop_words)
        self._builtin_filter = KeywordFilter(replace(lexicon, stop_words_text=""))
        self.get_exclusion_reason = _Cache(self._find_exclusion_reason).__getitem__
        self._user_tags: dict[str, str | None] = dict.fromkeys(lexicon.synonyms.values(), "")
        self._user_tags |= {word: tag for word, frequency, tag in lexicon.entries if frequency != 0}
        self._stop_words = frozenset(load_builtin_stop_words())
        self._get_roles = _Cache(self._compute_roles).__getitem__
        self.describe_token = _Cache(self._describe_token).__getitem__
        self._look_up = _Cache(self._look_up_word).__getitem__

    def _find_exclusion_reason(self, word: str) -> str | None:
        return USER_STOP_WORD if word in self._user_stop_words else self._get_builtin_reason(word)

    def _get_builtin_reason(self, word: str) -> str | None:
        if _DETERMINER_WITH_CLASSIFIER.fullmatch(word) and word not in self._user_tags:
            return STOP_WORD
        return self._builtin_filter.get_exclusion_reason(word)

    def _get_tag(self, word: str) -> str:
        """Return the dictionary's tag for `word`, or "" if it has no entry."""
        return self._jieba.tag(word, False)[-1][1] if self._jieba.has_word(word) else ""

    def list_roles(self, sequence: TokenSequence) -> pl.Series:
        """Return the `Role` flags of each token of the vocabulary."""
        return sequence.map_vocabulary(self._get_roles, pl.UInt32)

    def _compute_roles(self, token: str) -> int:
        if token == INNER_SPACE:
            return Role.SPACE | Role.QUOTABLE
        if not is_word(token):
            opening = Role.OPENING_QUOTE if token in _OPENING_QUOTES else 0
            return opening | (Role.CLOSING_QUOTE if token in _CLOSING_QUOTES else 0)
        roles = self._compute_word_roles(token)
        # A user's stop word ends a phrase but changes no token, so days stay comparable.
        return roles & ~_PHRASE_ROLES if token in self._user_stop_words else roles

    def _compute_word_roles(self, word: str) -> int:
        reason = self._get_builtin_reason(word)
        roles = Role.QUOTABLE | self._compute_phrase_roles(word, reason)
        roles |= Role.PHRASE_PART if reason in PHRASE_PART_REASONS else 0
        roles |= Role.DETERMINER if reason == NUMBER or word in _DETERMINERS else 0
        if _NEGATOR.fullmatch(word):
            roles |= Role.NEGATOR | (Role.ENDS_WITH_HAO if word[-1] == "好" else 0)
        if _MODIFIERS.fullmatch(word):
            roles |= Role.NEGATION_MODIFIER
        if len(word) == 1:  # jieba's dictionary has 用 only as a preposition.
            is_verb = word == "用" or self._look_up(word)[0].startswith("v")
            roles |= Role.CLASSIFIER if word in _CLASSIFIERS else 0
            return roles | (Role.SHORT_VERB if is_verb else 0)
        if word in self._user_tags:
            return roles
        if self._split_compound(word):
            return roles | Role.COMPOUND
        return roles | (Role.CLASSIFIED_NOUN if self._strip_classifier(word) else 0)

    def _compute_phrase_roles(self, word: str, exclusion_reason: str | None) -> int:
        if exclusion_reason is None:
            roles = Role.CONTENT_WORD | Role.NEGATION_HEAD
            return roles | (Role.TITLE_START if len(word) > 1 else 0)
        if exclusion_reason != STOP_WORD:
            return 0
        tag = self._look_up(word)[0]
        if tag.startswith("r"):
            return Role.PRONOUN
        if tag.startswith("a") or word in ("多", "辣"):  # Adjectives that have another tag.
            return Role.NEGATION_HEAD
        is_link = len(word) == 1 and tag.startswith(("c", "p", "u", "v")) and tag != "ul"
        return Role.TITLE_LINK if is_link else 0

    def split_token(self, word: str) -> tuple[str, ...]:
        return self._split_compound(word) or self._strip_classifier(word) or (word,)

    def _split_compound(self, word: str) -> tuple[str, str] | None:
        """Split a subject from its predicate (价格便宜), or a trailing negator."""
        if word[-1] in "不没" and not self._jieba.has_word(word) and not _NEGATOR.fullmatch(word):
            return word[:-1], word[-1]
        if not 3 <= len(word) <= 5:
            return None
        subject, predicate = word[:2], word[2:]
        if self._look_up(subject)[0] not in ("n", "vn"):
            return None
        tag = self._look_up(predicate)[0]
        is_predicate = tag.startswith("a") or (
            len(predicate) > 1 and tag[:1] in ("v", "z", "d", "b")
        )
        is_negated = len(predicate) > 1 and predicate[0] in "不没"
        if is_negated or (is_predicate and self._get_tag(word) not in ("i", "nr", "ns", "nt")):
            return subject, predicate
        return None

    def _strip_classifier(self, word: str) -> tuple[str] | None:
        """Return the noun without its classifier, as in 部手机 after a number."""
        if word[0] not in _CLASSIFIERS:
            return None
        tag = self._get_tag(word)
        if tag in ("nr", "ns", "nt") or (tag and len(word) == 2):
            return None
        return (word[1:],) if self._get_tag(word[1:]).startswith("n") else None

    def _look_up_word(self, word: str) -> tuple[str, int]:
        """Return the tag and the frequency, or "" and 0."""
        tag = self._get_tag(word)
        return tag, self._jieba.suggest_freq(word) if tag else 0

    def _describe_token(self, word: str) -> TokenDescription:
        tag, frequency = self._look_up_word(word)
        if user_tag := self._user_tags.get(word):
            category = _get_category(user_tag)
        elif not _CHINESE_WORD.search(word):
            category = "foreign word" if word.isalpha() and len(word) > 1 else "code"
            if self.get_exclusion_reason(word) == NUMBER:
                category = "number"
        elif (match := _NEGATED_WORD.fullmatch(word)) and (not tag or tag[0] in "av"):
            category = "negation"
            frequency = frequency or self._look_up(match[1])[1]
        elif tag:
            category = _get_category(tag)
        else:  # jieba's HMM guesses the tag of an unknown word.
            category = "new name" if self._jieba.tag(word)[0][1] in NAME_TAGS else "new word"
        first_tag, first_frequency = self._look_up(word[0])
        last_tag, last_frequency = self._look_up(word[-1])
        return TokenDescription(
            _CATEGORY_INDEXES[category],
            _CATEGORY_INDEXES[_get_category(first_tag)],
            _CATEGORY_INDEXES[_get_category(last_tag)],
            frequency,
            first_frequency,
            last_frequency,
            len(word),
            sum(map(self._stop_words.__contains__, word)) if not word.isascii() else 0,
            _get_user_word_type(self._user_tags[word]) if word in self._user_tags else 0,
        )


def _get_user_word_type(tag: str | None) -> int:
    if tag in (None, "nz", "nw"):
        name = "term"
    elif tag in NAME_TAGS:
        name = "name"
    else:  # A tag such as `v` only corrects the word's class.
        name = "noun" if tag in NOUN_TAGS or tag in ("vn", "l", "i") else "none"
    return USER_WORD_TYPES.index(name)


@lru_cache(maxsize=1024)
def _get_category(tag: str) -> str:
    if not tag:
        return "new word"
    return _CATEGORY_BY_TAG.get(tag[:2]) or _CATEGORY_BY_TAG.get(tag[0], "function word")
