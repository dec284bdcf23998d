import gzip
import random

import pytest

from hotwords.errors import InputError
from hotwords.inputs import is_input


@pytest.mark.parametrize("name", ["a.csv", "评论.xlsx", "part-00000", "a.part1.csv", "a.tsv.gz"])
def test_data_file_names_are_input(name):
    assert is_input(name)


@pytest.mark.parametrize(
    "name",
    [
        ".DS_Store",
        "~$a.xlsx",
        ".~lock.a.csv#",
        "_SUCCESS",
        "Thumbs.db",
        "desktop.ini",
        "a.csv~",
        "a.tmp",
        "a.csv.part",
        "a.csv.crdownload",
        "a.csv._COPYING_",
        "day/.a.csv",
        "a.csv:Zone.Identifier",
    ],
)
def test_hidden_and_temporary_names_are_not_input(name):
    assert not is_input(name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), r"\.xls"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        (random.Random(1).randbytes(5000), "not a text file"),
        (bytes(5000), "not a text file"),
        (b"<!DOCTYPE html>\n<p>403</p>", "web page"),
        (gzip.compress(gzip.compress(b"1\ta")), "archive"),
        (gzip.compress("1\t深夜聽著鋼琴看書\n".encode())[:-4], "truncated"),
        (b"PK\x03\x04" + bytes(40), "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unsupported_or_corrupt_file_raises(read_content, content, cause):
    with pytest.raises(InputError, match=f"^upload: .*{cause}"):
        read_content(content)
