"""An isolated Airflow environment and its processes, shared by airflow_dev.py and demo.py."""

import os
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "sample/comments.csv"

_EXIT_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
_TERMINATION_TIMEOUT_SECONDS = 10


def set_airflow_home(state_directory: Path) -> None:
    """Make `state_directory` the working directory and AIRFLOW_HOME, also for child processes."""
    state_directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    os.chdir(state_directory)  # A hotwords.toml in the checkout must not be loaded.
    os.environ.pop("AIRFLOW_CONFIG", None)
    os.environ |= {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "AIRFLOW_HOME": str(state_directory),
        "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "dags"),
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(ROOT / "plugins"),
        "AIRFLOW__CORE__LOAD_EXAMPLES": "false",
    }


def run_command(*command: str | Path, start_new_session: bool = False) -> str:
    """Return the stdout of `command`, or exit with the end of its output if it fails.

    With `start_new_session`, the command does not receive the terminal's SIGINT.
    """
    result = subprocess.run(
        command, capture_output=True, text=True, start_new_session=start_new_session
    )
    if result.returncode:
        output = result.stdout + result.stderr
        sys.exit(f"{' '.join(map(str, command))} failed:\n{output[-3000:]}")
    return result.stdout


def migrate_database() -> None:
    run_command(sys.executable, "-m", "airflow", "db", "migrate")


def run_hotwords(*arguments: str | Path) -> str:
    return run_command(sys.executable, "-m", "hotwords", *arguments)


def install_signal_handlers() -> None:
    """Raise SystemExit on the first exit signal, and ignore later ones so that cleanup finishes."""

    def handle_signal(signal_number: int, _frame: object) -> None:
        for exit_signal in _EXIT_SIGNALS:
            signal.signal(exit_signal, lambda *_: None)
        sys.exit(128 + signal_number)

    for exit_signal in _EXIT_SIGNALS:
        signal.signal(exit_signal, handle_signal)


def terminate_process_trees(children: Iterable[subprocess.Popen]) -> None:
    """Terminate `children` and their descendants, which Airflow puts in other process groups."""
    processes = [psutil.Process(child.pid) for child in children if child.poll() is None]
    for signal_number in (signal.SIGTERM, signal.SIGKILL):
        processes = _include_descendants(processes)
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal_number)
        _, processes = psutil.wait_procs(processes, timeout=_TERMINATION_TIMEOUT_SECONDS)


def _include_descendants(parents: list[psutil.Process]) -> list[psutil.Process]:
    processes = set(parents)
    for parent in parents:
        with suppress(psutil.NoSuchProcess):
            processes.update(parent.children(recursive=True))
    return list(processes)
