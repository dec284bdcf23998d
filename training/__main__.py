"""Fit the `salience` model, or evaluate it on sets that are left out of the fit."""

import argparse
import json
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from benchmarks import quality
from hotwords.tfidf.salience import network
from training.datasets import Dataset, load_model_labelled_set, load_public_set
from training.examples import Examples, build_examples
from training.optimizer import fit_parameters

# Each set's weight in the loss. Only sets under the MIT or Apache licence supply their own labels.
PUBLIC_SETS = {"phones": 1.0, "hashtags": 1.0, "dianping": 1.0, "csl": 1.0}
MODEL_LABELLED_SETS = {"netease": 1.0, "takeaway": 1.0, "headlines": 2.0}
COMMENT_SETS = ("phones", "cosmetics", "hashtags", "dianping")

type TrainingSets = dict[str, tuple[Examples, float]]


def build_training_sets(data_directory: Path) -> TrainingSets:
    loaders = ((PUBLIC_SETS, load_public_set), (MODEL_LABELLED_SETS, load_model_labelled_set))
    return {
        name: (build_examples(load_set(data_directory, name)), weight)
        for weights, load_set in loaders
        for name, weight in weights.items()
    }


def write_parameters(training_sets: TrainingSets) -> None:
    text = json.dumps(fit_parameters(list(training_sets.values())), separators=(",", ":"))
    network.PARAMETERS_PATH.write_text(text.replace("],", "],\n") + "\n")
    print(f"wrote {network.PARAMETERS_PATH}")


def score_left_out_set(dataset: Dataset, other_sets: TrainingSets) -> dict[str, float]:
    """Return each system's recall, with the model fitted on `other_sets` only."""
    texts, gold, top = dataset
    systems = {
        name: quality.predict_with_peer(peer, texts, gold, top)
        for name, peer in quality.load_peers().items()
    }
    systems["`share`"] = quality.predict_with_hotwords(texts, top, "share")
    model = network.Network(fit_parameters(list(other_sets.values())))
    with patch.object(network, "load_network", lambda: model):
        systems["`salience`"] = quality.predict_with_hotwords(texts, top)
    return {name: quality.compute_recall(words, gold, top) for name, words in systems.items()}


def print_left_out_recall(data_directory: Path, training_sets: TrainingSets) -> None:
    def score_set(name: str, excluded_name: str) -> dict[str, float]:
        other_sets = {key: value for key, value in training_sets.items() if key != excluded_name}
        return score_left_out_set(load_public_set(data_directory, name), other_sets)

    comment_scores = [score_set(name, name) for name in COMMENT_SETS]
    # The model-labelled headlines are rows of TNEWS.
    other_scores = [score_set("csl", "csl"), score_set("tnews", "headlines")]
    print(f"| recall | {' | '.join(COMMENT_SETS)} | mean | csl | tnews |\n|---{'|---' * 7}|")
    for system in comment_scores[0]:
        recalls = [scores[system] for scores in comment_scores]
        cells = [*recalls, mean(recalls), *(scores[system] for scores in other_scores)]
        print(f"| {system} | {' | '.join(f'{value:.3f}' for value in cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("command", choices=["fit", "evaluate"])
    parser.add_argument("data_directory", type=Path, help="the files that docs/keywords.md lists")
    options = parser.parse_args()
    training_sets = build_training_sets(options.data_directory)
    if options.command == "fit":
        write_parameters(training_sets)
    else:
        print_left_out_recall(options.data_directory, training_sets)


if __name__ == "__main__":
    main()
