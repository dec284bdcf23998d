"""Behavior that all text formats share: encodings, line endings, compression and streaming."""

import gzip

import pytest

from hotwords.errors import InputError
from hotwords.inputs import decoding, read_rows
from hotwords.settings import Settings

COMMENTS = [("1", "深夜聽著鋼琴看書"), ("2", "吉他前奏太溫柔了"), ("3", "畢業那年的夏天")]
LINES = "".join(f"{comment_id}\t{text}\n" for comment_id, text in COMMENTS)
CSV = "id,content\n" + LINES.replace("\t", ",")
JSON_LINES = "".join(f'{{"id":{comment_id},"text":"{text}"}}\n' for comment_id, text in COMMENTS)
EACH_FORMAT = pytest.mark.parametrize(
    "text", [LINES, CSV, JSON_LINES], ids=["lines", "csv", "jsonl"]
)


@EACH_FORMAT
@pytest.mark.parametrize(
    "encoding", ["utf-8-sig", "gbk", "big5", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
)
def test_supported_encodings(read_pairs, text, encoding):
    assert read_pairs(text.encode(encoding)) == COMMENTS


@EACH_FORMAT
@pytest.mark.parametrize("line_ending", ["\r\n", "\r", "\r\r\n", "\n\n"])
def test_line_endings(read_pairs, text, line_ending):
    assert read_pairs(text.replace("\n", line_ending)) == COMMENTS


@pytest.mark.parametrize("text", [LINES, CSV])
def test_mixed_line_endings(read_pairs, text):
    assert read_pairs(text.replace("\n3", "\r3").replace("\n2", "\r\n2") + "\x1a") == COMMENTS


@EACH_FORMAT
def test_multi_member_gzip(read_pairs, text):
    data = text.encode()
    assert read_pairs(gzip.compress(data[:20]) + gzip.compress(data[20:])) == COMMENTS


@EACH_FORMAT
def test_invalid_utf_8_rejects_only_its_row(read_pairs, text):
    actual = read_pairs(text.encode().replace("前".encode(), "前".encode()[:2]))
    assert actual[::2] == COMMENTS[::2]
    assert actual[1][1] == "bytes that do not decode as UTF-8"


@pytest.mark.parametrize("chunk_bytes", [4 << 20, 1 << 16])
def test_gbk_after_a_megabyte_of_ascii(read_pairs, monkeypatch, chunk_bytes):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", chunk_bytes)
    ascii_lines = "".join(f"{number}\t{'so good ' * 130}\n" for number in range(4, 1100))
    assert read_pairs((ascii_lines + LINES).encode("gbk"))[-3:] == COMMENTS


def test_invalid_gbk_rejects_only_its_row(read_pairs):
    actual = read_pairs((LINES * 500).encode("gbk") + b"4\t\xba\n" + LINES.encode("gbk"))
    assert actual[-4:] == [(1501, "bytes that do not decode as GB18030"), *COMMENTS]


@pytest.mark.parametrize(
    "content",
    ["", "\n \r\n", "\ufeff", "id,content", "评论内容\n", "sep=;\n", "[]", "{}", ",,\n,,\n"],
)
def test_file_without_data_yields_no_rows(read_pairs, content):
    assert read_pairs(content) == []
    assert read_pairs(gzip.compress(content.encode())) == []


def test_error_names_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"^day\.csv: cannot read the file"):
        list(read_rows(tmp_path / "missing", Settings(), name="day.csv"))


def test_frame_size_is_bounded_by_the_chunk_size(tmp_path, monkeypatch):
    monkeypatch.setattr(decoding, "CHUNK_BYTES", 1 << 16)
    (path := tmp_path / "a").write_text(LINES * 10_000, encoding="utf-8")
    heights = [frame.height for frame in read_rows(path, Settings())]
    assert sum(heights) == 30_000
    assert max(heights) < 6000
