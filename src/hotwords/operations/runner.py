"""Running days from the command line, with the alerts that the DAG would send."""

import logging
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta

from hotwords.errors import HotwordsError, NoInputError, TransientError, format_error
from hotwords.model.days import get_yesterday
from hotwords.operations.alerts import send_alert, send_message
from hotwords.operations.clean import delete_garbage
from hotwords.pipeline import nightly
from hotwords.pipeline.alert_messages import Alert, describe_published_state, get_remediation
from hotwords.pipeline.context import PipelineContext
from hotwords.pipeline.day_run import DayRun, Outcome
from hotwords.settings import INPUT_POLL_INTERVAL, INPUT_TIMEOUT

log = logging.getLogger(__name__)


class _NightlyDayRun(DayRun):
    """A day of the nightly run, which waits for its input and checks its volume."""

    def run_stages(self) -> Outcome:
        self.current_stage = "wait_for_input"
        self._wait_for_input()
        outcome = super().run_stages()
        if outcome == "published" and (
            alert := nightly.build_low_volume_alert(self.context, self.day)
        ):
            send_alert(self.context.settings, alert)
        return outcome

    def _wait_for_input(self) -> None:
        start_time, has_alerted = time.monotonic(), False
        # Without any file, staging fails immediately, so that cron jobs do not accumulate.
        while self.context.inbox.list_input_files(self.day):
            elapsed = timedelta(seconds=time.monotonic() - start_time)
            wait = nightly.get_input_wait(self.context, self.day, elapsed)
            if wait is None:
                return
            if elapsed >= INPUT_TIMEOUT:
                raise NoInputError(f"after {INPUT_TIMEOUT}, {wait.message}")
            log.info("waiting: %s", wait.message)
            if wait.alert and not has_alerted:
                send_alert(self.context.settings, wait.alert)
                has_alerted = True
            quiet_period = timedelta(minutes=self.context.settings.settle_minutes)
            time.sleep(min(INPUT_POLL_INTERVAL, quiet_period).total_seconds())


def run_nightly(context: PipelineContext, *, force: bool = False) -> None:
    """Run yesterday and the recent days with late-arriving files, and then clean."""
    scheduled_day = get_yesterday(context.settings.zone)
    runs = [_NightlyDayRun(context, scheduled_day, force)]
    with suppress(TransientError):  # The scheduled day's run reports the same error.
        late_days = nightly.find_late_days(context, scheduled_day)
        late_runs = [_NightlyDayRun(context, day) for day in late_days]
        must_wait = nightly.get_unready_reason(context, scheduled_day) is not None
        runs = late_runs + runs if must_wait else runs + late_runs
    try:
        _execute_runs(runs)
    finally:  # A full disk may be what failed.
        delete_garbage(context)


def run_backfill(context: PipelineContext, days: Sequence[date], *, force: bool = False) -> None:
    """Run `days` immediately, without the readiness and volume checks."""
    _execute_runs([DayRun(context, day, force) for day in days])


def _execute_runs(runs: Sequence[DayRun]) -> None:
    """Continue past a failed run, and send one alert for all failures."""
    outcomes: Counter[str] = Counter()
    failures: list[tuple[DayRun, Exception]] = []
    for run in _track_progress(runs):
        try:
            outcomes[run.run_stages()] += 1
        except Exception as error:
            failures.append((run, error))
            if len(runs) > 1:
                log.error("%s failed: %s", run.day, format_error(error))
    if failures:
        _send_failure_alert(*failures[0], other_failure_count=len(failures) - 1)
    if len(runs) > 1:
        counts = (outcomes + Counter(failed=len(failures))).items()
        log.info("%d days: %s", len(runs), ", ".join(f"{count} {name}" for name, count in counts))
        if failures:
            failed_days = ", ".join(str(run.day) for run, _ in failures)
            raise HotwordsError(f"these days failed: {failed_days}")
    elif failures:
        raise failures[0][1]


def _track_progress(runs: Sequence[DayRun]) -> Iterable[DayRun]:
    if len(runs) == 1:
        return runs
    from rich.console import Console
    from rich.progress import track

    return track(runs, "days", console=Console(stderr=True))


def _send_failure_alert(run: DayRun, error: Exception, other_failure_count: int) -> None:
    settings = run.context.settings
    if not settings.alert_urls:
        return
    others = f" and {other_failure_count} more days" if other_failure_count else ""
    alert = Alert(
        summary=f"{run.day}{others} failed",
        day=run.day,
        stage=run.current_stage,
        cause=format_error(error),
        published_state=describe_published_state(lambda: run.context, run.day),
        remediation=get_remediation(error),
    )
    send_message(settings, *alert.format_message())
