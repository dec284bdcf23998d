"""An attempt, and the paths of its files relative to the engine's store."""

import os
import re
from datetime import UTC, date, datetime, timedelta
from typing import Literal, Self, get_args

import msgspec

JobName = Literal["term_frequency", "document_frequency", "tfidf"]
JOB_NAMES: tuple[JobName, ...] = get_args(JobName)
StageName = Literal["stage", JobName, "verify", "load"]

SUCCESS_MARKER = "_SUCCESS"
SUMMARY_FILE = "_summary.json"
TABLE_FILE = "data.parquet"

# Files in the attempt's directory, in the order in which they are written.
REJECTS_FILE = "rejects.csv"
MANIFEST_FILE = "manifest.json"  # Staging is complete.
VERIFIED_MARKER = "verified"  # The tables are complete and consistent.
PUBLISHING_MARKER = "publishing"  # The commit has begun; the next lock holder must finish it.
PUBLISHED_MARKER = "published"
FAILURE_FILE = "failure.json"

_TIMESTAMP_FORMAT = "%Y%m%dT%H%M%S.%fZ"
_ID_PATTERN = re.compile(r"\d{8}T\d{6}\.\d{6}Z-[0-9a-f]{6}")


class Attempt(msgspec.Struct, frozen=True, order=True):
    """One immutable processing run of a day. Ids sort by the time at which staging began."""

    day: date
    id: str

    @classmethod
    def create(cls, day: date, after: Attempt | None = None) -> Self:
        """Return a new attempt that sorts after `after`, even if the clocks are skewed."""
        now = datetime.now(UTC)
        if after:
            now = max(now, after.started_at + timedelta(microseconds=1))
        return cls(day, f"{now:{_TIMESTAMP_FORMAT}}-{os.urandom(3).hex()}")

    @staticmethod
    def is_valid_id(name: str) -> bool:
        return bool(_ID_PATTERN.fullmatch(name))

    @property
    def started_at(self) -> datetime:
        return datetime.strptime(self.id.partition("-")[0], _TIMESTAMP_FORMAT).replace(tzinfo=UTC)

    def get_path(self, *segments: str) -> str:
        return "/".join((f"attempts/{self.day}/{self.id}", *segments))

    def get_work_path(self, *segments: str) -> str:
        """Return a path among the intermediate files: `staged`, and a directory for each job."""
        return self.get_path("work", *segments)

    def get_table_path(self, table: str, *segments: str) -> str:
        return self.get_path("tables", table, *segments)

    def get_output_path(self, job: JobName, *segments: str) -> str:
        """Return a path in the job's output directory, which for `tfidf` is its table's."""
        if job == "tfidf":
            return self.get_table_path("comment_keywords", *segments)
        return self.get_work_path(job, *segments)


def get_partition_path(table: str, day: date) -> str:
    """Return the file from which readers get the published `day` of `table`."""
    return f"warehouse/{table}/dt={day}/{TABLE_FILE}"
