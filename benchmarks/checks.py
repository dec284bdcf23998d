"""Verification of `--all-words` output for the `share` weighting, without hotwords' own code."""

import math
import re
from collections import Counter
from pathlib import Path

import opencc
import polars as pl
import rjieba

from benchmarks.corpus import CommentFile, scan_lines
from benchmarks.errors import require_condition

_SAMPLE_SIZE = 2_000
_SCORE_TOLERANCE = 0.50001e-5  # Scores are rounded to five decimals.
_CHINESE_TEXT_PATTERN = re.compile(r"[\u4e00-\u9fff，。！？、 ]+")
_convert_to_simplified = opencc.OpenCC("t2s").convert


def check_ids(comments: CommentFile, output_path: Path) -> None:
    expected_ids, actual_ids = (
        rows.select("id").collect(engine="streaming")["id"]
        for rows in (comments.scan_rows(), scan_lines(output_path, "pairs"))
    )
    require_condition(
        len(actual_ids) == len(expected_ids),
        f"{output_path.name} has {len(actual_ids):,} lines for {comments}",
    )
    require_condition(
        actual_ids.equals(expected_ids),
        f"{output_path.name} does not have the input's ids in input order",
    )


def check_keywords(
    comments: CommentFile, output_path: Path, *, check_segmentation: bool = True
) -> int:
    """Check every id and a sample's words and scores, and return the number of keyword entries.

    With `check_segmentation`, normalized Chinese text must have the tokens that rjieba returns.
    """
    check_ids(comments, output_path)
    output_rows = scan_lines(output_path, "pairs")
    document_frequencies = _count_document_frequencies(output_rows)
    stride = max(1, comments.count // _SAMPLE_SIZE)
    input_sample, output_sample = (
        rows.filter(pl.int_range(pl.len()) % stride == 0).collect(engine="streaming")
        for rows in (comments.scan_rows(), output_rows)
    )
    for (comment_id, text), line in zip(input_sample.rows(), output_sample["pairs"], strict=True):
        location = f"comment {comment_id} ({text[:60]}) in {output_path.name}"
        pairs = [pair.rpartition(":") for pair in line.split("\t") if pair]
        words, scores = [pair[0] for pair in pairs], [float(pair[2]) for pair in pairs]
        idfs = [math.log(comments.count / document_frequencies[word]) for word in words]
        if check_segmentation and _is_normalized_chinese(text):
            term_counts = Counter(word for word in rjieba.cut(text) if word.isalpha())
            require_condition(
                sorted(words) == sorted(term_counts),
                f"{location} has the words {words}, expected {list(term_counts)}",
            )
            is_valid = _matches_term_counts(scores, idfs, [term_counts[word] for word in words])
        else:
            # Normalization can expand a character to several tokens, so len(text) is no bound.
            lengths = range(len(words), 2 * len(text) + 10)
            is_valid = any(_matches_length(scores, idfs, length) for length in lengths)
        require_condition(is_valid, f"{location} has an incorrect score: {line[:300]}")
        require_condition(
            scores == sorted(scores, reverse=True), f"{location} is not sorted by descending score"
        )
    return sum(document_frequencies.values())


def _count_document_frequencies(output_rows: pl.LazyFrame) -> dict[str, int]:
    word_lists = (pl.col("pairs") + "\t").str.replace_all(r":[^:\t]*\t", "\t").str.split("\t")
    words = output_rows.select(word=word_lists).explode("word").filter(pl.col("word") != "")
    return dict(words.group_by("word").len().collect(engine="streaming").rows())


def _is_normalized_chinese(text: str) -> bool:
    """Return whether `text` is simplified Chinese with no markup and nothing to normalize."""
    gb2312_text = text.encode("gb2312", errors="replace").decode("gb2312")
    return bool(_CHINESE_TEXT_PATTERN.fullmatch(gb2312_text)) and all(
        _convert_to_simplified(substring) == substring for substring in {text, *text}
    )


def _matches_length(scores: list[float], idfs: list[float], length: int) -> bool:
    """Return whether some integer term counts that sum to `length` produce `scores`.

    A word in nearly every comment has the same rounded score at several counts.
    """
    min_length = max_length = 0
    for score, idf in zip(scores, idfs, strict=True):
        if idf:
            min_count = max(1, math.ceil((score - _SCORE_TOLERANCE) / idf * length))
            max_count = math.floor((score + _SCORE_TOLERANCE) / idf * length)
        elif score == 0:
            min_count, max_count = 1, length
        else:
            return False
        if min_count > max_count:
            return False
        min_length += min_count
        max_length += max_count
    return min_length <= length <= max_length


def _matches_term_counts(scores: list[float], idfs: list[float], term_counts: list[int]) -> bool:
    length = sum(term_counts)
    return all(
        abs(count / length * idf - score) <= _SCORE_TOLERANCE
        for score, idf, count in zip(scores, idfs, term_counts, strict=True)
    )
