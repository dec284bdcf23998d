"""Shuffle batches: all lines of one block that belong to one bucket, sent as a single record.

Hadoop's cost is mostly per record, especially in sorting. Here it sorts only the buckets, each
about one block in size, and polars sorts within a bucket.
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import groupby

import polars as pl

from hotwords.engines.hadoop.task.environment import get_bucket_count, list_data_partition_keys
from hotwords.model.part_files import SHUFFLE_LINE_SEPARATOR
from hotwords.utils.tsv import decode_tsv, encode_tsv


def encode_shuffle_batches(rows: pl.DataFrame, buckets: pl.Series) -> bytes:
    """Return records of a partition key, a bucket and its rows. A reducer gets a bucket range."""
    partition_keys, bucket_count = pl.Series(list_data_partition_keys()), get_bucket_count()
    bucket = pl.col("bucket")
    lines = rows.select(line=pl.concat_str(pl.all(), separator="\t"), bucket=buckets.cast(pl.Int64))
    return encode_tsv(
        lines.group_by(bucket)
        .agg("line")
        .select(
            key=pl.lit(partition_keys).gather(bucket * len(partition_keys) // bucket_count),
            bucket=bucket.cast(pl.String).str.zfill(len(str(bucket_count))),  # Keys sort as bytes.
            lines=pl.col("line").list.join(SHUFFLE_LINE_SEPARATOR),
        )
    )


def read_buckets(
    schema: pl.Schema, chunk_bytes: int = sys.maxsize
) -> Iterator[tuple[bytes, pl.DataFrame]]:
    """Yield a reducer's buckets in order, each split into frames of about `chunk_bytes`."""
    records = (line.split(b"\t", 2) for line in sys.stdin.buffer)
    for bucket, bucket_records in groupby(records, key=lambda record: record[1]):
        for lines in _join_into_chunks((record[2] for record in bucket_records), chunk_bytes):
            yield bucket, decode_tsv(lines.replace(SHUFFLE_LINE_SEPARATOR.encode(), b"\n"), schema)


def _join_into_chunks(batches: Iterable[bytes], chunk_bytes: int) -> Iterator[bytes]:
    buffer = bytearray()
    for batch in batches:
        buffer += batch
        if len(buffer) >= chunk_bytes:
            yield bytes(buffer)
            buffer.clear()
    if buffer:
        yield bytes(buffer)
