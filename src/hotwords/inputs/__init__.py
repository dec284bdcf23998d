"""Reading input files. Each data row becomes exactly one comment or one reject.

`reader` selects a parser from `formats`, the parser yields `records`, and `validation` converts
them to rows. `ingestion` then deduplicates the rows and writes them in batches.
"""

from hotwords.inputs.files import IMPORTED_SUFFIX, is_input
from hotwords.inputs.reader import read_rows
from hotwords.inputs.validation import ROWS

__all__ = ["IMPORTED_SUFFIX", "ROWS", "is_input", "read_rows"]
