"""The operators that run the pipeline's stages."""

import shlex
from collections.abc import Callable
from functools import partial
from typing import Any

from airflow.sdk import BaseOperator

from hotwords.airflow.links import ApplicationLink, ReportLink
from hotwords.airflow.task_run import TRACKING_URL_KEY, TaskRun
from hotwords.model.attempt import JobName


class FunctionOperator(BaseOperator):
    """Calls `function` with the TaskRun. The UI shows the function's docstring."""

    def __init__(self, *, function: Callable[[TaskRun], Any], **kwargs: Any) -> None:
        super().__init__(doc_md=function.__doc__, **kwargs)
        self.function = function

    def execute(self, context: Any) -> Any:
        run = TaskRun(context)
        with run.translate_errors():
            return self.function(run)


class LoadOperator(FunctionOperator):
    """Calls a function that returns the published day, and links to that day's report."""

    operator_extra_links = (ReportLink(),)


class JobOperator(BaseOperator):
    """Runs `job` on the configured engine."""

    def __init__(self, *, job: JobName, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.job = job
        self._cancel_job: Callable[[], None] | None = None

    def execute(self, context: Any) -> None:
        from hotwords.pipeline.jobs import run_job

        run = TaskRun(context)
        with run.translate_errors():
            self._cancel_job = run.context.engine.cancel_job
            push_tracking_url = partial(run.task_instance.xcom_push, TRACKING_URL_KEY)
            run_job(run.context, run.attempt, self.job, push_tracking_url)

    def on_kill(self) -> None:
        if self._cancel_job:
            self._cancel_job()


class HadoopStreamingOperator(JobOperator):
    """Also shows the rendered `mapred streaming` command, and links to the YARN application."""

    template_fields = ("command",)
    template_fields_renderers = {"command": "bash"}  # noqa: RUF012
    operator_extra_links = (ApplicationLink(),)

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.command = "mapred streaming …"

    def render_template_fields(self, context: Any, jinja_env: Any = None) -> None:
        """The engine builds the command from the staged attempt, so Jinja never evaluates it."""
        from hotwords.pipeline.jobs import build_job_request

        run = TaskRun(context)
        with run.translate_errors():
            request = build_job_request(run.context.store, run.attempt, self.job)
            arguments = run.context.engine.build_job_command(request)
            self.command = run.redact_text(format_shell_command(arguments))


def get_job_operator(engine_name: str) -> type[JobOperator]:
    return {"hadoop": HadoopStreamingOperator}.get(engine_name, JobOperator)


def format_shell_command(arguments: list[str]) -> str:
    """Return a shell command with each option on its own line."""
    return " ".join(
        ("\\\n  " if argument.startswith("-") else "") + shlex.quote(argument)
        for argument in arguments
    )
