"""The three jobs as streaming jobs: their inputs, and the commit of their output."""

import hashlib

from hotwords.engines.hadoop.bundle import get_bundle_path
from hotwords.engines.hadoop.submit.client_log import ClientLog
from hotwords.engines.hadoop.submit.command import StreamingJob
from hotwords.engines.hadoop.submit.job_options import estimate_input_bytes, plan_job
from hotwords.engines.hadoop.task.environment import COMMENT_COUNT_OPTION, WEIGHTING_OPTION
from hotwords.engines.hadoop.task.streams import COMMENT_COUNTER, COUNTER_GROUP, ENTRY_COUNTER
from hotwords.engines.job_output import COUNT_PART, WORDS_PART, WORDS_PARTITION, get_part_name
from hotwords.engines.protocol import JobRequest
from hotwords.errors import TransientError
from hotwords.model.attempt import SUMMARY_FILE
from hotwords.model.manifest import JobSummary
from hotwords.settings import Settings
from hotwords.storage.file_store import write_json
from hotwords.storage.hdfs import HdfsFileStore

STAGED_FILE = "staged/comments.tsv"

# The key is (partition key, bucket), or for frequencies (partition key, topic, word).
_KEY_FIELD_COUNTS = {"term_frequency": 2, "document_frequency": 3, "tfidf": 2}


def build_streaming_job(
    store: HdfsFileStore, settings: Settings, request: JobRequest
) -> StreamingJob:
    attempt, job, manifest, lexicon = request
    comment_count = manifest.row_counts.accepted_count
    input_bytes = estimate_input_bytes(manifest.text_bytes, comment_count)
    reducer_count, options = plan_job(job, input_bytes, settings.reducers)
    options[WEIGHTING_OPTION] = manifest.scoring_config.weighting
    options[COMMENT_COUNT_OPTION] = comment_count
    if job == "term_frequency":
        input_path = attempt.get_work_path(STAGED_FILE)
    else:  # The first job writes nothing to WORDS_PART, so that need not be excluded.
        input_path = attempt.get_output_path("term_frequency", _build_glob_excluding(COUNT_PART))
    cache_files: tuple[str, ...] = ()
    if job == "tfidf":
        directory = store.get_absolute_path(attempt.get_output_path("document_frequency"))
        cache_files = (f"{directory}/{COUNT_PART}", f"{directory}/{WORDS_PART}")
    attempt_digest = hashlib.sha256(store.get_absolute_path(attempt.get_path()).encode())
    return StreamingJob(
        name=f"hotwords {attempt.day} {job}",
        application_tag=f"hotwords-{attempt_digest.hexdigest()[:16]}",
        input_path=store.get_absolute_path(input_path),
        output_path=store.get_absolute_path(get_temporary_output_path(request)),
        bundle_path=store.get_absolute_path(get_bundle_path(lexicon)),
        mapper=f"{job}_mapper.py",
        reducer=f"{job}_reducer.py",
        reducer_count=reducer_count,
        key_field_count=_KEY_FIELD_COUNTS[job],
        options=options,
        cache_files=cache_files,
    )


def get_temporary_output_path(request: JobRequest) -> str:
    return request.attempt.get_work_path(f"{request.job}.running")


def commit_job_output(
    store: HdfsFileStore, request: JobRequest, job: StreamingJob, client_log: ClientLog
) -> None:
    """Rename the parts, add the summary, and then rename the directory to its final path."""
    directory = get_temporary_output_path(request)
    sizes = {file.name: file.size for file in store.list_directory(directory)}
    try:
        summary = JobSummary(
            comment_count=client_log.counters[COUNTER_GROUP, COMMENT_COUNTER],
            entry_count=client_log.counters[COUNTER_GROUP, ENTRY_COUNTER],
            output_bytes=sum(sizes.values()),  # With -lazyOutput, Hadoop's counter stays at 0.
        )
    except KeyError:
        raise TransientError(f"{request.job} succeeded, but reported no counters") from None
    for partition in range(job.reducer_count):
        streaming_name = f"part-{partition:05}"  # The old MapReduce API omits the `-r`.
        if streaming_name in sizes:
            store.rename_path(
                f"{directory}/{streaming_name}", f"{directory}/{get_part_name(partition)}"
            )
        elif request.job == "document_frequency" and partition == WORDS_PARTITION:
            store.write_bytes(f"{directory}/{WORDS_PART}", b"")  # The day has no words.
    write_json(store, f"{directory}/{SUMMARY_FILE}", summary)
    store.rename_path(directory, request.attempt.get_output_path(request.job))


def _build_glob_excluding(part_name: str) -> str:
    """Return a Hadoop glob that matches every part except `part_name`."""
    prefix, _, digits = part_name.rpartition("-")
    alternatives = (f"{digits[:index]}[!{digit}]*" for index, digit in enumerate(digits))
    return f"{prefix}-{{{','.join(alternatives)}}}"
