"""Formatting results as the rows of a Markdown table."""

import platform
from importlib.metadata import version
from pathlib import Path

import psutil

from benchmarks.timing import CPU_COUNT, MAX_SECONDS_TO_REPEAT, Command

_COLUMNS = ("benchmark", "baseline", "result", "baseline result", "ratio", "target", "met")
_PACKAGES = ("hotwords", "polars", "rjieba", "jieba", "scikit-learn")


def format_header(corpus_path: Path, seed: int, repeat_count: int) -> str:
    gigabytes = psutil.virtual_memory().total / 1e9
    versions = ", ".join(f"{name} {version(name)}" for name in _PACKAGES)
    return (
        f"{CPU_COUNT} cores, {gigabytes:.0f} GB, {platform.system()} {platform.machine()}. "
        f"Python {platform.python_version()}, {versions}.\n"
        f"{corpus_path.name}, seed {seed}. Wall time including startup; the best of "
        f"{repeat_count}, or one run if it takes over {MAX_SECONDS_TO_REPEAT} s.\n\n"
        f"{_format_row(*_COLUMNS)}\n{'|---' * len(_COLUMNS)}|"
    )


def format_speedup(command: Command, baseline: Command, min_ratio: float | None = None) -> str:
    ratio = baseline.best_seconds / command.best_seconds
    target = _format_target(f"≥ {min_ratio:g}×", ratio >= min_ratio) if min_ratio else ()
    return _format_row(*_format_times(command, baseline), f"{ratio:.2f}× as fast", *target)


def format_time_ratio(command: Command, baseline: Command, max_ratio: float | None = None) -> str:
    ratio = command.best_seconds / baseline.best_seconds
    target = _format_target(f"≤ {max_ratio:g}×", ratio <= max_ratio) if max_ratio else ()
    return _format_row(*_format_times(command, baseline), f"{ratio:.2f}× the time", *target)


def format_peak_memory(command: Command, baseline: Command, max_bytes: float) -> str:
    peak_bytes, baseline_bytes = command.peak_bytes, baseline.peak_bytes
    sizes = (f"{size / 1e6:,.0f} MB" for size in (peak_bytes, baseline_bytes))
    ratio = f"{peak_bytes / baseline_bytes:.2f}× the memory" if baseline_bytes else ""
    target = _format_target(f"< {max_bytes / 1e6:,.0f} MB", peak_bytes < max_bytes)
    return _format_row(f"peak memory of {command.label}", baseline.label, *sizes, ratio, *target)


def format_latency(label: str, milliseconds: float, max_milliseconds: float) -> str:
    target = _format_target(f"< {max_milliseconds:g} ms", milliseconds < max_milliseconds)
    return _format_row(label, "", f"{milliseconds:.2f} ms", "", "", *target)


def format_skipped(label: str, reason: str) -> str:
    return _format_row(label, f"skipped: {reason}")


def _format_times(command: Command, baseline: Command) -> tuple[str, ...]:
    times = f"{command.best_seconds:.2f} s", f"{baseline.best_seconds:.2f} s"
    return command.label, baseline.label, *times


def _format_target(target: str, is_met: bool) -> tuple[str, ...]:
    return target, "yes" if is_met else "**no**"


def _format_row(*cells: str) -> str:
    return f"| {' | '.join(cells + ('',) * (len(_COLUMNS) - len(cells)))} |"
