"""The job options and the files that Hadoop provides to a task."""

import os
from pathlib import Path

from hotwords.engines.hadoop.task.partitioning import list_data_partitions, list_partition_keys

# The distributed cache links the bundle and the second job's reserved parts into this directory.
WORKING_DIRECTORY = Path()
BUNDLE_LINK = "bundle"

DATA_PARTITION_COUNT_OPTION = "hotwords.data.partitions"  # The last data partitions are used.
BUCKET_COUNT_OPTION = "hotwords.buckets"
WEIGHTING_OPTION = "hotwords.weighting"
COMMENT_COUNT_OPTION = "hotwords.comments"


def get_job_option(name: str) -> str:
    return os.environ[name.replace(".", "_")]


def get_task_partition() -> int:
    return int(get_job_option("mapreduce.task.partition"))


def get_weighting_name() -> str:
    return get_job_option(WEIGHTING_OPTION)


def get_bucket_count() -> int:
    return int(get_job_option(BUCKET_COUNT_OPTION))


def _get_reducer_count() -> int:
    return int(get_job_option("mapreduce.job.reduces"))


def get_partition_key(partition: int) -> str:
    return list_partition_keys(_get_reducer_count())[partition]


def list_data_partition_keys() -> list[str]:
    count = int(get_job_option(DATA_PARTITION_COUNT_OPTION))
    return list(map(get_partition_key, list_data_partitions(_get_reducer_count())[-count:]))


def read_bundle_file(name: str) -> bytes:
    return (WORKING_DIRECTORY / BUNDLE_LINK / name).read_bytes()
