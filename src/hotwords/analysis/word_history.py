"""A word's daily counts and example comments, for `explain --word` and the report's charts."""

from dataclasses import dataclass
from datetime import timedelta

import polars as pl

from hotwords.analysis.day_checks import check_missing_days, check_segmentation
from hotwords.analysis.formatting import format_excerpt, format_suggestions
from hotwords.analysis.sampling.comments import select_examples
from hotwords.analysis.sampling.sampler import Sampler
from hotwords.analysis.scope import Scope, list_days_between
from hotwords.errors import HotwordsError
from hotwords.outputs.row_formats import format_table
from hotwords.text.keyword_filters import get_exclusion_reasons
from hotwords.text.normalization import normalize_text
from hotwords.warehouse.published import PublishedDay

_MAX_EXAMPLES = 5
_MAX_EXAMPLE_LENGTH = 120
_MAX_BAR_LENGTH = 30


@dataclass(frozen=True)
class WordHistory:
    word: str
    daily_counts: pl.DataFrame  # day, word, comments, texts, percent, examples
    examples: list[str]
    warnings: list[str]

    def to_frame(self) -> pl.DataFrame:
        return self.daily_counts

    def render_text(self) -> str:
        percents = self.daily_counts["percent"].to_list()
        max_percent = max(filter(None, percents), default=1)
        bars = [
            "no data" if percent is None else "█" * round(_MAX_BAR_LENGTH * percent / max_percent)
            for percent in percents
        ]
        table = format_table(self.daily_counts.drop("examples").with_columns(pl.Series(" ", bars)))
        if not self.examples:
            return table
        excerpts = (format_excerpt(text, _MAX_EXAMPLE_LENGTH, self.word) for text in self.examples)
        return table + "\n" + "".join(f"> {excerpt}\n" for excerpt in excerpts)


def build_history_scope(published: PublishedDay, day_count: int) -> Scope:
    """Return the published days among the `day_count` calendar days that end with `published`."""
    end_day = published.day
    start_day = end_day - timedelta(days=min(day_count, end_day.toordinal()) - 1)
    return Scope([*list_days_between(published.warehouse, start_day, end_day)[:-1], published])


def read_daily_counts(scope: Scope, words: list[str]) -> pl.DataFrame:
    """Return the counts by `day` and `word`, and their `percent` of the day's distinct texts.

    An unpublished day has nulls, and a published day without the word has zeros.
    """
    frames = scope.read_daily_word_counts(pl.col("word").is_in(words))
    counts = pl.concat(
        frame.with_columns(day=published.day)
        for published, frame in zip(scope.days, frames, strict=True)
    )
    day_sizes = [
        (published.day, Scope([published], scope.topic).distinct_text_count)
        for published in scope.days
    ]
    day_size, count_columns = pl.col("day_size"), pl.col("comment_count", "distinct_text_count")
    percent = 100 * pl.col("distinct_text_count") / day_size
    return (
        pl.DataFrame(day_sizes, {"day": pl.Date, "day_size": pl.Int64}, orient="row")
        .upsample("day", every="1d")
        .join(pl.Series("word", words, pl.String).unique().to_frame(), how="cross")
        .join(counts, ["day", "word"], how="left")
        .with_columns(pl.when(day_size.is_not_null()).then(count_columns.fill_null(0)))
        .with_columns(percent=percent.fill_nan(None).round(3))
        .drop("day_size")
        .sort("word", "day")
    )


def explain_word(
    published: PublishedDay, requested_word: str, topic: str | None, day_count: int
) -> WordHistory:
    """Return the history of `requested_word` or, if the tables split it, of its rarest token."""
    scope, lexicon = (
        build_history_scope(published, day_count).select_topic(topic),
        published.lexicon,
    )
    phrase = normalize_text(pl.Series([requested_word])).item().strip()
    tokens = published.list_words(pl.Series([requested_word])).item().to_list()
    counts = read_daily_counts(scope, [phrase, *tokens])
    totals = dict(counts.group_by("word").agg(pl.col("distinct_text_count").sum()).iter_rows())
    word = phrase if totals[phrase] or not tokens else min(tokens, key=totals.__getitem__)
    if not totals[word]:
        keywords = _list_keywords(Scope([published], topic))
        hint = f"; try {format_suggestions(phrase, keywords)}" if len(keywords) else ""
        raise HotwordsError(
            f"no comment of {scope.date_label} has the word {requested_word!r}{hint}"
        )

    counts = counts.filter(word=word)
    warnings = check_missing_days(scope.days) + check_segmentation(scope.days)
    if word != phrase:
        warnings.append(
            f"the tables store {phrase} as {' + '.join(tokens)}, so these are the counts of "
            f"{word}; add the phrase to the dictionary to count it as one word"
        )
    if reason := get_exclusion_reasons(pl.Series([phrase]), lexicon).item():
        warnings.append(f"{phrase} is never listed as a keyword: {reason}")

    latest_row = counts.filter(pl.col("distinct_text_count") > 0).tail(1)
    example_day = next(day for day in scope.days if day.day == latest_row["day"].item())
    comments = Sampler(Scope([example_day], topic)).sample_comments(latest_row)[word]
    examples = select_examples(comments, phrase, limit=_MAX_EXAMPLES)
    if not examples:
        warnings.append(f"{phrase} is in none of the comments sampled from {example_day.day}")
    # The row of `example_day` gets the examples, one per line.
    example_lines = "\n".join(" ".join(text.split()) for text in examples) or None
    counts = counts.with_columns(
        examples=pl.when(pl.col("day") == example_day.day).then(pl.lit(example_lines, pl.String))
    )
    public_names = {"comment_count": "comments", "distinct_text_count": "texts"}
    return WordHistory(word, counts.rename(public_names), examples, warnings)


def _list_keywords(scope: Scope) -> pl.Series:
    """Return the words of `scope` that pass the keyword filters, the most frequent first."""
    words = scope.word_counts.sort("distinct_text_count", "word", descending=True)["word"]
    return words.filter(get_exclusion_reasons(words, scope.lexicon).is_null())
