"""Running and killing streaming jobs through Hadoop's own commands.

The commands apply the cluster's configuration: failover, TLS and the Kerberos ticket.
"""

import logging
import os
import re
import shlex
import shutil
import subprocess
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from hotwords.engines.hadoop.submit.client_log import (
    ClientLog,
    FailureType,
    extract_python_exception,
)
from hotwords.engines.hadoop.submit.command import SECRETS_FILE, StreamingJob, build_secrets_xml
from hotwords.engines.hadoop.submit.job_options import FAST_STARTUP_JVM_OPTIONS
from hotwords.errors import HotwordsError, JobError, SettingsError, TransientError
from hotwords.settings import Settings
from hotwords.utils.temporary_files import create_temporary_directory

log = logging.getLogger(__name__)

_JVM_STARTUP_SECONDS = 15  # On a loaded machine. This is added to the setting `timeout_seconds`.
_LOG_FETCH_ATTEMPTS = 6  # YARN aggregates the container logs a few seconds after the job ends.


class YarnClient:
    def __init__(self, settings: Settings, user: str | None) -> None:
        self._settings = settings
        self._timeout_seconds = settings.timeout_seconds + _JVM_STARTUP_SECONDS
        jvm_options = f"{FAST_STARTUP_JVM_OPTIONS} {os.environ.get('HADOOP_CLIENT_OPTS', '')}"
        self._environment = os.environ | {
            "HADOOP_CLIENT_OPTS": jvm_options,
            "HADOOP_ROOT_LOGGER": "INFO,console",  # ClientLog parses these lines.
            **({"HADOOP_USER_NAME": user} if user else {}),
        }
        self._running_job: tuple[subprocess.Popen[str], StreamingJob] | None = None

    def run_job(self, job: StreamingJob, on_tracking_url: Callable[[str], None]) -> ClientLog:
        """Run `job` to completion. An interrupt also kills the application."""
        command = job.build_command(self._settings)
        log.debug("%s", shlex.join(command))
        with create_temporary_directory() as directory:
            (directory / SECRETS_FILE).write_bytes(build_secrets_xml(self._settings))
            with subprocess.Popen(
                [_find_executable("mapred"), *command[1:]],
                cwd=directory,
                env=self._environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
                errors="replace",
            ) as process:
                self._running_job = process, job
                try:
                    client_log = self._monitor_client(process, on_tracking_url)
                except HotwordsError:
                    process.kill()
                    raise
                except BaseException:
                    self.cancel_job()
                    raise
                finally:
                    self._running_job = None
        if process.returncode:
            raise self._build_job_error(client_log)
        log.info("counters: %s", client_log.format_counters())
        return client_log

    def _monitor_client(
        self, process: subprocess.Popen[str], on_tracking_url: Callable[[str], None]
    ) -> ClientLog:
        # By default the client retries an unreachable ResourceManager for 15 minutes.
        client_log, retrying_since = ClientLog(), None
        watchdog = threading.Timer(self._timeout_seconds, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            for line in process.stdout or ():
                had_url = client_log.tracking_url
                event = client_log.parse_line(self._settings.redact_text(line))
                if client_log.is_local_mode:
                    raise SettingsError(
                        "the Hadoop client would run in local mode, not on YARN. Point "
                        "HADOOP_CONF_DIR at the cluster's configuration, in which fs.defaultFS "
                        "is HDFS and mapreduce.framework.name is yarn"
                    )
                if client_log.tracking_url and not had_url:
                    watchdog.cancel()
                    on_tracking_url(client_log.tracking_url)
                if event is None:
                    continue
                if not event.is_connection_retry:
                    retrying_since = None
                elif retrying_since is None:
                    retrying_since = time.monotonic()
                elif time.monotonic() - retrying_since > self._settings.timeout_seconds:
                    raise TransientError(f"YARN is down: {event.text}")
                else:
                    continue
                log.info("%s", event.text)
            if watchdog.finished.is_set() and not client_log.tracking_url:
                raise TransientError(
                    f"YARN did not accept the job within {self._timeout_seconds:g} s: "
                    f"{client_log.extract_failure().message}"
                )
        finally:
            watchdog.cancel()
        return client_log

    def _build_job_error(self, client_log: ClientLog) -> HotwordsError:
        message, failure_type = client_log.extract_failure()
        application_id = client_log.application_id
        if failure_type is FailureType.PYTHON_NOT_FOUND:
            return JobError(f"{message}. Set HOTWORDS_NODE_PYTHON to Python 3.11 or later")
        if failure_type is FailureType.SUBMISSION_DENIED:
            return SettingsError(f"no job started: {message}")
        if not application_id:
            return TransientError(f"no job started: {message}")
        if failure_type is not FailureType.KILLED and (
            exception := self._fetch_python_exception(application_id)
        ):
            return JobError(f"{exception} (in a task of {application_id})")
        return TransientError(f"{application_id} failed: {message}")

    def _fetch_python_exception(self, application_id: str) -> str | None:
        arguments = ("logs", "-applicationId", application_id, "-log_files", "stderr")
        for _ in range(_LOG_FETCH_ATTEMPTS):
            with suppress(TransientError):
                logs = self._settings.redact_text(self.run_yarn_command(*arguments))
                if exception := extract_python_exception(logs):
                    log.info("the end of the containers' standard error:\n%s", logs[-3000:])
                    return exception
            time.sleep(1)
        return None

    def cancel_job(self) -> None:
        """Kill the client and its application, which would otherwise keep running."""
        if self._running_job:
            (process, job), self._running_job = self._running_job, None
            process.kill()
            try:
                self.kill_applications(job.application_tag)
            except TransientError as error:
                tag = job.application_tag
                log.error("the application tagged %s may still be running: %s", tag, error)

    def kill_applications(self, application_tag: str) -> None:
        states = "NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING"
        listing = self.run_yarn_command(
            "application", "-list", "-appTags", application_tag, "-appStates", states
        )
        for application_id in re.findall(r"^\s*(application_\d+_\d+)", listing, re.MULTILINE):
            log.info("killing %s", application_id)
            self.run_yarn_command("application", "-kill", application_id)

    def run_yarn_command(self, *arguments: str) -> str:
        """Return the command's standard output."""
        try:
            result = subprocess.run(
                [_find_executable("yarn"), *arguments],
                env=self._environment,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                errors="replace",
                timeout=self._timeout_seconds,
            )
        except subprocess.TimeoutExpired:
            raise TransientError(
                f"YARN is down: no response from the ResourceManager in {self._timeout_seconds:g} s"
            ) from None
        if result.returncode:
            client_log = ClientLog()
            for line in result.stderr.splitlines():
                client_log.parse_line(self._settings.redact_text(line))
            message = client_log.extract_failure().message
            raise TransientError(f"`yarn {arguments[0]}` failed: {message}")
        return result.stdout


def _find_executable(name: str) -> str:
    hadoop_home = os.environ.get("HADOOP_HOME")
    path = (hadoop_home and shutil.which(f"{hadoop_home}/bin/{name}")) or shutil.which(name)
    if not path:
        raise SettingsError(f"no `{name}` command; put Hadoop's bin on PATH, or set HADOOP_HOME")
    return os.path.abspath(path)  # noqa: PTH100 (launchers dispatch on the symlink's name)
