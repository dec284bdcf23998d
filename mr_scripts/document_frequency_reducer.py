"""Sum the mappers' output: N in partition 3, words in partition 4, and topics in the others."""

from hotwords.engines.hadoop.task import environment, streams
from hotwords.engines.job_output import COUNT_PARTITION, WORDS_PARTITION

partition = environment.get_task_partition()
if partition == COUNT_PARTITION:
    streams.reduce_comment_counts()
elif streams.has_input():
    import polars as pl

    from hotwords.model.part_files import get_word_frequency_schema
    from hotwords.model.tables import TOPIC_WORDS
    from hotwords.tfidf.document_frequencies import FrequencyAccumulator, prune_rare_phrases
    from hotwords.tfidf.weightings import WEIGHTINGS
    from hotwords.utils.tsv import decode_tsv, encode_tsv

    output_schema = TOPIC_WORDS
    if partition == WORDS_PARTITION:
        has_phrases = WEIGHTINGS[environment.get_weighting_name()].extracts_phrases
        output_schema = get_word_frequency_schema(has_phrases)
    input_schema = pl.Schema({"key": pl.String(), "topic": pl.String(), **output_schema})
    comment_count = int(environment.get_job_option(environment.COMMENT_COUNT_OPTION))

    def emit_sums(sums: pl.DataFrame) -> None:
        streams.emit_lines(encode_tsv(prune_rare_phrases(sums, comment_count)))

    last_row = output_schema.to_frame()
    for block in streams.read_blocks():
        rows = decode_tsv(block, input_schema).select(*output_schema)
        sums = FrequencyAccumulator([last_row, rows]).compute_sums(maintain_order=True)
        emit_sums(sums[:-1])
        last_row = sums.tail(1)  # Its key may continue in the next block.
    emit_sums(last_row)
