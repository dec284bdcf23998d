"""The text of alerts, which is the same from the command line and from the DAG."""

import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date

from hotwords import errors
from hotwords.pipeline.context import PipelineContext

log = logging.getLogger(__name__)

_MAX_CAUSE_LENGTH = 1200  # Chat services truncate a message at about 2,000 bytes.

# The most specific class comes first. docs/runbook.md has a row for each.
_REMEDIATIONS = {
    errors.NoInputError: "Deliver the day's files, then run the day again.",
    errors.LossError: "Restore the missing files, or force the day to drop their comments.",
    errors.InputError: "Fix or replace the file, then run the day again.",
    errors.SettingsError: "Correct the setting, run `hotwords doctor`, and run the day again.",
    errors.JobError: "Read the job's log, check the nodes with `hotwords doctor`, and run again.",
    errors.VerifyError: "Run the day again from stage. If the error recurs, report a bug.",
    BaseException: "Run `hotwords doctor`, fix what it names, then run the day again.",
}


@dataclass(frozen=True, kw_only=True)
class Alert:
    summary: str
    day: date
    stage: str
    cause: str
    published_state: str
    remediation: str
    links: Mapping[str, str] = field(default_factory=dict)  # URLs by label.

    def format_message(self) -> tuple[str, str]:
        """Return the title and the body. The cause is truncated so that the remediation arrives."""
        cause = self.cause
        if len(cause) > _MAX_CAUSE_LENGTH:
            cause = cause[:_MAX_CAUSE_LENGTH].rpartition(" ")[0] + " …"
        lines = {
            "Day": self.day,
            "Stage": self.stage,
            "Cause": cause,
            **self.links,
            "Readers see": self.published_state,
            "Next": self.remediation,
        }
        body = "\n".join(f"{label}: {text}" for label, text in lines.items())
        return f"hotwords: {self.summary}", body


def get_remediation(error: BaseException) -> str:
    return next(text for error_type, text in _REMEDIATIONS.items() if isinstance(error, error_type))


def describe_published_state(get_context: Callable[[], PipelineContext], day: date) -> str:
    """Describe what readers get for `day`. This never raises: the store may be what failed."""
    try:
        warehouse = get_context().warehouse
        current = warehouse.find_day(day)
        description = f"no rows for {day}"
        if current:
            description = f"the earlier result for {day} ({current.comment_count:,} comments)"
        if warehouse.find_interrupted_publish(day, current):
            description += "; in SQL, some tables may show the new one until a retry"
        return description
    except Exception as error:
        log.warning("cannot determine what is published: %s", type(error).__name__)
        return f"what was published for {day} before, if anything"
