"""The state of each day."""

import logging
from datetime import date
from typing import Literal, NamedTuple

from hotwords.errors import SettingsError
from hotwords.inputs.lexicon_files import load_lexicon
from hotwords.model.days import list_days
from hotwords.model.manifest import ScoringConfig
from hotwords.pipeline.context import PipelineContext
from hotwords.pipeline.fingerprint import build_scoring_config, describe_config_changes
from hotwords.warehouse.attempts import list_attempts, list_day_directories, read_failure
from hotwords.warehouse.published import PublishedDay

log = logging.getLogger(__name__)

_MAX_LISTED_CHANGES = 3


class DayStatus(NamedTuple):
    day: date
    state: Literal["published", "stale", "failed", "missing"]
    comment_count: int | None  # Of the published attempt.
    reason: str


def list_statuses(
    context: PipelineContext, start_day: date | None = None, end_day: date | None = None
) -> list[DayStatus]:
    """The range defaults to all days from the first to the last with input, attempts or tables."""
    known_days = {
        *context.inbox.list_days(),
        *list_day_directories(context.store, "attempts"),
        *context.warehouse.list_candidate_days(),
    }
    bounds = known_days.union(filter(None, (start_day, end_day)))
    if not bounds:
        return []
    try:
        config = build_scoring_config(context.settings, load_lexicon(context.settings))
    except SettingsError as error:  # Published days need only their lexicon snapshots.
        log.warning("cannot determine which days the settings have made stale: %s", error)
        config = None
    return [
        _get_status(context, day, config)
        if day in known_days
        else DayStatus(day, "missing", None, "no input")
        for day in list_days(start_day or min(bounds), end_day or max(bounds))
    ]


def _get_status(context: PipelineContext, day: date, config: ScoringConfig | None) -> DayStatus:
    current = context.warehouse.find_day(day)
    failure_message = _describe_later_attempt(context, day, current)
    has_input = bool(context.inbox.list_input_files(day))
    if current is None:
        if failure_message:
            return DayStatus(day, "failed", None, failure_message)
        return DayStatus(day, "missing", None, "not run yet" if has_input else "no input")
    # Archiving the day's entire inbox directory does not make it stale.
    changes = context.inbox.find_changes(day, current.manifest.files) if has_input else []
    reasons = list(map(str, changes[:_MAX_LISTED_CHANGES]))
    if len(changes) > _MAX_LISTED_CHANGES:
        reasons.append(f"{len(changes) - _MAX_LISTED_CHANGES} more files differ")
    if config:
        reasons += describe_config_changes(current.scoring_config, config)
    is_stale = bool(reasons)
    if is_stale and failure_message:
        reasons.append(failure_message)
    if not has_input:
        reasons.append("the input is archived")
    return DayStatus(
        day, "stale" if is_stale else "published", current.comment_count, "; ".join(reasons)
    )


def _describe_later_attempt(
    context: PipelineContext, day: date, current: PublishedDay | None
) -> str | None:
    """Describe the last attempt, if it was staged after the published one."""
    attempts = list_attempts(context.store, day, after=current.attempt if current else None)
    if not attempts:
        return None
    if failure := read_failure(context.store, attempts[-1]):
        return f"{failure.stage} failed: {failure.message.splitlines()[0]}"
    started_at = attempts[-1].started_at.astimezone(context.settings.zone)
    return f"the attempt of {started_at:%Y-%m-%d %H:%M} was interrupted, or is still running"
