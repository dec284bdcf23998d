"""A task's standard streams: blocks of lines in, lines and counters out."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from io import BufferedReader
from typing import IO, TypeVar, cast

from hotwords.engines.hadoop.task.environment import get_partition_key
from hotwords.engines.job_output import COUNT_PARTITION, encode_count_line

Item = TypeVar("Item")
Result = TypeVar("Result")

BLOCK_BYTES = 2_500_000
COUNTER_GROUP = "hotwords"
COMMENT_COUNTER, ENTRY_COUNTER = "comments", "keywords"
_THREAD_COUNT = 2


def has_input() -> bool:
    """Return whether standard input has data. A reducer without any need not import polars."""
    return bool(cast(BufferedReader, sys.stdin.buffer).peek(1))


def read_blocks(stream: IO[bytes] | None = None) -> Iterator[bytes]:
    """Yield about BLOCK_BYTES of complete lines at a time, by default from standard input."""
    stream = stream or sys.stdin.buffer
    while block := stream.read(BLOCK_BYTES):
        yield block if block.endswith(b"\n") else block + stream.readline()


def map_pipelined(function: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Process one item while the JVM sends the next one and receives the previous result."""
    # Before Python 3.14, Executor.map has no `buffersize` and reads all items into memory.
    with ThreadPoolExecutor(_THREAD_COUNT) as executor:
        futures: deque[Future[Result]] = deque()
        for item in items:
            futures.append(executor.submit(function, item))
            if len(futures) > _THREAD_COUNT:
                yield futures.popleft().result()
        while futures:
            yield futures.popleft().result()


def emit_lines(lines: bytes) -> None:
    sys.stdout.buffer.write(lines)


def increment_counters(comment_count: int, entry_count: int) -> None:
    """Add to the job's counters, which also resets Hadoop's task timeout."""
    for name, amount in ((COMMENT_COUNTER, comment_count), (ENTRY_COUNTER, entry_count)):
        print(f"reporter:counter:{COUNTER_GROUP},{name},{amount}", file=sys.stderr, flush=True)


def emit_comment_count(comment_count: int) -> None:
    emit_lines(f"{get_partition_key(COUNT_PARTITION)}\t\t\t{comment_count}\n".encode())


def reduce_comment_counts() -> None:
    """Emit the count line for the sum of the records from `emit_comment_count`."""
    emit_lines(encode_count_line(sum(int(line.split()[-1]) for line in sys.stdin.buffer)))
