"""The labelled sets, read from a directory of data files that are not part of this project."""

import json
from pathlib import Path
from typing import NamedTuple

import polars as pl

_LABELS_DIRECTORY = Path(__file__).with_name("labels")


class Dataset(NamedTuple):
    """All texts contribute to the frequencies. Only those with gold keywords are scored."""

    texts: list[str]
    gold: list[set[str]]  # In lower case.
    top: int = 3  # The number of keywords that a system may give.


def load_public_set(data_directory: Path, name: str) -> Dataset:
    rows = _read_json_lines(data_directory / f"keywords_{name}.jsonl")
    gold = [{word.lower() for word in row["gold"]} for row in rows]
    return Dataset([row["text"] for row in rows], gold, 5 if name == "csl" else 3)


def load_model_labelled_set(data_directory: Path, name: str) -> Dataset:
    if name == "netease":
        rows = pl.read_csv(data_directory / "netease.csv.gz").select("commentId", "content").rows()
    elif name == "takeaway":
        rows = list(enumerate(pl.read_csv(data_directory / "takeaway.csv")["review"], 1))
    else:
        headlines = _read_json_lines(data_directory / "keywords_tnews.jsonl")
        rows = [(row["id"], row["text"]) for row in headlines]
    lines = (_LABELS_DIRECTORY / f"{name}.tsv").read_text(encoding="utf-8").lower().splitlines()
    labels = {row_id: set(words) for row_id, *words in (line.split("\t") for line in lines)}
    gold = [labels.get(str(row_id), set()) for row_id, _ in rows]
    return Dataset([text or "" for _, text in rows], gold)


def _read_json_lines(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]
