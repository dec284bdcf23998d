"""A lower bound for `extract`: segment the texts with rjieba and discard the tokens.

segmentation_baseline.py INPUT PROCESSES
"""

import multiprocessing
import re
import sys
from pathlib import Path

import rjieba

_BYTES_PER_CALL = 30_000


def segment_shard(path: Path, shard_index: int, shard_count: int) -> None:
    with path.open("rb") as stream:
        for batch_index, lines in enumerate(iter(lambda: stream.readlines(_BYTES_PER_CALL), [])):
            if batch_index % shard_count == shard_index:
                rjieba.cut(re.sub(rb"\n\d+\t", b"\n", b"".join(lines)).decode())


def main() -> None:
    path, process_count = Path(sys.argv[1]), int(sys.argv[2])
    shards = [(path, index, process_count) for index in range(process_count)]
    with multiprocessing.get_context("fork").Pool(process_count) as pool:
        pool.starmap(segment_shard, shards)


if __name__ == "__main__":
    main()
