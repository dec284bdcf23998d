"""A sampled comment with its tokens, and the selection of examples from a sample."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

# In characters: long enough to show the context, and short enough for a table cell.
_IDEAL_EXAMPLE_LENGTH = 24


class TokenSpan(NamedTuple):
    start: int
    token: str

    @property
    def end(self) -> int:
        return self.start + len(self.token)


@dataclass(frozen=True)
class Comment:
    text: str  # As in the input.
    clean_text: str  # Normalized, and without markup.
    tokens: tuple[str, ...]  # In text order.

    @cached_property
    def token_set(self) -> frozenset[str]:
        return frozenset(self.tokens)

    @cached_property
    def spans(self) -> list[TokenSpan]:
        """Each token with its offset in `clean_text`, in text order."""
        spans, offset = [], 0
        for token in self.tokens:
            start = self.clean_text.find(token, offset)
            if start >= 0:  # A synonym's canonical form may not be in the text.
                offset = start + len(token)
                spans.append(TokenSpan(start, token))
        return spans


type CommentsByWord = dict[str, list[Comment]]


def select_examples(
    comments: list[Comment], phrase: str, related_words: Collection[str] = (), limit: int = 3
) -> list[str]:
    """Return up to `limit` texts that contain `phrase`, without near-duplicates.

    Texts that are close to _IDEAL_EXAMPLE_LENGTH and contain `related_words` come first.
    """

    def compute_sort_key(comment: Comment) -> tuple[float, str]:
        related_count = min(len(comment.token_set.intersection(related_words)), 3)
        length_penalty = abs(math.log(len(comment.text) / _IDEAL_EXAMPLE_LENGTH))
        return length_penalty - related_count / 2, comment.text

    candidates = (comment for comment in comments if phrase in comment.clean_text)
    examples: list[Comment] = []
    for comment in sorted(candidates, key=compute_sort_key):
        if len(examples) == limit:
            break
        if not any(_is_near_duplicate(comment, example) for example in examples):
            examples.append(comment)
    return [comment.text for comment in examples]


def _is_near_duplicate(left: Comment, right: Comment) -> bool:
    shared_count = len(left.token_set & right.token_set)
    return 2 * shared_count > min(len(left.token_set), len(right.token_set)) > 2
