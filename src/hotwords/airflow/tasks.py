"""The functions of the FunctionOperator tasks. The UI shows each docstring."""

import logging

from airflow.sdk.exceptions import AirflowSkipException

from hotwords.airflow import DAG_ID
from hotwords.airflow.private_api import trigger_dag_run
from hotwords.airflow.task_run import TaskRun

log = logging.getLogger(__name__)


def stage_input(run: TaskRun) -> dict[str, str]:
    """Reads the day's files into a new attempt. Skips the rest if the day is unchanged."""
    from hotwords.pipeline.stage import stage_day

    attempt = stage_day(run.context, run.day, force=bool(run.airflow_context["params"]["force"]))
    if attempt is None:
        raise AirflowSkipException(f"{run.day} is unchanged; the param `force` recomputes it")
    return {"day": str(attempt.day), "attempt": attempt.id}


def verify_counts(run: TaskRun) -> None:
    """Requires that the numbers of comments staged, counted by both jobs and scored are equal."""
    from hotwords.pipeline.verify import verify_attempt

    verify_attempt(run.context, run.attempt)


def publish_tables(run: TaskRun) -> str:
    """Points the day's partition of each table at this attempt."""
    from hotwords.airflow.alerts import send_warning_once
    from hotwords.pipeline.nightly import build_low_volume_alert
    from hotwords.pipeline.publish import publish_attempt

    is_published = publish_attempt(run.context, run.attempt)
    if (
        is_published
        and not run.is_backfill
        and (alert := build_low_volume_alert(run.context, run.day))
    ):
        send_warning_once(run, alert)
    return str(run.attempt.day)


def clean_storage(run: TaskRun) -> None:
    """On nightly runs, deletes superseded attempts and intermediate files."""
    _skip_unless_nightly(run)
    from hotwords.operations.clean import delete_garbage

    delete_garbage(run.context)


def trigger_late_days(run: TaskRun) -> list[str]:
    """On nightly runs, starts a run for each recent day that has new or changed files."""
    _skip_unless_nightly(run)
    from hotwords.pipeline.nightly import find_late_days

    days = [str(day) for day in find_late_days(run.context, run.day)]
    for day in days:
        log.info("%s has unpublished files, so a run is triggered for it", day)
        run_id = f"late__{day}__found_with_{run.day}.{run.dag_run.clear_number}"
        trigger_dag_run(DAG_ID, run_id, {"day": day})
    return days


def report_failures(run: TaskRun) -> None:
    """Sends one alert if a task has failed. Fails only if the alert was not delivered."""
    states = run.get_task_states(run.dag_run.run_id)[run.dag_run.run_id]
    task_ids = run.airflow_context["dag"].task_ids
    failed_task_ids = [task_id for task_id in task_ids if states.get(task_id) == "failed"]
    if not failed_task_ids:
        raise AirflowSkipException("nothing failed")
    from hotwords.airflow.alerts import report_failed_tasks

    report_failed_tasks(run, failed_task_ids)


def check_deadline(run: TaskRun) -> None:
    """Sends an alert, and fails, if the nightly day is not published yet."""
    from hotwords.airflow.deadline import require_published_by_deadline

    require_published_by_deadline(run)


def _skip_unless_nightly(run: TaskRun) -> None:
    if not run.is_nightly:
        raise AirflowSkipException("only the nightly run does this")
