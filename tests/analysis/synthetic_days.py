"""Days of random comments with a uniform word distribution, to which a test adds its phrases."""

import csv
import os
import random
from pathlib import Path

import hotwords

WORDS = """
旋律 歌词 吉他 钢琴 青春 故乡 火车 夏天 月亮 咖啡 朋友 老师 电影 大海 森林
城市 晚风 星星 雨伞 书店 耳机 地铁 操场 窗户 花园 河流 早餐 照片 日记 礼物
街道 灯光 山顶 小狗 外婆 厨房 冬天 教室 眼泪 笑容
""".split()  # noqa: SIM905
OTHER_WORDS = """
坦克 火箭 卫星 潜艇 雷达 钢铁 矿山 石油 港口 码头 隧道 铁路 水库 电站 沙漠
草原 冰川 峡谷 岛屿 灯塔 骆驼 鲸鱼 企鹅 孔雀 蜻蜓 蚂蚁 葡萄 菠萝 核桃 辣椒
""".split()  # noqa: SIM905


def generate_noise(count, seed, length=4, words=WORDS):
    """Return `count` comments, each of `length` random `words`."""
    generator = random.Random(seed)
    return ["，".join(generator.sample(words, length)) for _ in range(count)]


def generate_mentions(phrase, count, seed=99):
    """Return `count` distinct comments that have only `phrase` in common."""
    return [f"{text}，{phrase}" for text in generate_noise(count, seed, 3)]


def format_day(day_of_month):
    return f"2025-03-{day_of_month:02}"


def publish_day(day_of_month, texts, **settings):
    """Publish a list of texts or a mapping from topic to list, and return the input path."""
    texts_by_topic = texts if isinstance(texts, dict) else {"": texts}
    rows = [
        (comment_id, topic, text)
        for topic, topic_texts in texts_by_topic.items()
        for comment_id, text in enumerate(topic_texts, 1)
    ]
    path = Path(os.environ["HOTWORDS_HOME"]) / "inbox" / format_day(day_of_month) / "comments.csv"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([("id", "topic", "text"), *rows])
    hotwords.run(format_day(day_of_month), **settings)
    return path


def publish_noise_days(*days_of_month):
    for day_of_month in days_of_month:
        publish_day(day_of_month, generate_noise(200, day_of_month))


def write_dictionary(*words):
    path = Path("dictionary.txt")
    path.write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
    return path


def get_counts_by_word(frame):
    """Return the pair of `comments` and `texts` for each `word`."""
    rows = frame.select("word", "comments", "texts").rows()
    return {word: tuple(counts) for word, *counts in rows}
