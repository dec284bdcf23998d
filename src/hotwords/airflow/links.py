"""Links from tasks and alerts to logs, YARN and the report."""

from typing import Any
from urllib.parse import quote

from airflow.sdk import BaseOperatorLink, conf

from hotwords.airflow import DAG_ID
from hotwords.airflow.private_api import get_xcom_value
from hotwords.airflow.task_run import TRACKING_URL_KEY

PLUGIN_PREFIX = "/hotwords"


def build_ui_url(path: str) -> str:
    base_url = conf.get("api", "base_url", fallback=None) or "http://localhost:8080"
    return base_url.rstrip("/") + path


def build_log_url(run_id: str, task_id: str) -> str:
    return build_ui_url(f"/dags/{DAG_ID}/runs/{quote(run_id)}/tasks/{task_id}")


def build_report_path() -> str:
    """Return a URL without a host, which is valid under any name that the browser uses."""
    return "/" + build_ui_url(f"{PLUGIN_PREFIX}/report").split("://", 1)[-1].partition("/")[2]


class ApplicationLink(BaseOperatorLink):
    name = "YARN application"

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        return str(get_xcom_value(ti_key, TRACKING_URL_KEY) or "")


class ReportLink(BaseOperatorLink):
    name = "Report"

    def get_link(self, operator: Any, *, ti_key: Any) -> str:
        day = get_xcom_value(ti_key, "return_value")
        return f"{build_report_path()}?day={day}" if day else ""
