"""Score and rank, with N and the document frequencies from the distributed cache."""

import polars as pl

from hotwords.engines.hadoop.task import environment, records, shuffle, streams
from hotwords.engines.scoring import load_scorer
from hotwords.text.lexicon import Lexicon

weighting_name = environment.get_weighting_name()
scorer = load_scorer(
    environment.WORKING_DIRECTORY,
    weighting_name,
    Lexicon.load_snapshot(environment.read_bundle_file),
)


def score_bucket(comments: pl.DataFrame) -> tuple[bytes, int, int]:
    counts = records.convert_records_to_counts(comments.sort("position"), weighting_name)
    keywords = scorer.score_batch(counts)
    return records.encode_keywords(keywords), comments.height, keywords.token_entry_count


buckets = (comments for _, comments in shuffle.read_buckets(records.COUNTED))
for lines, comment_count, entry_count in streams.map_pipelined(score_bucket, buckets):
    streams.emit_lines(lines)
    streams.increment_counters(comment_count, entry_count)
