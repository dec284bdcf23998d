"""The parts of a normalized comment that are not words."""

import polars as pl

from hotwords.text.normalization import (
    DATA_DIRECTORY,
    evaluate_expression,
    join_words,
    transform_matching,
)

_ASCII_BOUNDARY = r"(?-u:\b)"
_EMOTICON_NAME = r"(?:[\u4e00-\u9fff]{1,6}|[\u4e00-\u9fff]{0,3}[a-z0-9]{1,10}[\u4e00-\u9fff]{0,3})"
_USER_NAME = r"[\p{L}\p{N}\p{Mn}_\-·]+"
# Only HTML's own names: people also put a title in angle brackets.
_HTML_ELEMENT = (
    "a|b|big|blockquote|body|br|center|code|del|div|em|font|h[1-6]|hr|html|i|img|li|mark|ol|p|pre|"
    "s|section|small|span|strike|strong|sub|sup|table|tbody|td|th|tr|u|ul|wbr"
)
_HTML_ATTRIBUTE = r"""[a-z_:\-][a-z0-9_:\-]* ?= ?(?:"[^"]*"|'[^']*'|[^ <>]*)"""

_URL_SUFFIX = r"[a-z0-9\-._~:/?#@$&*+=%]*"
_SUBDOMAINS = r"(?:[a-z0-9\-]+\.)*"
_DOMAIN_LABEL = r"[a-z0-9\-]{3,}"  # Longer than the number of a list item, or than `mr` in `mr.li`.
_PORT_PATH_OR_QUERY = r"(?::[0-9]{2,5}|/|\?[a-z0-9_]+=)"
_OCTET = "(?:25[0-5]|2[0-4][0-9]|1?[0-9]?[0-9])"
_TOP_LEVEL_DOMAINS = (DATA_DIRECTORY / "top_level_domains.txt").read_text(encoding="utf-8").split()
# Many top-level domains are words, brands or file extensions (`end.next`, `oppo.vivo`, `main.py`).
# Those need a port, path or query. The following ones and the other country codes do not.
_COMMON_GENERIC_DOMAINS = (
    "app|asia|biz|blog|cloud|club|dev|icu|info|ltd|mil|mobi|online|shop|site|store|tech|top|vip|"
    "website|wiki|xyz"
)
_AMBIGUOUS_COUNTRY_CODES = (
    "am|as|at|be|by|cd|dj|do|id|im|in|is|it|la|li|lu|ma|mc|md|me|ml|mm|mv|my|no|ps|py|rs|sh|so|to|"
    "us"
)
_UNAMBIGUOUS_DOMAINS = join_words(
    _COMMON_GENERIC_DOMAINS.split("|")
    + [
        domain
        for domain in _TOP_LEVEL_DOMAINS
        if len(domain) == 2 and domain not in _AMBIGUOUS_COUNTRY_CODES.split("|")
    ]
)
_LINK_PREFIXES = (
    r"https?://|ftp://|www\.[a-z0-9\-]+\.",
    rf"{_SUBDOMAINS}[a-z0-9\-]+\.(?:com|cn|net|org|edu|gov|(?:co|ac)\.[a-z]{{2}}){_ASCII_BOUNDARY}",
    rf"{_SUBDOMAINS}{_DOMAIN_LABEL}\.(?:{_UNAMBIGUOUS_DOMAINS}){_ASCII_BOUNDARY}",
    rf"{_SUBDOMAINS}(?:{_DOMAIN_LABEL}|[0-9]?[a-z][a-z0-9]?)"
    rf"\.(?:{join_words(_TOP_LEVEL_DOMAINS)}|xn--[a-z0-9\-]+){_PORT_PATH_OR_QUERY}",
    rf"{_ASCII_BOUNDARY}{_OCTET}(?:\.{_OCTET}){{3}}{_ASCII_BOUNDARY}",
    f"localhost{_PORT_PATH_OR_QUERY}",
)

_BRACKETED_TEXT = r"(?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*"  # Nested up to two levels deep.
_MARKDOWN_PATH = r"(?:[^ ()（）]|\([^ ()]*\))*"
_MARKDOWN_TITLE = r"""(?: "[^"]*"| '[^']*'| =[0-9x]+)?"""
# It must start like a URL or path, because an emoticon often precedes a remark: `[doge](bushi)`.
_MARKDOWN_TARGET = (
    r"[(（] ?<?(?:[a-z]+://|mailto:|data:|\.{0,2}/|#[a-z]|[a-z0-9_%\-]+[./][a-z0-9_%\-./]*[a-z])"
    rf"{_MARKDOWN_PATH}{_MARKDOWN_TITLE} ?[)）]"
)

# The content of these elements is an address or an id. That of the others is text.
_BBCODE_MEDIA = "attach|attachimg|audio|em|flash|img|media|video|youtube"
_BBCODE_ELEMENT = (
    f"{_BBCODE_MEDIA}|align|b|backcolor|center|code|collapse|color|del|email|float|font|free|hide|"
    "hr|i|indent|left|list|mask|p|pid|quote|right|s|size|spoiler|sub|sup|table|td|tid|tr|u|uid|url"
)

# Weibo's icon font draws a character as an icon, and copied text has the character: O网页链接.
_WEIBO_LINK_LABEL = "网页链接|抽奖详情|微博视频|秒拍视频"
_WEIBO_IMAGE_LABEL = "查看图片|查看动图|评论配图"
_WEIBO_FOLD_LABEL = "展开全文|收起全文"
_WEIBO_LABEL = (
    f"{_WEIBO_LINK_LABEL}|{_WEIBO_IMAGE_LABEL}|{_WEIBO_FOLD_LABEL}|转发微博|图片评论|分享图片"
)
_WEIBO_VIDEO = r"[\u4e00-\u9fffa-z0-9_\-·]{0,29}的(?:微博|秒拍)视频"
_WEIBO_PLACEHOLDERS = (
    rf"{_ASCII_BOUNDARY}o(?:{_WEIBO_LINK_LABEL})|[¡°](?:{_WEIBO_LABEL})",
    rf"(?:{_WEIBO_FOLD_LABEL}) ?[cd]{_ASCII_BOUNDARY}|(?:\.\.\.|…) ?(?:{_WEIBO_FOLD_LABEL}|全文$)",
    # Before a Latin name, the icon is indistinguishable from an initial, unless it is delimited.
    rf"{_ASCII_BOUNDARY}l[\u4e00-\u9fff]{_WEIBO_VIDEO}|(?:^| )l[a-z0-9_\-]{_WEIBO_VIDEO}(?: |$)",
    # Without its icon, a label is a placeholder only if it is not part of a sentence.
    rf"(?:^| )(?:(?:{_WEIBO_LABEL})(?: +|$))+",
)

# Where two patterns match at the same offset, the earlier one applies.
MARKUP_PATTERNS = {
    "HTML tag": (
        rf"</?(?:{_HTML_ELEMENT}) ?/?>|<!--.*?-->"
        rf"|<[a-z][a-z0-9]* {_HTML_ATTRIBUTE}(?: ?{_HTML_ATTRIBUTE}| [a-z\-]+)* ?/?>"
    ),
    "Markdown image": rf"!\[{_BRACKETED_TEXT}\]{_MARKDOWN_TARGET}",
    "Markdown link": rf"\[(?<label>{_BRACKETED_TEXT})\]{_MARKDOWN_TARGET}",
    # OneBot, mirai and Discord.
    "chat code": (
        rf"\[cq:{_BRACKETED_TEXT}\]|\[mirai:(?:\\.|[^\]\\])*\]|<(?:a?:[a-z0-9_]+:|@[!&]?|#)[0-9]+>"
    ),
    # BBCode, and the emoticons of NGA and Discuz.
    "forum code": (
        rf"\[(?:{_BBCODE_MEDIA})(?:[= ][^\[\]]*)?\][^\[\]]*\[/(?:{_BBCODE_MEDIA})\]"
        rf"|\[/?(?:{_BBCODE_ELEMENT})(?:(?: [a-z]+)?=[^\[\]]*)?\]"
        r"|\[s:[^\[\] ]+\]|\{:[a-z0-9_]+:\}"
    ),
    "link": (
        r"[a-z0-9][a-z0-9_.+\-]*@[a-z0-9\-]+(?:\.[a-z0-9\-]+)*\.[a-z]{2,}"
        rf"|(?:{'|'.join(_LINK_PREFIXES)}){_URL_SUFFIX}"
    ),
    "reply prefix": r"(?:回复|//) ?@[^ @:：,，。!！?？]+ ?[:：]|回复 ?@" + _USER_NAME,
    "mention": "@" + _USER_NAME,
    # By pattern, not by list: [大哭], [笑cry], [facepalm], and Bilibili's [pack_name].
    "emoticon": rf"\[(?:{_EMOTICON_NAME}|(?:{_EMOTICON_NAME}[.·]?){{1,2}}_{_EMOTICON_NAME})\]",
    "Weibo placeholder": "|".join(_WEIBO_PLACEHOLDERS),
}


def _join_patterns(*names: str) -> str:
    return "|".join(MARKUP_PATTERNS[name] for name in names)


# Each match of MARKUP_PATTERNS contains a match of one of these. Two searches for literals are
# faster than one for their union.
_MARKUP_HINTS = (r"[@<\[]|\.[a-z0-9]|://|localhost|\{:", "全文|链接|详情|视频|图|微博")
# polars rebuilds a pattern's lazy DFA on each replacement, which is slow for one large alternation.
# A label may contain other markup, and other markup may delimit a placeholder.
_STRIPPED_TEXT = (
    pl.first()
    .str.replace_all(_join_patterns("Markdown image", "Markdown link"), " ${label} ")
    .str.replace_all(
        _join_patterns("HTML tag", "Markdown image", "chat code", "forum code", "reply prefix"), " "
    )
    .str.replace_all(MARKUP_PATTERNS["link"], " ")
    .str.replace_all(MARKUP_PATTERNS["mention"], " ")
    .str.replace_all(MARKUP_PATTERNS["emoticon"], " ")
    .str.replace_all(MARKUP_PATTERNS["Weibo placeholder"], " ")
)


def strip_markup(texts: pl.Series) -> pl.Series:
    """Replace each match of MARKUP_PATTERNS with a space. A Markdown link keeps its label."""
    return transform_matching(
        texts, lambda subset: evaluate_expression(subset, _STRIPPED_TEXT), *_MARKUP_HINTS
    )
