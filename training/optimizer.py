"""Fitting the network so that a softmax over each text's candidates selects its gold keywords."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hotwords.text.token_classes import CATEGORIES
from training.examples import Examples

UNIT_COUNT = 48
STEP_COUNT = 3000
TEXTS_PER_STEP = 24  # From each set.
LEARNING_RATE = 0.01
WEIGHT_DECAY = 0.004
LOG_WEIGHT_RANGE = (-9.0, 5.0)


def fit_parameters(sets: Sequence[tuple[Examples, float]], seed: int = 0) -> dict[str, Any]:
    """Return the content of parameters.json. Each set has a weight in the loss."""
    logs = [np.log1p(examples.numbers.to_numpy()) for examples, _ in sets]
    mean = np.mean([values.mean(axis=0) for values in logs], axis=0)
    deviation = np.sqrt(np.mean([((values - mean) ** 2).mean(axis=0) for values in logs], axis=0))
    deviation[deviation == 0] = 1  # A constant feature.
    one_hot = np.eye(len(CATEGORIES), dtype=np.float32)
    inputs = [
        np.hstack(
            [(values - mean) / deviation, *(one_hot[column] for column in examples.categories)]
        )
        for values, (examples, _) in zip(logs, sets, strict=True)
    ]
    hidden, hidden_bias, output = _run_adam(inputs, sets, np.random.default_rng(seed))

    # A softmax ignores a constant, so one is chosen that gives a typical keyword the weight 1.
    gold_outputs = [
        np.maximum(matrix[examples.is_gold] @ hidden + hidden_bias, 0) @ output
        for matrix, (examples, _) in zip(inputs, sets, strict=True)
    ]
    first_examples = sets[0][0]
    number_weights = hidden[: len(mean)] / deviation[:, None]
    embeddings = hidden[len(mean) :].reshape(-1, len(CATEGORIES), UNIT_COUNT).copy()
    embeddings[0] += hidden_bias - mean @ number_weights
    return {
        "numbers": _to_dict(first_examples.numbers.columns, number_weights),
        "categories": {
            name: _to_dict(CATEGORIES, vectors)
            for name, vectors in zip(first_examples.categories.columns, embeddings, strict=True)
        },
        "output": _round(output),
        "bias": _round(-np.mean([np.median(values) for values in gold_outputs])),
        "range": LOG_WEIGHT_RANGE,
    }


def _run_adam(
    inputs: list[np.ndarray], sets: Sequence[tuple[Examples, float]], random: np.random.Generator
) -> list[np.ndarray]:
    parameters = [
        random.normal(0, 0.1, (inputs[0].shape[1], UNIT_COUNT)).astype(np.float32),
        np.zeros(UNIT_COUNT, np.float32),
        random.normal(0, 0.2, UNIT_COUNT).astype(np.float32),
    ]
    means = [np.zeros_like(values) for values in parameters]
    variances = [np.zeros_like(values) for values in parameters]
    bounds = [
        np.flatnonzero(np.diff(examples.text_ids, prepend=-1, append=-1)) for examples, _ in sets
    ]
    total_weight = sum(weight for _, weight in sets) * TEXTS_PER_STEP
    for step in range(1, STEP_COUNT + 1):
        gradients = [WEIGHT_DECAY * values for values in parameters]
        for matrix, (examples, weight), text_bounds in zip(inputs, sets, bounds, strict=True):
            texts = random.integers(len(text_bounds) - 1, size=TEXTS_PER_STEP)
            ranges = [np.arange(text_bounds[text], text_bounds[text + 1]) for text in texts]
            set_gradients = _compute_gradients(parameters, matrix, examples, ranges)
            for total, gradient in zip(gradients, set_gradients, strict=True):
                total += gradient * (weight / total_weight)
        rate = LEARNING_RATE * (1 - step / STEP_COUNT)
        for values, gradient, mean, variance in zip(
            parameters, gradients, means, variances, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            variance += 0.01 * (gradient**2 - variance)
            values -= rate * mean / (np.sqrt(variance / (1 - 0.99**step)) + 1e-8)
    return parameters


def _compute_gradients(
    parameters: list[np.ndarray], matrix: np.ndarray, examples: Examples, ranges: list[np.ndarray]
) -> list[np.ndarray]:
    """Return the gradients of the cross-entropy of the texts whose rows are `ranges`."""
    hidden, hidden_bias, output = parameters
    rows, lengths = np.concatenate(ranges), [len(indexes) for indexes in ranges]
    starts = np.cumsum([0, *lengths[:-1]])

    def normalize_by_text(values: np.ndarray) -> np.ndarray:
        return values / np.repeat(np.add.reduceat(values, starts), lengths)

    inputs = matrix[rows]
    units = np.maximum(inputs @ hidden + hidden_bias, 0)
    probabilities = normalize_by_text(np.exp(units @ output + examples.log_tfidf[rows]))
    errors = (probabilities - normalize_by_text(examples.is_gold[rows] * 1.0)).astype(np.float32)
    unit_errors = np.outer(errors, output) * (units > 0)
    return [inputs.T @ unit_errors, unit_errors.sum(axis=0), errors @ units]


def _round(values: Any) -> Any:
    return np.asarray(values, dtype=float).round(4).tolist()


def _to_dict(names: Sequence[str], vectors: np.ndarray) -> dict[str, list[float]]:
    return dict(zip(names, _round(vectors), strict=True))
