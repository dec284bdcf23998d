"""`explain`: a comment's scores, recomputed by the code that scored it, or a word's history."""

from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import polars as pl

from hotwords.analysis.formatting import format_suggestions
from hotwords.analysis.queries import (
    QueryResult,
    TopicArgument,
    log_warnings,
    parse_topic,
    resolve_day,
    validate_positive,
)
from hotwords.analysis.scope import Scope
from hotwords.analysis.word_history import explain_word
from hotwords.errors import HotwordsError, SettingsError
from hotwords.model.days import DayArgument
from hotwords.model.tables import SCORE_DECIMALS
from hotwords.outputs.row_formats import format_table, sanitize_line
from hotwords.pipeline.context import PipelineContext
from hotwords.text.keyword_filters import get_exclusion_reasons
from hotwords.text.markup import MARKUP_PATTERNS, strip_markup
from hotwords.text.normalization import normalize_text
from hotwords.tfidf import ALGORITHM_VERSION
from hotwords.tfidf.scores import Scorer
from hotwords.tfidf.term_counts import count_terms
from hotwords.tfidf.weightings import WEIGHTINGS
from hotwords.utils.threads import map_in_threads
from hotwords.warehouse.published import PublishedDay

_RESULT_SCHEMA = pl.Schema(
    {
        "comment_id": pl.String(),
        "topic": pl.String(),
        "word": pl.String(),
        "c": pl.Int64(),
        "L": pl.Int64(),
        "df": pl.Int64(),
        "N": pl.Int64(),
        "background_df": pl.Float64(),
        "idf": pl.Float64(),
        "kind": pl.String(),
        "weight": pl.Float64(),
        "score": pl.Float64(),
        "rank": pl.Int64(),
        "dropped": pl.String(),
    }
)


class ScoredComment(NamedTuple):
    comment: pl.DataFrame  # One row of the table `comments`.
    scores: pl.DataFrame  # In _RESULT_SCHEMA.

    def render_text(self) -> str:
        fields = self.comment.row(0, named=True)
        values = (fields[name] for name in ("comment_id", "topic", "time"))
        heading = "  ".join(str(value) for value in values if value is not None)
        table = self.scores.drop("comment_id", "topic")
        unused_columns = [name for name in ("background_df", "kind") if table[name].is_null().all()]
        if (table["weight"] == 1).all():
            unused_columns.append("weight")
        table = table.drop(unused_columns)
        return f"{sanitize_line(heading)}\n{sanitize_line(fields['text'])}\n\n{format_table(table)}"


@dataclass(frozen=True)
class CommentExplanation:
    matches: list[ScoredComment]  # One for each topic that has the requested id.

    def to_frame(self) -> pl.DataFrame:
        return pl.concat(match.scores for match in self.matches)

    def render_text(self) -> str:
        return "\n".join(match.render_text() for match in self.matches)


def query_explanation(
    context: PipelineContext,
    *,
    day: DayArgument,
    id: str | int | None,
    word: str | None,
    topic: TopicArgument,
    days: int,
) -> QueryResult:
    if id is None and word is None:
        raise SettingsError("give either --id or --word")
    if id is not None and word is not None:
        raise SettingsError(f"give either --id or --word, not both (--id {id!r}, --word {word!r})")
    published = resolve_day(context, day)
    if word is not None:
        validate_positive(days=days)
        history = explain_word(published, word, parse_topic(topic), days)
        log_warnings(history.warnings)
        return history
    comments = _find_comments(published, str(id), parse_topic(topic))
    if comments.height > 1:
        log_warnings([f"{comments.height:,} topics have the id {str(id)!r}; --topic selects one"])
    if published.scoring_config.algorithm_version == ALGORITHM_VERSION:
        frequencies = published.read_word_frequencies()
        weighting_name = published.scoring_config.weighting
        scorer = Scorer(frequencies, published.comment_count, weighting_name, published.lexicon)
        get_word_rows = partial(_recompute_scores, published, scorer, frequencies["word"])
    else:
        get_word_rows = partial(_read_stored_scores, published)
    return CommentExplanation(
        [_explain_comment(published, row, get_word_rows(row)) for row in comments.iter_slices(1)]
    )


def _find_comments(published: PublishedDay, comment_id: str, topic: str | None) -> pl.DataFrame:
    """Return the rows of the table `comments` with `comment_id`: at most one per topic."""
    Scope([published]).select_topic(topic)  # Raises if `topic` does not exist.
    is_in_topic = pl.lit(True) if topic is None else pl.col("topic") == topic
    parts = published.list_comment_parts()
    predicate = is_in_topic & (pl.col("comment_id") == comment_id)
    matches = pl.concat(map_in_threads(lambda read_part: read_part().filter(predicate), parts))
    if matches.is_empty():
        ids_by_part = (read_part().filter(is_in_topic)["comment_id"] for read_part in parts)
        suggestions = format_suggestions(comment_id, next(filter(len, ids_by_part)))
        label = published.day if topic is None else f"the topic {topic!r} of {published.day}"
        raise HotwordsError(f"{label} has no comment with the id {comment_id!r}; try {suggestions}")
    return matches


def _explain_comment(
    published: PublishedDay, comment: pl.DataFrame, word_rows: pl.DataFrame
) -> ScoredComment:
    """Build a row for each word of `comment` by descending score, then for each non-word."""
    keywords = word_rows.drop_nulls("rank")["word"].to_list()
    reasons = [
        reason or (None if rank else _explain_omission(word, keywords))
        for word, rank, reason in word_rows.select("word", "rank", "exclusion_reason").rows()
    ]
    word_rows = word_rows.rename({"count": "c"}).with_columns(
        pl.col(pl.Float64).round(SCORE_DECIMALS),
        dropped=pl.Series(reasons, dtype=pl.String),
        N=published.comment_count,
    )
    non_words = _list_non_words(comment["text"], word_rows["word"])
    rows = pl.concat(
        [_RESULT_SCHEMA.to_frame().drop("comment_id", "topic"), word_rows, non_words],
        how="diagonal_relaxed",
    )
    rows = comment.select("comment_id", "topic").join(rows, how="cross", maintain_order="right")
    return ScoredComment(comment, rows.select(*_RESULT_SCHEMA).cast(_RESULT_SCHEMA))


def _recompute_scores(
    published: PublishedDay, scorer: Scorer, day_words: pl.Series, comment: pl.DataFrame
) -> pl.DataFrame:
    weighting_name, lexicon = published.scoring_config.weighting, published.lexicon
    counts = count_terms(comment.select("comment_id", "topic", "text"), lexicon, weighting_name)
    # The day's frequencies omit the rare phrases, and so did its scores.
    is_counted = counts.terms["word"].is_in(day_words.implode())
    counts = counts._replace(entries=counts.entries.filter(is_counted[counts.entries["term"]]))
    weights = scorer.weigh_terms(counts)[counts.entries["term"]].sort(
        "token_count", maintain_order=True
    )
    weights = weights.unique("text", keep="first").drop("is_keyword").rename({"text": "word"})
    scores = scorer.score_batch(counts).rank_entries()
    rows = scores.join(weights, "word", maintain_order="left")
    return rows.with_columns(L=counts.comments["length"].item())


def _read_stored_scores(published: PublishedDay, comment: pl.DataFrame) -> pl.DataFrame:
    """Read the factors of a day whose algorithm this version cannot reproduce."""
    key = comment.select("comment_id", "topic")
    batches = (
        batch
        for batch in published.read_keywords()
        if key["comment_id"].item() in batch.comments["comment_id"]
    )
    rows = pl.concat(batch.to_table() for batch in batches)
    rows = rows.join(key, key.columns, how="semi", nulls_equal=True, maintain_order="left")
    statistics = published.read_table("word_stats", pl.col("word").is_in(rows["word"].implode()))
    rows = rows.drop(key.columns).join(statistics, "word", maintain_order="left")
    length = pl.col("count").sum()
    weight = pl.lit(1.0)
    if WEIGHTINGS[published.scoring_config.weighting].extracts_phrases:
        weight = (
            (pl.col("score") * length / pl.col("count") / pl.col("idf")).fill_nan(None).round(2)
        )
    return rows.with_columns(
        get_exclusion_reasons(rows["word"], published.lexicon), L=length, weight=weight
    )


def _explain_omission(word: str, keywords: list[str]) -> str:
    """Give the reason why a word that passes the filters has no rank."""
    container = next((keyword for keyword in keywords if word in keyword), None)
    return f"part of {container}" if container else "low score"


def _list_non_words(text: pl.Series, words: pl.Series) -> pl.DataFrame:
    """Return the markup and symbols of `text`. They are not tokens, so L excludes them."""
    normalized = normalize_text(text)
    markup_type = pl.coalesce(
        pl.when(pl.col("word").str.contains(f"^(?:{pattern})$")).then(pl.lit(name))
        for name, pattern in MARKUP_PATTERNS.items()
    )
    markup: pl.Series = normalized.str.extract_all("|".join(MARKUP_PATTERNS.values())).item()
    rows = markup.unique(maintain_order=True).to_frame("word").with_columns(dropped=markup_type)
    remainder = strip_markup(normalized).item()
    for word in sorted(words, key=len, reverse=True):  # The point in `3.5` is not punctuation.
        remainder = remainder.replace(word, " ")
    symbols = "".join(
        character
        for character in dict.fromkeys(remainder)
        if not character.isalnum() and character != " "
    )
    if not symbols:
        return rows
    return rows.vstack(pl.DataFrame({"word": [symbols], "dropped": ["punctuation and symbols"]}))
