"""Measuring the wall time and peak memory of subprocesses."""

import math
import os
import shlex
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.errors import require_condition

CPU_COUNT = os.process_cpu_count() or 1
MAX_SECONDS_TO_REPEAT = 15  # A slower command is run only once.
_MEMORY_SAMPLE_INTERVAL_SECONDS = 0.2


@dataclass
class Command:
    """A command, with the measurements of all its runs and the output of the last."""

    label: str
    arguments: Sequence[str | Path]
    working_directory: Path
    environment: Mapping[str, str]
    setup: Callable[[], object] = lambda: None  # Called before each run, and not timed.
    best_seconds: float = math.inf
    peak_bytes: int = 0
    stdout: str = ""
    stderr: str = ""

    def run(self, *, measure_memory: bool = False) -> None:
        self.setup()
        arguments = list(map(str, self.arguments))
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            start_time = time.perf_counter()
            with subprocess.Popen(
                arguments,
                cwd=self.working_directory,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
            ) as child:
                try:
                    if measure_memory:
                        threading.Thread(
                            target=self._poll_memory, args=[child], daemon=True
                        ).start()
                    child.wait()
                    self.best_seconds = min(self.best_seconds, time.perf_counter() - start_time)
                finally:
                    child.terminate()
            stdout.seek(0)
            stderr.seek(0)
            self.stdout = stdout.read().decode(errors="replace")
            self.stderr = stderr.read().decode(errors="replace")
        output_tail = self.stdout[-2000:] + self.stderr[-2000:]
        require_condition(child.returncode == 0, f"{shlex.join(arguments)} failed:\n{output_tail}")

    def _poll_memory(self, child: subprocess.Popen[bytes]) -> None:
        while child.returncode is None:
            with suppress(psutil.Error):  # A process exited while it was being sampled.
                self.peak_bytes = max(self.peak_bytes, _measure_memory(psutil.Process(child.pid)))
            time.sleep(_MEMORY_SAMPLE_INTERVAL_SECONDS)


def _measure_memory(parent: psutil.Process) -> int:
    """Return the process tree's PSS, which counts a shared page once, or else its RSS."""
    usages = (process.memory_full_info() for process in [parent, *parent.children(recursive=True)])
    return sum(getattr(usage, "pss", usage.rss) for usage in usages)


def time_commands(
    commands: Sequence[Command], repeat_count: int, *, measure_memory: bool = False
) -> None:
    """Interleave the runs of `commands`, so that background load affects them equally."""
    for iteration in range(repeat_count):
        for command in commands:
            if iteration == 0 or command.best_seconds <= MAX_SECONDS_TO_REPEAT:
                command.run(measure_memory=measure_memory)
