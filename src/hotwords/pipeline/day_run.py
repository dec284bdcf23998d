"""All stages of one day in sequence, without Airflow."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

from hotwords.model.attempt import JOB_NAMES, StageName
from hotwords.pipeline.context import PipelineContext
from hotwords.pipeline.jobs import is_job_output_ready, run_job
from hotwords.pipeline.publish import publish_attempt
from hotwords.pipeline.stage import stage_day
from hotwords.pipeline.verify import verify_attempt

type Outcome = Literal["published", "unchanged", "superseded"]


@dataclass
class DayRun:
    context: PipelineContext
    day: date
    force: bool = False
    # After an exception, the stage that raised it.
    current_stage: StageName | Literal["wait_for_input"] = "stage"

    def run_stages(self) -> Outcome:
        self.current_stage = "stage"
        attempt = stage_day(self.context, self.day, force=self.force)
        if attempt is None:
            return "unchanged"
        for job in JOB_NAMES:
            self.current_stage = job
            run_job(self.context, attempt, job)
            if job != "tfidf":
                is_job_output_ready(self.context, attempt, job)
        self.current_stage = "verify"
        verify_attempt(self.context, attempt)
        self.current_stage = "load"
        return "published" if publish_attempt(self.context, attempt) else "superseded"
