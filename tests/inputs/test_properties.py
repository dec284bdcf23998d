"""Well-formed files round-trip at any chunk size."""

import csv
import io
import json
from unittest import mock

from hypothesis import given
from hypothesis import strategies as st

from hotwords.errors import InputError
from hotwords.inputs import IMPORTED_SUFFIX, decoding

FRAGMENTS = [
    *',;|\t"\\\r\n {}[]1好\ufeff\x00\u2028😀',
    '""',
    "\r\n",
    "id",
    "text",
    "\\ud83d",
    "null",
]
TEXT = st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join) | st.text(max_size=8)
IDENTIFIER = TEXT.map(lambda text: f"k{text}7")  # Ids and topics are stripped of padding.
ROWS = st.lists(
    st.tuples(st.integers(0, 10**20).map(str) | IDENTIFIER, IDENTIFIER, TEXT), min_size=1
)
CHUNK_BYTES = st.integers(8, 200) | st.just(1 << 20)
COLUMNS = ("id", "topic", "text")


def read_in_chunks(read_content, content, chunk_bytes, name="upload"):
    with mock.patch.multiple(decoding, CHUNK_BYTES=chunk_bytes, HEAD_BYTES=64):
        rows = read_content(content, name)
    assert rows["reject"].is_null().all()
    return rows.select("comment_id", "topic", "text").rows()


@given(
    rows=ROWS,
    chunk_bytes=CHUNK_BYTES,
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    column_order=st.permutations(range(3)),
    encoding=st.sampled_from(["utf-8-sig", "utf-16"]),
)
def test_csv_round_trip(
    read_content, rows, chunk_bytes, delimiter, quoting, column_order, encoding
):
    # A BOM at the start of a line is stripped, as in concatenated files.
    rows = [tuple(cell.replace("\ufeff", "") for cell in row) for row in rows]
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=delimiter, quoting=quoting)
    writer.writerows([row[index] for index in column_order] for row in [COLUMNS, *rows])
    assert read_in_chunks(read_content, stream.getvalue().encode(encoding), chunk_bytes) == rows


@given(rows=ROWS, chunk_bytes=CHUNK_BYTES, ensure_ascii=st.booleans(), as_lines=st.booleans())
def test_json_round_trip(read_content, rows, chunk_bytes, ensure_ascii, as_lines):
    items = [dict(zip(COLUMNS, row, strict=True)) for row in rows]
    content = "\n".join(
        json.dumps(value, ensure_ascii=ensure_ascii) for value in (items if as_lines else [items])
    )
    assert read_in_chunks(read_content, content.encode("utf-8-sig"), chunk_bytes) == rows


@given(
    rows=st.lists(
        st.tuples(TEXT.map(lambda text: f"{text}7") | st.just(" 7 "), TEXT.filter(len), TEXT)
    ),
    chunk_bytes=CHUNK_BYTES,
)
def test_imported_file_round_trip(read_content, rows, chunk_bytes):
    keys = ("comment_id", "topic", "text")
    content = "\n".join(json.dumps(dict(zip(keys, row, strict=True))) for row in rows)
    assert read_in_chunks(read_content, content, chunk_bytes, "a" + IMPORTED_SUFFIX) == rows


@given(texts=st.lists(TEXT.map(lambda text: "".join(text.splitlines()))), chunk_bytes=CHUNK_BYTES)
def test_id_and_text_lines_round_trip(read_content, texts, chunk_bytes):
    rows = [(str(number), None, text) for number, text in enumerate(["好听", "夏天", *texts])]
    content = "".join(f"{comment_id}\t{text}\n" for comment_id, _, text in rows)
    assert read_in_chunks(read_content, content.encode("utf-8-sig"), chunk_bytes) == rows


@given(prefix=st.sampled_from(["", "id,text\n", '{"text":']), fragments=st.lists(TEXT))
def test_arbitrary_text_yields_rows_or_input_error(read_content, prefix, fragments):
    try:
        read_content(prefix + "".join(fragments))
    except InputError as error:
        assert str(error).startswith("upload: ")  # noqa: PT017
