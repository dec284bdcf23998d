"""The line formats of the document frequencies, which are the same on both engines."""

import polars as pl

from hotwords.model.tables import TOPIC_WORDS
from hotwords.utils.series import transform_where
from hotwords.utils.tsv import decode_tsv, encode_tsv

WORD_FREQUENCIES = pl.Schema({"word": pl.String, "df": pl.Int64, "distinct_df": pl.Int64})
# Further columns of the words' part, if the weighting extracts phrases.
USAGE_STATISTICS = pl.Schema(
    {
        "position_sum": pl.Int64,  # Of the first occurrence in each comment, in percent of L.
        "quoted_df": pl.Int64,  # The comments in which it first occurs alone in quotation marks.
        "tf": pl.Int64,  # Occurrences.
    }
)
NULL_MARKER = r"\N"  # Hive's default.
SHUFFLE_LINE_SEPARATOR = "\x04"  # Separates lines within one shuffle record.

# Characters that Hadoop or Hive would read as a delimiter or as NULL. `%` is unescaped last.
ESCAPES = {
    character: f"%{ord(character):02X}" for character in f"\t\n\r{SHUFFLE_LINE_SEPARATOR}\\%"
}
_ESCAPED_CHARACTER = rf"[\t\n\r{SHUFFLE_LINE_SEPARATOR}\\%]"


def escape_fields(values: pl.Series) -> pl.Series:
    """Return ids or topics in a form that is safe in a tab-separated line."""
    mask = values.str.contains(_ESCAPED_CHARACTER)
    escaped = transform_where(values, mask, lambda subset: subset.str.replace_many(ESCAPES))
    return escaped.fill_null(NULL_MARKER)


def unescape_fields(fields: pl.Series) -> pl.Series:
    replacements = {code: character for character, code in ESCAPES.items()}
    fields = fields.set(fields == NULL_MARKER, None)
    mask = fields.str.contains("%", literal=True)
    return transform_where(fields, mask, lambda subset: subset.str.replace_many(replacements))


def encode_topic_frequencies(frequencies: pl.DataFrame) -> bytes:
    return encode_tsv(frequencies.with_columns(escape_fields(frequencies["topic"])))


def decode_topic_frequencies(content: bytes) -> pl.DataFrame:
    frequencies = decode_tsv(content, TOPIC_WORDS)
    return frequencies.with_columns(unescape_fields(frequencies["topic"]))


def get_word_frequency_schema(has_usage_statistics: bool) -> pl.Schema:
    return pl.Schema(WORD_FREQUENCIES | (USAGE_STATISTICS if has_usage_statistics else {}))


def decode_word_frequencies(content: bytes, has_usage_statistics: bool) -> pl.DataFrame:
    return decode_tsv(content, get_word_frequency_schema(has_usage_statistics))
