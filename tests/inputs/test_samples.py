from pathlib import Path

import pytest

from hotwords.errors import InputError

SAMPLES = Path(__file__).parent / "samples"


@pytest.mark.parametrize(
    "name",
    [
        "api.json",
        "appended.csv",
        "bare-cr.csv",
        "day.tsv.gz",
        "excel-gbk.csv",
        "excel-unicode.txt",
        "notepad.txt",
        "pandas.csv",
        "quotes.tsv",
        "semicolon-title.csv",
        "sheet.xlsx",
        "space.txt",
    ],
)
def test_format_is_detected_from_the_content(read_pairs, name):
    actual = dict(read_pairs((SAMPLES / name).read_bytes()))
    assert sorted(actual) == ["1", "2", "3"]
    assert ("钢琴" in actual["1"], "吉他" in actual["2"], "夏天" in actual["3"]) == (True,) * 3


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("big-ids.jsonl", ["9007199254740993", "9007199254740992", "007"]),
        ("reserved.tsv", ["count", "a_b", "-5"]),
    ],
)
def test_ids_are_preserved_verbatim(read_content, name, ids):
    assert read_content((SAMPLES / name).read_bytes())["comment_id"].to_list() == ids


def test_user_id_is_not_the_comment_id(read_content):
    assert read_content((SAMPLES / "no-id.csv").read_bytes())["comment_id"].n_unique() == 3


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("cut-short.tsv.gz", "truncated"),
        ("excel-ids.csv", r"4\.87539E\+15"),
        ("which-column.csv", "'a', 'b', 'c'.*--text-column"),
    ],
)
def test_error_names_the_file_and_the_cause(read_content, name, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read_content((SAMPLES / name).read_bytes(), name)
