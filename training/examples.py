"""Training examples, built by the code that computes the features in production."""

from collections.abc import Iterator, Sequence
from itertools import batched
from typing import NamedTuple

import numpy as np
import polars as pl

from hotwords.text.keyword_filters import get_exclusion_reasons
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.document_frequencies import (
    FrequencyAccumulator,
    count_word_frequencies,
    prune_rare_phrases,
)
from hotwords.tfidf.salience.weigher import SalienceWeigher, is_supported_phrase
from hotwords.tfidf.term_counts import TermCounts, count_terms
from training.datasets import Dataset

# Each set is also cut into days of these sizes, so that the model works on small inputs. The
# values are the number of labelled texts that are used at that size.
_SMALL_DAY_SIZES = {300: 600, 20: 300, 1: 200}
_MAX_LABELLED_TEXTS = 3000
_LEXICON = Lexicon()


class Examples(NamedTuple):
    """One row for each candidate of each labelled text, sorted by text."""

    categories: pl.DataFrame
    numbers: pl.DataFrame
    log_tfidf: np.ndarray  # ln(c × idf), to which the model's output is added.
    is_gold: np.ndarray
    text_ids: np.ndarray


def build_examples(dataset: Dataset) -> Examples:
    labelled = [index for index, gold in enumerate(dataset.gold) if gold]
    labelled = np.random.default_rng(0).permutation(labelled).tolist()
    frames = [_build_day_rows(dataset, range(len(dataset.texts)), labelled[:_MAX_LABELLED_TEXTS])]
    for day_size, text_count in _SMALL_DAY_SIZES.items():
        for day in batched(labelled[-text_count:], day_size, strict=False):
            frames.append(_build_day_rows(dataset, day, day))
    rows = pl.concat(
        frame.with_columns(day=index) for index, frame in enumerate(frames) if frame is not None
    )
    rows = rows.with_columns(text_id=pl.struct("day", "row").rle_id())
    rows = rows.filter(pl.col("is_gold").any().over("text_id"))
    return Examples(
        rows["categories"].struct.unnest(),
        rows["numbers"].struct.unnest(),
        *(rows[name].to_numpy() for name in ("log_tfidf", "is_gold", "text_id")),
    )


def _count_texts(dataset: Dataset, indexes: Sequence[int]) -> Iterator[TermCounts]:
    for batch in batched(indexes, 50_000, strict=False):
        comments = pl.DataFrame({"text": [dataset.texts[index] for index in batch], "id": batch})
        yield count_terms(comments, _LEXICON, "salience")


def _build_day_rows(
    dataset: Dataset, day: Sequence[int], labelled: Sequence[int]
) -> pl.DataFrame | None:
    frequencies = FrequencyAccumulator(map(count_word_frequencies, _count_texts(dataset, day)))
    frequencies = prune_rare_phrases(frequencies.compute_sums(), len(day))
    [counts] = _count_texts(dataset, labelled)
    if counts.entries.is_empty():
        return None
    terms = counts.terms[counts.entries["term"]]
    weigher = SalienceWeigher(frequencies, len(day), _LEXICON)
    candidates = weigher.feature_extractor.extract_features(terms["word"], None)
    is_eligible = (
        is_supported_phrase(candidates) & terms["word"].is_in(frequencies["word"].implode())
    ).zip_with(terms["is_phrase"], get_exclusion_reasons(terms["word"], _LEXICON).is_null())
    texts = candidates.texts
    rows = counts.entries["row"]
    columns = {
        "row": rows,
        "categories": pl.DataFrame(candidates.categories).to_struct(),
        "numbers": pl.DataFrame(candidates.numbers).cast(pl.Float32).to_struct(),
        "log_tfidf": (weigher.compute_idf(candidates)[1] * terms["count"]).log(),
        "is_gold": [
            text in dataset.gold[labelled[row]] for row, text in zip(rows, texts, strict=True)
        ],
    }
    return pl.DataFrame(columns).filter(is_eligible)
