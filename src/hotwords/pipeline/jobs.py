"""Running the three jobs, and validating the reserved parts of the first two."""

import logging
from collections.abc import Callable

import polars as pl

from hotwords.engines.job_output import COUNT_PART, WORDS_PART, encode_count_line, parse_count_line
from hotwords.engines.protocol import JobRequest
from hotwords.errors import VerifyError
from hotwords.model.attempt import SUCCESS_MARKER, SUMMARY_FILE, VERIFIED_MARKER, Attempt, JobName
from hotwords.model.manifest import JobSummary
from hotwords.model.part_files import decode_word_frequencies, get_word_frequency_schema
from hotwords.pipeline.context import PipelineContext
from hotwords.storage.file_store import FileStore, read_json
from hotwords.tfidf import ALGORITHM_VERSION
from hotwords.tfidf.document_frequencies import drop_phrases
from hotwords.tfidf.weightings import WEIGHTINGS
from hotwords.warehouse.attempts import has_marker, read_lexicon_snapshot, read_manifest

log = logging.getLogger(__name__)


def build_job_request(store: FileStore, attempt: Attempt, job: JobName) -> JobRequest:
    return JobRequest(
        attempt, job, read_manifest(store, attempt), read_lexicon_snapshot(store, attempt)
    )


def run_job(
    context: PipelineContext,
    attempt: Attempt,
    job: JobName,
    on_tracking_url: Callable[[str], None] = lambda url: None,
) -> None:
    """Run `job`, replacing any earlier output. A verified attempt is never modified."""
    if has_marker(context.store, attempt, VERIFIED_MARKER):
        log.info("this attempt is complete; to recompute %s, stage it with force", attempt.day)
        return
    with context.record_failure(attempt, job):
        request = build_job_request(context.store, attempt, job)
        version = request.manifest.scoring_config.algorithm_version
        if version != ALGORITHM_VERSION:
            raise VerifyError(
                f"{attempt.day} was staged for version {version} of the algorithm, not "
                f"{ALGORITHM_VERSION}; stage it again"
            )
        context.store.delete_path(attempt.get_output_path(job))
        context.engine.run_job(request, on_tracking_url)


def is_job_output_ready(context: PipelineContext, attempt: Attempt, job: JobName) -> bool:
    """Return whether the job has succeeded. Raise if its reserved parts are invalid."""
    if context.store.get_info(attempt.get_output_path(job, SUCCESS_MARKER)) is None:
        return False
    with context.record_failure(attempt, job):
        comment_count = read_validated_count(context.store, attempt, job)
        if job == "document_frequency":
            read_validated_words(context.store, attempt, comment_count)
    return True


def read_job_summary(store: FileStore, attempt: Attempt, job: JobName) -> JobSummary:
    summary = read_json(store, attempt.get_output_path(job, SUMMARY_FILE), JobSummary)
    if summary is None or store.get_info(attempt.get_output_path(job, SUCCESS_MARKER)) is None:
        location = store.get_location(attempt.get_output_path(job))
        raise VerifyError(f"{job} has not succeeded in {location}")
    return summary


def read_validated_count(store: FileStore, attempt: Attempt, job: JobName) -> int:
    """Return N from the job's COUNT_PART, which must equal the number of staged comments."""
    content, location = _read_part(store, attempt, job, COUNT_PART)
    comment_count = parse_count_line(content)
    staged_count = read_manifest(store, attempt).row_counts.accepted_count
    if comment_count is None:
        actual = f"contains {content[:60]!r}" if content else "is empty"
        raise VerifyError(f"{location} {actual}; expected {encode_count_line(staged_count)!r}")
    if comment_count != staged_count:
        raise VerifyError(
            f"{location} counts {comment_count:,} comments, but {staged_count:,} were staged"
        )
    return comment_count


def read_validated_words(store: FileStore, attempt: Attempt, comment_count: int) -> pl.DataFrame:
    """Return the tokens in WORDS_PART, which must account for those of the first job."""
    content, location = _read_part(store, attempt, "document_frequency", WORDS_PART)
    weighting_name = read_manifest(store, attempt).scoring_config.weighting
    has_phrases = WEIGHTINGS[weighting_name].extracts_phrases
    try:
        words = decode_word_frequencies(content, has_phrases)
    except pl.exceptions.PolarsError:
        columns = ", ".join(get_word_frequency_schema(has_phrases))
        raise VerifyError(f"cannot parse {location}: expected lines of {columns}") from None
    df = pl.col("df")
    is_valid = pl.col("distinct_df").is_between(1, df) & (df <= comment_count)
    invalid_rows = words.filter(~(is_valid & pl.col("word").is_unique()).fill_null(False))
    if invalid_rows.height:
        raise VerifyError(
            f"invalid row {invalid_rows.row(0)} in {location}: expected a unique word and "
            f"1 <= distinct_df <= df <= {comment_count}"
        )
    words = drop_phrases(words)
    df_sum = words["df"].sum()
    entry_count = read_job_summary(store, attempt, "term_frequency").entry_count
    if df_sum != entry_count:
        raise VerifyError(f"the sum of df in {location} is {df_sum:,}; expected {entry_count:,}")
    return words


def _read_part(store: FileStore, attempt: Attempt, job: JobName, name: str) -> tuple[bytes, str]:
    """Return the part's content and location."""
    path = attempt.get_output_path(job, name)
    content = store.read_bytes(path)
    if content is None:
        raise VerifyError(f"{store.get_location(path)} is missing, although {job} succeeded")
    return content, store.get_location(path)
