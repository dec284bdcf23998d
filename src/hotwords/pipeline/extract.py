"""Scoring files or texts without storing anything."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from hotwords.engines.local import steps
from hotwords.inputs.arguments import Texts, iterate_sources, list_input_paths
from hotwords.inputs.ingestion import ingest_sources
from hotwords.inputs.lexicon_files import load_lexicon
from hotwords.outputs.destinations import open_output
from hotwords.outputs.keyword_formats import MapBatches
from hotwords.pipeline.keyword_extractor import load_history_scorer
from hotwords.settings import Settings
from hotwords.text.lexicon_checks import warn_of_unmatchable_words
from hotwords.tfidf.document_frequencies import prune_rare_phrases
from hotwords.tfidf.scores import DayScorer, Scorer
from hotwords.tfidf.word_weights import get_weigher_type
from hotwords.utils.temporary_files import create_temporary_directory

log = logging.getLogger(__name__)


@contextmanager
def open_extraction(
    paths: Sequence[Path],
    texts: Texts | None,
    settings: Settings,
    *,
    rejects_path: Path | None,
    history_days: int | None,
    keywords_only: bool,
) -> Iterator[MapBatches]:
    """Count the words of `paths` or `texts`, and yield a function that scores the batches."""
    scorer: Scorer | None = None
    if history_days is None:
        lexicon = load_lexicon(settings)
    else:
        scorer, lexicon = load_history_scorer(settings, history_days)
    input_bytes = sum(path.stat().st_size for path in paths if path.is_file())
    with create_temporary_directory() as directory:
        with steps.open_term_counter(
            directory,
            lexicon,
            settings.weighting,
            settings.workers,
            input_bytes,
            keywords_only=keywords_only,
        ) as counter:
            # The workers count each batch while the next one is read.
            sources = iterate_sources(paths, texts, settings, directory)
            result = ingest_sources(sources, directory, on_batch=counter.submit_batch)
            rejects_hint = "--rejects FILE keeps them all."
            if rejects_path:
                with open_output(rejects_path, list_input_paths(paths, settings)) as stream:
                    result.rejects.write_csv(stream)
                rejects_hint = f"All are in {rejects_path}."
            result.validate_counts(settings.max_reject_share, rejects_hint)
            counts_paths = counter.iterate_counts(result.row_masks)
            if scorer is None:
                prefetch = partial(
                    get_weigher_type(settings.weighting).prefetch_words, lexicon=lexicon
                )
                frequencies = steps.sum_word_frequencies(counts_paths, prefetch)
            else:
                list(counts_paths)
        warn_of_unmatchable_words(lexicon)
        if scorer is None:
            frequencies = prune_rare_phrases(frequencies, counter.comment_count)
            scorer = DayScorer(frequencies, counter.comment_count, settings.weighting, lexicon)
        yield partial(
            steps.score_batches, counter.counts_paths, scorer, keywords_only=keywords_only
        )
    log.info("%s", result.row_counts)
