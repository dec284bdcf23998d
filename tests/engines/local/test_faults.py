"""After any fault, each table has the complete old or new day, and a retry succeeds."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import polars as pl
import psutil
import pytest

import hotwords
from hotwords.model.tables import TABLES
from hotwords.operations.clean import delete_garbage
from hotwords.utils.temporary_files import TEMPORARY_PREFIX
from tests.engines.suite import DAY
from tests.support import (
    CLI_PATH,
    ROOT,
    load_context,
    require_dependency,
    run_cli,
    wait_until,
    write_inbox_file,
)

OLD_TEXTS, NEW_TEXTS = {1: "钢琴"}, {1: "钢琴", 2: "吉他", 3: "夏天"}
# Large enough to start the process pool.
LARGE_INPUT = dict.fromkeys(range(4, 20004), "深夜听着钢琴看书" * 60)

SIGNAL_ON_RENAME_SCRIPT = """
import os, re, sys
from hotwords.cli.main import main
signal_number, path_pattern = int(sys.argv.pop(1)), sys.argv.pop(1)
def signal_on_rename(event, arguments):
    if event == "os.rename" and re.search(path_pattern, str(arguments[1])):
        os.kill(os.getpid(), signal_number)
sys.addaudithook(signal_on_rename)
main()
"""


def start_run_with_signal(signal_number, path_pattern):
    """Start a run that signals itself before it renames a file to a match of `path_pattern`."""
    script = [sys.executable, "-c", SIGNAL_ON_RENAME_SCRIPT, str(signal_number), path_pattern]
    return subprocess.Popen([*script, "run", "--day", str(DAY)], stderr=subprocess.PIPE, text=True)


@pytest.fixture
def stale_day(home, tmp_path, monkeypatch):
    """Publish DAY from OLD_TEXTS, and then replace its input with NEW_TEXTS."""
    (tmp_path / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))
    write_inbox_file(home, DAY, OLD_TEXTS)
    hotwords.run(DAY)
    write_inbox_file(home, DAY, NEW_TEXTS)


def read_comment_counts(home):
    """Return the comment count according to each of four tables, and according to `show`."""
    tables = {name: pl.read_parquet(home / "warehouse" / name / "*/*.parquet") for name in TABLES}
    # Each comment has one word, which no other comment has.
    row_counts = [tables[name].height for name in ("comments", "comment_keywords", "word_stats")]
    return [*row_counts, tables["runs"]["kept"].item(), hotwords.show().height]


def list_temporary_paths(directory):
    return list(directory.rglob(TEMPORARY_PREFIX + "*"))


@pytest.mark.parametrize(
    ("path_pattern", "expected_counts"),
    [
        ("staged/", [1, 1, 1, 1, 1]),
        ("term_frequency/_summary", [1, 1, 1, 1, 1]),
        ("document_frequency/_summary", [1, 1, 1, 1, 1]),
        ("tables/comment_keywords/data", [1, 1, 1, 1, 1]),
        ("/verified$", [1, 1, 1, 1, 1]),
        ("warehouse/comments", [1, 1, 1, 1, 1]),
        ("warehouse/word_stats", [3, 3, 1, 1, 1]),
        ("warehouse/runs", [3, 3, 3, 1, 1]),
        ("/published$", [3, 3, 3, 3, 3]),
    ],
)
def test_retry_after_sigkill_at_each_stage(
    home, tmp_path, stale_day, path_pattern, expected_counts
):
    assert start_run_with_signal(signal.SIGKILL, path_pattern).wait() == -signal.SIGKILL
    assert read_comment_counts(home) == expected_counts
    delete_garbage(load_context())
    hotwords.run(DAY)
    assert read_comment_counts(home) == [3] * 5
    assert not list_temporary_paths(tmp_path)


def test_interrupted_publish_is_resumed_even_if_the_rerun_fails(home, stale_day):
    assert start_run_with_signal(signal.SIGKILL, "warehouse/word_stats").wait() == -signal.SIGKILL
    (home / f"inbox/{DAY}/comments.tsv").unlink()
    run_cli("run", "--day", DAY, expect_failure=True)
    assert read_comment_counts(home) == [3] * 5


def test_later_staged_run_supersedes_a_concurrent_one(home, stale_day):
    earlier_run = start_run_with_signal(signal.SIGSTOP, "/verified$")
    wait_until(lambda: psutil.Process(earlier_run.pid).status() == "stopped", "the run to stop")
    write_inbox_file(home, DAY, NEW_TEXTS | {4: "前奏"})
    run_cli("run", "--day", DAY)
    earlier_run.send_signal(signal.SIGCONT)
    assert "a later attempt" in earlier_run.communicate()[1]
    assert read_comment_counts(home) == [4] * 5


def start_cli_with_workers(*arguments):
    """Return the CLI's process and its two workers, once they have started."""
    process = subprocess.Popen([CLI_PATH, *arguments, "--workers", "2"], stderr=subprocess.PIPE)

    def find_workers():
        assert process.poll() is None, process.stderr.read().decode()
        children = psutil.Process(process.pid).children()
        workers = [child for child in children if "LokyProcess" in " ".join(child.cmdline())]
        return workers if len(workers) == 2 else None

    return process, wait_until(find_workers, "the pool to start", interval_seconds=0.01)


def have_exited(processes):
    return not any(process.is_running() and process.status() != "zombie" for process in processes)


def test_retry_after_sigkill_of_one_worker(home, stale_day):
    write_inbox_file(home, DAY, LARGE_INPUT, "large.tsv")
    process, workers = start_cli_with_workers("run", "--day", str(DAY))
    workers[0].kill()
    stderr = process.communicate()[1].decode()
    assert stderr.splitlines()[-1].startswith("error: a worker process was killed")
    assert "Traceback" not in stderr
    wait_until(lambda: have_exited(workers), "the other worker to exit")
    assert read_comment_counts(home) == [1] * 5
    assert hotwords.run(DAY) == "published"


@pytest.mark.parametrize("signal_number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
def test_killed_extract_leaks_no_process_or_file(home, tmp_path, stale_day, signal_number):
    input_path = write_inbox_file(home, DAY, LARGE_INPUT, "large.tsv")
    process, _ = start_cli_with_workers("extract", str(input_path), "-o", "out.tsv")
    children = psutil.Process(process.pid).children()
    process.send_signal(signal_number)
    assert process.wait()
    wait_until(lambda: have_exited(children), "the workers to exit")
    assert not Path("out.tsv").exists()
    # After SIGKILL, the next command deletes the orphaned directories.
    assert bool(list_temporary_paths(tmp_path)) == (signal_number == signal.SIGKILL)
    run_cli("extract", "-o", "out.tsv", input="1\t钢琴\n")
    assert not list_temporary_paths(tmp_path)


def run_with_increasing_free_space():
    """Call this in a mount namespace in which HOTWORDS_HOME is a small file system."""
    home = Path(os.environ["HOTWORDS_HOME"])
    write_inbox_file(home, DAY, OLD_TEXTS)
    hotwords.run(DAY)
    write_inbox_file(home, DAY, {number: f"word{number}" for number in range(2, 3001)}, "more.tsv")
    command = [CLI_PATH, "run", "--day", str(DAY)]
    failed_after_staging = set()
    for free_bytes in range(0, 2_000_000, 90_000):
        disk = os.statvfs(home)
        (home / "padding").write_bytes(bytes(max(disk.f_bavail * disk.f_frsize - free_bytes, 0)))
        result = subprocess.run(command, capture_output=True, text=True)
        (home / "padding").unlink()
        if result.returncode == 0:
            break
        assert "No space left" in result.stderr.splitlines()[-1], result.stderr
        assert "Traceback" not in result.stderr, result.stderr
        assert set(read_comment_counts(home)) <= {1, 3000}
        failed_after_staging.add("is staged" in result.stderr)
    assert failed_after_staging == {False, True}
    assert read_comment_counts(home) == [3000] * 5


def test_retry_after_a_full_disk_at_each_stage(home):
    home.mkdir()
    unshare = ["unshare", "--map-root-user", "--mount"]
    can_unshare = subprocess.run(" ".join([*unshare, "true"]), shell=True).returncode == 0
    require_dependency(can_unshare, "mount namespaces", "run as root, on Linux")
    code = "from tests.engines.local.test_faults import *; run_with_increasing_free_space()"
    script = f'mount -t tmpfs -o size=16m small {home} && {sys.executable} -c "{code}"'
    result = subprocess.run(
        [*unshare, "sh", "-c", script], cwd=ROOT, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
