"""Run the DAG on the sample, and print its results."""

import argparse
import json
import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext
from pathlib import Path
from urllib.parse import urlsplit

from airflow_environment import (
    ROOT,
    SAMPLE,
    install_signal_handlers,
    migrate_database,
    run_command,
    run_hotwords,
    set_airflow_home,
    terminate_process_trees,
)

HISTORY_START_DAY, HISTORY_END_DAY, DAY = "2025-06-01", "2025-06-07", "2025-06-08"
ROW_LIMIT = 5
CLUSTER_SCRIPT = ROOT / "cluster/cluster"

TASK_START_PATTERN = re.compile(r"\[DAG TEST\] starting task_id=(?P<task_id>\w+)")
HOTWORDS_LOG_PATTERN = re.compile(r"\[(?P<level>\w+) *\] (?P<message>.*?) +\[hotwords\.")
# These tasks do nothing in a manually triggered run.
HIDDEN_TASK_IDS = ("pick_up_late_days", "clean", "alert", "done")

# A comment's text, and the word and score of each of its keywords.
type CommentKeywords = tuple[str, list[tuple[str, float]]]


@contextmanager
def use_cluster() -> Iterator[None]:
    """Start the development cluster if necessary, and on exit stop the daemons that were down."""
    status = subprocess.run([CLUSTER_SCRIPT, "status"], capture_output=True, text=True, check=False)
    daemon_states = dict(line.split()[:2] for line in status.stdout.splitlines())
    stopped_daemons = [name for name, state in daemon_states.items() if state == "down"]
    with ExitStack() as stack:
        if status.returncode:
            print("Starting HDFS, YARN and Hive. The first time, this downloads about 420 MB.")
            if len(stopped_daemons) == len(daemon_states):
                stop_commands = [["down"]]
            else:
                stop_commands = [["stop", name] for name in stopped_daemons]
            for arguments in stop_commands:
                stack.callback(run_command, CLUSTER_SCRIPT, *arguments, start_new_session=True)
            run_command(CLUSTER_SCRIPT, "up")
        cluster_directory = os.environ.get("CLUSTER_DIR", ROOT / ".cluster")
        variables = run_command("sh", "-c", '. "$0/env" && env -0', cluster_directory)
        os.environ |= dict(pair.split("=", 1) for pair in variables.split("\0") if pair)
        os.environ |= {"HOTWORDS_HDFS_ROOT": "hotwords-demo", "HOTWORDS_HIVE_DATABASE": "demo"}
        yield


def run_dag(log_path: Path) -> None:
    conf = json.dumps({"day": DAY, "force": True})
    process = subprocess.Popen(
        ["airflow", "dags", "test", "comment_keywords", "--conf", conf],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        start_new_session=True,
    )
    try:
        with log_path.open("w") as log:
            for line in process.stdout:
                log.write(line)
                print_progress(line)
        if process.wait():
            sys.exit(f"The DAG failed. Its log is {log_path}")
    finally:
        terminate_process_trees([process])


def print_progress(log_line: str) -> None:
    """Print the task id, error or YARN application URL in `log_line`, if it has one."""
    task = TASK_START_PATTERN.search(log_line)
    record = HOTWORDS_LOG_PATTERN.search(log_line)
    if task and task["task_id"] not in HIDDEN_TASK_IDS:
        print(f"  {task['task_id']}")
    elif record and (record["level"] == "error" or "/application_" in record["message"]):
        print(f"    {record['message']}")


def read_parquet_keywords() -> Iterator[CommentKeywords]:
    import polars as pl

    def read_table(name: str) -> pl.DataFrame:
        """Read relative to the working directory, which is HOTWORDS_HOME."""
        return pl.read_parquet(f"warehouse/{name}/dt={DAY}/data.parquet", hive_partitioning=False)

    keywords = read_table("comment_keywords").filter(pl.col("rank") <= 3).sort("rank")
    for comment in read_table("comments").head(ROW_LIMIT).iter_rows(named=True):
        comment_keywords = keywords.filter(comment_id=comment["comment_id"])
        yield comment["text"], comment_keywords.select("word", "score").rows()


def read_hive_keywords() -> Iterator[CommentKeywords]:
    from pyhive import hive

    url = urlsplit(os.environ["HOTWORDS_HIVE_URL"])
    with closing(hive.connect(url.hostname, url.port, database="demo")) as connection:
        cursor = connection.cursor()
        cursor.execute(
            f"SELECT comment_id, `text` FROM comments WHERE dt = '{DAY}' LIMIT {ROW_LIMIT}"
        )
        comments = cursor.fetchall()
        cursor.execute(
            "SELECT `rank`, comment_id, word, score FROM comment_keywords"
            f" WHERE dt = '{DAY}' AND `rank` <= 3"
        )
        keywords = sorted(cursor.fetchall())
    for comment_id, text in comments:
        yield text, [(word, score) for _, row_id, word, score in keywords if row_id == comment_id]


def print_results(is_hadoop: bool) -> None:
    print(f"\nKeywords, read back from {'Hive' if is_hadoop else 'the Parquet tables'}\n")
    for text, keywords in read_hive_keywords() if is_hadoop else read_parquet_keywords():
        print(f"{text}\n    {'  '.join(f'{word} {score:.2f}' for word, score in keywords)}")
    for command in ["top"] if is_hadoop else ["top", "trending"]:
        arguments = (command, "--day", DAY, "--limit", str(ROW_LIMIT))
        print(f"\n$ hotwords {' '.join(arguments)}\n{run_hotwords(*arguments).rstrip()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, suggest_on_error=True)
    parser.add_argument("engine", choices=["local", "hadoop"])
    parser.add_argument("--state", type=Path, default=ROOT / ".demo", metavar="DIR")
    options = parser.parse_args()
    state_directory = options.state.resolve() / options.engine
    is_hadoop = options.engine == "hadoop"
    sys.stdout.reconfigure(line_buffering=True)
    install_signal_handlers()
    for name in list(os.environ):
        if name.startswith(("HOTWORDS_", "AIRFLOW_")):
            del os.environ[name]
    set_airflow_home(state_directory)
    os.environ |= {"HOTWORDS_HOME": str(state_directory), "HOTWORDS_RETRIES": "0", "NO_COLOR": "1"}

    with use_cluster() if is_hadoop else nullcontext():
        sample_path = SAMPLE.relative_to(ROOT)
        print(f"Importing {sample_path}: model-written comments on three invented songs")
        run_hotwords("import", SAMPLE)
        if not is_hadoop:  # History for `trending`. On YARN it would take 21 more jobs.
            run_hotwords("run", "--from", HISTORY_START_DAY, "--to", HISTORY_END_DAY)
        migrate_database()
        print(f"Running the DAG comment_keywords for {DAY} on the {options.engine} engine")
        run_dag(state_directory / "dag.log")
        print_results(is_hadoop)
    if not is_hadoop:
        relative_path = os.path.relpath(state_directory, ROOT)
        print(f"\nTry more: HOTWORDS_HOME={relative_path} .venv/bin/hotwords report -o report.html")


if __name__ == "__main__":
    main()
