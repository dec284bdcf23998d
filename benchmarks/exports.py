"""Exports of a comment file to other input formats, cached in the same directory."""

import gzip
from collections.abc import Callable
from datetime import date, datetime, time
from pathlib import Path

import polars as pl
import xlsxwriter

from benchmarks.corpus import CommentFile, write_if_missing

_TOPIC_COUNT = 1_000


def _export_rows(
    comments: CommentFile, suffix: str, write_rows: Callable[[pl.DataFrame, Path], object]
) -> Path:
    return write_if_missing(
        comments.path.with_suffix(suffix),
        lambda path: write_rows(comments.scan_rows().collect(), path),
    )


def export_csv(comments: CommentFile) -> Path:
    return _export_rows(comments, ".csv", pl.DataFrame.write_csv)


def export_gbk_csv(comments: CommentFile) -> Path:
    """Encode as GB18030, the superset of GBK that also covers characters such as emoji."""
    return _export_rows(
        comments,
        ".gbk.csv",
        lambda rows, path: path.write_bytes(rows.write_csv().encode("gb18030")),
    )


def export_json_lines(comments: CommentFile) -> Path:
    return _export_rows(comments, ".jsonl", pl.DataFrame.write_ndjson)


def export_gzip(comments: CommentFile) -> Path:
    return write_if_missing(
        comments.path.with_suffix(".tsv.gz"),
        lambda path: path.write_bytes(gzip.compress(comments.path.read_bytes(), 6)),
    )


def export_xlsx(comments: CommentFile) -> Path:
    def write_workbook(rows: pl.DataFrame, path: Path) -> None:
        options = {"strings_to_formulas": False, "strings_to_urls": False}
        with xlsxwriter.Workbook(path, options) as workbook:
            rows.write_excel(workbook)

    return _export_rows(comments, ".xlsx", write_workbook)


def build_history(comments: CommentFile, start_day: date, day_count: int) -> pl.DataFrame:
    """Add a `time` that is uniform over `day_count` days, and a log-uniform `topic`."""
    row_index = pl.int_range(pl.len())
    elapsed = pl.duration(seconds=row_index * day_count * 86_400 // pl.len())
    topic_number = (_TOPIC_COUNT ** (row_index.shuffle(seed=0) / pl.len())).cast(pl.Int32)
    return (
        comments.scan_rows()
        .collect()
        .with_columns(
            topic=pl.format("topic-{}", topic_number),
            time=(pl.lit(datetime.combine(start_day, time())) + elapsed).dt.strftime("%F %T"),
        )
    )
