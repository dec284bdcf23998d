"""The schemas of the published tables, from which Parquet files and Hive tables are created."""

import polars as pl

FORMAT_VERSION = 1
SCORE_DECIMALS = 5

# `time` is the wall-clock time in the configured zone, because Hive's TIMESTAMP has no zone.
COMMENTS = pl.Schema(
    {
        "comment_id": pl.String(),
        "topic": pl.String(),
        "time": pl.Datetime("ms"),
        "text": pl.String(),
    }
)
COMMENT_KEYWORDS = pl.Schema(
    {
        "comment_id": pl.String(),
        "topic": pl.String(),
        "word": pl.String(),
        "score": pl.Float64(),
        "count": pl.Int32(),
        "rank": pl.Int32(),
    }
)
WORD_STATS = pl.Schema(
    {"word": pl.String(), "df": pl.Int64(), "idf": pl.Float64(), "distinct_df": pl.Int64()}
)
TOPIC_WORDS = pl.Schema(
    {"topic": pl.String(), "word": pl.String(), "df": pl.Int64(), "distinct_df": pl.Int64()}
)
TOPIC_COUNTS = pl.Schema(
    {"topic": pl.String(), "comments": pl.Int64(), "distinct_texts": pl.Int64()}
)
RUNS = pl.Schema(
    {
        "attempt": pl.String(),
        "published_at": pl.Datetime("ms"),
        "rows_read": pl.Int64(),
        "kept": pl.Int64(),
        "repeated": pl.Int64(),
        "rejected": pl.Int64(),
        "distinct_texts": pl.Int64(),
        "topics": pl.List(pl.Struct(TOPIC_COUNTS)),
        "settings": pl.String(),
        "fingerprint": pl.String(),
        "format_version": pl.Int32(),
    }
)

# In the order of publishing: `runs` is last, because it names the attempt that readers get.
TABLES = {
    "comments": COMMENTS,
    "comment_keywords": COMMENT_KEYWORDS,
    "word_stats": WORD_STATS,
    "topic_words": TOPIC_WORDS,
    "runs": RUNS,
}
