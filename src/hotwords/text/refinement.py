"""Corrections to jieba's tokens for keyword extraction: compounds are split, negations joined."""

from typing import cast

import polars as pl

from hotwords.text.token_classes import Role, TokenClassifier, strip_negator_adverbs
from hotwords.text.token_sequence import TokenSequence
from hotwords.utils.series import has_bits

_MAX_NEGATION_MODIFIERS = 3


def refine_tokens(sequence: TokenSequence, classifier: TokenClassifier) -> None:
    _split_compounds(sequence, classifier)
    _join_negations(sequence, classifier)


def _split_compounds(sequence: TokenSequence, classifier: TokenClassifier) -> None:
    roles = classifier.list_roles(sequence)
    is_candidate = has_bits(roles, Role.COMPOUND | Role.CLASSIFIED_NOUN)
    if not is_candidate.any():
        return
    indexes = sequence.find_codes(is_candidate)
    previous_roles = roles[sequence.get_previous_codes(indexes)]
    is_split = has_bits(roles[sequence.codes[indexes]], Role.COMPOUND) | has_bits(
        previous_roles, Role.DETERMINER
    )
    sequence.split_tokens(indexes.filter(is_split), classifier.split_token)


def _find_heads(negators: pl.Series, codes: pl.Series, roles: pl.Series) -> pl.Series:
    """Return the index of each negator's head, or its own index if it has none.

    The head is the last candidate among the modifiers and the token after them: 不够 + 大.
    """
    indexes, heads = negators + 1, negators
    next_roles = roles[codes[indexes]]
    # 不好 is complete, except in 不好 + 吃.
    verbs = indexes.zip_with(has_bits(next_roles, Role.SHORT_VERB), negators)
    for _ in range(_MAX_NEGATION_MODIFIERS + 1):
        heads = indexes.zip_with(has_bits(next_roles, Role.NEGATION_HEAD), heads)
        is_modifier = has_bits(next_roles, Role.NEGATION_MODIFIER)
        if not is_modifier.any():
            break
        indexes = indexes + is_modifier.cast(pl.UInt32)
        next_roles = roles[codes[indexes]]
    return verbs.zip_with(has_bits(roles[codes[negators]], Role.ENDS_WITH_HAO), heads)


def _join_negations(sequence: TokenSequence, classifier: TokenClassifier) -> None:
    """Make one token of a negator, its modifiers and its head: 不是 + 很 + 新鲜."""
    codes, roles = sequence.codes, classifier.list_roles(sequence)
    is_negator = has_bits(roles, Role.NEGATOR)
    if not is_negator.any():
        return
    starts = sequence.find_codes(is_negator)
    ends = _find_heads(starts, codes, roles)
    is_negation = ends > starts
    starts, ends = starts.filter(is_negation), ends.filter(is_negation)
    if starts.is_empty():
        return
    previous_ends = pl.Series([0], dtype=pl.UInt32).append(ends.slice(0, len(ends) - 1) + 1)
    is_separate = starts >= previous_ends  # In 不是 + 不 + 好吃, the second negator is a modifier.
    is_repetition = (starts == previous_ends).filter(is_separate)
    starts, ends = starts.filter(is_separate), ends.filter(is_separate)

    tokens = sequence.vocabulary
    negators = tokens[codes[starts]].to_list()
    stripped = {negator: strip_negator_adverbs(negator) for negator in set(negators)}
    words = pl.Series(list(map(stripped.__getitem__, negators)))
    lengths = ends - starts
    for offset in range(1, cast(int, lengths.max()) + 1):
        is_inside = lengths >= offset
        words = (words + tokens[codes[(starts + offset).zip_with(is_inside, ends)]]).zip_with(
            is_inside, words
        )
    # 喜欢不喜欢 is a question, but 不喜欢不喜欢 is two negations.
    previous_tokens = tokens[sequence.get_previous_codes(starts)]
    is_negation = is_repetition | ~words.str.slice(1).str.starts_with(pl.lit(previous_tokens))
    sequence.merge_tokens(
        starts.filter(is_negation), ends.filter(is_negation), words.filter(is_negation).to_list()
    )
