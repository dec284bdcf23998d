import pytest

from hotwords.errors import InputError


@pytest.mark.parametrize(
    "comments",
    [
        ["深夜听着钢琴看书", "2023 新年快乐", "毕业那年的夏天"],
        ["2023 新年快乐", "好听"],
        ["评论", "好听", "真好听"],
        ["好听", "评论", "内容"],
        ["好听,真的,太好听了", "吉他前奏", "夏天"],
        ["评论,点赞的都是好人", "吉他前奏", "夏天"],
        ["好听,真的", "夏天,毕业", "钢琴"],
        ["2023 新年快乐", "2024 还在听", "666 太好听了", "好听"],
        ["评论 好多", "夏天 毕业", "钢琴 吉他"],
        ["评论，好多", "夏天，毕业", "钢琴，吉他"],
        ["so good", "love it", "great song"],
        ["[doge]好听", "{微笑}", '"夏天'],
        ["#毕业季#", "//@小明:好听", "夏天"],
        ["666", "2333", "520"],
        ["2023-03-05 打卡", "2023-03-06 打卡"],
        ["x^_^", "好听"],
        ["1,2,3,走", "吉他前奏", "夏天"],
        ["好听"],
        ["夏天", "钢琴", "好听,评论,真多"],
        ["评论 时间", "夏天", "钢琴"],
        ["夏天", "歌曲,评论,都好", "钢琴"],
    ],
    ids=lambda comments: comments[0],
)
def test_bare_comments_are_not_split(read_content, comments):
    rows = read_content("\n".join(comments))
    assert rows["text"].to_list() == comments
    assert rows["comment_id"].str.contains(r"^[0-9a-f]{12}-\d$").all()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("1\t评论\n2\t内容\n", [("1", "评论"), ("2", "内容")]),
        ("1\t好听\n2\ta,text,b\n", [("1", "好听"), ("2", "a,text,b")]),
        ("a\t好听\nb\t评论\n", [("a", "好听"), ("b", "评论")]),
        ("1\t好听,真的\n2\t夏天,毕业\n", [("1", "好听,真的"), ("2", "夏天,毕业")]),
        ("1 好听,真的\n2 夏天,毕业\n", [("1", "好听,真的"), ("2", "夏天,毕业")]),
        ("1\t\n2\t好听\n3\t夏天\n4\n", [("1", ""), ("2", "好听"), ("3", "夏天"), ("4", "")]),
        ("1\t 好听 \n2 夏天\n3\t钢琴\n", [("1", " 好听 "), ("2", "夏天"), ("3", "钢琴")]),
        ("1\t好听\n2023 新年快乐\n2\t夏天\n", [("1", "好听"), (2, "no id"), ("2", "夏天")]),
        ("\t好听\n2\t夏天\n3\t钢琴\n", [(1, "no id"), ("2", "夏天"), ("3", "钢琴")]),
        ("c1\u3000好听\nc2  夏天 真的\n", [("c1", "好听"), ("c2", "夏天 真的")]),
        ("评论导出\t\n\t\n1\t好听\n2\t夏天\n", [("1", "好听"), ("2", "夏天")]),
        ("# Exported: 2023\n# By: me\n1\t好听\n2\t夏天\n", [("1", "好听"), ("2", "夏天")]),
        ('"1"\t"好""听"\n"2"\t"夏天"\n', [("1", '好"听'), ("2", "夏天")]),
        ("id content\n1 好听 真的\n2 夏天\n", [("1", "好听 真的"), ("2", "夏天")]),
    ],
)
def test_id_and_text_lines(read_pairs, content, expected):
    assert read_pairs(content) == expected


def test_user_name_before_a_tab_is_not_an_id(read_content):
    content = "小明\t深夜听着钢琴看书\n小红\t吉他前奏太温柔了\n"
    with pytest.raises(InputError, match="--text-column"):
        read_content(content)
    assert read_content(content, text_column="2")["text"][0] == "深夜听着钢琴看书"


def test_text_column_1_preserves_a_leading_number(read_content):
    assert read_content("2023 新年快乐\n", text_column="1")["text"][0] == "2023 新年快乐"


def test_column_name_requires_a_header(read_content):
    with pytest.raises(InputError, match="no column 'song' for --topic-column"):
        read_content("1\t好听\n", topic_column="song")
