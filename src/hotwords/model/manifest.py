"""The JSON records of an attempt. Each `name=` is a stored key that later releases must read."""

from operator import add

from msgspec import Struct, field
from msgspec.structs import astuple

from hotwords.model.columns import ColumnNames


class RowCounts(Struct):
    """Counts of input rows. `read_count` is the sum of the other three."""

    accepted_count: int = field(default=0, name="kept")
    duplicate_count: int = field(default=0, name="repeated")
    rejected_count: int = field(default=0, name="rejected")
    read_count: int = field(default=0, name="read")

    def __add__(self, other: RowCounts) -> RowCounts:
        return RowCounts(*map(add, astuple(self), astuple(other), strict=True))

    def __str__(self) -> str:
        return (
            f"{self.read_count:,} rows read = {self.accepted_count:,} kept"
            f" + {self.duplicate_count:,} repeated + {self.rejected_count:,} rejected"
        )


class ManifestFile(Struct, frozen=True):
    name: str = field(name="name")
    # Changes with every write, so that an unmodified file is not hashed again.
    version: str = field(name="version")
    digest: str = field(name="digest")


class ScoringConfig(Struct, frozen=True):
    """Everything except the input that determines a day's rows. It contains no secret."""

    weighting: str = field(name="weighting")
    dictionary_digest: str = field(name="dictionary")
    stop_words_digest: str = field(name="stop_words")
    columns: ColumnNames = field(name="columns")
    timezone: str = field(name="timezone")
    algorithm_version: int = field(name="algorithm")
    synonyms_digest: str = field(default="", name="synonyms")  # Empty if there are no synonyms.


class Manifest(Struct, frozen=True):
    files: list[ManifestFile] = field(name="files")
    scoring_config: ScoringConfig = field(name="recipe")
    fingerprint: str = field(name="fingerprint")
    row_counts: RowCounts = field(name="tally")
    text_bytes: int = field(name="text_bytes")
    is_forced: bool = field(name="forced")
    # The attempt that was published when this one was staged.
    replaced_attempt_id: str | None = field(name="replaces")


class JobSummary(Struct, frozen=True):
    """The counters of a job, against which its output files are verified."""

    comment_count: int = field(name="comments")
    entry_count: int = field(name="keywords")  # Pairs of a comment and a token.
    output_bytes: int = field(default=0, name="size")
    # The comment count and table row count of each batch, on the local engine.
    batch_sizes: list[tuple[int, int]] = field(default_factory=list, name="batches")


class Failure(Struct, frozen=True):
    stage: str = field(name="stage")
    message: str = field(name="cause")
    # The version of each file by name, if the failure was an InputError.
    input_versions: dict[str, str] = field(default_factory=dict, name="inputs")
