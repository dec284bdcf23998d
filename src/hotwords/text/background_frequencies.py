"""Word frequencies in general Chinese, from jieba's idf table."""

from functools import cache
from importlib.util import find_spec
from pathlib import Path

import polars as pl

from hotwords.errors import HotwordsError


def add_background_frequency(words: pl.DataFrame) -> pl.DataFrame:
    """Add `background_frequency`: the ratio of general documents that contain each `word`."""
    table = _load_idf_table()
    idf = pl.col("idf").fill_null(table["idf"].median())  # jieba's value for an unknown word.
    known = table.filter(pl.col("word").is_in(words["word"].implode())).unique("word", keep="last")
    joined = words.join(known, "word", how="left")
    return joined.with_columns(background_frequency=(-idf).exp()).drop("idf")


def is_background_word(word: str) -> bool:
    return word in _load_idf_table()["word"]


@cache
def _load_idf_table() -> pl.DataFrame:
    package = find_spec("jieba")  # Importing jieba would take longer than most queries.
    if package is None or package.origin is None:
        raise HotwordsError("jieba's idf table is missing; pip install jieba")
    return pl.read_csv(
        Path(package.origin).with_name("analyse").joinpath("idf.txt").read_bytes(),
        separator=" ",
        has_header=False,
        quote_char=None,
        schema={"word": pl.String, "idf": pl.Float64},
    )
