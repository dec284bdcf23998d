"""`extract` against its peers, across input formats, and at ten times the input size."""

import filecmp
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from benchmarks import exports, table
from benchmarks.checks import check_ids, check_keywords
from benchmarks.context import BenchmarkContext
from benchmarks.corpus import MILLION
from benchmarks.errors import require_condition
from benchmarks.timing import CPU_COUNT

_SEGMENTATION_SCRIPT = Path(__file__).parent.with_name("segmentation_baseline.py")
_EXPORTERS = {
    "CSV": exports.export_csv,
    "GBK CSV": exports.export_gbk_csv,
    "JSON Lines": exports.export_json_lines,
    "gzip": exports.export_gzip,
}


def measure_against_sklearn(context: BenchmarkContext) -> Iterator[str]:
    """Also measure the default weighting, and the ratio of segmentation time to total time."""
    corpus = context.corpus
    extract, peer = context.time_against_sklearn(corpus.get_small_day(), "jieba", 1)
    yield table.format_speedup(extract, peer, min_ratio=3)
    extract, peer = context.time_against_sklearn(corpus.get_real_comments(), "rjieba", CPU_COUNT)
    yield table.format_speedup(extract, peer, min_ratio=3)

    comments = corpus.generate_comments()
    default_output_path = context.directory / "default.tsv"
    label = f"`extract`, {comments} with the default weighting"
    default_extract = context.build_command(
        label, "hotwords", "extract", comments.path, "-o", default_output_path
    )
    arguments = (_SEGMENTATION_SCRIPT, comments.path, str(CPU_COUNT))
    label = "rjieba's segmentation alone, on every core"
    segmentation = context.build_command(label, sys.executable, *arguments)
    extract, peer = context.time_against_sklearn(
        comments, "rjieba", CPU_COUNT, default_extract, segmentation
    )
    check_ids(comments, default_output_path)
    yield table.format_speedup(extract, peer, min_ratio=4)
    yield table.format_speedup(default_extract, peer, min_ratio=3)
    yield table.format_time_ratio(segmentation, extract)


def measure_against_slow_peers(context: BenchmarkContext) -> Iterator[str]:
    """Compare with pure-Python jieba and with PySpark, on the real comments."""
    comments, output_directory = context.corpus.get_real_comments(), context.directory / "spark"
    python = context.options.spark_python or (find_spec("pyspark") and sys.executable)
    if not python:
        yield table.format_speedup(*context.time_against_sklearn(comments, "jieba", 1))
        yield table.format_skipped("PySpark", "it is not installed; pass --spark-python")
        return
    version = context.run_untimed(python, "-c", "import pyspark; print(pyspark.__version__)")
    arguments = (context.options.peers / "spark_peer.py", comments.path, output_directory)
    spark = context.build_command(f"PySpark {version.strip()} with rjieba", python, *arguments)
    extract, jieba = context.time_against_sklearn(comments, "jieba", 1, spark)
    yield table.format_speedup(extract, jieba)
    require_condition((output_directory / "_SUCCESS").exists(), "PySpark wrote no _SUCCESS file")
    yield table.format_speedup(extract, spark)


def measure_formats(context: BenchmarkContext) -> Iterator[str]:
    """Compare each input format with plain lines, on the same comments."""
    comments = context.corpus.generate_comments()
    baseline, expected_path = context.build_extract_command(comments, variant="as plain lines")
    cases = [
        context.build_extract_command(comments, input_path=export(comments), variant=f"as {name}")
        for name, export in _EXPORTERS.items()
    ]
    context.time_commands(baseline, *(command for command, _ in cases))
    check_keywords(comments, expected_path)
    for command, output_path in cases:
        require_condition(
            filecmp.cmp(output_path, expected_path, shallow=False),
            f"the output of {command.label} differs from that of plain lines",
        )
        yield table.format_time_ratio(command, baseline, max_ratio=1.5)


def measure_scaling(context: BenchmarkContext) -> Iterator[str]:
    """Compare the time and the process tree's peak memory at 10M and 1M comments."""
    baseline_comments = context.corpus.generate_comments()
    large_comments = context.corpus.generate_comments(10 * MILLION)
    baseline, baseline_output_path = context.build_extract_command(baseline_comments)
    large_extract, large_output_path = context.build_extract_command(large_comments)
    context.time_commands(baseline, large_extract, measure_memory=True)
    check_keywords(baseline_comments, baseline_output_path)
    check_keywords(large_comments, large_output_path)
    yield table.format_time_ratio(large_extract, baseline, max_ratio=11)
    yield table.format_peak_memory(large_extract, baseline, max_bytes=1e9)
