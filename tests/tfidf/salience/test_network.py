import json
import math

import polars as pl
import pytest

from hotwords.text.lexicon import Lexicon
from hotwords.text.token_classes import CATEGORIES
from hotwords.tfidf.document_frequencies import FrequencyAccumulator, count_word_frequencies
from hotwords.tfidf.salience import network
from hotwords.tfidf.salience.weigher import SalienceWeigher
from hotwords.tfidf.term_counts import count_terms
from tests.support import SAMPLE

PARAMETERS = json.loads(network.PARAMETERS_PATH.read_bytes())


def extract_candidates(count):
    """Return the features of `count` tokens and phrases of the sample."""
    comments = pl.DataFrame({"text": SAMPLE.read_text(encoding="utf-8").splitlines()[:1000]})
    counts = count_terms(comments, Lexicon(), "salience")
    frequencies = FrequencyAccumulator([count_word_frequencies(counts)]).compute_sums()
    keys = frequencies["word"].sort().sample(count, with_replacement=True, seed=0)
    weigher = SalienceWeigher(frequencies, comments.height, Lexicon())
    return weigher.feature_extractor.extract_features(keys, None)


def compute_reference_weight(categories, numbers):
    vectors = [
        PARAMETERS["categories"][name][CATEGORIES[index]] for name, index in categories.items()
    ]
    for name, value in numbers.items():
        vectors.append([math.log1p(value) * weight for weight in PARAMETERS["numbers"][name]])
    units = [max(0, sum(values)) for values in zip(*vectors, strict=True)]
    log_weight = math.sumprod(units, PARAMETERS["output"]) + PARAMETERS["bias"]
    lower_bound, upper_bound = PARAMETERS["range"]
    return math.exp(min(max(log_weight, lower_bound), upper_bound))


@pytest.mark.parametrize("count", [0, 1, network._ROWS_PER_CHUNK, network._ROWS_PER_CHUNK + 7])
def test_weights_equal_a_plain_python_evaluation(count):
    candidates = extract_candidates(count)
    categories, numbers = (
        pl.DataFrame(columns).to_dicts() for columns in (candidates.categories, candidates.numbers)
    )
    expected = list(map(compute_reference_weight, categories, numbers, strict=True))
    assert len(expected) == count
    weights = network.load_network().compute_weights(candidates)
    assert weights.to_list() == pytest.approx(expected, rel=1e-4)


def test_parameters_have_the_keys_of_the_features():
    candidates = extract_candidates(1)
    assert set(PARAMETERS["numbers"]) == set(candidates.numbers)
    keys = {name: tuple(vectors) for name, vectors in PARAMETERS["categories"].items()}
    assert keys == dict.fromkeys(candidates.categories, CATEGORIES)
