"""Expanding a token to the phrase that it usually occurs in: 电子 → 电子烟, 喜欢 → 不喜欢."""

import re
from collections import Counter
from enum import IntEnum
from typing import NamedTuple

from hotwords.analysis.sampling.comments import Comment
from hotwords.text.background_frequencies import is_background_word
from hotwords.text.keyword_filters import load_builtin_stop_words
from hotwords.text.phrases import HAN

_NEGATIONS = frozenset(["不", "没", "别", "没有", "不太", "不是", "不会", "不能", "不要"])
# These are never joined, however often they are adjacent to a word.
_FUNCTION_WORDS = frozenset(
    "的地得了着过是在和与跟就也都还又很太真这那我你他她它吗呢吧啊呀啦嘛哦有个可被把给让想"
)
_MIN_OCCURRENCES = 3
_MAX_PHRASE_LENGTH = 6  # In matches of _LENGTH_UNIT. A longer phrase is usually a sentence.
_LENGTH_UNIT = re.compile(f"[{HAN}]|[^ {HAN}]+")
# The ratios of the occurrences that a neighbor must exceed to be joined.
_MAJORITY_RATIO, _MULTIWORD_RATIO, _UNREACHABLE_RATIO = 0.5, 0.85, 1.0


class _Direction(IntEnum):
    LEFT = -1
    RIGHT = 1


class _Occurrence(NamedTuple):
    """The tokens `comment.spans[start_index]` to `comment.spans[end_index]`, both included."""

    comment: Comment
    start_index: int
    end_index: int

    @property
    def text(self) -> str:
        spans = self.comment.spans
        return self.comment.clean_text[spans[self.start_index].start : spans[self.end_index].end]

    def add_neighbor(self, direction: _Direction) -> tuple[str, _Occurrence] | None:
        """Return the adjacent token and the extended occurrence, or None at a clause boundary."""
        spans = self.comment.spans
        index = self.start_index - 1 if direction is _Direction.LEFT else self.end_index + 1
        if not 0 <= index < len(spans):
            return None
        left, right = sorted((spans[index], spans[index - direction]))
        separator = self.comment.clean_text[left.end : right.start]
        if separator and not (separator == " " and left.token.isascii() and right.token.isascii()):
            return None
        start_index, end_index = min(self.start_index, index), max(self.end_index, index)
        return spans[index].token, _Occurrence(self.comment, start_index, end_index)


def expand_to_phrase(word: str, comments: list[Comment]) -> str:
    """Return `word` joined to the adjacent tokens it has in most `comments`: 电子 → 电子烟."""
    occurrences = list(filter(None, (_find_occurrence(word, comment) for comment in comments)))
    if len(occurrences) < _MIN_OCCURRENCES:
        return word
    # A multiword phrase that is too long is a quoted line, and is discarded instead of truncated.
    return (
        _join_neighbors(occurrences, allow_multiword=True)
        or _join_neighbors(occurrences, allow_multiword=False)
        or word
    )


def _find_occurrence(word: str, comment: Comment) -> _Occurrence | None:
    for index, span in enumerate(comment.spans):
        if span.token == word:
            return _Occurrence(comment, index, index)
    return None


def _get_join_threshold(
    phrase: str, neighbor: str, direction: _Direction, allow_multiword: bool
) -> float:
    """Return the ratio of the occurrences that `neighbor` must exceed to be joined to `phrase`."""
    if neighbor in _NEGATIONS:
        return _MAJORITY_RATIO if direction is _Direction.LEFT else _UNREACHABLE_RATIO
    if neighbor in _FUNCTION_WORDS:
        return _UNREACHABLE_RATIO
    if neighbor in load_builtin_stop_words():
        # jieba may split the last character from an unknown word: 泰裤 + 辣.
        is_suffix = len(neighbor) == 1 and direction is _Direction.RIGHT
        if is_suffix and not is_background_word(phrase):
            return _MAJORITY_RATIO
        return _UNREACHABLE_RATIO
    if len(neighbor) == 1 or len(phrase) == 1:
        return _MAJORITY_RATIO
    return _MULTIWORD_RATIO if allow_multiword else _UNREACHABLE_RATIO


def _join_neighbors(occurrences: list[_Occurrence], *, allow_multiword: bool) -> str | None:
    """Join neighbors that exceed their threshold. Return None above _MAX_PHRASE_LENGTH."""
    sample_size = len(occurrences)
    for direction in (_Direction.RIGHT, _Direction.LEFT):
        while extensions := [
            extension
            for occurrence in occurrences
            if (extension := occurrence.add_neighbor(direction))
        ]:
            neighbor, count = Counter(token for token, _ in extensions).most_common(1)[0]
            if count < _MIN_OCCURRENCES or count <= sample_size * _MAJORITY_RATIO:
                break
            phrase = occurrences[0].text
            threshold = _get_join_threshold(phrase, neighbor, direction, allow_multiword)
            if count <= sample_size * threshold:
                break
            occurrences = [occurrence for token, occurrence in extensions if token == neighbor]
            if len(_LENGTH_UNIT.findall(occurrences[0].text)) > _MAX_PHRASE_LENGTH:
                return None
    return occurrences[0].text
