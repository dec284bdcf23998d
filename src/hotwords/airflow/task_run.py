"""The state of one running task: its settings, day and attempt, and its error handling."""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime
from functools import cached_property
from typing import TYPE_CHECKING, Any

from airflow.sdk.exceptions import (
    AirflowException,
    AirflowFailException,
    AirflowRescheduleException,
    AirflowSkipException,
    AirflowTaskTimeout,
)
from airflow.sdk.log import mask_secret

from hotwords.airflow import DAG_ID
from hotwords.airflow.private_api import mask_connection_secrets
from hotwords.airflow.schedule import get_run_day
from hotwords.errors import HotwordsError, TransientError, format_error
from hotwords.model.attempt import Attempt
from hotwords.settings import Settings, load_settings

if TYPE_CHECKING:
    from hotwords.pipeline.context import PipelineContext

log = logging.getLogger(__name__)

# The XCom keys, stored in Airflow's database, from which the task `alert` builds its message.
FAILURE_KEY = "failure"
TRACKING_URL_KEY = "application_url"


class TaskRun:
    def __init__(self, airflow_context: Any) -> None:
        self.airflow_context = airflow_context
        self.dag_run = airflow_context["dag_run"]
        self.task_instance = airflow_context["ti"]
        self.is_nightly: bool = self.dag_run.run_type == "scheduled"
        self.is_backfill: bool = self.dag_run.run_type == "backfill"
        self.started_at: datetime = self.dag_run.start_date or datetime.now(UTC)

    @cached_property
    def settings(self) -> Settings:
        settings = load_settings()
        for secret in settings.list_secrets():
            mask_secret(secret)
        return settings

    @cached_property
    def context(self) -> PipelineContext:
        from hotwords.airflow.hooks import create_airflow_context

        return create_airflow_context(self.settings, f"{self.dag_run.dag_id}/{self.dag_run.run_id}")

    @cached_property
    def day(self) -> date:
        day_param = self.airflow_context["params"].get("day")
        return get_run_day(self.dag_run, day_param, self.settings.zone)

    @cached_property
    def attempt(self) -> Attempt:
        staged = self.task_instance.xcom_pull(task_ids="stage")
        if not staged:
            raise HotwordsError("this run has staged nothing; clear `stage` and its downstream")
        return Attempt(date.fromisoformat(staged["day"]), staged["attempt"])

    def get_task_states(
        self, run_id: str | None = None, task_id: str | None = None
    ) -> dict[str, dict[str, str | None]]:
        """Return the states in the main DAG, by run id and then by task id."""
        states: dict[str, dict[str, str | None]] = self.task_instance.get_task_states(
            DAG_ID, run_ids=[run_id] if run_id else None, task_ids=[task_id] if task_id else None
        )
        return states

    def redact_text(self, text: str) -> str:
        """Mask the secrets of the settings, and of the connections that were opened."""
        if "settings" in vars(self):  # Loading the settings may be what failed.
            text = self.settings.redact_text(text)
        return mask_connection_secrets(text)

    @contextmanager
    def translate_errors(self) -> Iterator[None]:
        """Record a failure for the alert, and let Airflow retry it unless it is permanent."""
        try:
            yield
        except AirflowSkipException, AirflowRescheduleException:
            raise
        except AirflowTaskTimeout:
            timeout = self.airflow_context["task"].execution_timeout
            self._record_failure(TransientError(f"timed out after {timeout}"))
            raise
        except Exception as error:
            if not isinstance(error, HotwordsError):
                log.error("%s", self.redact_text(traceback.format_exc()))
            is_permanent = isinstance(error, HotwordsError) and not isinstance(
                error, TransientError
            )
            exception_type = AirflowFailException if is_permanent else AirflowException
            # The chain is dropped because a library's message may contain a secret.
            raise exception_type(self._record_failure(error)) from None

    def _record_failure(self, error: Exception) -> str:
        """Return the redacted message."""
        from hotwords.pipeline.alert_messages import get_remediation

        cause = self.redact_text(format_error(error))
        log.error("%s", cause)
        failure = {"cause": cause, "cure": get_remediation(error)}
        self.task_instance.xcom_push(FAILURE_KEY, failure)
        return cause
