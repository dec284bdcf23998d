"""The word frequencies of published days, under a tokenization that may differ from theirs."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl

from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.document_frequencies import (
    Frequencies,
    FrequencyAccumulator,
    count_frequencies,
    drop_phrases,
    merge_frequencies,
    prune_rare_phrases,
    split_topic_totals,
    summarize_topic_totals,
)
from hotwords.tfidf.term_counts import compute_duplicate_levels, count_terms
from hotwords.warehouse.published import PublishedDay, Tokenization

# Days that must be segmented again are sampled down to about this many comments in total.
MAX_RECOUNTED_COMMENTS = 1_000_000
_BATCH_ROWS = 50_000


class PooledFrequencies(NamedTuple):
    words: pl.DataFrame
    comment_count: int


@dataclass(frozen=True)
class RecountedDay(PublishedDay):
    """A published day whose counts come from segmenting its comments again."""

    frequencies: Frequencies = field(compare=False)

    def read_table(self, name: str, predicate: pl.Expr | bool = True) -> pl.DataFrame:
        if name == "word_stats":
            return drop_phrases(self.frequencies.words).filter(predicate)
        return split_topic_totals(self.frequencies.topics)[0].filter(predicate)

    def read_word_frequencies(self) -> pl.DataFrame:
        return prune_rare_phrases(self.frequencies.words, self.comment_count)


def convert_tokenization(
    days: list[PublishedDay], tokenization: Tokenization, lexicon: Lexicon, weighting_name: str
) -> list[PublishedDay]:
    """Return `days`, with those that do not have `tokenization` recounted or, if empty, omitted."""
    comment_count = sum(day.comment_count for day in days if day.tokenization != tokenization)
    stride = math.ceil(comment_count / MAX_RECOUNTED_COMMENTS)
    converted = (
        day
        if day.tokenization == tokenization
        else _recount_day(day, lexicon, weighting_name, stride)
        for day in days
    )
    return list(filter(None, converted))


def _recount_day(
    day: PublishedDay, lexicon: Lexicon, weighting_name: str, stride: int
) -> RecountedDay | None:
    # Sampling by hash keeps duplicate texts together, so the distinct counts are unbiased.
    is_sampled = pl.col("text").hash() % stride == 0
    comments = pl.concat(
        read_part().select("topic", "text").filter(is_sampled)
        for read_part in day.list_comment_parts()
    )
    if comments.is_empty():
        return None
    batches = [
        count_terms(batch, lexicon, weighting_name, with_signatures=True)
        for batch in comments.iter_slices(_BATCH_ROWS)
    ]
    keys = pl.concat(batch.comments.select("signature", "topic") for batch in batches)
    levels = compute_duplicate_levels(*keys).to_frame().iter_slices(_BATCH_ROWS)
    frequencies = merge_frequencies(
        count_frequencies(batch._replace(comments=batch.comments.hstack(batch_levels)))
        for batch, batch_levels in zip(batches, levels, strict=True)
    )
    day_total, topics = summarize_topic_totals(split_topic_totals(frequencies.topics)[1])
    run = day.run | {"kept": day_total["comments"], "distinct_texts": day_total["distinct_texts"]}
    return RecountedDay(day.warehouse, day.attempt, run, topics, frequencies)


def pool_frequencies(days: list[PublishedDay]) -> PooledFrequencies:
    """Sum days of one tokenization, as if they were a single day."""
    words = FrequencyAccumulator(day.read_word_frequencies() for day in days).compute_sums()
    return PooledFrequencies(words, sum(day.comment_count for day in days))
