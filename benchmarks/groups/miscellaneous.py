"""The remaining entry points and input types. These benchmarks have no targets."""

import sys
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from benchmarks import exports, table
from benchmarks.checks import check_ids, check_keywords
from benchmarks.context import CLASSIC_WEIGHTING, DAY, BenchmarkContext
from benchmarks.errors import require_condition
from benchmarks.groups.pipeline import measure_dag
from benchmarks.timing import CPU_COUNT

_API_SOURCE = (
    "import sys, hotwords; "
    f"print(len(hotwords.extract(sys.argv[1], all_words=True, weighting={CLASSIC_WEIGHTING!r})))"
)
_MAX_DICTIONARY_ENTRIES = 100_000


def measure_all(context: BenchmarkContext) -> Iterator[str]:
    yield _measure_help(context)
    yield from measure_dag(context)
    yield from _measure_against_extract(context)
    yield _measure_xlsx(context)
    yield _measure_long_reviews(context)


def _measure_help(context: BenchmarkContext) -> str:
    command = context.build_command("`hotwords --help`", "hotwords", "--help")
    baseline = context.build_command("Python's startup", sys.executable, "-c", "pass")
    context.time_commands(command, baseline)
    require_condition("extract" in command.stdout, "--help does not list the commands")
    return table.format_time_ratio(command, baseline)


def _measure_against_extract(context: BenchmarkContext) -> Iterator[str]:
    """Compare the Python API, a user dictionary, `import` and `learn` with `extract`."""
    comments = context.corpus.get_real_comments()
    dictionary_path, learned_path, history_path = (
        context.directory / name for name in ("dictionary", "learned", "history.csv")
    )
    entry_count = _write_dictionary(context.corpus.texts, dictionary_path)
    exports.build_history(comments, DAY, 30).write_csv(history_path)

    extract, output_path = context.build_extract_command(comments)
    variant = f"with a dictionary of {entry_count:,} words"
    dictionary_extract, dictionary_output_path = context.build_extract_command(
        comments, "--dictionary", dictionary_path, variant=variant
    )
    label = f"`hotwords.extract()` to a frame, {comments}"
    api = context.build_command(label, sys.executable, "-c", _API_SOURCE, comments.path)
    learn = context.build_command(
        f"`learn`, {comments}", "hotwords", "learn", comments.path, "-o", learned_path
    )
    import_command = context.build_command(
        f"`import`, {comments} of 30 days", "hotwords", "import", history_path
    )
    import_command.setup = lambda: context.delete_directories("inbox")
    commands = (api, dictionary_extract, import_command, learn)
    context.time_commands(extract, *commands)

    keyword_count = check_keywords(comments, output_path)
    require_condition(
        int(api.stdout) == keyword_count,
        f"the frame has {api.stdout.strip()} rows, expected {keyword_count}",
    )
    require_condition(
        check_keywords(comments, dictionary_output_path, check_segmentation=False) != keyword_count,
        "--dictionary did not change the number of keywords",
    )
    imported_paths = context.directory.glob("inbox/*/*.jsonl")
    imported_count = sum(path.read_bytes().count(b"\n") for path in imported_paths)
    require_condition(
        imported_count == comments.count, f"import wrote {imported_count:,} of {comments}"
    )
    require_condition(learned_path.is_file(), "learn wrote no dictionary")
    for command in commands:
        yield table.format_time_ratio(command, extract)


def _write_dictionary(texts: pl.Series, path: Path) -> int:
    """Write character n-grams of `texts`, so that every entry matches, and return their count."""
    ngrams = texts.str.extract_all(r"[\u4e00-\u9fff]{3,4}").explode().drop_nulls()
    entries = ngrams.unique(maintain_order=True).head(_MAX_DICTIONARY_ENTRIES)
    path.write_text("\n".join(entries), encoding="utf-8")
    return len(entries)


def _measure_xlsx(context: BenchmarkContext) -> str:
    comments = context.corpus.generate_comments(100_000)
    command, output_path = context.build_extract_command(
        comments, input_path=exports.export_xlsx(comments), variant="as xlsx"
    )
    baseline, baseline_path = context.build_extract_command(comments, variant="as plain lines")
    context.time_commands(command, baseline)
    check_keywords(comments, output_path)
    check_ids(comments, baseline_path)
    return table.format_time_ratio(command, baseline)


def _measure_long_reviews(context: BenchmarkContext) -> str:
    reviews = context.corpus.generate_reviews(10_000)
    return table.format_speedup(*context.time_against_sklearn(reviews, "rjieba", CPU_COUNT))
