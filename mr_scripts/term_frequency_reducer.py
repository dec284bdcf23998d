"""Add each comment's duplicate level. Partition 3 sums N."""

from hotwords.engines.hadoop.task import environment, streams
from hotwords.engines.job_output import COUNT_PARTITION

if environment.get_task_partition() == COUNT_PARTITION:
    streams.reduce_comment_counts()
elif streams.has_input():
    import polars as pl

    from hotwords.engines.hadoop.task import records, shuffle
    from hotwords.tfidf.term_counts import compute_duplicate_levels
    from hotwords.utils.tsv import encode_tsv

    # A million duplicates of one text make a bucket larger than memory, so it is read in chunks.
    chunks = shuffle.read_buckets(records.COUNTED_WITH_SIGNATURE, 4 * streams.BLOCK_BYTES)
    previous_keys: dict[bytes, list[pl.DataFrame]] = {}
    for bucket, comments in chunks:
        keys = pl.concat([*previous_keys.get(bucket, []), comments.select("signature", "topic")])
        levels = compute_duplicate_levels(*keys).tail(comments.height)
        streams.emit_lines(encode_tsv(comments.select(levels, *records.COUNTED)))
        previous_keys = {bucket: [keys.unique()]}
