"""The recognized column names of each field, normalized and in order of priority."""

import re
import unicodedata
from functools import lru_cache


def _combine_names(prefixes: str, *suffixes: str) -> list[str]:
    """Return each of the space-separated `prefixes` joined to each of `suffixes`."""
    return [prefix + suffix for prefix in prefixes.split() for suffix in suffixes]


# The names in one tier have equal priority, so two of them in a file require --text-column.
TEXT_TIERS = [
    _combine_names("comment review", "text", "content", "body", "detail")
    + _combine_names(
        "评论 评价 点评 留言 短评 弹幕 評論 評價", "内容", "正文", "文本", "详情", "內容"
    )
    + [
        "用户评论",
        "usercomment",
        "cuscomment",
        "shortcomment",
        "textraw",
        "textoriginal",
        "contentmessage",
        "ratecontent",
    ],
    _combine_names(
        "content contents text comment comments review 评论 評論 评价 短评 影评 点评", ""
    )
    + _combine_names("留言 弹幕 内容 內容 正文 文本 热评 contenttext", ""),
    _combine_names("微博 帖子 回复 博文", "内容", "正文", "內容")
    + _combine_names("message body reviews fulltext textdisplay sentence feedback tweet 回复", ""),
]
TEXT = [name for tier in TEXT_TIERS for name in tier]

# `mid` and `uid` are excluded: on Bilibili and Weibo they identify the user.
ID = [
    *_combine_names("comment review 评论 評論 评价 点评 留言 弹幕", "id", "编号", "編號", "no"),
    *_combine_names("rpidstr rpid dmid idstr id cid replyid 回复id 编号 編號 idoid 序号 序號", ""),
]
# A post's id is the row's id if the text is the post, and otherwise the comment's topic.
POST_ID = _combine_names("微博 帖子 博文 weibo", "id")
POST_TEXT = _combine_names("微博 帖子 博文", "内容", "正文", "內容")

# Only the subjects of comments: a bare `title` or `name` may be the review's or the user's. Ids
# precede names, because two songs can have the same name.
_SUBJECTS = (
    "song music track video movie film book product goods item sku shop hotel post note article"
)
_SUBJECTS_ZH = "歌曲 音乐 视频 影片 电影 图书 商品 产品 店铺 商家 酒店 景点 帖子 笔记 文章 作品"
TOPIC = [
    *_combine_names("topic 话题 話題", "", "id", "name"),
    *_combine_names(f"{_SUBJECTS} {_SUBJECTS_ZH}", "id"),
    *_combine_names("bvid bv号 awemeid oid referenceid subjectid asin", ""),
    *POST_ID,
    *_combine_names(_SUBJECTS, "name", "title"),
    *_combine_names(_SUBJECTS_ZH, "名称", "名", "标题", "名稱"),
    *_combine_names("song track movie film book product sku shop hotel post", ""),
    *_combine_names("歌曲 歌名 电影 片名 书名 商品 产品 店铺 店名 酒店 景点 帖子", ""),
]
TIME = [
    *_combine_names("comment review", "time", "date"),
    *_combine_names("评论 评价 点评 留言 发布 发表 创建 发送 回复", "时间", "日期"),
    *_combine_names("評論 留言 發布 發佈", "時間", "日期"),
    *_combine_names(
        "created create creation publish published post posted pub", "at", "time", "date"
    ),
    *_combine_names("ctime time timestamp datetime 时间 時間 时间戳 日期时间 date 日期", ""),
    *_combine_names("created ts timestr addtime ratedate day", ""),
]
# The fields that are detected by name after the text, in order of detection.
OPTIONAL_FIELDS = {"id": ID, "topic": TOPIC, "time": TIME}
ALL = set(TEXT).union(*OPTIONAL_FIELDS.values())


@lru_cache(maxsize=4096)
def normalize_column_name(name: str) -> str:
    """Remove case, width, punctuation, a parenthesized suffix and an exporter's wrapper keys."""
    name = unicodedata.normalize("NFKC", name).strip().lower()
    name = re.sub(r"^(data|_source|mblog|snippet)\.|\.\$(date|numberlong)$|(?<=.)\(.*\)$", "", name)
    return re.sub(r"[\W_]+", "", name)
