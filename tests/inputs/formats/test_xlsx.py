import io
from datetime import datetime

import pytest
import xlsxwriter

from hotwords.errors import InputError

HEADER = ["评论ID", "评论内容"]
TWO_COMMENTS = [("1", "好听"), ("2", "夏天")]


def build_workbook(*sheets, hidden_indexes=()):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"default_date_format": "yyyy/m/d h:mm"}) as workbook:
        for sheet_index, rows in enumerate(sheets):
            sheet = workbook.add_worksheet()
            for index, row in enumerate(rows):
                sheet.write_row(index, 0, row)
            if sheet_index in hidden_indexes:
                sheet.hide()
    return data.getvalue()


@pytest.mark.parametrize(
    "sheets",
    [
        [[[], ["评论导出"], [], HEADER, [1, "好听"], [], HEADER, ["2", "夏天"]]],
        [[[1, "好听"], [2.0, "夏天"]]],
        [[HEADER, [1, "好听"]], [], [HEADER[::-1], ["夏天", 2]]],
        [[["说明"], ["这是导出的评论"]], [HEADER, [1, "好听"], [2, "夏天"]]],
        [[HEADER, [1, "好听"], [2, "夏天"]], [["歌曲", "评论"], ["晴天", 2]]],
        [[HEADER, [1, "好听"], [2, "夏天"]], [["评论", "歌曲"], [2, "晴天"]]],
        [[HEADER, [1, "好听"]], [[2, "夏天"]]],
    ],
    ids=["title", "no header", "two sheets", "notes", "summary", "count first", "continuation"],
)
def test_sheet_layouts(read_pairs, sheets):
    assert read_pairs(build_workbook(*sheets)) == TWO_COMMENTS


def test_hidden_sheet_is_skipped(read_pairs):
    assert (
        read_pairs(
            build_workbook([HEADER, *TWO_COMMENTS], [HEADER, [3, "旧的"]], hidden_indexes=[1])
        )
        == TWO_COMMENTS
    )


def test_cell_types(read_content):
    timestamp = datetime(2023, 3, 5, 23, 59, 59)
    rows = [
        [],
        ["id", "text", "time"],
        ["007", 666, timestamp],
        [123456789012345, None, "2023/3/5"],
    ]
    assert read_content(build_workbook(rows)).select(
        "line", "comment_id", "text", "time"
    ).rows() == [
        (3, "007", "666", timestamp),
        (4, "123456789012345", "", datetime(2023, 3, 5)),
    ]


@pytest.mark.parametrize("header", [[["评论"]], []])
def test_single_column(read_content, header):
    rows = read_content(build_workbook([*header, ["好听"], ["夏天"]]))
    assert rows["text"].to_list() == ["好听", "夏天"]


def test_sheet_without_data_yields_no_rows(read_pairs):
    assert read_pairs(build_workbook([HEADER])) == read_pairs(build_workbook([])) == []


def test_long_ids_require_text_cells(read_pairs):
    assert read_pairs(build_workbook([HEADER, ["4875390123456780", "好听"]])) == [
        ("4875390123456780", "好听")
    ]
    with pytest.raises(InputError, match=r"line 3 has the id 4875390123456780.*rounded"):
        read_pairs(build_workbook([[], HEADER, [4875390123456780, "好听"]]))


def test_unrecognized_header_requires_text_column(read_pairs):
    data = build_workbook([["a", "b", "c"], [1, "小明", "好听"], [2, "小红", "夏天"]])
    with pytest.raises(InputError, match=r"'a', 'b', 'c'.*--text-column"):
        read_pairs(data)
    assert read_pairs(data, id_column="a", text_column="c") == TWO_COMMENTS


def test_truncated_workbook_raises(read_content):
    with pytest.raises(InputError, match="truncated"):
        read_content(build_workbook([HEADER, *TWO_COMMENTS])[:-100])
