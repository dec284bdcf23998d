"""Sum df in the mapper, so that only the vocabulary is shuffled."""

import polars as pl

from hotwords.engines.hadoop.task import environment, records, streams
from hotwords.engines.job_output import WORDS_PARTITION
from hotwords.model.part_files import escape_fields, unescape_fields
from hotwords.tfidf.document_frequencies import Frequencies, count_frequencies, merge_frequencies
from hotwords.utils.tsv import decode_tsv, encode_tsv


def count_block(block: bytes) -> Frequencies:
    comments = decode_tsv(block, records.COUNTED_WITH_DUPLICATE_LEVEL)
    comments = comments.with_columns(unescape_fields(comments["topic"]))
    return count_frequencies(
        records.convert_records_to_counts(comments, environment.get_weighting_name())
    )


def report_progress(batch: Frequencies) -> Frequencies:
    streams.increment_counters(batch.comment_count, batch.entry_count)
    return batch


if streams.has_input():
    batches = streams.map_pipelined(count_block, streams.read_blocks())
    words, topics, comment_count = merge_frequencies(map(report_progress, batches))
    streams.emit_comment_count(comment_count)

    # Both record types have the key (partition key, topic, word). The day's words have no topic.
    words_key = pl.lit(environment.get_partition_key(WORDS_PARTITION)).alias("key")
    streams.emit_lines(encode_tsv(words.select(words_key, pl.lit("").alias("topic"), pl.all())))
    topics = topics.with_columns(escape_fields(topics["topic"]))
    data_keys = pl.Series("key", environment.list_data_partition_keys())
    topic_keys = data_keys.gather(topics.select("topic", "word").hash_rows() % len(data_keys))
    streams.emit_lines(encode_tsv(topics.select(topic_keys, pl.all())))
