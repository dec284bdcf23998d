import csv
import io
import json
import re
from pathlib import Path

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

import hotwords

SPECIAL_TEXT = st.text("ab钢\t\n\r\"',;\\N\x01\x02\x03%09=+-@ \u2028", min_size=1, max_size=6)
COMMENTS = st.lists(
    st.fixed_dictionaries(
        {
            "comment_id": SPECIAL_TEXT,
            "topic": st.none() | SPECIAL_TEXT,
            "text": SPECIAL_TEXT.map("吉他{}".format),
        }
    ),
    min_size=1,
    max_size=8,
    unique_by=lambda row: (row["comment_id"], row["topic"]),
)


def extract_to_bytes(output_name):
    hotwords.extract("in.hotwords.jsonl", output=output_name, all_words=True)
    return Path(output_name).read_bytes()


@given(COMMENTS)
def test_special_characters_shift_no_column_and_add_no_row(comments):
    Path("in.hotwords.jsonl").write_text("".join(json.dumps(row) + "\n" for row in comments))
    frame = hotwords.extract("in.hotwords.jsonl", all_words=True)
    comment_keys = [(row["comment_id"], row["topic"]) for row in comments]
    assert frame.select("comment_id", "topic").unique(maintain_order=True).rows() == comment_keys
    assert pl.read_parquet(extract_to_bytes("out.parquet")).equals(frame)

    lines = [json.loads(line) for line in extract_to_bytes("out.jsonl").splitlines()]
    assert [(line["id"], line.get("topic")) for line in lines] == comment_keys
    keywords = [keyword for line in lines for keyword in line["keywords"]]
    assert keywords == frame.select("word", "score", "count").to_dicts()

    lines = [line.decode().split("\t") for line in extract_to_bytes("out.tsv").splitlines()]
    assert len(lines) == len(comments)
    pairs = [f"{word}:{score:.5f}" for word, score in frame.select("word", "score").rows()]
    assert [pair for line in lines for pair in line[1:]] == pairs

    header, *rows = csv.reader(
        io.StringIO(extract_to_bytes("out.csv").decode("utf-8-sig"), newline="")
    )
    assert header == frame.columns
    for row, expected in zip(rows, frame.rows(), strict=True):
        for cell, value in zip(row[:3], expected, strict=False):
            assert cell in (value or "", f"'{value}")
            assert not re.match(r"[=+@\t\r]|-(?!\d+$)", cell)
        assert [float(cell) for cell in row[3:]] == list(expected[3:])
