"""Candidates that match a pattern, and so need few occurrences: titles and personal names."""

import polars as pl

from hotwords.learning.corpus import tokenize_clauses
from hotwords.learning.token_roles import SURNAMES
from hotwords.text.phrases import HAN
from hotwords.text.segmentation import Segmenter

_TITLE_PATTERN = f"《[{HAN}a-z0-9]{{2,10}}》"
_QUOTED_PATTERN = f"“[{HAN}]{{3,5}}”"
_HYPHENATED_PATTERN = "[a-z0-9]+(?:-[a-z0-9]+)+"
_MAX_MATCHES_PER_TEXT = 3  # A text with more is a list, which is often a duplicate or a joke.
# In the builtin dictionary. A more frequent token is more likely a word than part of a name.
_MAX_NAME_TOKEN_FREQUENCY = 2000


def find_pattern_candidates(
    texts: pl.Series, tokens: pl.DataFrame, segmenter: Segmenter
) -> pl.DataFrame:
    """Return each `word`, its `reason`, and as `match_count` the texts that match the pattern.

    `is_ambiguous` is true if the same characters are likely to be adjacent elsewhere by chance.
    """
    word, reason = pl.col("word"), pl.col("reason")
    matches_by_reason = {
        "title": _extract_matches(texts, _TITLE_PATTERN).filter(word.str.contains(f"[{HAN}]")),
        "quoted": _extract_matches(texts, _QUOTED_PATTERN),
        # f-35 and hip-hop, but not dates, ranges or words with several hyphens.
        "hyphenated": _extract_matches(texts, _HYPHENATED_PATTERN).filter(
            word.str.contains("^[a-z][^-]*-[^-]+$")
        ),
        "person": _find_personal_names(tokens, segmenter),
    }
    candidates = pl.concat(
        matches.group_by("word").agg(
            match_count=pl.col("text_index").n_unique(), reason=pl.lit(name)
        )
        for name, matches in matches_by_reason.items()
    )
    candidate_tokens = tokenize_clauses(candidates.select("word", clause="word"), segmenter)
    has_function_word = word.is_in(candidate_tokens.filter(role="x")["word"].implode())
    # Quotation marks enclose speech as often as names.
    return candidates.filter((reason != "quoted") | ~has_function_word).with_columns(
        is_ambiguous=(reason == "quoted") | has_function_word | (word.str.len_chars() == 2)
    )


def _extract_matches(texts: pl.Series, pattern: str) -> pl.DataFrame:
    """Return a `text_index` and a `word` for each match of `pattern`, without its delimiters."""
    word = pl.col("word")
    matches = texts.str.extract_all(pattern).to_frame("word").with_row_index("text_index")
    matches = matches.filter(word.list.len().is_between(1, _MAX_MATCHES_PER_TEXT)).explode("word")
    return matches.with_columns(word.str.strip_chars("《》“”"))


def _find_personal_names(tokens: pl.DataFrame, segmenter: Segmenter) -> pl.DataFrame:
    """Find three-character names that the dictionary splits: 张/雪峰, 李子/怡, 黄/子/韬."""
    vocabulary = tokens["token"].unique()
    first_tokens = vocabulary.filter(vocabulary.cast(pl.String).str.contains(f"^[{SURNAMES}].?$"))
    starts = tokens["token"].is_in(first_tokens.implode()).arg_true()
    max_index = max(tokens.height - 1, 0)

    def match_ngrams(size: int, role_pattern: str) -> pl.DataFrame:
        indexes = [(starts + offset).clip(upper_bound=max_index) for offset in range(size)]
        return pl.select(
            text_index=tokens["text_index"].gather(starts),
            word=pl.concat_str(map(tokens["token"].gather, indexes)),
            roles=pl.concat_str(map(tokens["role"].gather, indexes)),
            tokens=pl.concat_list(map(tokens["token"].gather, indexes)).cast(pl.List(pl.String)),
        ).filter(pl.col("word").str.len_chars() == 3, pl.col("roles").str.contains(role_pattern))

    names = pl.concat([match_ngrams(2, "nP|P[nc]"), match_ngrams(3, "n[nc][nc]")])
    frequent_tokens = [
        token
        for token in set(names["tokens"].explode().drop_nulls()) - set(SURNAMES)
        if segmenter.jieba.suggest_freq(token) > _MAX_NAME_TOKEN_FREQUENCY
    ]
    return names.filter(~pl.col("tokens").list.eval(pl.element().is_in(frequent_tokens)).list.any())
