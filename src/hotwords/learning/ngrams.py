"""Counting recurring n-grams of tokens, and computing their association statistics."""

import polars as pl

_MAX_NGRAM_SIZE = 6  # In tokens. An unknown name has one token per character.


def find_recurring_ngrams(tokens: pl.DataFrame) -> pl.DataFrame:
    """Return the recurring n-grams without function words, except those with a constant neighbor.

    word                 the concatenated tokens, two or more
    roles                their concatenated roles
    count                the number of its occurrences
    distinct_text_count  the number of texts that contain it
    article_ratio        the ratio of its occurrences that are in articles
    is_headline          whether an occurrence is in an article's first or last sentence
    duplicate_ratio      the ratio of all its occurrences that were removed as duplicate clauses
    neighbor_ratio       the ratio next to its most frequent neighbor, on either side
    cohesion             count / √(prefix count × suffix count), minimized over the split points
    lift                 count / the count expected if that prefix and suffix were independent
    """
    occurrences_by_size, counts_by_size = _count_ngrams(tokens["token"])
    ngrams = pl.concat(
        _compute_statistics(tokens, occurrences_by_size[size], counts_by_size, size)
        for size in range(2, _MAX_NGRAM_SIZE + 1)
    )
    # The same characters may be segmented in two ways.
    return ngrams.sort("count", "cohesion", "roles", descending=True).unique("word", keep="first")


def _count_ngrams(tokens: pl.Series) -> tuple[dict[int, pl.DataFrame], dict[int, pl.Series]]:
    """Return two mappings by n-gram size.

    The first has the `start` index, `key` and `count` of each occurrence of a recurring n-gram. The
    second has, for each token index, the count of the recurring n-gram that starts there, or 0.
    """
    codes = tokens.to_physical().cast(pl.UInt64)
    occurrences_by_size, counts_by_size = {}, {}
    ngrams = codes.to_frame("key").with_row_index("start").drop_nulls()
    for size in range(1, _MAX_NGRAM_SIZE + 2):
        ngrams = ngrams.with_columns(count=pl.len().over("key")).filter(pl.col("count") > 1)
        counts = pl.zeros(len(tokens), pl.UInt32, eager=True)
        counts.scatter(ngrams["start"], ngrams["count"])
        occurrences_by_size[size], counts_by_size[size] = ngrams, counts
        # An (n+1)-gram can recur only if both of the n-grams that it contains do.
        ngrams = ngrams.filter(counts.gather(ngrams["start"] + 1) > 1)
        next_codes = codes.gather(ngrams["start"] + size)
        ngrams = ngrams.select("start", key=pl.col("key").hash() ^ next_codes)
    return occurrences_by_size, counts_by_size


def _compute_statistics(
    tokens: pl.DataFrame, occurrences: pl.DataFrame, counts_by_size: dict[int, pl.Series], size: int
) -> pl.DataFrame:
    # N-grams with a function word were counted only to find the neighbors of shorter n-grams.
    has_function_word = (tokens["role"] == "x").fill_null(False).cast(pl.UInt8).rolling_max(size)
    occurrences = occurrences.filter(has_function_word.gather(occurrences["start"] + size - 1) == 0)
    starts, extension_counts = occurrences["start"], counts_by_size[size + 1]
    clause_columns = tokens.select("text_index", "is_article", "is_headline", "clause_count")
    ngrams = (
        occurrences.hstack(clause_columns[starts])
        .with_columns(
            left_count=extension_counts.shift(fill_value=0).gather(starts),
            right_count=extension_counts.gather(starts),
        )
        .group_by("key")
        .agg(
            pl.col("start", "count").first(),
            article_ratio=pl.col("is_article").mean(),
            is_headline=pl.col("is_headline").any(),
            duplicate_ratio=1 - pl.len() / pl.col("clause_count").sum(),
            distinct_text_count=pl.col("text_index").n_unique(),
            neighbor_ratio=pl.max_horizontal("left_count", "right_count").max() / pl.len(),
        )
        .filter(pl.col("neighbor_ratio") < 1)
    )
    starts = ngrams["start"]
    max_count_product = pl.max_horizontal(
        counts_by_size[prefix_size].gather(starts).cast(pl.Float64)
        * counts_by_size[size - prefix_size].gather(starts + prefix_size)
        for prefix_size in range(1, size)
    )
    return ngrams.drop("key", "start").with_columns(
        word=pl.concat_str(tokens["token"].gather(starts + offset) for offset in range(size)),
        roles=pl.concat_str(tokens["role"].gather(starts + offset) for offset in range(size)),
        cohesion=pl.col("count") / max_count_product.sqrt(),
        lift=pl.col("count") / max_count_product * tokens["token"].count(),
    )
