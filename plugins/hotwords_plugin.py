"""The report page, the nightly run's priority, and the pool."""

from typing import Any

from airflow.plugins_manager import AirflowPlugin

from hotwords.airflow.links import PLUGIN_PREFIX, build_report_path
from hotwords.airflow.queueing import NightlyFirst, PoolCreationListener


async def serve_report(*request: Any) -> None:
    """Every Airflow process loads plugins, but only the API server needs FastAPI."""
    from hotwords.airflow.report_page import app

    await app(*request)


class HotwordsPlugin(AirflowPlugin):
    name = "hotwords"
    fastapi_apps = [{"name": "hotwords", "app": serve_report, "url_prefix": PLUGIN_PREFIX}]  # noqa: RUF012
    external_views = [  # noqa: RUF012
        {
            "name": "Hot words",
            "href": build_report_path(),
            "destination": "nav",
            "url_route": "hotwords",
        }
    ]
    priority_weight_strategies = [NightlyFirst]  # noqa: RUF012
    listeners = [PoolCreationListener()]  # noqa: RUF012
