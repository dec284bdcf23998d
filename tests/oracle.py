"""A reference TF-IDF that uses Python's jieba. It shares no code with hotwords."""

import math
import re
from collections import Counter

import jieba
import pytest

jieba.setLogLevel("ERROR")


def segment_text(text):
    """Return the tokens of a `text` of simplified Chinese, ASCII words and punctuation."""
    spans = re.findall(r"[\u4e00-\u9fd5]+|[a-z0-9]+", text.lower())
    return [word for span in spans for word in ([span] if span.isascii() else jieba.lcut(span))]


def count_document_frequencies(texts):
    return Counter(word for text in texts for word in set(segment_text(text)))


def compute_keywords(texts_by_id, weighting="share"):
    """Return each id's (word, score, count) tuples, by descending score."""
    df, keywords_by_id = count_document_frequencies(texts_by_id.values()), {}
    for comment_id, text in texts_by_id.items():
        counts = Counter(segment_text(text))
        length = counts.total() if weighting == "share" else 1
        scores = {
            word: count / length * math.log(len(texts_by_id) / df[word])
            for word, count in counts.items()
        }
        ranked_words = sorted(scores, key=lambda word: (-round(scores[word], 11), -len(word), word))
        keywords_by_id[comment_id] = [
            (word, pytest.approx(scores[word], abs=5.1e-6), counts[word]) for word in ranked_words
        ]
    return keywords_by_id


def group_by_comment(frame, comment_ids):
    """Return rows of `comment_keywords` in the structure that `compute_keywords` returns."""
    keywords_by_id = {comment_id: [] for comment_id in comment_ids}
    for comment_id, *keyword in frame.select("comment_id", "word", "score", "count").rows():
        keywords_by_id[comment_id].append(tuple(keyword))
    return keywords_by_id
