"""Selecting each comment's keywords from tokens and phrases that may overlap."""

import polars as pl

from hotwords.text.phrases import HAN
from hotwords.utils.series import find_true, get_indexes, mark_run_starts, number_runs

MAX_KEYWORDS = 100  # Per comment. This also bounds the time of the substring search.
MIN_RELATIVE_SCORE = 0.02  # As a ratio of the comment's best score.
GUARANTEED_KEYWORDS = 8  # Among these, only a single character needs MIN_RELATIVE_SCORE.

_SEPARATOR = "\n"
# Brackets around each non-Chinese word keep `app` from being a substring of `apple`.
_TEXT = pl.col("text").str.replace_all(f"[^{HAN} ]+", "(${0})")
_TRIMMED_TEXTS = pl.concat_str(_TEXT.str.slice(1), _TEXT.str.head(-1), separator=_SEPARATOR)


def select_keywords(
    rows: pl.Series, terms: pl.DataFrame, term_indexes: pl.Series, locations: pl.Series
) -> pl.Series:
    """Return the indexes of the entries that are listed.

    The entries are sorted by row and then by descending score. `terms` has `text`, `token_count`,
    `length` and `score`, and `locations` is the column of TermCounts.entries.
    """
    indexes = get_indexes(len(rows))
    is_row_start = mark_run_starts(rows)
    row_starts = find_true(is_row_start)[number_runs(is_row_start)]
    scores = terms["score"][term_indexes]
    ranks = indexes - row_starts
    is_guaranteed = (ranks < GUARANTEED_KEYWORDS) & (terms["length"][term_indexes] > 1)
    is_listed = is_guaranteed | (scores >= scores[row_starts] * MIN_RELATIVE_SCORE)
    is_listed &= ranks < MAX_KEYWORDS
    token_counts = terms["token_count"][term_indexes]
    phrases = indexes.filter(is_listed & (token_counts > 1))
    if not mark_run_starts(rows[phrases]).all():
        overlapping = _find_overlapping(
            rows[phrases], locations[phrases] // 2, token_counts[phrases]
        )
        is_listed.scatter(phrases[overlapping], False)
    indexes = indexes.filter(is_listed)
    return indexes.filter(~_find_substrings(rows[indexes], terms["text"], term_indexes[indexes]))


def find_repeated_phrases(
    rows: pl.Series, terms: pl.DataFrame, term_indexes: pl.Series
) -> pl.Series:
    """Return the indexes of the phrases whose text their comment also has, segmented otherwise."""
    if not terms["is_phrase"].any() or terms["text"].n_unique() == terms["word"].n_unique():
        return pl.Series(dtype=pl.UInt32)
    is_ambiguous = terms.select(pl.col("word").n_unique().over("text") > 1).to_series()
    indexes = get_indexes(len(rows)).filter(is_ambiguous[term_indexes])
    entries = terms[term_indexes[indexes]].with_columns(index=indexes, row=rows[indexes])
    tokens_first = entries.sort("is_phrase", "index")
    return tokens_first.filter(~pl.struct("row", "text").is_first_distinct())["index"]


def _find_overlapping(rows: pl.Series, offsets: pl.Series, token_counts: pl.Series) -> pl.Series:
    """Return the indexes of the phrases that share a token position with an earlier one."""
    starts = rows.cast(pl.Int64) * 2**32 + offsets
    ranges = pl.DataFrame(
        {"index": get_indexes(len(rows)), "start": starts, "end": starts + token_counts}
    )
    positions = ranges.select("index", position=pl.int_ranges("start", "end")).explode("position")
    return positions["index"].filter(~positions["position"].is_first_distinct())


def _find_substrings(rows: pl.Series, texts: pl.Series, text_indexes: pl.Series) -> pl.Series:
    """Return whether each text is contained in another text of its row."""
    is_row_start = mark_run_starts(rows)
    if is_row_start.all():
        return ~is_row_start
    # A proper substring of a text lacks its first or its last character.
    texts, trimmed = texts.to_frame("text").select(_TEXT, trimmed=_TRIMMED_TEXTS)
    groups = number_runs(is_row_start)
    entries = pl.DataFrame({"group": groups, "trimmed": trimmed[text_indexes]})
    if groups[-1] == 0:  # One comment needs no query.
        haystacks = pl.Series([_SEPARATOR.join(entries["trimmed"].to_list())])[groups]
    else:
        joined = entries.set_sorted("group").group_by("group", maintain_order=True).agg("trimmed")
        haystacks = joined["trimmed"].list.join(_SEPARATOR)[groups]
    return haystacks.str.contains(pl.lit(texts[text_indexes]), literal=True)
