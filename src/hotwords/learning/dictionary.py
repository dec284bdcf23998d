"""`learn`: ingest the input, sample it, find new entries, and write the dictionary."""

import logging
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

import polars as pl

from hotwords.inputs.arguments import Texts, iterate_sources, list_input_paths
from hotwords.inputs.ingestion import ingest_sources
from hotwords.inputs.lexicon_files import load_lexicon
from hotwords.learning.corpus import sample_texts
from hotwords.learning.entries import find_entries, format_dictionary
from hotwords.outputs.destinations import open_output
from hotwords.settings import Settings
from hotwords.text.segmentation import get_segmenter
from hotwords.utils.frame_files import read_batch
from hotwords.utils.temporary_files import create_temporary_directory

log = logging.getLogger(__name__)


def learn_dictionary(
    paths: Sequence[Path], texts: Texts | None, settings: Settings, output_path: Path | None
) -> pl.DataFrame:
    """Return the new entries. `output_path` gets the user's dictionary followed by them."""
    lexicon = load_lexicon(settings)
    # The output is opened first, so that an invalid path fails before the input is read.
    output = (
        nullcontext()
        if output_path is None
        else open_output(output_path, list_input_paths(paths, settings))
    )
    with output as stream, create_temporary_directory() as directory:
        result = ingest_sources(iterate_sources(paths, texts, settings, directory), directory)
        result.validate_counts(
            settings.max_reject_share, "`hotwords extract --rejects FILE` lists them all."
        )
        batches = (read_batch(path, "text")["text"] for path in result.batch_paths)
        sample = sample_texts(batches, get_segmenter(lexicon))
        entries = find_entries(sample.texts, lexicon)
        if stream:
            stream.write(format_dictionary(lexicon, entries).encode())
    log.info("%s", result.row_counts)
    source = f"{len(sample.texts):,} distinct texts"
    if not sample.is_complete:
        source = f"a sample of {source}"
    log.info("%s new entries from %s", f"{entries.height:,}", source)
    return entries.rename({"pos_tag": "class", "distinct_text_count": "texts"})
