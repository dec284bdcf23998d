"""Candidates from n-gram statistics. `ngrams` defines the columns, and `token_roles` the roles."""

import polars as pl

from hotwords.text.phrases import NON_CHINESE_WORD

# In characters, with a Latin word counted as one. Longer n-grams are mostly sentence fragments.
_MAX_WORD_LENGTH = 6


def compute_min_text_count(token_count: int) -> int:
    """Return the minimum support in texts. A larger corpus has more n-grams that recur randomly."""
    return max(2, round(token_count**0.5 / 300))


def select_ngram_candidates(
    ngrams: pl.DataFrame, min_text_count: int, is_article_corpus: bool
) -> pl.DataFrame:
    """Return the `word`, `reason` and `strength` of the `ngrams` that satisfy a rule.

    An n-gram needs `min_text_count` texts. One text suffices for a subject only if
    `is_article_corpus`, because a phrase that one long comment repeats is rarely a term.
    """
    word, text_count = pl.col("word"), pl.col("distinct_text_count")
    cohesion, lift, neighbor_ratio = pl.col("cohesion"), pl.col("lift"), pl.col("neighbor_ratio")
    match_roles = pl.col("roles").str.contains
    length = word.str.replace_all(NON_CHINESE_WORD, "_").str.len_chars()
    # 啊啊啊 and 互关互关 have high cohesion but are not words. 崽崽 is one.
    is_repetition = (length > 2) & (
        word.str.strip_chars_start(word.str.head(1)).eq("")
        | (word.str.head(2) == word.str.slice(2, 2))
    )
    # The variants of a frequently quoted line give its fragments the statistics of words.
    is_quotation = (length >= 4) & (pl.col("duplicate_ratio") > 0.5)
    is_eligible = (
        ~match_roles("^[9q]")
        & (length <= _MAX_WORD_LENGTH)
        & (neighbor_ratio <= 0.9)
        & ~is_repetition
        & ~is_quotation
    )
    has_support = (text_count >= min_text_count) & (neighbor_ratio <= 0.7)

    is_cohesive = ((cohesion >= 0.3) & (lift >= 300)) | ((cohesion >= 0.1) & (lift >= 1000))
    # A word that dominates a small corpus cannot have a high lift, so cohesion alone may suffice.
    is_highly_cohesive = (text_count >= 5) & (
        (cohesion >= 0.6) | ((cohesion >= 0.2) & (lift >= 400))
    )
    # Single characters that co-occur: 抖音, 姜云升, 泰裤辣.
    is_coinage = (
        has_support
        & (length <= 4)
        & (
            (match_roles("^[nvcq]+$") & is_cohesive)
            | (match_roles("^[nvc][nvcqas]+$") & is_highly_cohesive)
        )
    )
    # A phrase that recurs within an article: 花岗岩潜山, 数值模拟.
    is_subject = (
        ~match_roles("s|[9q]$")
        & (word.str.len_chars() > 2)
        & (pl.col("count") >= 1.3 * text_count)
        & (pl.col("article_ratio") > 0.5)
        & (lift >= 10)
        & (has_support | is_article_corpus)
    )
    # Nouns that co-occur in many texts: 电子烟, 华语乐坛.
    is_compound = (
        has_support & match_roles("^[NPGAEnc]+[NPGEnq]$") & (cohesion >= 0.2) & (text_count >= 3)
    )
    # Any other words that rarely occur separately: 无缝衔接, 异地恋.
    is_set_phrase = (
        has_support & ~match_roles("s") & (length <= 4) & (cohesion >= 0.4) & (text_count >= 3)
    )

    # Two characters with a verb are usually a verb, which must rank below names: 吐槽, 翻篇.
    reason = (
        pl.when(is_coinage & match_roles("^(?:v.|.v)$"))
        .then(pl.lit("slang"))
        .when(is_coinage)
        .then(pl.lit("coinage"))
        .when(is_subject & pl.col("is_headline"))
        .then(pl.lit("subject"))
        .when(is_compound)
        .then(pl.lit("compound"))
        .when(is_set_phrase)
        .then(pl.lit("set phrase"))
        .when(is_subject & ~match_roles("[Vv]"))
        .then(pl.lit("repeated"))
    )
    return ngrams.filter(is_eligible).select("word", reason=reason, strength=cohesion).drop_nulls()
