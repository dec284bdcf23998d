"""The result of `top` and `trending`, as a frame and as a terminal table."""

import logging
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from hotwords.analysis.formatting import format_excerpt
from hotwords.analysis.queries import log_warnings
from hotwords.analysis.ranking.grouping import ScoredWord
from hotwords.outputs.row_formats import format_table, sanitize_line

log = logging.getLogger(__name__)

_MAX_EXAMPLE_LENGTH = 26
_MAX_RELATED_WORDS_LENGTH = 14
_RESULT_SCHEMA = pl.Schema(
    {
        "word": pl.String(),
        "comments": pl.Int64(),
        "texts": pl.Int64(),
        "exact": pl.Boolean(),
        "pasted": pl.Boolean(),
        "root": pl.String(),
        "expected": pl.Float64(),
        "score": pl.Float64(),
        "with": pl.String(),
        "example": pl.String(),
    }
)


class RankingRow(NamedTuple):
    phrase: str  # `base_token.word`, expanded with its usual neighbors.
    comment_count: int
    distinct_text_count: int
    is_exact: bool  # False if the two counts are estimated from a sample.
    is_near_duplicate: bool  # Whether most of its comments are edited copies of one long text.
    base_token: ScoredWord
    related_words: list[str]  # Other words whose scores come from the same comments.
    examples: list[str]

    def format_growth_ratio(self) -> str:
        token = self.base_token
        if not token.expected_count:
            return "new"
        return f"×{token.distinct_text_count / token.expected_count:.1f}"


@dataclass(frozen=True)
class Ranking:
    title: str
    rows: list[RankingRow]
    warnings: list[str]
    is_trend: bool

    def log_summary(self) -> None:
        log_warnings(self.warnings)
        log.info("%s", sanitize_line(self.title))
        if not self.rows:
            log.info("no word rose by more than chance" if self.is_trend else "no word stands out")

    def to_frame(self) -> pl.DataFrame:
        return convert_rows_to_frame(self.rows)

    def render_text(self) -> str:
        if not self.rows:
            return ""
        table = pl.DataFrame([_format_cells(row) for row in self.rows])
        if not self.is_trend:
            table = table.drop("rise")
        return format_table(table, right_aligned=("comments", "texts", "rise"))


def convert_rows_to_frame(rows: list[RankingRow]) -> pl.DataFrame:
    records = [
        {
            "word": row.phrase,
            "comments": row.comment_count,
            "texts": row.distinct_text_count,
            "exact": row.is_exact,
            "pasted": row.is_near_duplicate,
            "root": row.base_token.word,
            "expected": round(row.base_token.expected_count, 1),
            "score": round(row.base_token.score, 1),
            "with": "、".join(row.related_words) or None,
            "example": row.examples[0] if row.examples else None,
        }
        for row in rows
    ]
    return pl.DataFrame(records, _RESULT_SCHEMA)


def _format_cells(row: RankingRow) -> dict[str, str | int]:
    count_prefix = "" if row.is_exact else "~"
    example = row.examples[0] if row.examples else ""
    return {
        "word": f"{row.phrase} (pasted)" if row.is_near_duplicate else row.phrase,
        "comments": f"{count_prefix}{row.comment_count:,}",
        "texts": f"{count_prefix}{row.distinct_text_count:,}",
        "rise": row.format_growth_ratio(),
        "score": round(row.base_token.score),
        "with": format_excerpt("、".join(row.related_words), _MAX_RELATED_WORDS_LENGTH),
        "example": format_excerpt(example, _MAX_EXAMPLE_LENGTH, row.phrase),
    }
