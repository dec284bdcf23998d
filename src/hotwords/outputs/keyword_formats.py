"""The registry of output formats for `extract` and `show`."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import IO, Any, NamedTuple

import polars as pl

from hotwords.errors import SettingsError
from hotwords.model.score_format import format_scores
from hotwords.model.tables import COMMENT_KEYWORDS, SCORE_DECIMALS
from hotwords.tfidf.scores import Keywords
from hotwords.utils.frame_files import write_parquet
from hotwords.utils.series import group_by_row, join_by_row
from hotwords.utils.spreadsheet_csv import encode_csv
from hotwords.utils.tsv import encode_tsv

DEFAULT_TOP = 10

# Applies a function to each batch, possibly on several threads, and yields the results in order.
type MapBatches = Callable[[Callable[[Keywords], Any]], Iterable[Any]]


class KeywordFormat[Encoded](NamedTuple):
    encode_batch: Callable[[Keywords], Encoded]  # Runs on worker threads.
    write_batches: Callable[[IO[bytes], Iterable[Encoded]], None]


@dataclass(frozen=True)
class KeywordSelection:
    """The options `top` and `all_words`."""

    top: int | None = None
    all_words: bool = False

    def __post_init__(self) -> None:
        if self.top is not None and self.top < 1:
            raise SettingsError(f"--top must be 1 or more, not {self.top}")

    def filter_batch(self, keywords: Keywords) -> Keywords:
        limit = self.top if self.all_words else self.top or DEFAULT_TOP
        return keywords.select_top(limit, self.all_words)


def collect_keywords(map_batches: MapBatches, selection: KeywordSelection) -> pl.DataFrame:
    tables: Iterable[pl.DataFrame] = map_batches(
        lambda batch: selection.filter_batch(batch).to_table()
    )
    return pl.concat(tables)


def write_keywords(
    map_batches: MapBatches, selection: KeywordSelection, stream: IO[bytes], format_name: str
) -> None:
    encode_batch, write_batches = KEYWORD_FORMATS[format_name]
    write_batches(stream, map_batches(lambda batch: encode_batch(selection.filter_batch(batch))))


def _encode_tsv_batch(keywords: Keywords) -> bytes:
    comments, entries = keywords.comments, keywords.entries
    pairs = entries.select(pl.concat_str("word", format_scores(entries["score"]), separator=":"))
    words = join_by_row(entries["row"], pairs.to_series(), len(comments), "\t")
    ids = comments["comment_id"].str.replace_many(["\t", "\n", "\r"], [r"\t", r"\n", r"\r"])
    line = pl.concat_str(ids, words.replace("", None), separator="\t", ignore_nulls=True)
    return encode_tsv(pl.select(line))


def _encode_csv_batch(keywords: Keywords) -> bytes:
    return encode_csv(keywords.to_table(), include_header=False, float_precision=SCORE_DECIMALS)


def _encode_jsonl_batch(keywords: Keywords) -> bytes:
    comments, entries = keywords.comments, keywords.entries
    structs = entries.select("word", "score", "count").to_struct()
    words = group_by_row(entries["row"], structs, len(comments))
    lines = comments.select(id="comment_id", topic="topic", keywords=words)
    buffer = io.BytesIO()
    # A comment without a topic has no `topic` key.
    for _, group in lines.group_by(pl.col("topic").is_null().rle_id(), maintain_order=True):
        (group.drop("topic") if group["topic"].has_nulls() else group).write_ndjson(buffer)
    return buffer.getvalue()


def _write_chunks(stream: IO[bytes], chunks: Iterable[bytes]) -> None:
    stream.writelines(chunks)


def _write_csv_chunks(stream: IO[bytes], chunks: Iterable[bytes]) -> None:
    stream.write(encode_csv(COMMENT_KEYWORDS.to_frame()))
    stream.writelines(chunks)


def _write_parquet_tables(stream: IO[bytes], tables: Iterable[pl.DataFrame]) -> None:
    write_parquet(tables, COMMENT_KEYWORDS, stream)


KEYWORD_FORMATS: dict[str, KeywordFormat[Any]] = {
    "tsv": KeywordFormat(_encode_tsv_batch, _write_chunks),
    "csv": KeywordFormat(_encode_csv_batch, _write_csv_chunks),
    "jsonl": KeywordFormat(_encode_jsonl_batch, _write_chunks),
    "parquet": KeywordFormat(Keywords.to_table, _write_parquet_tables),
}
