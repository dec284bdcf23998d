"""Evaluating the model: one hidden layer of rectified units. `python -m training` fits it."""

import json
from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from hotwords.tfidf.salience.features import Candidates
from hotwords.utils.series import get_indexes

PARAMETERS_PATH = Path(__file__).with_name("parameters.json")
_ROWS_PER_CHUNK = 1024  # The chunk's repeated inputs then fit in the CPU cache.


class Network:
    """ln weight = output · max(0, Σ embedding[category] + hidden × ln(1 + numbers)) + bias

    The matrix product is one dot product for each pair of a row and a unit. A query for each unit
    would take longer than everything else for a single comment.
    """

    def __init__(self, parameters: dict[str, Any]) -> None:
        self._number_names = list(parameters["numbers"])
        self._unit_count, self._number_count = len(parameters["output"]), len(self._number_names)
        self._embeddings = {
            name: _to_arrays(list(vectors.values()))
            for name, vectors in parameters["categories"].items()
        }
        pairs = get_indexes(_ROWS_PER_CHUNK * self._unit_count)
        self._pair_rows = pairs // self._unit_count
        hidden = _to_arrays(list(zip(*parameters["numbers"].values(), strict=True)))
        self._pair_weights = hidden[pairs % self._unit_count]
        cells = get_indexes(_ROWS_PER_CHUNK * self._number_count)
        self._cell_rows, self._cell_columns = (
            cells // self._number_count,
            cells % self._number_count,
        )
        output = pl.lit(_to_arrays([parameters["output"]]))
        log_weight = pl.col("units").arr.dot(output).cast(pl.Float64) + parameters["bias"]
        self._weight = log_weight.clip(*parameters["range"]).exp()

    def compute_weights(self, candidates: Candidates) -> pl.Series:
        row_count = len(candidates.texts)
        if not row_count:
            return pl.Series(dtype=pl.Float64)
        columns = [candidates.numbers[name].cast(pl.Float32) for name in self._number_names]
        inputs = pl.concat(columns, rechunk=True).log1p()  # Column after column.
        embedding, *other_embeddings = (
            vectors[candidates.categories[name]] for name, vectors in self._embeddings.items()
        )
        products = pl.Series(dtype=pl.Float32)
        for start in range(0, row_count, _ROWS_PER_CHUNK):
            length = min(_ROWS_PER_CHUNK, row_count - start)
            cells, pairs = slice(length * self._number_count), slice(length * self._unit_count)
            indexes = self._cell_columns[cells] * row_count + self._cell_rows[cells] + start
            rows = inputs[indexes].reshape((length, self._number_count))
            products.append(rows[self._pair_rows[pairs]].arr.dot(self._pair_weights[pairs]))
        sums = products + sum(other_embeddings, embedding).reshape((-1,))
        units = (sums * (sums > 0).cast(pl.Float32)).reshape((row_count, self._unit_count))
        return units.to_frame("units").select(self._weight).to_series()


def _to_arrays(vectors: list[Any]) -> pl.Series:
    return pl.Series(vectors, dtype=pl.Array(pl.Float32, len(vectors[0])))


@cache
def load_network() -> Network:
    return Network(json.loads(PARAMETERS_PATH.read_bytes()))
