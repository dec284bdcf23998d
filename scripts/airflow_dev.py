"""Initialize or run a development Airflow with the DAG and the sample."""

import argparse
import json
import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

from airflow_environment import (
    ROOT,
    SAMPLE,
    install_signal_handlers,
    migrate_database,
    run_hotwords,
    set_airflow_home,
    terminate_process_trees,
)

from hotwords.errors import HotwordsError
from hotwords.model.days import get_yesterday
from hotwords.settings import load_settings

STARTUP_MESSAGE = """
Airflow is at {url}/dags/comment_keywords
Log in as admin with the password {password}
{sample_message}
Inbox: {inbox_location}
The backfill form follows the UI's clock, at the bottom left: set it to {timezone} first.
A run for yesterday waits until that day's directory has files. An older day without any fails.
Logs: {state_directory}/*.log. Ctrl-C stops everything."""

SAMPLE_MESSAGE = """
Switch the DAG on. The sample stands in for the last eight days, so last night's run publishes
yesterday and processes the week before; then see "Hot words" in the menu. To try a backfill, use
the sample's own days, 2025-06-01 to 2025-06-08.
"""

LOCATION_VARIABLES = {"HOTWORDS_HOME", "HOTWORDS_INBOX", "HOTWORDS_HDFS_ROOT"}
POLL_INTERVAL_SECONDS = 0.2


def initialize_airflow() -> str:
    """Create the database, the pool and the user `admin`, and return that user's password."""
    migrate_database()
    os.environ.setdefault("AIRFLOW__LOGGING__LOGGING_LEVEL", "ERROR")
    from airflow.api_fastapi.auth.managers.simple.simple_auth_manager import SimpleAuthManager

    from hotwords.airflow.queueing import create_pool

    create_pool()
    password_file = Path(SimpleAuthManager.get_generated_password_file())
    password_file.touch(0o600)
    password_file.chmod(0o600)
    passwords = {"admin": secrets.token_urlsafe(12)} | json.loads(password_file.read_text() or "{}")
    password_file.write_text(json.dumps(passwords) + "\n")
    return passwords["admin"]


def copy_sample_to_recent_days() -> None:
    """Provide input for the latest scheduled run, which starts as soon as the DAG is unpaused."""
    settings = load_settings()
    input_directory = settings.data_directory / "inbox"
    sample_directories = sorted(input_directory.glob("2025-06-0?"), reverse=True)
    for day_offset, sample_directory in enumerate(sample_directories):
        day = get_yesterday(settings.zone) - timedelta(days=day_offset)
        day_directory = input_directory / str(day)
        if not day_directory.exists():
            sample_directory.copy(day_directory, preserve_metadata=True)
            (day_directory / "_SUCCESS").touch()


def is_port_listening(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0


def serve_airflow(state_directory: Path, port: int) -> None:
    if is_port_listening(port):
        sys.exit(f"port {port} is in use; stop what holds it, or choose another with --port")
    url = f"http://127.0.0.1:{port}"
    set_airflow_home(state_directory)
    config_directory = state_directory / "config"
    config_directory.mkdir(exist_ok=True)
    shutil.copy(
        ROOT / "scripts/sqlite_busy_timeout.py", config_directory / "airflow_local_settings.py"
    )
    # The sample is never written to an input directory or to tables that the user configured.
    should_import_sample = LOCATION_VARIABLES.isdisjoint(os.environ)
    os.environ.setdefault("HOTWORDS_HOME", str(state_directory / "hotwords"))
    settings = load_settings()
    os.environ |= {
        "AIRFLOW__API__BASE_URL": url,
        "AIRFLOW__CORE__EXECUTION_API_SERVER_URL": f"{url}/execution/",
    }
    os.environ.setdefault("AIRFLOW__CORE__DEFAULT_TIMEZONE", settings.timezone)
    os.environ.setdefault("AIRFLOW__CORE__PARALLELISM", "4")  # Each slot is a resident process.
    daemon_environment = dict(os.environ)
    print("Starting Airflow...", flush=True)
    password = initialize_airflow()
    if should_import_sample:
        run_hotwords("import", SAMPLE)
        copy_sample_to_recent_days()

    daemons: dict[str, subprocess.Popen] = {}

    def start_daemon(name: str, *options: str) -> None:
        with (state_directory / f"{name}.log").open("w") as log:
            command = [Path(sys.executable).with_name("airflow"), name, *options]
            daemons[name] = subprocess.Popen(
                command, stdout=log, stderr=log, env=daemon_environment, start_new_session=True
            )

    def poll_daemons() -> None:
        time.sleep(POLL_INTERVAL_SECONDS)
        for name, daemon in daemons.items():
            if daemon.poll() is not None:
                log_text = (state_directory / f"{name}.log").read_text()
                sys.exit(f"{name} has stopped:\n{log_text[-3000:]}")

    try:
        start_daemon("api-server", "--host", "127.0.0.1", "--port", str(port))
        start_daemon("dag-processor")
        while not is_port_listening(port):
            poll_daemons()
        start_daemon("scheduler", "--skip-serve-logs")  # The log server binds every interface.
        message = STARTUP_MESSAGE.format(
            url=url,
            password=password,
            sample_message=SAMPLE_MESSAGE if should_import_sample else "",
            inbox_location=settings.inbox_location,
            timezone=settings.timezone,
            state_directory=state_directory,
        )
        print(message, flush=True)
        while True:
            poll_daemons()
    finally:
        terminate_process_trees(daemons.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, suggest_on_error=True)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("init", help="initialize the Airflow that the environment configures")
    serve_parser = commands.add_parser("serve", help="run the UI, scheduler and DAG processor")
    serve_parser.add_argument("--state", type=Path, default=ROOT / ".airflow", metavar="DIR")
    serve_parser.add_argument("--port", type=int, default=8080)
    options = parser.parse_args()
    install_signal_handlers()
    try:
        if options.command == "serve":
            serve_airflow(options.state.resolve(), options.port)
        else:
            password = initialize_airflow()
            run_hotwords("import", SAMPLE)
            print(f"Log in as admin with the password {password}")
            print("The sample's days are 2025-06-01 to 2025-06-08: backfill them, or trigger one.")
            print("A run for yesterday waits until that day's inbox directory has files.")
    except HotwordsError as error:
        sys.exit(f"error: {error}")


if __name__ == "__main__":
    main()
