"""The alert for a nightly day that is not published by the deadline, in any run state."""

from datetime import date, datetime
from typing import NamedTuple

from airflow.sdk.exceptions import AirflowSkipException

from hotwords.airflow import DAG_ID
from hotwords.airflow.alerts import send_task_alert
from hotwords.airflow.links import build_log_url, build_ui_url
from hotwords.airflow.private_api import get_dag_run
from hotwords.airflow.schedule import SCHEDULED_RUN_PREFIX, get_due_day, get_run_day
from hotwords.airflow.task_run import TaskRun
from hotwords.errors import HotwordsError, format_error
from hotwords.pipeline.alert_messages import Alert, describe_published_state

# A task in one of these states is finished, or is waiting for an upstream task.
_NON_BLOCKING_STATES = ("success", "skipped", "upstream_failed", None)


class _Progress(NamedTuple):
    stage: str
    cause: str
    url: str


def require_published_by_deadline(run: TaskRun) -> None:
    deadline = run.dag_run.run_after
    run_ids = run.get_task_states(task_id="load")
    nightly_run_ids = sorted(name for name in run_ids if name.startswith(SCHEDULED_RUN_PREFIX))
    if not _has_run_before(nightly_run_ids, deadline):
        raise AirflowSkipException(f"{DAG_ID} had not run on its schedule before this deadline")
    day, read_error = get_due_day(deadline, run.settings), ""
    try:
        if run.context.warehouse.find_day(day):
            return
    except Exception as error:
        read_error = f"; and the tables cannot be read: {format_error(error)}"
    progress = _get_progress(run, day, nightly_run_ids[-1])
    alert = Alert(
        summary=f"{day} is not published by {deadline.astimezone(run.settings.zone):%H:%M}",
        day=day,
        stage=progress.stage,
        cause=progress.cause + read_error,
        published_state=describe_published_state(lambda: run.context, day),
        remediation="Tell the day's readers. Then follow the link, and unpause, deliver or clear.",
        links={"Log": progress.url},
    )
    send_task_alert(run, alert)
    raise HotwordsError(f"{alert.summary}: {progress.cause}")


def _has_run_before(nightly_run_ids: list[str], deadline: datetime) -> bool:
    if len(nightly_run_ids) != 1:
        return bool(nightly_run_ids)
    started_at = get_dag_run(DAG_ID, nightly_run_ids[0]).start_date
    return not started_at or started_at <= deadline


def _get_progress(run: TaskRun, day: date, latest_run_id: str) -> _Progress:
    dag_url = build_ui_url(f"/dags/{DAG_ID}")
    suffix = f": {DAG_ID} is paused" if run.task_instance.get_dag(DAG_ID).is_paused else ""
    if get_run_day(get_dag_run(DAG_ID, latest_run_id), None, run.settings.zone) != day:
        return _Progress("none", f"the nightly run never started{suffix}", dag_url)
    for task_id, state in run.get_task_states(latest_run_id)[latest_run_id].items():
        if task_id != "alert" and state not in _NON_BLOCKING_STATES:
            label = "waiting" if state == "up_for_reschedule" else state
            cause = f"the nightly run's {task_id} is {label}{suffix}"
            return _Progress(task_id, cause, build_log_url(latest_run_id, task_id))
    return _Progress("none", f"the nightly run has no task in progress{suffix}", dag_url)
