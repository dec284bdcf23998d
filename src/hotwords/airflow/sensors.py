"""Sensors for a day's input and a job's output. They release their slot between pokes."""

import logging
from datetime import UTC, datetime, timedelta
from typing import Any

from airflow.sdk import BaseSensorOperator
from airflow.sdk.exceptions import AirflowSensorTimeout

from hotwords.airflow.task_run import TaskRun
from hotwords.errors import HotwordsError, NoInputError, VerifyError
from hotwords.model.attempt import SUCCESS_MARKER, JobName
from hotwords.model.days import ONE_DAY

log = logging.getLogger(__name__)


class _ReschedulingSensor(BaseSensorOperator):
    timeout_error_type: type[HotwordsError]

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(mode="reschedule", **kwargs)

    def get_wait_reason(self, run: TaskRun) -> str | None:
        """Return None if the condition is met."""
        raise NotImplementedError

    def poke(self, context: Any) -> bool:
        self._wait_reason = self.get_wait_reason(self._run)
        if self._wait_reason:
            log.info("waiting: %s", self._wait_reason)
        return self._wait_reason is None

    def execute(self, context: Any) -> None:
        self._run = TaskRun(context)
        with self._run.translate_errors():
            try:
                super().execute(context)
            except AirflowSensorTimeout:
                timeout = timedelta(seconds=self.timeout)
                raise self.timeout_error_type(f"after {timeout}, {self._wait_reason}") from None


class InputSensor(_ReschedulingSensor):
    """Waits until the day's input is complete. An old day without files fails immediately."""

    timeout_error_type = NoInputError

    def get_wait_reason(self, run: TaskRun) -> str | None:
        from hotwords.airflow.alerts import send_warning_once
        from hotwords.pipeline.nightly import get_input_wait

        is_recent = run.day >= run.started_at.astimezone(run.settings.zone).date() - ONE_DAY
        wait = get_input_wait(
            run.context,
            run.day,
            elapsed=datetime.now(UTC) - run.started_at,
            wait_for_first_file=is_recent and not run.is_backfill,
        )
        if wait and wait.alert and not run.is_backfill:
            send_warning_once(run, wait.alert)
        return wait.message if wait else None


class OutputSensor(_ReschedulingSensor):
    """Waits for a job's `_SUCCESS`, and fails if its reserved parts are invalid."""

    timeout_error_type = VerifyError

    def __init__(self, *, job: JobName, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.job = job

    def get_wait_reason(self, run: TaskRun) -> str | None:
        from hotwords.pipeline.jobs import is_job_output_ready

        if is_job_output_ready(run.context, run.attempt, self.job):
            return None
        marker_path = run.attempt.get_output_path(self.job, SUCCESS_MARKER)
        return f"{run.context.store.get_location(marker_path)} does not exist"
