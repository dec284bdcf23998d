"""Keyword quality beside other extractors: python -m benchmarks.quality FILE:K ...

Each FILE has one JSON object per line, with a `text` and a list `gold` of its keywords. Every
system gets only the texts, and returns its best K words for each. docs/keywords.md has the method.
"""

import argparse
import json
import logging
import tempfile
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import jieba.analyse

import hotwords
from hotwords.tfidf.weightings import DEFAULT_WEIGHTING, WEIGHTINGS

_NOUN_TAGS = ("n", "nr", "ns", "nt", "nz", "nrt", "nrfg", "vn", "l", "i", "j", "eng")

type Predictions = Sequence[Sequence[str]]
type Gold = Sequence[Collection[str]]


def load_peers() -> dict[str, Callable[[str, int], list[str]]]:
    """Return each peer as a function of a text and K. jionlp is included if it is installed."""
    jieba.setLogLevel(logging.WARNING)
    peers = {
        "jieba": jieba.analyse.extract_tags,
        "jieba with `allowPOS`": partial(jieba.analyse.extract_tags, allowPOS=_NOUN_TAGS),
    }
    if find_spec("jionlp"):
        import jionlp

        peers["jionlp"] = lambda text, top: jionlp.keyphrase.extract_keyphrase(text, top_k=top)
    return peers


def _iterate_scored_rows(predictions: Predictions, gold: Gold) -> Iterator[tuple[set, set]]:
    for predicted, expected in zip(predictions, gold, strict=True):
        if expected:
            yield {word.lower() for word in predicted}, {word.lower() for word in expected}


def compute_recall(predictions: Predictions, gold: Gold, top: int) -> float:
    """Return the matches divided by the sum of min(`top`, gold count), ignoring case."""
    rows = list(_iterate_scored_rows(predictions, gold))
    match_count = sum(len(predicted & expected) for predicted, expected in rows)
    return match_count / max(sum(min(top, len(expected)) for _, expected in rows), 1)


def compute_f1(predictions: Predictions, gold: Gold) -> float:
    """Return the F1 of exact matches, ignoring case, pooled over the rows that have gold."""
    rows = list(_iterate_scored_rows(predictions, gold))
    match_count = sum(len(predicted & expected) for predicted, expected in rows)
    return (
        2
        * match_count
        / max(sum(len(predicted) + len(expected) for predicted, expected in rows), 1)
    )


def predict_with_peer(
    peer: Callable[[str, int], list[str]], texts: Sequence[str], gold: Gold, top: int
) -> Predictions:
    """A peer scores each text alone, so the texts without gold are skipped."""
    return [peer(text, top) if expected else [] for text, expected in zip(texts, gold, strict=True)]


def predict_with_hotwords(
    texts: Sequence[str], top: int, weighting: str = DEFAULT_WEIGHTING, *, learn: bool = False
) -> Predictions:
    with tempfile.TemporaryDirectory() as directory:
        # Empty files override any lexicon in the user's own settings.
        empty_path = Path(directory, "empty.txt")
        empty_path.touch()
        lexicon = dict.fromkeys(("dictionary", "stop_words", "synonyms"), empty_path)
        if learn:
            hotwords.learn(texts=texts, output=Path(directory, "learned.txt"), **lexicon)
            lexicon["dictionary"] = Path(directory, "learned.txt")
        rows = hotwords.extract(
            texts=dict(enumerate(texts)), top=top, weighting=weighting, **lexicon
        )
    words = dict(rows.group_by("comment_id").agg("word").rows())
    return [words.get(str(index), []) for index in range(len(texts))]


def print_report(path: Path, top: int) -> None:
    rows = [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    texts, gold = [row["text"] for row in rows], [row["gold"] for row in rows]
    systems = {
        name: predict_with_peer(peer, texts, gold, top) for name, peer in load_peers().items()
    }
    systems |= {f"`{name}`": predict_with_hotwords(texts, top, name) for name in WEIGHTINGS}
    systems[f"`learn`, then `{DEFAULT_WEIGHTING}`"] = predict_with_hotwords(texts, top, learn=True)
    print(f"\n{path.name}, top {top}: {sum(map(bool, gold)):,} of {len(rows):,} rows have gold\n")
    print("| system | recall | F1 |\n|---|---|---|")
    for name, predictions in systems.items():
        recall, f1 = compute_recall(predictions, gold, top), compute_f1(predictions, gold)
        print(f"| {name} | {recall:.3f} | {f1:.3f} |")


def parse_dataset_argument(argument: str) -> tuple[Path, int]:
    path, _, top = argument.rpartition(":")
    if not (Path(path).is_file() and top.isdecimal() and int(top)):
        raise argparse.ArgumentTypeError(f"{argument}: give a file and a number, as in a.jsonl:5")
    return Path(path), int(top)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.quality", description=__doc__)
    parser.add_argument("datasets", metavar="FILE:K", nargs="+", type=parse_dataset_argument)
    for path, top in parser.parse_args().datasets:
        print_report(path, top)


if __name__ == "__main__":
    main()
