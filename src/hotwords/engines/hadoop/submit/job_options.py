"""Job options chosen from the day's size. The setting `job_options` overrides any of them."""

from math import ceil

from hotwords.engines.hadoop.task.environment import (
    BUCKET_COUNT_OPTION,
    DATA_PARTITION_COUNT_OPTION,
)
from hotwords.engines.hadoop.task.streams import BLOCK_BYTES
from hotwords.engines.job_output import COUNT_PARTITION, WORDS_PARTITION
from hotwords.model.attempt import JobName

MB = 1_000_000

# Up to this size a job takes about a minute in one container, and a JVM for each task costs as
# much as running them in parallel saves.
UBER_BYTES = 600 * MB
# In one container, a reducer that shuffles through the disk overwrites the mappers' output, which
# the reducers after it then miss. Above this size only the last may get more than fits in memory.
UBER_IN_MEMORY_BYTES = 32 * MB
SPLIT_BYTES = 128 * MB
REDUCER_BYTES = 256 * MB

# Hadoop's JVMs live for seconds and run only Hadoop's own classes: compiling those fully and
# verifying them costs more than it saves.
FAST_STARTUP_JVM_OPTIONS = (
    "-XX:+IgnoreUnrecognizedVMOptions -XX:TieredStopAtLevel=1 "
    "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
)
# A task's JVM only moves lines, and must leave the rest of the container to Python.
_TASK_JVM_OPTIONS = f"-Xms640m -Xmx640m -Xmn160m -XX:+UseSerialGC {FAST_STARTUP_JVM_OPTIONS}"
_CONTAINER_MB = 2048
_MIN_REDUCERS = {
    "term_frequency": COUNT_PARTITION + 1,
    "document_frequency": WORDS_PARTITION + 1,
    "tfidf": 1,
}


def estimate_input_bytes(text_bytes: int, comment_count: int) -> int:
    """Estimate the size of the staged lines, which add a position, id and topic to each text."""
    return text_bytes + 30 * comment_count


def plan_job(
    job: JobName, input_bytes: int, requested_reducers: int | None
) -> tuple[int, dict[str, object]]:
    """Return the reducer count, which is `requested_reducers` if set, and the job's options."""
    is_uber = input_bytes <= (UBER_IN_MEMORY_BYTES if requested_reducers else UBER_BYTES)
    # In uber mode reducers run sequentially, and each one with output waits a second to commit.
    data_partition_count = requested_reducers or (
        1 if is_uber else ceil(input_bytes / REDUCER_BYTES)
    )
    reducer_count = requested_reducers or max(_MIN_REDUCERS[job], data_partition_count)
    if not requested_reducers and data_partition_count > COUNT_PARTITION:
        reducer_count = data_partition_count + 2  # The two reserved partitions receive no comments.
    if is_uber and input_bytes > UBER_IN_MEMORY_BYTES and reducer_count > 1:
        reducer_count = WORDS_PARTITION + 2  # The last partition receives all comments.
    options: dict[str, object] = {
        DATA_PARTITION_COUNT_OPTION: data_partition_count,
        BUCKET_COUNT_OPTION: max(ceil(input_bytes / BLOCK_BYTES), data_partition_count),
    }
    options |= build_resource_options(input_bytes, reducer_count, is_uber=is_uber)
    return reducer_count, options


def build_resource_options(
    input_bytes: int, reducer_count: int, *, is_uber: bool
) -> dict[str, object]:
    uber_options = {
        "mapreduce.job.ubertask.enable": True,
        "mapreduce.job.ubertask.maxmaps": 20,
        "mapreduce.job.ubertask.maxreduces": reducer_count,
        "mapreduce.job.ubertask.maxbytes": 3 * UBER_BYTES,
    }
    return (uber_options if is_uber else {}) | {
        "mapreduce.input.fileinputformat.split.maxsize": SPLIT_BYTES,
        "mapreduce.job.reduce.slowstart.completedmaps": 1,
        "mapreduce.map.speculative": False,
        "mapreduce.reduce.speculative": False,
        "mapreduce.map.memory.mb": _CONTAINER_MB,
        "mapreduce.reduce.memory.mb": _CONTAINER_MB,
        "yarn.app.mapreduce.am.resource.mb": _CONTAINER_MB,
        "mapreduce.task.io.sort.mb": min(16 + 2 * input_bytes // MB, 256),
        "mapreduce.map.java.opts": _TASK_JVM_OPTIONS,
        "mapreduce.reduce.java.opts": _TASK_JVM_OPTIONS,
        "yarn.app.mapreduce.am.command-opts": _TASK_JVM_OPTIONS,
        "io.file.buffer.size": 131072,
        # Closing a file polls the NameNode, by default after 400 ms. The wait doubles each time.
        "dfs.client.block.write.locateFollowingBlock.initial.delay.ms": 10,
        "dfs.client.block.write.locateFollowingBlock.retries": 11,
        # By default, each of these waits a second.
        "mapreduce.client.progressmonitor.pollinterval": 100,
        "yarn.app.mapreduce.am.scheduler.heartbeat.interval-ms": 100,
    }
