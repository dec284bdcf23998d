"""The benchmarks' verification of the output that they time."""

import pytest

import hotwords
from benchmarks.checks import check_keywords
from benchmarks.corpus import CommentFile, Corpus
from benchmarks.errors import BenchmarkError
from tests.support import SAMPLE

TEXTS = ["深夜听着钢琴看书，钢琴真好", "Love love 吉他[大哭]", "！！！", "深夜的吉他", "溫柔的前奏"]


def extract_keywords(comments, output_directory):
    output_path = output_directory / "keywords.tsv"
    hotwords.extract(comments.path, all_words=True, weighting="share", output=output_path)
    return output_path


@pytest.fixture
def comments(tmp_path):
    path = tmp_path / "comments.tsv"
    lines = [f"{comment_id}\t{text}\n" for comment_id, text in enumerate(TEXTS, 1)]
    path.write_text("".join(lines), encoding="utf-8")
    return CommentFile(path)


def test_correct_output_is_accepted(comments, tmp_path):
    output_path = extract_keywords(comments, tmp_path)
    expected_count = output_path.read_text(encoding="utf-8").count(":")
    assert check_keywords(comments, output_path) == expected_count


def test_synthetic_comments_depend_on_the_seed_and_pass_verification(tmp_path_factory, tmp_path):
    comments, same_seed, other_seed = (
        Corpus(SAMPLE, None, tmp_path_factory.mktemp("cache"), 0.0005, seed).generate_comments()
        for seed in (1, 1, 2)
    )
    assert comments.count == 500
    assert comments.path.read_bytes() == same_seed.path.read_bytes() != other_seed.path.read_bytes()
    check_keywords(comments, extract_keywords(comments, tmp_path))


@pytest.mark.parametrize(
    ("original", "replacement", "expected_message"),
    [
        ("深夜:0.30543", "深夜:0.30545", "incorrect score"),
        ("love:1.07296", "love:1.07298", "incorrect score"),
        ("看书", "看报", "has the words"),
        ("\n4\t", "\n6\t", "ids"),
    ],
)
def test_incorrect_score_word_or_id_is_rejected(
    comments, tmp_path, original, replacement, expected_message
):
    output_path = extract_keywords(comments, tmp_path)
    content = output_path.read_text(encoding="utf-8")
    assert original in content
    output_path.write_text(content.replace(original, replacement), encoding="utf-8")
    with pytest.raises(BenchmarkError, match=expected_message):
        check_keywords(comments, output_path)


def test_missing_comment_is_rejected(comments, tmp_path):
    output_path = extract_keywords(comments, tmp_path)
    lines = output_path.read_bytes().splitlines(keepends=True)
    output_path.write_bytes(b"".join(lines[:2] + lines[3:]))
    with pytest.raises(BenchmarkError, match="4 lines for 5 comments"):
        check_keywords(comments, output_path)
