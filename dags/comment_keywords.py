"""
### Each comment's keywords, a day at a time

Reads `inbox/YYYY-MM-DD/`, runs three TF-IDF jobs, verifies their counts, and only then publishes
the day's tables. Until `load` succeeds, readers see what was published before.

| **To** | **Do** |
|---|---|
| run one day | **Trigger**, and pick **Day**. Left empty, it is the logical date's day or yesterday |
| run many days | **Trigger → Backfill**, from 00:00 on the first day to 23:59 on the last, with the UI's clock (bottom left) set to {zone}. Leave **Day** empty |
| recompute an unchanged day | turn on **Force** |
| add a late file | put it in the day's directory: the next nightly run reprocesses the recent days |
| read the result | **Hot words** in the menu, or **Report** on the `load` task |

| **You see** | **It means** |
|---|---|
| `wait_for_input` keeps waiting | The directory is empty or still changing; the log says which. A `_SUCCESS` file ends the wait |
| `stage` and the rest are skipped | The day is published already, from the same input and settings |
| a task is up for retry | A transient error. It is retried with exponential backoff |
| a task is red | The cause is in its log and in the alert. Fix that, then **Clear** the task. After changing an input file, clear `stage` |
| `alert` is red | The alert could not be delivered |

`hotwords status` lists every day, and `hotwords doctor` checks the set-up.
"""  # noqa: E501

from datetime import timedelta

import pendulum
from airflow.providers.standard.operators.empty import EmptyOperator
from airflow.sdk import DAG, CronDataIntervalTimetable, CronTriggerTimetable, Param, chain

from hotwords.airflow import DAG_ID, tasks
from hotwords.airflow.operators import (
    FunctionOperator,
    LoadOperator,
    get_job_operator,
)
from hotwords.airflow.queueing import build_queueing_arguments
from hotwords.airflow.schedule import build_daily_cron
from hotwords.airflow.sensors import InputSensor, OutputSensor
from hotwords.settings import INPUT_POLL_INTERVAL, INPUT_TIMEOUT, load_settings

settings = load_settings()
priority_arguments, pool_arguments = build_queueing_arguments(settings)
heavy_arguments = {**pool_arguments, "execution_timeout": timedelta(hours=4)}
sensor_arguments = {"poke_interval": 30, "timeout": timedelta(minutes=10)}
JobOperator = get_job_operator(settings.engine)

dag_arguments = {
    "start_date": pendulum.datetime(2000, 1, 1, tz=settings.timezone),
    "catchup": False,
    "tags": {"hotwords"},
    "default_args": {
        **priority_arguments,
        "owner": "hotwords",
        "retries": settings.retries,
        "retry_delay": timedelta(minutes=settings.retry_minutes),
        "retry_exponential_backoff": 2,
        "max_retry_delay": timedelta(hours=1),
        "execution_timeout": timedelta(hours=1),
    },
}

with DAG(
    DAG_ID,
    description="TF-IDF keywords of a day's comments",
    doc_md=__doc__.format(zone=settings.timezone),
    schedule=CronDataIntervalTimetable(build_daily_cron(settings.run_at), settings.timezone),
    params={
        "day": Param(
            None,
            type=["null", "string"],
            format="date",
            title="Day",
            description="Empty: the logical date's day or, if that is today, yesterday. "
            "Leave it empty in a backfill.",
        ),
        "force": Param(
            False,
            type="boolean",
            title="Force",
            description="Recompute an unchanged day, even if that drops published comments.",
        ),
    },
    **dag_arguments,
) as dag:
    chain(
        InputSensor(
            task_id="wait_for_input", poke_interval=INPUT_POLL_INTERVAL, timeout=INPUT_TIMEOUT
        ),
        FunctionOperator(task_id="stage", function=tasks.stage_input, **heavy_arguments),
        JobOperator(task_id="term_frequency", job="term_frequency", **heavy_arguments),
        OutputSensor(task_id="wait_for_count", job="term_frequency", **sensor_arguments),
        JobOperator(task_id="document_frequency", job="document_frequency", **heavy_arguments),
        OutputSensor(task_id="wait_for_count_and_df", job="document_frequency", **sensor_arguments),
        JobOperator(task_id="tfidf", job="tfidf", **heavy_arguments),
        FunctionOperator(task_id="verify", function=tasks.verify_counts),
        LoadOperator(task_id="load", function=tasks.publish_tables),
        clean := FunctionOperator(
            task_id="clean", function=tasks.clean_storage, trigger_rule="none_failed"
        ),
    )
    final_tasks = [
        clean,
        FunctionOperator(task_id="pick_up_late_days", function=tasks.trigger_late_days),
    ]
    # A task, since Airflow calls no failure callback for one that is killed or marked failed.
    final_tasks >> FunctionOperator(
        task_id="alert",
        function=tasks.report_failures,
        trigger_rule="all_done",
        max_active_tis_per_dag=1,
    )
    # A run takes its state from its last tasks, so `alert` alone would turn a failed run green.
    final_tasks >> EmptyOperator(task_id="done", trigger_rule="none_failed")

# A DAG of its own, so that it also alerts when the nightly run never starts.
with DAG(
    f"{DAG_ID}_deadline",
    description=f"Alerts if the nightly day of {DAG_ID} is not published in time",
    schedule=CronTriggerTimetable(build_daily_cron(settings.deadline), timezone=settings.timezone),
    is_paused_upon_creation=False,
    **dag_arguments,
) as deadline:
    FunctionOperator(task_id="check_deadline", function=tasks.check_deadline)
