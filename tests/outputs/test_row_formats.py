import polars as pl

from hotwords.outputs.row_formats import format_table


def test_table_aligns_chinese_text_without_trailing_spaces():
    frame = pl.DataFrame(
        {
            "word": ["钢琴", "t恤", "演唱会", "a"],
            "count": [1200, 7, 35, None],
            "with": ["吉他，前奏", "", None, "b"],
        }
    )
    # A Chinese character occupies two terminal columns.
    assert format_table(frame).split("\n") == [
        "word    count  with",
        "钢琴    1,200  吉他，前奏",
        "t恤         7",
        "演唱会     35",
        "a              b",
        "",
    ]


def test_table_right_aligns_the_named_text_columns():
    frame = pl.DataFrame({"growth": ["新", "1.50"], "id": ["007", "1e3"]})
    assert format_table(frame, right_aligned=["growth"]).splitlines() == [
        "growth  id",
        "    新  007",
        "  1.50  1e3",
    ]


def test_table_replaces_control_characters():
    frame = pl.DataFrame({"text": ["钢琴\r\n吉他\x1b[2J\n"]})
    assert format_table(frame) == "text\n钢琴 吉他 [2J\n"
