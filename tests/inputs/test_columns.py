import pytest

from hotwords.errors import InputError


@pytest.mark.parametrize("delimiter", [",", "\t"])
def test_label_column_is_not_the_id(read_content, delimiter):
    texts = [f"第{number}遍听" for number in range(30)]
    content = "".join(f"{index % 2}{delimiter}{text}\n" for index, text in enumerate(texts))
    rows = read_content(content)
    assert rows["text"].to_list() == texts
    assert rows["comment_id"].n_unique() == 30
    assert read_content(content, id_column="1")["comment_id"].to_list() == ["0", "1"] * 15


@pytest.mark.parametrize("delimiter", [",", "\t", " "])
@pytest.mark.parametrize(
    "rows", [[("1", "好听"), ("1", "夏天")], [("1", "好听"), ("2", "夏天")] * 3]
)
def test_duplicate_ids_are_detected_as_ids(read_pairs, delimiter, rows):
    assert read_pairs("".join(delimiter.join(row) + "\n" for row in rows)) == rows


@pytest.mark.parametrize(
    "content",
    [
        "1\t好听\n2\t夏天\n",
        "1 好听\n2 夏天\n",
        "1,好听\n2,夏天\n",
        "好听\n夏天\n",
        "序号,评论\n1,好听\n2,夏天\n",
        '{"id":1,"text":"好听"}\n{"id":2,"text":"夏天"}\n',
    ],
)
def test_id_column_none_generates_ids(read_content, content):
    rows = read_content(content, id_column="none")
    assert rows["text"].to_list() == ["好听", "夏天"]
    assert rows["comment_id"].str.contains(r"^[0-9a-f]{12}-\d$").all()


@pytest.mark.parametrize("delimiter", ",;|")
def test_rectangular_file_requires_text_column(read_content, delimiter):
    content = "评论人,评语\n小明,钢琴很好\n小红,吉他不错\n".replace(",", delimiter)
    with pytest.raises(InputError, match=r"'评论人', '评语'.*--text-column"):
        read_content(content)
    assert read_content(content, text_column="评语")["text"].to_list() == ["钢琴很好", "吉他不错"]
    assert read_content(content, text_column="1")["text"].to_list() == content.split()


@pytest.mark.parametrize(
    ("header", "topic"),
    [
        *((name, "晴天") for name in ("Song", "歌曲名称", "product_id", "微博id", "aweme_id")),
        *((name, None) for name in ("title", "name", "nickname", "user.id", "标题", "ip属地")),
    ],
)
def test_topic_column_is_the_subject_of_the_comment(read_content, header, topic):
    rows = read_content(f"id,{header},评论内容\n1,晴天,好听\n2,,夏天\n")
    assert rows["topic"].to_list() == [topic, None]


@pytest.mark.parametrize("name", ["user_id", "uid", "mid", "用户ID", "user.id", "微博id"])
def test_user_and_post_id_columns_are_not_the_id(read_content, name):
    assert read_content(f"{name},评论内容\n77,好听\n77,夏天\n")["comment_id"].n_unique() == 2


def test_columns_by_name_or_number(read_content):
    body = "晴天,7,好听,2023/3/5\n稻香,8,夏天,2023/3/6\n"
    numbers = {"topic_column": "1", "id_column": "2", "text_column": "3", "time_column": "4"}
    expected = read_content("song,id,text,time\n" + body).drop("line")
    assert read_content(body, **numbers).drop("line").equals(expected)
    assert read_content("a,b,c,d\n" + body, **numbers).drop("line").equals(expected)
    names = dict(zip(numbers, "ABCD", strict=True))
    assert read_content("a,b,c,d\n" + body, **names).drop("line").equals(expected)
