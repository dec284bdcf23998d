"""A real Airflow from scripts/airflow_dev.py, a PostgreSQL server and a webhook, on loopback.

The tests never import Airflow, which would reconfigure this process's logging.
"""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import requests

from tests.support import ROOT, require_dependency, wait_until

DAG_ID = "comment_keywords"
AIRFLOW_CLI_PATH = str(Path(sys.executable).with_name("airflow"))


def get_clean_environment():
    """Return this process's variables without the settings of hotwords and Airflow."""
    prefixes = ("HOTWORDS_", "AIRFLOW_")
    return {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def start_postgres():
    """Yield the URL of a temporary server."""
    candidates = [*Path("/usr/lib/postgresql").glob("*/bin/initdb"), shutil.which("initdb")]
    require_dependency(candidates[0], "PostgreSQL", "sudo scripts/system-packages postgres")
    initdb_path, port = Path(candidates[0]), find_free_port()
    user = "nobody" if os.getuid() == 0 else None  # PostgreSQL does not run as root.
    with tempfile.TemporaryDirectory() as directory:
        if user:
            shutil.chown(directory, user)

        def run_program(name, *arguments):
            command = [initdb_path.with_name(name), "-D", "data", *arguments]
            subprocess.run(command, user=user, cwd=directory, check=True, stdout=subprocess.DEVNULL)

        run_program("initdb", "--no-sync", "--auth=trust", "--username=airflow", "--encoding=UTF8")
        options = f"-h 127.0.0.1 -p {port} -k {directory} -c fsync=off"
        run_program("pg_ctl", "--log", "log", "-o", options, "start")
        try:
            yield f"postgresql+psycopg2://airflow@127.0.0.1:{port}/postgres"
        finally:
            run_program("pg_ctl", "--mode", "immediate", "stop")


class WebhookServer(ThreadingHTTPServer):
    """Records the alerts that Apprise posts."""

    TOKEN = "s3cr3t-webhook-t0ken"

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            alert = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            self.server.alerts.append(f"{alert['title']}\n{alert['message']}")
            self.send_response(self.server.status_code)
            self.end_headers()

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.alerts, self.status_code = [], 200
        self.url = f"json://127.0.0.1:{self.server_port}/{self.TOKEN}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def find_alerts(self, text):
        """Return the alerts whose title contains `text`."""
        return [alert for alert in self.alerts if str(text) in alert.partition("\n")[0]]


class AirflowServer:
    def __init__(self, state_directory, process, port, startup_output):
        self.state_directory = state_directory
        self.process = process
        self.url = f"http://127.0.0.1:{port}"
        self.startup_output = startup_output
        self.admin_session = self.create_session("admin")

    def get_password(self, user):
        path = self.state_directory / "simple_auth_manager_passwords.json.generated"
        return json.loads(path.read_text())[user]

    def create_session(self, user):
        credentials = {"username": user, "password": self.get_password(user)}
        token = requests.post(f"{self.url}/auth/token", json=credentials, timeout=120).json()
        session = requests.Session()
        session.headers["Authorization"] = f"Bearer {token['access_token']}"
        return session

    def call_api(self, path, method="GET", **body):
        response = self.admin_session.request(
            method, f"{self.url}/api/v2/{path}", json=body or None, timeout=120
        )
        assert response.ok, response.text
        return response.json()

    def unpause_dag(self):
        self.call_api(f"dags/{DAG_ID}", "PATCH", is_paused=False)

    def trigger_run(self, dag_id=DAG_ID, **fields):
        run = self.call_api(f"dags/{dag_id}/dagRuns", "POST", **{"logical_date": None} | fields)
        return DagRun(self, run)

    def list_runs(self, dag_id=DAG_ID, **expected_fields):
        runs = self.call_api(f"dags/{dag_id}/dagRuns?limit=100")["dag_runs"]
        return [DagRun(self, run) for run in runs if expected_fields.items() <= run.items()]

    def read_all_logs(self):
        """Return the text of each log of a task or daemon."""
        return [path.read_text() for path in self.state_directory.rglob("*.log")]


class DagRun:
    def __init__(self, airflow, fields):
        self.call_api, self.fields, self.id = airflow.call_api, fields, fields["dag_run_id"]
        self.path = f"dags/{fields['dag_id']}/dagRuns/{self.id}"

    def wait_for_final_state(self, timeout_seconds=300):
        def get_final_state():
            state = self.call_api(self.path)["state"]
            return state if state in ("success", "failed") else None

        description = f"{self.id} to end"
        return wait_until(get_final_state, description, timeout_seconds, interval_seconds=0.5)

    def get_task(self, task_id, subpath=""):
        return self.call_api(f"{self.path}/taskInstances/{task_id}{subpath}")

    def wait_for_task(self, task_id, timeout_seconds=300, **expected_fields):
        """Return the task instance once it has `expected_fields`."""

        def get_matching_task():
            task = self.get_task(task_id)
            return task if expected_fields.items() <= task.items() else None

        description = f"{task_id} to have {expected_fields}"
        return wait_until(get_matching_task, description, timeout_seconds, interval_seconds=0.5)

    def read_log(self, task_id):
        """Return the log of the task's latest try."""
        try_number = self.get_task(task_id)["try_number"]
        lines = self.get_task(task_id, f"/logs/{try_number}")["content"]
        return "\n".join(line["event"] for line in lines)

    def clear_task(self, task_id):
        path = f"dags/{self.fields['dag_id']}/clearTaskInstances"
        options = {"dry_run": False, "only_failed": False, "include_downstream": True}
        self.call_api(path, "POST", dag_run_id=self.id, task_ids=[task_id], **options)


@contextmanager
def start_airflow(state_directory, variables):
    port = find_free_port()
    command = [sys.executable, ROOT / "scripts/airflow_dev.py", "serve"]
    short_delays = {
        "AIRFLOW__SCHEDULER__SCHEDULER_IDLE_SLEEP_TIME": "0.3",
        "HOTWORDS_RETRY_MINUTES": "0",
    }
    with subprocess.Popen(
        [*command, "--state", state_directory, "--port", str(port)],
        env=variables | short_delays,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            startup_output = ""
            while "Ctrl-C" not in startup_output:
                line = process.stdout.readline()
                assert line, f"Airflow did not start: {startup_output}"
                startup_output += line
            airflow = AirflowServer(state_directory, process, port, startup_output)
            wait_until(
                lambda: airflow.call_api("dags")["total_entries"], "the DAGs", interval_seconds=0.5
            )
            yield airflow
        finally:
            with suppress(ProcessLookupError):
                process.send_signal(signal.SIGINT)
