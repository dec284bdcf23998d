import pytest

from hotwords.errors import InputError
from hotwords.inputs import decoding

TEXTS = ["深夜聽著鋼琴看書", "吉他前奏太溫柔了", "畢業那年的夏天", "這首歌陪我走過很多日子"]


@pytest.mark.parametrize("row_count", [20, 300, 3000])
@pytest.mark.parametrize("index", [0, 5])
@pytest.mark.parametrize(
    ("encoding", "bom", "invalid_bytes", "encoding_name"),
    [
        ("big5", "", b"\x81\x5f", "BIG5"),
        ("gbk", "", b"\xba", "GB18030"),
        ("utf-8", "", b"\xe5\xa5", "UTF-8"),
        ("utf-16-le", "\ufeff", b"\x3d\xd8", "UTF-16"),
        ("utf-16-be", "\ufeff", b"\xd8\x3d", "UTF-16"),
    ],
)
def test_undecodable_character_rejects_only_its_row(
    read_pairs, encoding, bom, invalid_bytes, encoding_name, index, row_count
):
    rows = [(str(number), TEXTS[number % 4]) for number in range(row_count)]
    lines = ["\t".join(row).encode(encoding) for row in rows]
    lines[index] += invalid_bytes
    rows[index] = (index + 1, f"bytes that do not decode as {encoding_name}")
    assert read_pairs(bom.encode(encoding) + "\n".encode(encoding).join(lines)) == rows


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("雪豹\r\n", "gbk"),
        ("小说\n一直\n雪豹\n学习\n", "gbk"),
        ("好听\n" * 50, "gbk"),
        ("周杰倫\n", "big5"),
        ("café", "utf-8"),
        ("да", "utf-8"),
        ("好", "utf-16"),
        ("".join(TEXTS) * 40, "utf-16"),
    ],
    ids=lambda value: value[:6],
)
def test_encoding_is_detected_from_a_small_sample(tmp_path, text, encoding):
    (path := tmp_path / "words").write_bytes(text.encode(encoding))
    assert decoding.decode_utf8(b"".join(decoding.read_utf8_chunks(path))) == text


def test_corrupt_utf_16_without_a_bom_raises(read_pairs):
    lines = [f"{number}\t{TEXTS[number % 4]}".encode("utf-16-le") for number in range(300)]
    lines[5] += b"\x3d\xd8"
    with pytest.raises(InputError, match="not a text file"):
        read_pairs(b"\n\0".join(lines))


def test_replacement_character_is_text(read_pairs):
    assert read_pairs("1\t好听\ufffd\n") == [("1", "好听\ufffd")]
