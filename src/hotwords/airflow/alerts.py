"""Sending alerts from tasks, including the one alert for a failed run or backfill."""

import logging
from dataclasses import replace

from airflow.sdk import Variable
from airflow.sdk.exceptions import AirflowSkipException

from hotwords.airflow import DAG_ID
from hotwords.airflow.links import build_log_url
from hotwords.airflow.private_api import get_dag_run
from hotwords.airflow.schedule import get_run_day
from hotwords.airflow.task_run import FAILURE_KEY, TRACKING_URL_KEY, TaskRun
from hotwords.errors import HotwordsError
from hotwords.operations.alerts import send_alert
from hotwords.pipeline.alert_messages import Alert, describe_published_state

log = logging.getLogger(__name__)

# An Airflow Variable: the clear_number of each run of the last reported backfill, by run id.
_REPORTED_BACKFILL_VARIABLE = "hotwords_reported_backfill"
_TERMINAL_STATES = ("success", "failed", "skipped", "upstream_failed", "removed")

_UNRECORDED_FAILURE = {
    "cause": "the task ended without an error of its own: it was killed (SIGKILL, or out of "
    "memory), lost its worker, or was marked failed",
    "cure": "Unless this was intended, check the worker's memory. Then clear the task.",
}


def send_task_alert(run: TaskRun, alert: Alert) -> bool:
    if not run.settings.alert_urls:
        log.warning("HOTWORDS_ALERT_URLS is not set, so this alert goes to no one")
    return send_alert(run.settings, alert, run.redact_text)


def send_warning_once(run: TaskRun, alert: Alert) -> None:
    """Send `alert` with a link to this task's log, unless the task has already sent one."""
    state = run.airflow_context["task_state_store"]  # Unlike XCom, it survives a retry.
    if not state.get("warned"):
        log_url = build_log_url(run.dag_run.run_id, run.task_instance.task_id)
        send_task_alert(run, replace(alert, links={"Log": log_url}))
        state.set("warned", True)


def report_failed_tasks(run: TaskRun, task_ids: list[str]) -> None:
    """`task_ids` is in the DAG's order. Calls must not run concurrently."""
    if run.is_backfill:
        reported_runs = Variable.get(_REPORTED_BACKFILL_VARIABLE, {}, deserialize_json=True)
        if reported_runs.get(run.dag_run.run_id) == run.dag_run.clear_number:
            raise AirflowSkipException("this backfill has sent its alert")
        unfinished_runs = _list_unfinished_backfill_runs(run)
    if not send_task_alert(run, _build_failure_alert(run, task_ids)):
        raise HotwordsError("the alert was not delivered; its text and the reason are above")
    if run.is_backfill:
        description = "Keeps the backfill that last failed from sending a second alert"
        Variable.set(_REPORTED_BACKFILL_VARIABLE, unfinished_runs, description, serialize_json=True)


def _list_unfinished_backfill_runs(run: TaskRun) -> dict[str, int]:
    """Return the clear_number of each run, which together identify the current backfill.

    A task has no access to its backfill's id. But a DAG has one backfill at a time, which creates
    all its runs at once, and a later backfill reuses a run by clearing it.
    """
    task_id = run.task_instance.task_id
    dag_runs = (
        get_dag_run(DAG_ID, run_id)
        for run_id, states in run.get_task_states(task_id=task_id).items()
        if states[task_id] not in _TERMINAL_STATES
    )
    return {other.run_id: other.clear_number for other in dag_runs if other.run_type == "backfill"}


def _build_failure_alert(run: TaskRun, task_ids: list[str]) -> Alert:
    task_id, pull_xcom = task_ids[0], run.task_instance.xcom_pull
    try:
        day = run.day
    except HotwordsError:  # The param `day` is what failed.
        day = get_run_day(run.dag_run, None, run.settings.zone)
    failure = _UNRECORDED_FAILURE | (pull_xcom(task_ids=task_id, key=FAILURE_KEY) or {})
    links = {"Log": build_log_url(run.dag_run.run_id, task_id)}
    if tracking_url := pull_xcom(task_ids=task_id, key=TRACKING_URL_KEY):
        links["YARN"] = tracking_url
    summary, remediation = f"the run for {day} failed at {task_id}", failure["cure"]
    if run.is_backfill:
        summary = f"a backfill failed, first for {day} at {task_id}"
        remediation += (
            " This backfill sends no more alerts: `hotwords status` lists every failed day."
        )
    if pull_xcom(task_ids="load") and task_id in ("clean", "pick_up_late_days"):
        published_state = f"this run's result for {day}"
    else:
        published_state = describe_published_state(lambda: run.context, day)
    return Alert(
        summary=summary,
        day=day,
        stage=", ".join(task_ids),
        cause=failure["cause"],
        published_state=published_state,
        remediation=remediation,
        links=links,
    )
