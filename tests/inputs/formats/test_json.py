import json

import pytest

from hotwords.errors import InputError

ERROR_PAGE = '{"code":-412,"message":"请求被拦截","data":null}'

TWO_COMMENTS = [("1", "好听"), ("2", "夏天")]
FIRST_COMMENT, SECOND_COMMENT = (
    {"id": int(comment_id), "content": text} for comment_id, text in TWO_COMMENTS
)


def build_bilibili_comment(rpid, message, replies=None):
    content = {"message": message, "members": []}
    return {"rpid": rpid, "oid": 9, "mid": 77, "content": content, "replies": replies}


PAGES = {
    "array": [FIRST_COMMENT, SECOND_COMMENT],
    "pages": [{"comments": [FIRST_COMMENT]}, {"comments": []}, {"comments": [SECOND_COMMENT]}],
    "netease": {
        "hotComments": [FIRST_COMMENT | {"beReplied": [{"content": "引用"}]}],
        "comments": [SECOND_COMMENT | {"beReplied": []}],
    },
    "bilibili": {
        "code": 0,
        "message": "0",
        "data": {
            "replies": [build_bilibili_comment(1, "好听", [build_bilibili_comment(2, "夏天")])],
            "top_replies": None,
        },
    },
    "weibo": {
        "ok": 1,
        "data": [
            {"id": 1.0, "idstr": "1", "text": "<b>", "text_raw": "好听", "user": {"id": 77}},
            {"id": 2.0, "idstr": "2", "text": "<b>", "text_raw": "夏天", "comments": []},
        ],
    },
    "douyin": {
        "comments": [
            {"cid": comment_id, "text": text, "aweme_id": "9"} for comment_id, text in TWO_COMMENTS
        ]
    },
    "jd": {
        "hotCommentTagStatistics": [{"id": 5, "name": "快"}],
        "comments": [FIRST_COMMENT, SECOND_COMMENT],
    },
    "post": {"title": "晴天", "content": "正文", "comments": [FIRST_COMMENT, SECOND_COMMENT]},
    "search": {"hits": {"hits": [{"_source": FIRST_COMMENT}, {"_source": SECOND_COMMENT}]}},
    "pandas columns": {"id": {"0": 1, "1": 2}, "content": {"0": "好听", "1": "夏天"}},
    "pandas index": {"0": FIRST_COMMENT, "1": SECOND_COMMENT},
    "pandas split": {"columns": ["id", "content"], "data": [[1, "好听"], [2, "夏天"]]},
    "lists": {"id": [1, 2], "content": ["好听", "夏天"]},
}


@pytest.mark.parametrize("indent", [None, 0, 2])
@pytest.mark.parametrize("page_name", PAGES)
def test_document_structures(read_pairs, page_name, indent):
    assert read_pairs(json.dumps(PAGES[page_name], indent=indent)) == TWO_COMMENTS


@pytest.mark.parametrize(
    "page_name", ["array", "netease", "bilibili", "weibo", "douyin", "jd", "post"]
)
def test_one_page_per_line(read_content, page_name):
    empty_page = '{"code":0,"message":"0","data":{"replies":null}}\n'
    rows = read_content(empty_page + (json.dumps(PAGES[page_name]) + "\n") * 2 + empty_page)
    assert rows.select("comment_id", "text").rows() == TWO_COMMENTS * 2
    assert rows["line"].to_list() == [2, 2, 3, 3]


@pytest.mark.parametrize(
    "content",
    [
        f"fetchJSON_comment98({json.dumps(PAGES['jd'])});",
        json.dumps(FIRST_COMMENT, indent=1) + json.dumps(SECOND_COMMENT, indent=1),
        f"[\n{json.dumps(FIRST_COMMENT)},\n{json.dumps(SECOND_COMMENT)}\n]",
        f'{{"comments": [\n{json.dumps(FIRST_COMMENT)},\n{json.dumps(SECOND_COMMENT)}\n]}}',
        f"{json.dumps(FIRST_COMMENT)},\n{json.dumps(SECOND_COMMENT)},\n",
        f"// exported\n{json.dumps([FIRST_COMMENT, SECOND_COMMENT], indent=1)}",
        f"```jsonl\n{json.dumps(FIRST_COMMENT)}\n{json.dumps(SECOND_COMMENT)}\n```\n",
        '{"id":1.0,"text":"好听","score":NaN}\n{"text":"夏天","id":2}\n',
        json.dumps(build_bilibili_comment(1, "好听"))
        + "\n"
        + json.dumps(build_bilibili_comment(2, "夏天")),
    ],
)
def test_wrapped_and_concatenated_values(read_pairs, content):
    assert read_pairs(content) == TWO_COMMENTS


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ('{"id":3,"content":"断', (2, "not valid JSON")),
        ('{"id":3,"content":"断",}', (2, "not valid JSON")),
        ("null", (2, "not valid JSON")),
        ('{"id":3,"images":[]}', (2, "no text")),
        ('{"id":3,"content":["a"]}', (2, "no text")),
        ('{"code":-460,"message":"cheating"}', (2, "an error page")),
        ('{"content":"钢琴"}', (2, "no id")),
        ('{"id":3,"content":null}', ("3", "")),
        ('{"id":3,"content":666}', ("3", "666")),
        ('{"id":3,"content":"a\tb"}', ("3", "a\tb")),
        (r'{"id":3,"content":"好\ud83d"}', ("3", "好\ufffd")),
        (r'{"id":3,"content":"\ude00好\ud83d\ude00"}', ("3", "\ufffd好😀")),
        ('{"id":123456789012345678901234567890,"content":""}', ("1234567890" * 3, "")),
    ],
)
def test_malformed_line_does_not_affect_other_lines(read_pairs, line, expected):
    assert read_pairs(f"{json.dumps(FIRST_COMMENT)}\n{line}\n{json.dumps(SECOND_COMMENT)}\n") == [
        TWO_COMMENTS[0],
        expected,
        TWO_COMMENTS[1],
    ]


@pytest.mark.parametrize("first_line", ['ent":"断"}', '{"id":3,"content":"断'])
def test_malformed_first_line_is_rejected(read_pairs, first_line):
    assert read_pairs(
        f"{first_line}\n{json.dumps(FIRST_COMMENT)}\n{json.dumps(SECOND_COMMENT)}\n"
    ) == [(1, "not valid JSON"), *TWO_COMMENTS]


def test_one_malformed_line_in_a_large_block(read_content):
    rows = read_content(
        "\n".join(
            [json.dumps(FIRST_COMMENT)] * 1500 + ["{oops}"] + [json.dumps(SECOND_COMMENT)] * 1500
        )
    )
    assert rows["reject"].is_not_null().arg_true().to_list() == [1500]
    assert rows.height == 3001


@pytest.mark.parametrize("content", ['["好听", "夏天"]', '{"comments": ["好听", "夏天"], "n": 2}'])
def test_strings_are_bare_comments(read_content, content):
    assert read_content(content).select("line", "text").rows() == [(1, "好听"), (2, "夏天")]


def test_comments_inherit_the_page_topic(read_content):
    pages = [
        {"song": "晴天", "id": 9, "comments": [FIRST_COMMENT]},
        {"song": "稻香", "comments": [SECOND_COMMENT]},
    ]
    assert read_content(json.dumps(pages))["topic"].to_list() == ["晴天", "稻香"]


@pytest.mark.parametrize("prefix", ["", "data.list."])
def test_dotted_paths(read_pairs, prefix):
    page = {
        "data": {
            "list": [
                {"k": {"n": comment_id}, "v": {"said": text}} for comment_id, text in TWO_COMMENTS
            ]
        }
    }
    assert (
        read_pairs(json.dumps(page), id_column=prefix + "k.n", text_column=prefix + "v.said")
        == TWO_COMMENTS
    )


def test_dotted_path_selects_an_array(read_pairs):
    content = json.dumps({"posts": [FIRST_COMMENT], "answers": [SECOND_COMMENT]})
    with pytest.raises(InputError, match=r"'posts', 'answers'.*--text-column"):
        read_pairs(content)
    assert read_pairs(content, text_column="answers.content") == TWO_COMMENTS[1:]
    assert read_pairs(content, text_column="content") == TWO_COMMENTS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (json.dumps([FIRST_COMMENT, SECOND_COMMENT], indent=1)[:-9], "truncated"),
        (json.dumps([FIRST_COMMENT, SECOND_COMMENT])[:-1], "truncated"),
        (f"[\n{json.dumps(FIRST_COMMENT)},\n{json.dumps(SECOND_COMMENT)},\n", "truncated"),
        (f"{FIRST_COMMENT}\n{SECOND_COMMENT}\n", "double quotes"),
        ('{"data":[{"a":1,"b":"好听"}]}', "'a', 'b'. Specify it with --text-column"),
        ('{"code":-460,"message":"cheating"}', "error page.*cheating"),
        ('{"id":4.87539e15,"text":"好听"}\n' * 2, r"4\.87539E\+15"),
        ('[{"id":7205912345678901234.0,"text":"好听"}]', "rounded"),
        ('{"a":' * 5000 + "1" + "}" * 5000, "nested"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_json_file_raises(read_content, content, message):
    with pytest.raises(InputError, match=message):
        read_content(content)


@pytest.mark.parametrize(
    "page",
    [
        ERROR_PAGE,
        f"{ERROR_PAGE}\n{ERROR_PAGE}\n",
        '{"code":403,"data":[]}',
        '{"code":12002,"message":"评论区已关闭","data":null}',
        '{"errcode":40001,"message":"bad token"}',
        '{"success":false,"data":null}',
        '{"error":{"code":403,"errors":[{"message":"quota"}]}}',
    ],
)
def test_file_of_error_pages_raises(read_content, page):
    with pytest.raises(InputError, match=r"^upload: the file is an API error page"):
        read_content(page)


def test_error_page_among_comments_is_rejected(read_pairs):
    page = '{"code":0,"comments":[{"id":1,"content":"好听"}]}'
    assert read_pairs(f"{ERROR_PAGE}\n{page}\n") == [(1, "an error page"), ("1", "好听")]


@pytest.mark.parametrize(
    "page",
    [
        '{"code":200,"comments":[],"total":0}',
        '{"code":0,"message":"0","data":{"replies":null}}',
        '{"code":100000,"error":null,"data":[]}',
    ],
)
def test_empty_last_page_is_not_an_error(read_pairs, page):
    assert read_pairs(page) == []
