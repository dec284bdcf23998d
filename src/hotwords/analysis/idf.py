"""`idf`: an idf table of the user's comments, in the format that jieba loads."""

import logging
from dataclasses import dataclass

import polars as pl

from hotwords.analysis.day_checks import check_segmentation
from hotwords.analysis.queries import log_warnings, resolve_scope
from hotwords.errors import HotwordsError
from hotwords.model.days import DayArgument
from hotwords.pipeline.context import PipelineContext
from hotwords.tfidf.document_frequencies import compute_idf
from hotwords.utils.tsv import encode_tsv

log = logging.getLogger(__name__)

_IDF_DECIMALS = 9  # As in jieba's builtin table.


@dataclass(frozen=True)
class IdfTable:
    date_label: str
    rows: pl.DataFrame  # word, df, idf

    def to_frame(self) -> pl.DataFrame:
        return self.rows

    def render_text(self) -> str:
        """Return `word idf` lines. Words with whitespace are omitted: jieba cannot parse them."""
        rows = self.rows.filter(~pl.col("word").str.contains(r"\s"))
        if rows.is_empty():
            raise HotwordsError(
                f"the comments of {self.date_label} have no words, and jieba cannot load an empty "
                "table; select other days"
            )
        line = pl.format("{} {}", "word", pl.col("idf").round(_IDF_DECIMALS))
        return encode_tsv(rows.select(line)).decode()


def query_idf(
    context: PipelineContext, *, day: DayArgument, first: DayArgument, last: DayArgument
) -> IdfTable:
    """Compute each word's idf, with N and df summed over the days."""
    scope = resolve_scope(context, day, first, last)
    log_warnings(check_segmentation(scope.days))
    log.info("%s: %s comments", scope.date_label, f"{scope.comment_count:,}")
    rows = (
        scope.word_counts.select("word", df="comment_count")
        .with_columns(compute_idf(scope.comment_count))
        .sort("df", "word", descending=[True, False])
    )
    return IdfTable(scope.date_label, rows)
