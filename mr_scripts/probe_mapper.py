"""For `hotwords doctor`: segment the input, to show that this node's Python runs the bundle."""

import platform

from hotwords.engines.hadoop.task import environment, records, streams
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.term_counts import count_terms
from hotwords.tfidf.weightings import DEFAULT_WEIGHTING
from hotwords.utils.tsv import decode_tsv

lexicon = Lexicon.load_snapshot(environment.read_bundle_file)
for block in streams.read_blocks():
    counts = count_terms(decode_tsv(block, records.STAGED), lexicon, DEFAULT_WEIGHTING)
    streams.emit_lines(f"Python {platform.python_version()}\t{counts.token_entry_count}\n".encode())
