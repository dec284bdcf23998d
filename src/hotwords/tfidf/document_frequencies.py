"""Step 2: the number of comments that contain each word, over the day and by topic."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from hotwords.model.tables import TOPIC_COUNTS
from hotwords.text.phrase_candidates import IS_PHRASE
from hotwords.tfidf.term_counts import DUPLICATE_IN_TOPIC, FIRST_IN_DAY, TermCounts
from hotwords.utils.series import pack_pairs, unpack_pairs

# In topic frequencies, the row of this word has the topic's comment counts.
TOTAL_WORD = ""
# In topic frequencies, the row of this topic has the day's comment counts.
TOTAL_TOPIC = ""
_KEYS = ("topic", "word")
_MIN_ROWS_TO_MERGE = 2_000_000
_COMMENTS_PER_PHRASE_OCCURRENCE = 100_000


class Frequencies(NamedTuple):
    words: pl.DataFrame  # word, df, distinct_df; with phrases, also the USAGE_STATISTICS
    topics: pl.DataFrame  # topic, word, df, distinct_df
    comment_count: int

    @property
    def entry_count(self) -> int:
        return int(drop_phrases(self.words)["df"].sum())


def count_frequencies(counts: TermCounts) -> Frequencies:
    """Return the frequencies of one batch, whose comments must have `duplicate_level`."""
    words, topics = count_word_frequencies(counts), _count_topic_frequencies(counts)
    return Frequencies(words, topics, counts.comments.height)


def merge_frequencies(batches: Iterable[Frequencies]) -> Frequencies:
    """Return the sum of one or more batches."""
    words, topics, comment_count = FrequencyAccumulator(), FrequencyAccumulator(), 0
    for batch in batches:
        words.add_frame(batch.words)
        topics.add_frame(batch.topics)
        comment_count += batch.comment_count
    return Frequencies(words.compute_sums(), topics.compute_sums(), comment_count)


def count_word_frequencies(counts: TermCounts) -> pl.DataFrame:
    """Return `word` and `df`, with a row for each term, so a word may have several rows.

    `distinct_df` is added if the comments have `duplicate_level`, and the USAGE_STATISTICS if the
    entries have `location`.
    """
    entries, measures = counts.entries, {"df": pl.len()}
    if "duplicate_level" in counts.comments:
        entries = entries.with_columns(counts.comments["duplicate_level"].gather(entries["row"]))
        measures["distinct_df"] = (pl.col("duplicate_level") == FIRST_IN_DAY).sum()
    if "location" in entries:
        location, lengths = entries["location"], counts.comments["length"][entries["row"]]
        # One sum for both statistics is faster than two. Neither overflows within a batch.
        usage = pack_pairs(location & 1, (location * 50 // lengths).clip(upper_bound=200))
        entries = entries.with_columns(usage=usage)
        measures["usage"] = pl.col("usage").sum()
    by_term = entries.group_by("term").agg(**measures)
    terms = counts.terms[by_term.drop_in_place("term")]
    if "location" in entries:
        quoted_df, position_sum = unpack_pairs(by_term.drop_in_place("usage"))
        by_term = by_term.with_columns(
            position_sum=position_sum, quoted_df=quoted_df, tf=terms["count"] * by_term["df"]
        )
        if "distinct_df" in by_term:
            # Duplicates may differ in punctuation, so a phrase need not occur in the first one.
            distinct_df = pl.when(terms["is_phrase"]).then("df").otherwise("distinct_df")
            by_term = by_term.with_columns(distinct_df=distinct_df)
    return by_term.insert_column(0, terms["word"])


def split_topic_totals(topics: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the rows of `topic_words`, and the TOTAL_WORD rows as TOPIC_COUNTS."""
    totals = topics.filter(word=TOTAL_WORD).drop("word")
    totals.columns = TOPIC_COUNTS.names()
    return topics.filter(pl.col("word") != TOTAL_WORD), totals


def summarize_topic_totals(totals: pl.DataFrame) -> tuple[dict[str, int], pl.DataFrame]:
    """Return the day's `comments` and `distinct_texts`, and the topics, the largest first."""
    day_total = totals.filter(topic=TOTAL_TOPIC).drop("topic").sum().row(0, named=True)
    topics = totals.filter(pl.col("topic").ne_missing(TOTAL_TOPIC))
    return day_total, topics.sort("comments", "topic", descending=[True, False])


def drop_phrases(frequencies: pl.DataFrame) -> pl.DataFrame:
    return frequencies.filter(~IS_PHRASE)


def prune_rare_phrases(frequencies: pl.DataFrame, comment_count: int) -> pl.DataFrame:
    """Drop the unquoted phrases that are too rare for the day's size, which bounds the table."""
    if "quoted_df" not in frequencies:
        return frequencies
    min_df = math.ceil(comment_count / _COMMENTS_PER_PHRASE_OCCURRENCE)
    return frequencies.filter(~IS_PHRASE | (pl.col("df") >= min_df) | (pl.col("quoted_df") > 0))


def _count_topic_frequencies(counts: TermCounts) -> pl.DataFrame:
    """Return `topic`, `word`, `df` and `distinct_df`. A null topic has only its TOTAL_WORD row."""
    duplicate_level = pl.col("duplicate_level")
    comments = counts.comments.select("topic", is_distinct=duplicate_level != DUPLICATE_IN_TOPIC)
    measures = {"df": pl.len(), "distinct_df": pl.col("is_distinct").sum()}
    totals = comments.group_by("topic").agg(**measures)
    topics = totals["topic"].drop_nulls()
    day_total = counts.comments.select(
        topic=pl.lit(TOTAL_TOPIC), df=pl.len(), distinct_df=(duplicate_level == FIRST_IN_DAY).sum()
    )
    totals = pl.concat([totals, day_total]).insert_column(1, pl.lit(TOTAL_WORD).alias("word"))
    if topics.is_empty():
        return _sum_frames([totals])
    entries = counts.entries
    if counts.terms["is_phrase"].any():
        entries = entries.select("row", "term").filter(~counts.terms["is_phrase"][entries["term"]])
    rows = entries["row"]
    topic_codes = comments["topic"].cast(pl.Enum(topics)).to_physical()
    pairs = pl.DataFrame(
        {
            "pair": pack_pairs(topic_codes.gather(rows), entries["term"]),
            "is_distinct": comments["is_distinct"].gather(rows),
        }
    )
    by_pair = pairs.drop_nulls().group_by("pair").agg(**measures)
    topic_indexes, term_indexes = unpack_pairs(by_pair["pair"])
    words = by_pair.select(
        topics.gather(topic_indexes), counts.terms["word"].gather(term_indexes), "df", "distinct_df"
    )
    return _sum_frames([totals, words])


class FrequencyAccumulator:
    """A running sum of word or topic frequencies, in memory proportional to the distinct keys."""

    def __init__(self, frames: Iterable[pl.DataFrame] = ()) -> None:
        self._frames: list[pl.DataFrame] = []
        for frame in frames:
            self.add_frame(frame)

    def add_frame(self, frame: pl.DataFrame) -> None:
        self._frames.append(frame)
        # Merging only when the pending rows outnumber the merged ones keeps the total time linear.
        if sum(map(len, self._frames[1:])) > max(len(self._frames[0]), _MIN_ROWS_TO_MERGE):
            self._frames = [_sum_frames(self._frames)]

    def compute_sums(self, *, maintain_order: bool = False) -> pl.DataFrame:
        return _sum_frames(self._frames, maintain_order)


def _sum_frames(frames: list[pl.DataFrame], maintain_order: bool = False) -> pl.DataFrame:
    keys = [name for name in frames[0].columns if name in _KEYS]
    return (
        pl.concat(frames, how="vertical_relaxed")
        .group_by(keys, maintain_order=maintain_order)
        .agg(pl.all().cast(pl.Int64).sum())
    )


def compute_idf(comment_count: int) -> pl.Expr:
    """Return ln(N / df) as the column `idf`."""
    return (comment_count / pl.col("df")).log().alias("idf")
