"""Assign comments to buckets by input position, so that the table is written in input order."""

from hotwords.engines.hadoop.task import environment, records, shuffle, streams
from hotwords.engines.scoring import read_comment_count
from hotwords.utils.tsv import decode_tsv

comment_count = read_comment_count(environment.WORKING_DIRECTORY)


def partition_block(block: bytes) -> bytes:
    comments = decode_tsv(block, records.COUNTED_WITH_DUPLICATE_LEVEL).select(*records.COUNTED)
    buckets = comments["position"] * environment.get_bucket_count() // comment_count
    return shuffle.encode_shuffle_batches(comments, buckets)


for lines in streams.map_pipelined(partition_block, streams.read_blocks()):
    streams.emit_lines(lines)
