"""The report, served to users who may read the DAG."""

from typing import Annotated

from fastapi import Depends, FastAPI, Query
from fastapi.responses import HTMLResponse, PlainTextResponse, Response

from hotwords.airflow import DAG_ID
from hotwords.airflow.private_api import build_dag_access_dependency
from hotwords.errors import HotwordsError, SettingsError, TransientError, format_error
from hotwords.model.days import parse_optional_day
from hotwords.settings import load_settings

# The page quotes untrusted comments on the origin that has Airflow's session cookie.
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "private, no-store",
}

app = FastAPI(openapi_url=None, dependencies=[Depends(build_dag_access_dependency(DAG_ID))])


@app.get("/report")
def get_report(day: Annotated[str, Query(description="By default, the latest")] = "") -> Response:
    from hotwords.airflow.hooks import create_airflow_context
    from hotwords.analysis.report import render_report

    try:
        settings, requested_day = load_settings(), parse_optional_day(day)
    except SettingsError as error:
        return PlainTextResponse(str(error), 400, _HEADERS)
    try:
        page = render_report(create_airflow_context(settings), requested_day)
    except (HotwordsError, OSError) as error:
        status_code = 503 if isinstance(error, TransientError | OSError | SettingsError) else 404
        return PlainTextResponse(settings.redact_text(format_error(error)), status_code, _HEADERS)
    return HTMLResponse(page, headers=_HEADERS)
