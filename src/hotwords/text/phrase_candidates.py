"""The runs of adjacent tokens that may be one keyword: compounds, model names and titles."""

from typing import NamedTuple

import polars as pl

from hotwords.text.token_classes import Role
from hotwords.text.token_sequence import INNER_SPACE, TERMINATOR_CODE, TokenSequence
from hotwords.utils.series import find_true, has_bits, mark_run_starts

# Separates the tokens in a phrase's key. Normalization removes it from the text.
TOKEN_SEPARATOR = "\x1f"
IS_PHRASE = pl.col("word").str.contains(TOKEN_SEPARATOR, literal=True)
MAX_PHRASE_TOKENS = 4
MAX_QUOTED_TOKENS = 8
_TERMINATORS = pl.Series([TERMINATOR_CODE] * MAX_QUOTED_TOKENS, dtype=pl.UInt32)
_INNER_SPACE, _SPACE, _SEPARATOR = (
    pl.Series([text]) for text in (INNER_SPACE, " ", TOKEN_SEPARATOR)
)


class PhraseCandidates(NamedTuple):
    starts: pl.Series  # The index of each phrase's first token in the sequence.
    keys: pl.Series
    is_quoted: pl.Series  # Whether the phrase is the entire content of quotation marks.
    is_token_quoted: pl.Series  # The same for each token of the sequence.


def find_phrases(sequence: TokenSequence, vocabulary_roles: pl.Series) -> PhraseCandidates:
    """Return the compounds, the runs whose parts are joined by links, and the quotations."""
    vocabulary, token_count = sequence.vocabulary, len(sequence.codes)
    # With terminators on both sides, a slice of this is the sequence shifted by any offset.
    codes = pl.concat([_TERMINATORS.slice(0, 1), sequence.codes, _TERMINATORS], rechunk=True)
    roles = vocabulary_roles[codes]

    def shift(values: pl.Series, offset: int) -> pl.Series:
        return values.slice(1 + offset, token_count)

    is_part, is_space, is_link, is_pronoun, is_quotable, is_closing = (
        has_bits(roles, role)
        for role in (
            Role.PHRASE_PART,
            Role.SPACE,
            Role.TITLE_LINK,
            Role.PRONOUN,
            Role.QUOTABLE,
            Role.CLOSING_QUOTE,
        )
    )
    # A repetition such as 加油加油 is emphasis, not a compound.
    is_new_token = mark_run_starts(codes)
    # Each mask is indexed by the start of a run, and says how the run may continue.
    in_compound = shift(has_bits(roles, Role.CONTENT_WORD), 0)
    in_compound &= ~(  # 3 台 电脑
        shift(has_bits(roles, Role.DETERMINER), -1) & shift(has_bits(roles, Role.CLASSIFIER), 0)
    )
    may_link = shift(has_bits(roles, Role.TITLE_START), 0)
    in_quote = shift(has_bits(roles, Role.OPENING_QUOTE), -1) & shift(is_quotable, 0)
    is_token_quoted = in_quote & shift(is_closing, 1)
    after_link = after_space = in_compound & ~in_compound

    tokens = vocabulary.zip_with(vocabulary != _INNER_SPACE, _SPACE)
    suffixes = _SEPARATOR + tokens
    starts, keys = pl.Series(dtype=pl.UInt32), pl.Series(dtype=pl.String)
    is_quoted = pl.Series(dtype=pl.Boolean)
    for offset in range(1, MAX_QUOTED_TOKENS):
        in_quote &= shift(is_quotable, offset)
        is_phrase = is_quotation = in_quote & shift(is_closing, offset + 1)
        if offset < MAX_PHRASE_TOKENS:
            ends_with_part = (in_compound | after_space | after_link) & shift(is_part, offset)
            ends_with_part &= shift(is_new_token, offset)
            is_phrase = is_quotation | ends_with_part | (after_link & shift(is_pronoun, offset))
            after_link = in_compound & may_link & shift(is_link, offset)
            after_space = in_compound & shift(is_space, offset)
            in_compound = ends_with_part
        elif not in_quote.any():
            break
        if is_phrase.any():
            indexes = find_true(is_phrase)
            key = tokens[shift(codes, 0)[indexes]]
            for part_offset in range(1, offset + 1):
                key += suffixes[shift(codes, part_offset)[indexes]]
            starts.append(indexes)
            keys.append(key)
            is_quoted.append(is_quotation[indexes])
    return PhraseCandidates(starts, keys, is_quoted, is_token_quoted)
