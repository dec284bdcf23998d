"""The DAG on HDFS, YARN and Hive, through Airflow's connections and the providers' hooks."""

import json
import os
import re
import signal
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
import requests

from tests.airflow.demo_output import format_first_demo_comment
from tests.airflow.servers import start_airflow
from tests.support import ROOT, require_dependency, wait_until, write_inbox_file

pytestmark = pytest.mark.server

DAY = "2025-06-01"
JOBS = ("term_frequency", "document_frequency", "tfidf")
SNAPSHOT_PATH = Path(__file__).with_name("test_dag_commands.txt")
SECRET = "s3cr3t-of-the-bucket"


@pytest.fixture(autouse=True)
def require_providers():
    is_installed = find_spec("requests_kerberos")
    require_dependency(is_installed, "the HDFS provider", "make install EXTRAS=hadoop")


@pytest.fixture
def standby_address(cluster):
    was_running = "standby" in cluster.run_command("status", check=False).stdout
    cluster.run_command("start", "standby")
    yield "127.0.0.1:9871"
    if not was_running:
        cluster.run_command("stop", "standby")


@pytest.fixture
def pause_file(tmp_path):
    """While this file exists, the wrapper `python` in its directory blocks, so no job ends."""
    path, wrapper = tmp_path / "pause", tmp_path / "python"
    wrapper.write_text(f'#!/bin/sh\nwhile [ -e {path} ]; do sleep 0.2; done\nexec python3 "$@"\n')
    wrapper.chmod(0o755)
    path.touch()
    yield path
    path.unlink(missing_ok=True)


def wait_for_application_id(run, try_number):
    """Return the id of the YARN application that this try of the first job submits."""
    run.wait_for_task(JOBS[0], state="running", try_number=try_number)
    pattern = re.compile(r"application_\d+_\d+(?=/)")
    return wait_until(lambda: pattern.search(run.read_log(JOBS[0])), "an application", 300, 0.5)[0]


def get_application_state(application_id):
    url = f"http://127.0.0.1:8088/ws/v1/cluster/apps/{application_id}/state"
    return requests.get(url, timeout=60).json()["state"]


def normalize_commands(commands, tmp_path):
    """Replace the values that differ between test runs, and remove the tuning options."""
    for pattern, replacement in {
        re.escape(os.environ["HOTWORDS_HDFS_ROOT"]): "/ROOT",
        re.escape(str(tmp_path)): "/TMP",
        r"  -D (?!.*(job\.reduces|key\.fields|partitioner)).*\n": "",
        r"\d{8}[Tt]\d{6}\.\d{6}[Zz]-[0-9a-f]{6}": "ATTEMPT",
        r"[0-9a-f]{12,}": "HASH",
    }.items():
        commands = re.sub(pattern, replacement, commands)
    return commands


def test_day_is_published_after_a_task_is_killed_and_cleared(
    cluster, standby_address, pause_file, home, tmp_path
):
    variables = dict(
        os.environ,
        HOTWORDS_NODE_PYTHON=str(tmp_path / "python"),
        HOTWORDS_JOB_OPTIONS=f"fs.s3a.secret.key={SECRET}",
        HOTWORDS_SETTLE_MINUTES="0",
        HOTWORDS_LATE_DAYS="0",
    )
    del variables["HOTWORDS_HDFS_URL"], variables["HOTWORDS_HIVE_URL"]
    connections = {
        conn_id: json.loads(variables.pop(f"AIRFLOW_CONN_{conn_id.upper()}"))
        for conn_id in ("webhdfs_default", "hiveserver2_default")
    }
    hdfs_connection = connections["webhdfs_default"]
    hdfs_connection["host"] = f"{standby_address},{hdfs_connection['host']}"
    write_inbox_file(home, DAY, ["钢琴真好听", "吉他真好听", "……"])

    with start_airflow(tmp_path / "airflow", variables) as airflow:
        for conn_id, connection in connections.items():
            airflow.call_api("connections", "POST", connection_id=conn_id, **connection)
        run = airflow.trigger_run(conf={"day": DAY})
        airflow.unpause_dag()

        killed_id = wait_for_application_id(run, try_number=1)
        os.kill(run.get_task(JOBS[0])["pid"], signal.SIGKILL)
        cleared_id = wait_for_application_id(run, try_number=2)
        assert get_application_state(killed_id) == "KILLED"
        run.clear_task(JOBS[0])
        final_id = wait_for_application_id(run, try_number=3)
        assert get_application_state(cleared_id) == "KILLED"
        pause_file.unlink()
        assert run.wait_for_final_state(timeout_seconds=600) == "success"

        query = f"SELECT comment_id, word FROM comment_keywords WHERE dt = '{DAY}'"
        assert {("1", "钢琴"), ("2", "吉他")} <= set(cluster.query_hive(query))
        assert final_id in run.get_task(JOBS[0], "/links")["extra_links"]["YARN application"]
        assert "map 100%" in run.read_log(JOBS[0])
        assert "counters:" in run.read_log(JOBS[0])
        report = airflow.admin_session.get(f"{airflow.url}/hotwords/report")
        assert (report.status_code, DAY in report.text) == (200, True), report.text

        commands = "".join(f"{run.get_task(job)['rendered_fields']['command']}\n\n" for job in JOBS)
        logs = airflow.read_all_logs()
        assert "leaked semaphore" not in run.read_log("load")
    assert not any(SECRET in text for text in (commands, *logs))
    commands = normalize_commands(commands, tmp_path)
    if os.environ.get("UPDATE_SNAPSHOTS"):
        SNAPSHOT_PATH.write_text(commands)
    assert commands == SNAPSHOT_PATH.read_text(), "to accept the change, set UPDATE_SNAPSHOTS=1"


def test_demo_reads_hive_and_does_not_stop_a_running_cluster(cluster):
    command = [sys.executable, ROOT / "scripts/demo.py", "hadoop", "--state", "demo"]
    result = subprocess.run(command, env=cluster.variables, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout.count("/application_") == 3
    expected = format_first_demo_comment(Path("demo/hadoop"))
    assert expected in result.stdout.partition("read back from Hive")[2]
    cluster.run_command("status")
