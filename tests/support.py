"""Helpers for the tests of every package."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hotwords.pipeline import fingerprint, jobs
from hotwords.pipeline.context import create_context
from hotwords.settings import load_settings

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "sample/comments.csv"
CLI_PATH = str(Path(sys.executable).with_name("hotwords"))


def require_dependency(is_available, name, install_command):
    """Skip the test unless `is_available`. In CI, fail instead."""
    if not is_available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {name}: {install_command}")


def find_python(version):
    """Return the executable of another Python version, such as "3.11"."""
    for candidate in (ROOT / f".tools/python{version}/bin/python", f"python{version}"):
        if shutil.which(candidate):
            command = [candidate, "-c", "import sys; print(sys.executable, end='')"]
            if executable := subprocess.run(command, capture_output=True, text=True).stdout:
                return executable
    return require_dependency(False, f"Python {version}", "scripts/system-packages interpreters")


def run_cli(*arguments, expect_failure=False, **options):
    """Run `hotwords` in a subprocess, and assert its exit status and that it has no traceback."""
    result = subprocess.run(
        [CLI_PATH, *map(str, arguments)], capture_output=True, text=True, timeout=600, **options
    )
    assert "Traceback" not in result.stderr
    assert bool(result.returncode) == expect_failure, result.stderr
    return result


def load_context(**settings):
    """Return a PipelineContext for the current environment variables."""
    return create_context(load_settings(**settings))


def set_algorithm_version(monkeypatch, version):
    """Make runs record `version`. They still execute the current algorithm."""
    for module in (fingerprint, jobs):
        monkeypatch.setattr(module, "ALGORITHM_VERSION", version)


def write_inbox_file(home, day, texts, name="comments.tsv"):
    """Write `id TAB text` lines to a day's inbox, from a list of texts or a mapping by id."""
    pairs = texts.items() if isinstance(texts, dict) else enumerate(texts, 1)
    path = Path(home) / "inbox" / str(day) / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{key}\t{text}\n" for key, text in pairs), encoding="utf-8")
    return path


def wait_until(condition, description, timeout_seconds=120, interval_seconds=0.1):
    """Poll until `condition()` is true, and return its value. The timeout only ends a hung test."""
    deadline = time.monotonic() + timeout_seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {description}"
        time.sleep(interval_seconds)
    return result
