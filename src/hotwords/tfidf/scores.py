"""Step 3: each comment's words, scored and ranked."""

from typing import NamedTuple, Self

import polars as pl

from hotwords.errors import VerifyError
from hotwords.model.tables import SCORE_DECIMALS
from hotwords.text.lexicon import Lexicon
from hotwords.text.phrase_candidates import IS_PHRASE
from hotwords.tfidf.selection import find_repeated_phrases, select_keywords
from hotwords.tfidf.term_counts import TermCounts
from hotwords.tfidf.weightings import WEIGHTINGS
from hotwords.tfidf.word_weights import WordIndex, get_weigher_type
from hotwords.utils.series import (
    filter_frame,
    find_true,
    get_indexes,
    pack_pairs,
    sort_by_pairs,
    unpack_pairs,
)

_SORT_KEYS = [pl.col("score").round(10), pl.col("length"), pl.col("word")]


class Keywords(NamedTuple):
    """A batch of scored comments."""

    comments: pl.DataFrame  # comment_id, topic
    # row (index into `comments`), word, score, count, is_keyword; by row, then by descending score
    entries: pl.DataFrame
    phrase_count: int = 0  # The entries that are phrases, if known.

    @property
    def token_entry_count(self) -> int:
        return self.entries.height - self.phrase_count

    @classmethod
    def from_ranked_entries(cls, comments: pl.DataFrame, entries: pl.DataFrame) -> Self:
        is_keyword = pl.col("rank").is_not_null()
        return cls(comments, entries.select("row", "word", "score", "count", is_keyword=is_keyword))

    def rank_entries(self) -> pl.DataFrame:
        """Return `entries` with `is_keyword` replaced by `rank`: from 1, or null."""
        # Equivalent to `cum_sum().over("row")`, and faster.
        rows, is_keyword = self.entries["row"], self.entries["is_keyword"]
        running_counts = is_keyword.cum_sum()
        starts = rows.ne_missing(rows.shift()).arg_true()
        offsets = pl.zeros(self.comments.height, running_counts.dtype, eager=True)
        offsets.scatter(
            rows.gather(starts), running_counts.gather(starts) - is_keyword.gather(starts)
        )
        rank = pl.when("is_keyword").then((running_counts - offsets.gather(rows)).cast(pl.Int32))
        return self.entries.with_columns(rank=rank).drop("is_keyword")

    def to_table(self) -> pl.DataFrame:
        """Return the rows of the table `comment_keywords`."""
        keys = self.comments.select(pl.col("comment_id", "topic").gather(self.entries["row"]))
        return keys.hstack(self.rank_entries().drop("row"))

    def select_top(self, limit: int | None, all_words: bool) -> Self:
        """Keep each comment's best `limit` keywords or, with `all_words`, words."""
        batch = self
        if all_words:
            batch = self._replace(entries=self.entries.with_columns(is_keyword=True))
            if limit is None:
                return batch
        rank = batch.rank_entries()["rank"]
        mask = rank <= limit if limit else rank.is_not_null()
        return self._replace(entries=batch.entries.filter(mask))


class Scorer:
    """Scores comments against document frequencies that need not include those comments."""

    def __init__(
        self, frequencies: pl.DataFrame, comment_count: int, weighting_name: str, lexicon: Lexicon
    ) -> None:
        self._weighting = WEIGHTINGS[weighting_name]
        self._weigher = get_weigher_type(weighting_name)(frequencies, comment_count, lexicon)

    def weigh_terms(self, counts: TermCounts) -> pl.DataFrame:
        """Return a row of `Weigher.weigh_words` for each term."""
        is_quoted = counts.terms.get_column("is_quoted", default=None)
        return self._weigher.weigh_words(counts.terms["word"], is_quoted)

    def _separate_quoted_terms(self, counts: TermCounts) -> TermCounts:
        """Give each quoted entry its own term, so that its quotes affect no other comment."""
        terms, entries = counts.terms, counts.entries
        if "location" not in entries or not (is_quoted := entries["location"] % 2 == 1).any():
            return counts
        quoted = find_true(is_quoted)
        # The unquoted terms come last, so that theirs are the strengths that phrases compete with.
        terms = pl.concat([terms[entries["term"][quoted]], terms], rechunk=True)
        term_indexes = (entries["term"] + len(quoted)).scatter(quoted, get_indexes(len(quoted)))
        return counts._replace(
            terms=terms.with_columns(is_quoted=get_indexes(terms.height) < len(quoted)),
            entries=entries.with_columns(term=term_indexes),
        )

    def score_batch(self, counts: TermCounts, *, keywords_only: bool = False) -> Keywords:
        """Return the keywords and, unless `keywords_only`, every other token."""
        counts = self._separate_quoted_terms(counts)
        weights, entries = self.weigh_terms(counts), counts.entries
        is_keyword, is_phrase = weights["is_keyword"], counts.terms["is_phrase"]
        is_needed = is_keyword if keywords_only else is_keyword | ~is_phrase
        terms = _sort_terms(counts.terms, weights, is_needed)
        has_phrases = terms["is_phrase"].any()
        if terms.height < counts.terms.height:
            entries = filter_frame(entries, is_needed[entries["term"]])
        order = get_indexes(counts.terms.height) * 0
        order.scatter(terms["term"], get_indexes(terms.height))
        # L is constant within a comment, so the order of the terms is the order of its scores.
        if self._weighting.extracts_phrases:
            indexes = order[entries["term"]]
            entry_order, _ = sort_by_pairs(entries["row"], indexes)
            rows, indexes, locations = (
                entries["row"],
                indexes[entry_order],
                entries["location"][entry_order],
            )
            rows, indexes, is_listed = _select_entries(
                terms, rows, indexes, locations, keywords_only
            )
        else:
            rows, indexes = unpack_pairs(pack_pairs(entries["row"], order[entries["term"]]).sort())
            is_listed = terms["is_keyword"][indexes]
        scores = terms["score"][indexes]
        if self._weighting.is_length_normalized:
            scores /= counts.comments["length"][rows]
        columns = {
            "row": rows,
            "word": terms["text"][indexes],
            "score": scores.round(SCORE_DECIMALS),
            "count": terms["count"].cast(pl.Int32)[indexes],
            "is_keyword": is_listed,
        }
        comments = pl.DataFrame([counts.comments["comment_id"], counts.comments["topic"]])
        phrase_count = int(terms["is_phrase"][indexes].sum()) if has_phrases else 0
        return Keywords(comments, pl.DataFrame(columns), phrase_count)


class DayScorer(Scorer):
    """Scores the comments that the frequencies were counted on, weighing each word only once."""

    def __init__(
        self, frequencies: pl.DataFrame, comment_count: int, weighting_name: str, lexicon: Lexicon
    ) -> None:
        super().__init__(frequencies, comment_count, weighting_name, lexicon)
        words = frequencies["word"]
        weights = self._weigher.weigh_words(words).with_columns(words)
        columns = ("word", "text", "length", "token_count", "idf", "weight", "is_keyword")
        self._index = WordIndex(weights.filter(~IS_PHRASE | pl.col("is_keyword")).select(columns))

    def _separate_quoted_terms(self, counts: TermCounts) -> TermCounts:
        return counts  # The day's `quoted_df` already includes these entries.

    def weigh_terms(self, counts: TermCounts) -> pl.DataFrame:
        weights, is_known = self._index.look_up_words(counts.terms["word"])
        is_missing = ~is_known & ~counts.terms["is_phrase"]
        term_indexes = counts.entries["term"]
        missing_terms = term_indexes.filter(is_missing[term_indexes])
        if len(missing_terms):
            word = counts.terms["word"][missing_terms[0]]
            raise VerifyError(f"the word {word!r} is missing from the document frequencies")
        return weights.with_columns(is_keyword=is_known & weights["is_keyword"])


def _sort_terms(terms: pl.DataFrame, weights: pl.DataFrame, mask: pl.Series) -> pl.DataFrame:
    """Return the terms in `mask` by descending `score`, which is c × idf × weight."""
    columns = {
        "term": get_indexes(terms.height),
        "score": weights["idf"] * weights["weight"] * terms["count"],
        **{name: terms[name] for name in ("count", "is_phrase", "word")},
        **{name: weights[name] for name in ("text", "length", "token_count", "is_keyword")},
    }
    # Rounding lets 2 × ln 2 tie with ln 4. Ties go to the longer word, then by code point.
    return filter_frame(pl.DataFrame(columns), mask).sort(
        _SORT_KEYS, descending=[True, True, False]
    )


def _select_entries(
    terms: pl.DataFrame,
    rows: pl.Series,
    indexes: pl.Series,
    locations: pl.Series,
    keywords_only: bool,
) -> tuple[pl.Series, pl.Series, pl.Series]:
    """Return `rows`, `indexes` and whether each is listed. Unlisted phrases are dropped."""
    is_listed = terms["is_keyword"][indexes]
    is_listed.scatter(find_repeated_phrases(rows, terms, indexes), False)
    eligible = find_true(is_listed)
    selected = eligible[
        select_keywords(rows[eligible], terms, indexes[eligible], locations[eligible])
    ]
    is_listed = (is_listed & ~is_listed).scatter(selected, True)
    is_kept = is_listed if keywords_only else is_listed | ~terms["is_phrase"][indexes]
    return rows.filter(is_kept), indexes.filter(is_kept), is_listed.filter(is_kept)
