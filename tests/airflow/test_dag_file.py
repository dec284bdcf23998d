"""The DAG as Airflow parses it, and its files in an existing Airflow installation."""

import sqlite3
import subprocess
from contextlib import closing
from itertools import pairwise

import pytest

from tests.airflow.servers import AIRFLOW_CLI_PATH, get_clean_environment
from tests.support import ROOT, run_cli

DESCRIBE_DAGS_SCRIPT = f"""
    import runpy, sys
    from airflow.serialization.serialized_objects import DagSerialization

    namespace = runpy.run_path({str(ROOT / "dags/comment_keywords.py")!r})
    result = {{"slow_imports": sorted({{"polars", "rjieba", "hdfs"}} & set(sys.modules))}}
    for name in ("dag", "deadline"):
        dag = namespace[name]
        result[f"serialized_{{name}}"] = repr(serialized := DagSerialization.to_dict(dag))
        DagSerialization.from_dict(serialized)
        result[f"{{name}}_schedule"] = [dag.timetable.expression, str(dag.timetable.timezone)]
    result["tasks"] = {{
        task.task_id: {{
            "operator": type(task).__name__,
            "job": getattr(task, "job", None),
            "downstream": sorted(task.downstream_task_ids),
            "pool": task.pool,
            "max_active": task.max_active_tis_per_dag,
            "mode": getattr(task, "mode", None),
            "timeout_seconds": max(
                task.execution_timeout.total_seconds(), getattr(task, "timeout", 0)
            ),
        }}
        for task in namespace["dag"].tasks
    }}
"""
SHORT_TIMEOUTS_DAG = """
import signal
from datetime import timedelta
from airflow.sdk import DAG
from hotwords.airflow.operators import FunctionOperator
from hotwords.airflow.sensors import InputSensor

def block_forever(run):
    while True:
        signal.pause()

with DAG("short_timeouts"):
    InputSensor(task_id="sensor", timeout=0)
    FunctionOperator(
        task_id="operator", function=block_forever, execution_timeout=timedelta(seconds=1)
    )
"""
JOBS = ["term_frequency", "document_frequency", "tfidf"]
CHAIN = [
    *("wait_for_input", "stage", JOBS[0], "wait_for_count", JOBS[1], "wait_for_count_and_df"),
    *(JOBS[2], "verify", "load", "clean"),
]
GRAPH = {task_id: [downstream_id] for task_id, downstream_id in pairwise(CHAIN)} | {
    "clean": ["alert", "done"],
    "pick_up_late_days": ["alert", "done"],
    "alert": [],
    "done": [],
}


def find_task_ids(tasks, **expected_fields):
    return [task_id for task_id, task in tasks.items() if expected_fields.items() <= task.items()]


def test_dag_with_default_settings(run_with_airflow):
    result = run_with_airflow(DESCRIBE_DAGS_SCRIPT)
    tasks = result["tasks"]
    assert result["slow_imports"] == []
    assert result["dag_schedule"] == ["0 2 * * *", "Asia/Shanghai"]
    # A memory address would create a new DAG version at every parse.
    assert " at 0x" not in result["serialized_dag"]
    assert result["deadline_schedule"] == ["0 8 * * *", "Asia/Shanghai"]
    assert {task_id: task["downstream"] for task_id, task in tasks.items()} == GRAPH
    assert find_task_ids(tasks, operator="JobOperator") == JOBS
    assert [tasks[job]["job"] for job in JOBS] == JOBS
    assert find_task_ids(tasks, pool="hotwords") == ["stage", *JOBS]
    sensor_ids = [task_id for task_id in CHAIN if task_id.startswith("wait")]
    assert find_task_ids(tasks, mode="reschedule") == sensor_ids
    assert max(task["timeout_seconds"] for task in tasks.values()) < 12 * 3600


def test_dag_on_hadoop_without_the_plugin_uses_no_pool(run_with_airflow, tmp_path):
    result = run_with_airflow(
        DESCRIBE_DAGS_SCRIPT,
        HOTWORDS_ENGINE="hadoop",
        HOTWORDS_RUN_AT="3:30",
        HOTWORDS_TIMEZONE="Europe/Berlin",
        AIRFLOW__CORE__PLUGINS_FOLDER=str(tmp_path / "missing"),
    )
    tasks = result["tasks"]
    assert result["slow_imports"] == []
    assert result["dag_schedule"] == ["30 3 * * *", "Europe/Berlin"]
    assert {task_id: task["downstream"] for task_id, task in tasks.items()} == GRAPH
    assert find_task_ids(tasks, operator="HadoopStreamingOperator") == JOBS
    assert find_task_ids(tasks, pool="default_pool") == list(tasks)
    assert find_task_ids(tasks, max_active=1) == ["stage", *JOBS, "alert"]


@pytest.mark.server
def test_scheduler_with_the_copied_files_creates_the_pool(tmp_path):
    airflow_home = tmp_path / "airflow"
    assert run_cli("airflow-files", airflow_home).stdout.split() == [
        f"{airflow_home}/dags/comment_keywords.py",
        f"{airflow_home}/plugins/hotwords_plugin.py",
    ]

    variables = get_clean_environment() | {
        "AIRFLOW_HOME": str(airflow_home),
        "AIRFLOW__CORE__PARALLELISM": "1",
        "HOTWORDS_POOL": "keywords",
    }
    for command in (["db", "migrate"], ["scheduler", "--num-runs", "1", "--skip-serve-logs"]):
        subprocess.run([AIRFLOW_CLI_PATH, *command], env=variables, check=True, timeout=300)
    with closing(sqlite3.connect(airflow_home / "airflow.db")) as database:
        assert ("keywords", 2) in database.execute("SELECT pool, slots FROM slot_pool")


@pytest.mark.server
def test_timed_out_tasks_record_their_failure(tmp_path, home):
    (tmp_path / "dags").mkdir()
    (tmp_path / "dags/short_timeouts.py").write_text(SHORT_TIMEOUTS_DAG)
    variables = {"AIRFLOW_HOME": str(tmp_path), "HOTWORDS_HOME": str(home)}
    options = {"env": get_clean_environment() | variables, "timeout": 300}
    subprocess.run([AIRFLOW_CLI_PATH, "db", "migrate"], check=True, **options)
    process = subprocess.run([AIRFLOW_CLI_PATH, "dags", "test", "short_timeouts"], **options)
    assert process.returncode
    with closing(sqlite3.connect(tmp_path / "airflow.db")) as database:
        tables = "xcom_v2 JOIN task_instance ON task_instance.id = task_instance_id"
        query = f"SELECT task_id, value FROM {tables} WHERE key = 'failure'"
        failures = dict(database.execute(query))
    assert "timed out after 0:00:01" in failures["operator"]
    assert "is not ready: no files in" in failures["sensor"]
    assert "Deliver the day's files" in failures["sensor"]
