"""The reserved partitions of the first two jobs' output, which both engines write.

This module does not import polars, so the reducer of the comment count starts immediately.
"""

import re

COUNT_PARTITION = 3  # Only N, the number of comments.
WORDS_PARTITION = 4  # Only the document frequencies of the day's words.


def get_part_name(partition: int) -> str:
    return f"part-r-{partition:05}"


COUNT_PART = get_part_name(COUNT_PARTITION)
WORDS_PART = get_part_name(WORDS_PARTITION)


def encode_count_line(comment_count: int) -> bytes:
    return b"count\t%d\n" % comment_count


def parse_count_line(content: bytes) -> int | None:
    """Return N, or None if `content` is not exactly one count line."""
    match = re.fullmatch(rb"count\t(\d+)\n", content)
    return int(match[1]) if match else None
