"""`make demo`, the first run of `make airflow`, and Docker's `init`."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from tests.airflow.demo_output import format_first_demo_comment
from tests.airflow.servers import DAG_ID, get_clean_environment, start_airflow
from tests.support import ROOT, wait_until

pytestmark = pytest.mark.server


def run_script(name, *arguments, **variables):
    result = subprocess.run(
        [sys.executable, ROOT / "scripts" / name, *arguments],
        env=get_clean_environment() | variables,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    return result.stdout


def test_demo_is_repeatable_and_ignores_user_settings(home):
    variables = {"HOTWORDS_HOME": str(home), "HOTWORDS_ENGINE": "hadoop", "HOTWORDS_TYPO": "1"}
    output = run_script("demo.py", "local", "--state", "demo", **variables)
    assert run_script("demo.py", "local", "--state", "demo", **variables) == output
    assert "  load\n" in output
    assert format_first_demo_comment(Path("demo/local")) in output
    assert "音乐节" in output.partition("hotwords trending")[2]
    assert not home.exists()


def test_repeated_init_preserves_the_password(tmp_path, home):
    variables = {"AIRFLOW_HOME": str(tmp_path), "HOTWORDS_HOME": str(home)}
    output = run_script("airflow_dev.py", "init", **variables)
    assert run_script("airflow_dev.py", "init", **variables) == output
    passwords_path = tmp_path / "simple_auth_manager_passwords.json.generated"
    assert json.loads(passwords_path.read_text())["admin"] in output
    assert passwords_path.stat().st_mode & 0o777 == 0o600
    assert len(list(home.glob("inbox/*/import-*"))) == 8


def test_first_run_succeeds_on_loopback_and_sigint_stops_every_process(tmp_path):
    state_directory = tmp_path / "airflow"
    variables = get_clean_environment() | {"HOTWORDS_LATE_DAYS": "0"}
    with start_airflow(state_directory, variables) as airflow:
        assert airflow.get_password("admin") in airflow.startup_output
        assert [dag["dag_id"] for dag in airflow.call_api("dags?order_by=dag_id")["dags"]] == [
            "comment_keywords",
            "comment_keywords_deadline",
        ]
        airflow.unpause_dag()
        [nightly_run] = wait_until(airflow.list_runs, "the nightly run")
        assert nightly_run.wait_for_final_state() == "success"
        assert nightly_run.get_task("load")["state"] == "success"

        # Creating a backfill writes to SQLite concurrently with the scheduler.
        date_range = {"from_date": "2025-04-01T00:00+08:00", "to_date": "2025-06-08T23:59+08:00"}
        airflow.call_api("backfills", "POST", dag_id=DAG_ID, **date_range)
        wait_until(lambda: airflow.list_runs(state="running"), "a run to interrupt")
        descendants = psutil.Process(airflow.process.pid).children(recursive=True)
        process_ids = {process.pid for process in descendants}
        listening_addresses = {
            connection.laddr.ip
            for connection in psutil.net_connections()
            if connection.status == "LISTEN" and connection.pid in process_ids
        }
        assert listening_addresses == {"127.0.0.1"}

        airflow.process.send_signal(signal.SIGINT)
        airflow.process.wait()

    # The working directory identifies them, because process titles overwrite the environment.
    processes = psutil.process_iter(["cwd"])
    assert [process for process in processes if process.info["cwd"] == str(state_directory)] == []
