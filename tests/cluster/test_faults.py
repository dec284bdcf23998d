"""After any fault, Hive and hotwords show the previous result or the new, and a retry succeeds."""

import json
import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from urllib.request import urlopen

import pytest

import hotwords
from hotwords.engines.hadoop.submit.jobs import STAGED_FILE
from hotwords.errors import JobError, TransientError
from hotwords.pipeline.jobs import is_job_output_ready, run_job
from hotwords.pipeline.publish import publish_attempt
from hotwords.pipeline.stage import stage_day
from hotwords.pipeline.verify import verify_attempt
from hotwords.storage import hdfs_lock
from tests.engines.suite import DAY
from tests.support import CLI_PATH, load_context, run_cli, wait_until, write_inbox_file

KILL_DURING_PUBLISH_SCRIPT = """
import os, signal, sys
from hotwords.engines.hadoop import engine, hive_tables
from hotwords.model.attempt import Attempt
from hotwords.model.days import parse_day
from hotwords.pipeline.context import create_context
from hotwords.pipeline.publish import publish_attempt
from hotwords.settings import load_settings

def kill_before_word_stats(execute, database, table, *arguments):
    if table == "word_stats":
        os.kill(os.getpid(), signal.SIGKILL)
    hive_tables.set_partition_location(execute, database, table, *arguments)

engine.set_partition_location = kill_before_word_stats
publish_attempt(create_context(load_settings()), Attempt(parse_day(sys.argv[1]), sys.argv[2]))
"""
CLI_WITH_AIRFLOW_TIMEOUT_SCRIPT = """
from airflow.sdk.execution_time.timeout import timeout
from hotwords.cli.main import main
with timeout(3600):
    main()
"""


@contextmanager
def stop_daemon(cluster, daemon):
    """Stop `daemon` for the duration of the block."""
    cluster.run_command("stop", daemon)
    try:
        yield
    finally:
        cluster.run_command("start", daemon)


def get_application(application_id):
    url = f"http://127.0.0.1:8088/ws/v1/cluster/apps/{application_id}"
    with urlopen(url, timeout=30) as response:
        return json.load(response)["app"]


def test_every_stage_recovers_from_failed_daemons_and_a_killed_publish(cluster, home):
    def get_row_counts():
        tables = ("comments", "comment_keywords", "word_stats")
        counts = [len(cluster.query_hive(f"SELECT dt FROM {table}")) for table in tables]
        return [*counts, cluster.query_hive("SELECT kept FROM runs")[0][0], hotwords.show().height]

    write_inbox_file(home, DAY, ["钢琴"])
    hotwords.run(DAY)
    write_inbox_file(home, DAY, ["钢琴", "吉他", "夏天"])
    context = load_context()
    attempt = stage_day(context, DAY)

    staged_path = attempt.get_work_path(STAGED_FILE)
    staged_content = context.store.read_bytes(staged_path)
    context.store.write_bytes(staged_path, b"first\t1\t\\N\ttext\n")
    with pytest.raises(JobError, match=r"ComputeError: could not parse `first`.*application_"):
        run_job(context, attempt, "term_frequency")
    context.store.write_bytes(staged_path, staged_content)

    with (
        stop_daemon(cluster, "resourcemanager"),
        pytest.raises(TransientError, match="YARN is down"),
    ):
        run_job(load_context(timeout_seconds=2), attempt, "term_frequency")
    run_job(context, attempt, "term_frequency")

    with stop_daemon(cluster, "namenode"):
        with pytest.raises(TransientError, match="HDFS is down"):
            is_job_output_ready(context, attempt, "term_frequency")
        assert "HDFS is down" in run_cli("show", expect_failure=True).stderr

    def is_output_readable():  # The DataNode may fail one more read on its stale connection.
        with suppress(TransientError):
            return is_job_output_ready(context, attempt, "term_frequency")

    wait_until(is_output_readable, "HDFS to recover")
    run_job(context, attempt, "document_frequency")
    run_job(context, attempt, "tfidf")
    verify_attempt(context, attempt)

    with (
        stop_daemon(cluster, "hiveserver2"),
        pytest.raises(TransientError, match="HiveServer2 is down"),
    ):
        publish_attempt(context, attempt)
    status = cluster.run_command("status").stdout
    hive_pid = int(re.search(r"hiveserver2 +up \(pid (\d+)", status)[1])
    os.kill(hive_pid, signal.SIGSTOP)  # Its port still accepts connections.
    try:
        with pytest.raises(TransientError, match="no response in 2 s"):
            publish_attempt(load_context(timeout_seconds=2), attempt)
        variables = os.environ | {"HOTWORDS_TIMEOUT_SECONDS": "2"}
        log = run_cli("run", "--day", DAY, env=variables, expect_failure=True).stderr
        assert "HiveServer2 is down: no response in 2 s" in log
        assert "leaked semaphore" not in log
    finally:
        os.kill(hive_pid, signal.SIGCONT)
    assert get_row_counts() == [1] * 5

    command = [sys.executable, "-c", KILL_DURING_PUBLISH_SCRIPT, str(DAY), attempt.id]
    assert subprocess.run(command).returncode == -signal.SIGKILL
    assert get_row_counts() == [3, 3, 1, 1, 1]
    assert hotwords.run(DAY) == "unchanged"
    assert get_row_counts() == [3] * 5


def test_killed_or_timed_out_run_leaves_no_orphaned_application(cluster, home, monkeypatch):
    def start_job(*program):
        """Return the process and its application's id."""
        process = subprocess.Popen([*program, "run", "--day", str(DAY)], stderr=subprocess.PIPE)
        matches = (
            re.search(rb"track the job.*(application_[\d_]+)", line) for line in process.stderr
        )
        return process, next(filter(None, matches))[1].decode()

    write_inbox_file(home, DAY, ["钢琴"])
    blocking_python = home / "blocking_python"
    blocking_python.write_text("#!/bin/sh\nexec sleep 300\n")
    blocking_python.chmod(0o755)
    monkeypatch.setenv("HOTWORDS_NODE_PYTHON", str(blocking_python))
    process, orphaned_id = start_job(CLI_PATH)
    process.kill()
    process.wait()
    assert get_application(orphaned_id)["finalStatus"] == "UNDEFINED"
    process, terminated_id = start_job(CLI_PATH)
    assert get_application(orphaned_id)["state"] == "KILLED"
    process.terminate()
    process.communicate()
    assert get_application(terminated_id)["state"] == "KILLED"
    monkeypatch.setenv("AIRFLOW_HOME", str(home / "airflow"))
    process, timed_out_id = start_job(sys.executable, "-c", CLI_WITH_AIRFLOW_TIMEOUT_SCRIPT)
    process.send_signal(signal.SIGALRM)  # Expires the timeout.
    assert b"AirflowTaskTimeout" in process.communicate()[1]
    assert get_application(timed_out_id)["state"] == "KILLED"


def test_client_in_local_mode_is_an_error(cluster, home, monkeypatch):
    write_inbox_file(home, DAY, ["钢琴"])
    monkeypatch.setenv("HOTWORDS_JOB_OPTIONS", "mapreduce.framework.name=local")
    assert "local mode" in run_cli("run", "--day", DAY, expect_failure=True).stderr
    monkeypatch.delenv("HOTWORDS_JOB_OPTIONS")
    monkeypatch.setenv("HADOOP_CONF_DIR", str(home))
    assert "local mode" in run_cli("run", "--day", DAY, expect_failure=True).stderr


def test_doctor_fails_over_from_a_standby_and_reports_denied_access(cluster, home, monkeypatch):
    write_inbox_file(home, DAY, ["钢琴"])
    monkeypatch.setenv("HOTWORDS_HDFS_URL", "http://127.0.0.1:9871;http://127.0.0.1:9870")
    cluster.run_command("start", "standby")
    try:
        lines = run_cli("doctor").stdout.splitlines()
    finally:
        cluster.run_command("stop", "standby")
    assert {"HDFS", "YARN", "nodes", "Hive"} <= {line.split()[1] for line in lines}

    monkeypatch.setenv("HOTWORDS_HDFS_USER", "unauthorized")
    report = run_cli("doctor", expect_failure=True).stdout
    assert re.search(
        r"FAILED +HDFS +HDFS denied access: Permission denied.*\n +fix .*chown", report
    )
    assert re.search(r"skipped +Hive", report)


def test_lock_blocks_while_renewed_and_expires_otherwise(cluster, monkeypatch):
    monkeypatch.setattr(hdfs_lock, "RENEWAL_SECONDS", 0.1)
    monkeypatch.setattr(hdfs_lock, "EXPIRY_SECONDS", 1.5)
    store, events = load_context().store, []

    def acquire_as_second_client():
        with load_context().store.acquire_lock("day"):
            events.append("second client")

    with store.acquire_lock("day") as check_lock:
        thread = threading.Thread(target=acquire_as_second_client)
        thread.start()
        thread.join(3)
        check_lock()
        events.append("first client")
    thread.join()
    assert events == ["first client", "second client"]

    monkeypatch.setattr(hdfs_lock, "RENEWAL_SECONDS", 1000)
    with store.acquire_lock("day") as check_lock:
        acquire_as_second_client()
        with pytest.raises(TransientError, match="was lost"):
            check_lock()
    wait_until(lambda: store.get_info("locks/day") is None, "the lock to be released")
