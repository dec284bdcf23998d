import pytest

from hotwords.errors import InputError

TWO_COMMENTS = [("1", "好听"), ("2", "夏天")]


@pytest.mark.parametrize(
    "content",
    [
        "sep=;\nid;content\n1;好听\n2;夏天\n",
        "sep=~\r\n1~好听\r\n2~夏天\r\n",
        '"ID","Comment Text"\n"1","好听"\n"2","夏天"\n',
        " id , content \n 1 ,好听\n2\t,夏天\n",
        "id|content\n1|好听\n2|夏天\n",
        "id\x01content\n1\x01好听\n2\x01夏天\n",
        "编号，评论内容\n1，好听\n2，夏天\n",
        "评论,,\n导出时间,2023-03-05,\n,,\n评论ＩＤ,评论内容（原文）,点赞\n1,好听,3\n2,夏天,4\n",
        "# Exported: 2023-03-05\nid,content,\n1,好听,\n,,\n2,夏天,\n",
        "id,content\n1,好听,\n2,夏天,,\n",
        "id,content,likes,place\n1,好听\n2,夏天,3\n",
        'id,content\n="1",好听\n"=""2""",夏天\n',
        'id,content\n1,好听\n\ufeff"id","content"\n2,夏天\n',
        'id, content\n1, "好听"\n2, "夏天"\n',
        "1,好听\n2,夏天\n",
        "1;好听;3\n2;夏天;4\n",
        "1\tsong-a\t2023-03-05\t好听\n2\tsong-a\t2023-03-05\t夏天\n",
        "0,1\n1,好听\n2,夏天\n",
        "mid,rpid,oid,content.message\n77,1,9,好听\n77,2,9,夏天\n",
        "微博id,微博正文,评论,转发\n1,好听,3,0\n2,夏天,4,0\n",
        "id,text,text_raw\n1,<b>好听</b>,好听\n2,<b>夏天</b>,夏天\n",
        "序号,user_id,comment_id,content\n8,77,1,好听\n9,77,2,夏天\n",
    ],
)
def test_common_table_layouts(read_pairs, content):
    assert read_pairs(content) == TWO_COMMENTS


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("2,77,好听,真的,3", ("2", "好听,真的")),
        ('2,77,他说"好听",3', ("2", '他说"好听"')),
        ('2,77,"他说"好听"啊",3', ("2", '"他说"好听"啊"')),
        ('2,77,"好听,3', ("2", '"好听')),
        ('2,77,"好听"啊,3', ("2", '"好听"啊')),
        ("2,77,,3", ("2", "")),
        ("2,77,NULL,3", ("2", "NULL")),
        ("2,小,明,好听,3", (3, "5 columns instead of 4")),
        ("2,好听,3", (3, "3 columns instead of 4")),
        ("断开的一行", (3, "1 column instead of 4")),
        (",77,好听,3", (3, "no id")),
        ("第二行,77,好听,3", (3, "words in place of an id")),
        ("Total,,,3", (3, "a row of totals")),
    ],
)
@pytest.mark.parametrize("last_cell", ["夏天", '"夏,天"'])
def test_malformed_row_does_not_affect_other_rows(read_pairs, row, expected, last_cell):
    actual = read_pairs(
        f"id,uid,content,likes\n1,77,好听,3\n{row}\n3,77,钢琴,3\n4,77,{last_cell},3\n"
    )
    assert actual == [("1", "好听"), expected, ("3", "钢琴"), ("4", last_cell.strip('"'))]


def test_rows_between_unmatched_quotes_are_rejected(read_content):
    rows = read_content('id,content\n1,"好听\n2,夏天\n3,钢琴\n4,吉他"\n5,前奏\n')
    assert rows["reject"].is_not_null().to_list() == [True] * 4 + [False]


def test_tsv_with_and_without_quoting(read_pairs):
    assert read_pairs('id\ttext\n1\t"好\n听""啊"\n2\t夏天\n') == [("1", '好\n听"啊'), ("2", "夏天")]
    assert read_pairs('id\ttext\n1\t"好听\n2\t吉他\t再来\n3\t夏天"\n') == [
        ("1", '"好听'),
        ("2", "吉他\t再来"),
        ("3", '夏天"'),
    ]


def test_line_numbers_include_multiline_cells(read_content):
    assert read_content('title\n\nid,text\n1,"a\n\nb"\n2,c\n')["line"].to_list() == [4, 7]


@pytest.mark.parametrize("suffix", ['2,"夏', '2,"夏天\n', '2,"夏天\n还有', '"2'])
def test_file_truncated_inside_a_quote_raises(read_content, suffix):
    with pytest.raises(InputError, match="truncated: the quote in line 3"):
        read_content('id,content\n1,"好听"\n' + suffix)


@pytest.mark.parametrize(("name", "header"), [("a.csv", "评论"), ("a", "评论内容"), ("a", "text")])
def test_single_column(read_content, name, header):
    rows = read_content(f'{header}\n"好\n听"\n1,夏天,\n2,钢琴\n', name)
    assert rows["text"].to_list() == ["好\n听", "1,夏天,", "2,钢琴"]


@pytest.mark.parametrize(
    ("content", "settings", "message"),
    [
        ("id,content,comment\n1,好听,夏天\n", {}, "'content', 'comment'. Specify it with --text"),
        ("id,content,content\n1,好听,夏天\n", {}, "--text-column"),
        ("id,nickname\n1,小明\n2,小红\n", {}, "--text-column"),
        ("名字,说的话,赞\n小明,好听,3\n小红,夏天,4\n", {}, "--text-column"),
        ("1,小明,好听\n2,小红,夏天\n", {}, "number with --text-column"),
        ("id,text\n1,好听\n", {"topic_column": "song"}, "--topic-column; .*'id', 'text'"),
        ("1,好听\n", {"text_column": "3"}, "from 1 to 2"),
        ("id,text\n1,好听\ntext,id\n夏天,2\n", {}, "line 3 starts a table with different columns"),
        ("id;text\n4,87539E+15;好听\n", {}, "rounded"),
        ("id,post_id,text\n1,4.87539e+15,好听\n", {}, "rounded.*--topic-column"),
        ("id,text\n1,好听\n", {"need_time": True}, "--time-column"),
    ],
)
def test_ambiguous_or_invalid_table_raises(read_content, content, settings, message):
    with pytest.raises(InputError, match=message):
        read_content(content, **settings)
