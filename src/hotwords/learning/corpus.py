"""The corpus: a bounded sample of distinct texts, split into clauses and tokens."""

from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from hotwords.learning.token_roles import assign_roles
from hotwords.text.segmentation import Segmenter

_MAX_SAMPLE_CHARACTERS = 10_000_000

_SENTENCE_PATTERN = r"(?:[^。!?.]|\.[0-9])*[\p{L}\p{N}](?:[^。!?.]|\.[0-9])*"
_CLAUSE_PATTERN = r"[\p{L}\p{N}]+"
# A text that reaches both limits is an article, which usually repeats its subject.
_MIN_ARTICLE_CHARACTERS, _MIN_ARTICLE_SENTENCES = 60, 2
_MAX_SHORT_CLAUSE_LENGTH = 4
_CLAUSE_TERMINATOR = "\x00"  # Normalization removes any other.
_CLAUSES_PER_CALL = 2000


class TextSample(NamedTuple):
    texts: pl.Series  # Distinct, normalized, and without markup.
    is_complete: bool  # False if the input exceeded _MAX_SAMPLE_CHARACTERS.


def sample_texts(batches: Iterable[pl.Series], segmenter: Segmenter) -> TextSample:
    """Select the texts with the lowest hashes, so that order and duplicates have no effect."""
    sample = pl.DataFrame(schema={"text": pl.String, "hash": pl.UInt64})
    min_excluded_hash = None
    for texts in batches:
        # `clean_texts` may keep full-width punctuation.
        clean_texts = segmenter.clean_texts(texts).str.replace_many(["！", "？"], ["!", "?"])
        batch = clean_texts.to_frame("text").with_columns(hash=pl.col("text").hash())
        if min_excluded_hash is not None:
            batch = batch.filter(pl.col("hash") < min_excluded_hash)
        merged = pl.concat([sample, batch]).unique("hash").sort("hash")
        sample = merged.filter(pl.col("text").str.len_chars().cum_sum() <= _MAX_SAMPLE_CHARACTERS)
        if sample.height < merged.height:
            min_excluded_hash = merged["hash"][sample.height]
    return TextSample(sample["text"], is_complete=min_excluded_hash is None)


def split_clauses(texts: pl.Series) -> pl.DataFrame:
    """Return the distinct clauses, so that a frequently quoted line counts once.

    clause        a sequence of letters and digits
    clause_count  the number of its occurrences
    text_index    the index of the first text that contains it
    is_article    whether that text is an article
    is_headline   whether it is in that article's first or last sentence
    """
    sentence, text_index, clause = pl.col("sentence"), pl.col("text_index"), pl.col("clause")
    # Slang is often a clause of its own, so a short clause's key includes the adjacent clauses.
    is_short = clause.str.len_chars() <= _MAX_SHORT_CLAUSE_LENGTH
    previous_clause, next_clause = (
        pl.when(text_index == text_index.shift(offset)).then(clause.shift(offset))
        for offset in (1, -1)
    )
    context_hash = pl.struct(clause, previous=previous_clause, next=next_clause).hash()
    is_long = texts.str.len_chars() >= _MIN_ARTICLE_CHARACTERS
    is_first_or_last = text_index.is_first_distinct() | text_index.is_last_distinct()
    return (
        pl.DataFrame({"sentence": texts.str.extract_all(_SENTENCE_PATTERN)})
        .with_row_index("text_index")
        .with_columns(is_article=is_long & (sentence.list.len() >= _MIN_ARTICLE_SENTENCES))
        .explode("sentence")
        .select(
            "text_index",
            "is_article",
            is_headline=pl.col("is_article") & is_first_or_last,
            clause=sentence.str.extract_all(_CLAUSE_PATTERN),
        )
        .explode("clause")
        .drop_nulls()
        .with_columns(key=pl.when(is_short).then(context_hash).otherwise(clause.hash()))
        .with_columns(clause_count=pl.len().over("key"))
        .filter(pl.col("key").is_first_distinct())
        .drop("key")
    )


def tokenize_clauses(clauses: pl.DataFrame, segmenter: Segmenter) -> pl.DataFrame:
    """Replace each `clause` with a row per `token` and its `role`, followed by a null token.

    jieba's HMM is disabled, because its result for an unknown word depends on the context. Such a
    word becomes one token per character.
    """
    # Categorical tokens take a quarter of the memory. The global categories are never freed.
    categories = pl.Categories.random()
    chunks = [pl.Series(dtype=pl.Categorical(categories))]
    for batch in clauses.iter_slices(_CLAUSES_PER_CALL):
        text = _CLAUSE_TERMINATOR.join(batch["clause"]) + _CLAUSE_TERMINATOR
        chunk = pl.Series(segmenter.jieba.cut(text, False))
        chunks.append(chunk.set(chunk == _CLAUSE_TERMINATOR, None).cast(pl.Categorical(categories)))
    tokens = pl.concat(chunks, rechunk=True)
    roles = assign_roles(categories.to_series(), segmenter).gather(tokens.to_physical())
    is_terminator = tokens.is_null()
    clause_indexes = is_terminator.cum_sum() - is_terminator
    return clauses.drop("clause")[clause_indexes].with_columns(token=tokens, role=roles)
