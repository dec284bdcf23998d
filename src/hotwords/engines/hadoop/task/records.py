"""Batches as the tab-separated records of Hadoop Streaming, with one line per comment."""

import polars as pl

from hotwords.model.part_files import escape_fields, unescape_fields
from hotwords.model.score_format import format_scores
from hotwords.model.tables import COMMENT_KEYWORDS
from hotwords.text.phrase_candidates import IS_PHRASE
from hotwords.tfidf.scores import Keywords
from hotwords.tfidf.term_counts import TermCounts
from hotwords.tfidf.weightings import WEIGHTINGS
from hotwords.utils.series import factorize_strings, join_by_row
from hotwords.utils.tsv import decode_tsv, encode_tsv

# No word contains either of these.
ITEM_SEPARATOR, FIELD_SEPARATOR = "\x02", "\x03"

_TEXT, _INTEGER = pl.String(), pl.Int64()
# Ids and topics stay escaped from staging to the Hive view. `position` is the index in the input.
STAGED = pl.Schema({"position": _INTEGER, "comment_id": _TEXT, "topic": _TEXT, "text": _TEXT})
COUNTED = pl.Schema(
    {
        "topic": _TEXT,
        "position": _INTEGER,
        "comment_id": _TEXT,
        "length": _INTEGER,
        "locations": _TEXT,  # One for each term, or empty if the weighting extracts no phrases.
        "terms": _TEXT,
    }
)
COUNTED_WITH_SIGNATURE = pl.Schema({"signature": pl.UInt64(), **COUNTED})
COUNTED_WITH_DUPLICATE_LEVEL = pl.Schema({"duplicate_level": pl.UInt8(), **COUNTED})

# The third job's output: the comment's columns, then a list of structs of the others.
COMMENT_KEY = ("comment_id", "topic")
KEYWORD_FIELDS = pl.Schema(
    {name: dtype for name, dtype in COMMENT_KEYWORDS.items() if name not in COMMENT_KEY}
)
_SCORED = pl.Schema(dict.fromkeys([*COMMENT_KEY, "keywords"], _TEXT))


def encode_staged_comments(comments: pl.DataFrame, start_position: int) -> bytes:
    return encode_tsv(
        comments.select(
            pl.int_range(pl.len()) + start_position,
            escape_fields(comments["comment_id"]).alias("comment_id"),
            escape_fields(comments["topic"]),
            # Normalization treats a vertical tab like these delimiters. With a space it could skip
            # the row, so `…` would be one token instead of three, which changes the locations.
            pl.col("text").str.replace_all(r"[\t\n\r]", "\v"),
        )
    )


def convert_counts_to_records(counts: TermCounts) -> pl.DataFrame:
    """Return the comments with the column `terms`: each word, and its count unless that is 1."""
    word, count = pl.col("word"), pl.col("count")
    word_with_count = pl.concat_str(word, count, separator=FIELD_SEPARATOR)
    terms = counts.terms.select(pl.when(count > 1).then(word_with_count).otherwise(word))
    items = terms.to_series().gather(counts.entries["term"])
    rows, comment_count = counts.entries["row"], counts.comments.height
    locations: pl.Series | pl.Expr = pl.lit("")
    if "location" in counts.entries:
        texts = counts.entries["location"].cast(pl.String)
        locations = join_by_row(rows, texts, comment_count, ITEM_SEPARATOR)
    joined = join_by_row(rows, items, comment_count, ITEM_SEPARATOR)
    return counts.comments.with_columns(locations=locations, terms=joined)


def convert_records_to_counts(records: pl.DataFrame, weighting_name: str) -> TermCounts:
    items = _split_items(records["terms"])
    distinct_items, codes = factorize_strings(items["item"])
    fields = distinct_items.str.splitn(FIELD_SEPARATOR, 2).struct.rename_fields(["word", "count"])
    terms = fields.struct.unnest().with_columns(
        pl.col("count").cast(pl.UInt32).fill_null(1),
        is_phrase=IS_PHRASE,
    )
    entries = items.select("row", term=codes)
    if WEIGHTINGS[weighting_name].extracts_phrases:
        locations = _split_items(records["locations"])["item"].cast(pl.UInt32)
        entries = entries.with_columns(location=locations)
    return TermCounts(records.drop("locations", "terms"), terms, entries)


def encode_keywords(keywords: Keywords) -> bytes:
    """Return lines whose last field Hive reads as an array of KEYWORD_FIELDS structs."""
    comments, entries = keywords.comments, keywords.rank_entries()
    fields = (_format_field(entries[name]) for name in KEYWORD_FIELDS)
    items = pl.select(pl.concat_str(fields, separator=FIELD_SEPARATOR)).to_series()
    joined = join_by_row(entries["row"], items, comments.height, ITEM_SEPARATOR)
    return encode_tsv(comments.with_columns(keywords=joined))


def _format_field(values: pl.Series) -> pl.Series:
    if values.dtype.is_float():
        return format_scores(values)
    if values.dtype.is_integer():
        # Counts and ranks are small and positive, so a lookup table is faster than a cast.
        values = values.fill_null(0)  # Written as the empty string, which Hive reads as NULL.
        lookup_table = pl.select(pl.int_range(pl.lit(values).max().fill_null(0) + 1)).to_series()
        return lookup_table.cast(pl.String).scatter(0, "").gather(values)
    return values


def decode_keywords(lines: bytes) -> Keywords:
    """Invert `encode_keywords`, and unescape the ids and topics."""
    records = decode_tsv(lines, _SCORED)
    fields = pl.col("item").str.splitn(FIELD_SEPARATOR, len(KEYWORD_FIELDS))
    entries = _split_items(records["keywords"]).select(
        "row", fields.struct.rename_fields(KEYWORD_FIELDS.names()).struct.unnest()
    )
    comments = pl.DataFrame([unescape_fields(records[name]) for name in COMMENT_KEY])
    return Keywords.from_ranked_entries(comments, entries.cast(KEYWORD_FIELDS, strict=False))


def _split_items(lists: pl.Series) -> pl.DataFrame:
    has_items = lists != ""
    items = {"row": has_items.arg_true(), "item": lists.filter(has_items).str.split(ITEM_SEPARATOR)}
    return pl.DataFrame(items).explode("item")
