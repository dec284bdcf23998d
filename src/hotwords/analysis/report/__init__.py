"""`report`: one day as a single HTML page, with no scripts and no network requests."""

from datetime import date

from hotwords.analysis.queries import resolve_day
from hotwords.analysis.report.data import ReportData, build_report_data
from hotwords.model.days import DayArgument
from hotwords.pipeline.context import PipelineContext


def query_report(context: PipelineContext, *, day: DayArgument) -> ReportData:
    return build_report_data(context, resolve_day(context, day))


def render_report(context: PipelineContext, day: date | None) -> str:
    """Return the HTML page of the published `day`, by default the latest."""
    return query_report(context, day=day).render_text()
