"""A last line without a line ending is an error only if it is incomplete."""

import pytest

from hotwords.errors import InputError

TABLE = "id,text,time\n1,钢琴,2025-01-01 10:00:00\n"
UNTERMINATED_LINES = "1\t深夜听着钢琴看书\n2\t吉他前奏太温柔了"


@pytest.mark.parametrize(
    ("content", "line"),
    [
        ('{"id":1,"text":"好听"}\n{"id":3,"te', 2),
        ('{"id":1,"text":"好听"}\n' * 400 + "{", 401),
        (TABLE + "2,吉他很", 3),
        (TABLE + '2,"吉他\n很好"', 4),
        (TABLE + "2", 3),
        (UNTERMINATED_LINES + "\n3", 3),
        *((UNTERMINATED_LINES.encode(encoding)[:-1], 2) for encoding in ("utf-8", "gbk", "utf-16")),
    ],
    ids=lambda value: repr(value)[-12:],
)
def test_truncated_last_line_raises(read_content, content, line):
    with pytest.raises(InputError, match=f"^upload: the file is truncated: line {line} "):
        read_content(content)


@pytest.mark.parametrize(
    ("suffix", "last_row"),
    [
        ("2,吉他,", ("2", "吉他")),
        ("2,吉他\n", ("2", "吉他")),
        ("2,吉他\n3,夏天", ("3", "夏天")),
        ("共 1 条", (3, "1 column instead of 3")),
    ],
)
def test_complete_last_line_is_parsed(read_pairs, suffix, last_row):
    assert read_pairs(TABLE + suffix)[-1] == last_row
