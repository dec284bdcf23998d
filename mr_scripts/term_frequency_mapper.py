"""Segment and count. Duplicate texts have the same signature, and so reach the same bucket."""

from hotwords.engines.hadoop.task import environment, records, shuffle, streams
from hotwords.text.lexicon import Lexicon
from hotwords.text.segmentation import get_segmenter
from hotwords.tfidf.term_counts import count_terms
from hotwords.utils.tsv import decode_tsv

lexicon = Lexicon.load_snapshot(environment.read_bundle_file)
weighting_name = environment.get_weighting_name()
get_segmenter(lexicon)  # Fills the cache, so that the threads do not each build one.


def count_block(block: bytes) -> tuple[bytes, int, int]:
    counts = count_terms(
        decode_tsv(block, records.STAGED), lexicon, weighting_name, with_signatures=True
    )
    comments = records.convert_counts_to_records(counts).select(*records.COUNTED_WITH_SIGNATURE)
    buckets = comments["signature"] % environment.get_bucket_count()
    return (
        shuffle.encode_shuffle_batches(comments, buckets),
        comments.height,
        counts.token_entry_count,
    )


for lines, comment_count, entry_count in streams.map_pipelined(count_block, streams.read_blocks()):
    streams.emit_lines(lines)
    streams.emit_comment_count(comment_count)
    streams.increment_counters(comment_count, entry_count)
