"""The analysis commands on a month of published days, against `extract` on one day."""

import os
import shutil
from collections.abc import Iterator
from datetime import date, timedelta

import polars as pl

from benchmarks import exports, table
from benchmarks.checks import check_ids
from benchmarks.context import CLASSIC_WEIGHTING, DAY, BenchmarkContext
from benchmarks.corpus import CommentFile
from benchmarks.errors import require_condition

_DAY_COUNT = 30
_START_DAY = DAY - timedelta(days=_DAY_COUNT - 1)
# Appended to one in 50 of the last day's comments, so that `trending` has a result.
_TRENDING_WORD = "长颈鹿"


def measure_queries(context: BenchmarkContext) -> Iterator[str]:
    comments = context.corpus.generate_comments()
    comment_id = _publish_month(context, comments)
    # The arguments, a string expected in the output, and the maximum time ratio.
    queries = [
        (["top"], _TRENDING_WORD, 0.2),
        (["top", "--from", str(_START_DAY)], f"{_DAY_COUNT * comments.count:,} comments", 0.2),
        (["trending"], _TRENDING_WORD, 0.2),
        (["explain", "--id", comment_id], _TRENDING_WORD, 0.2),
        (["explain", "--word", _TRENDING_WORD], str(_START_DAY), 0.2),
        (["report"], _TRENDING_WORD, None),
    ]
    commands = [
        context.build_command(
            f"`{' '.join(arguments[:2])}`, {_DAY_COUNT} days of {comments}", "hotwords", *arguments
        )
        for arguments, _, _ in queries
    ]
    extract, output_path = context.build_extract_command(comments)
    context.time_commands(extract, *commands)
    check_ids(comments, output_path)
    for command, (_, expected_text, max_ratio) in zip(commands, queries, strict=True):
        require_condition(
            command.stdout and expected_text in command.stdout + command.stderr,
            f"the output of {command.label} does not contain {expected_text!r}",
        )
        yield table.format_time_ratio(command, extract, max_ratio)


def _publish_month(context: BenchmarkContext, comments: CommentFile) -> str:
    """Publish the first and last day, and copy the first to the days between.

    Return the id of a comment that contains _TRENDING_WORD.
    """
    is_trending = pl.int_range(pl.len()) % 50 == 0
    text = pl.when(is_trending).then(pl.col("text") + f"，{_TRENDING_WORD}").otherwise("text")
    rows_by_day = {
        _START_DAY: exports.build_history(comments, _START_DAY, 1),
        DAY: exports.build_history(comments, DAY, 1).with_columns(text=text),
    }
    for day, rows in rows_by_day.items():
        rows.write_csv(context.create_input_directory(day) / "comments.csv")
        context.run_untimed("hotwords", "run", "--day", str(day), "--weighting", CLASSIC_WEIGHTING)
    for day_offset in range(1, _DAY_COUNT - 1):
        _link_day(context, _START_DAY, _START_DAY + timedelta(days=day_offset))
    return rows_by_day[DAY].filter(is_trending)["id"][-1]


def _link_day(context: BenchmarkContext, source_day: date, target_day: date) -> None:
    """Copy a published day with hard links, because a month of copies takes gigabytes."""
    partitions = context.directory.glob(f"warehouse/*/dt={source_day}")
    for source in [context.directory / f"attempts/{source_day}", *partitions]:
        target = source.with_name(source.name.replace(str(source_day), str(target_day)))
        shutil.copytree(source, target, copy_function=os.link)
