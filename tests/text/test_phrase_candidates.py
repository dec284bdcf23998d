import polars as pl
import pytest

from hotwords.text.lexicon import Lexicon
from hotwords.text.phrase_candidates import TOKEN_SEPARATOR, find_phrases
from hotwords.text.segmentation import get_segmenter


def find_candidates(*texts, stop_words=""):
    """Return a mapping from each phrase's text to whether it is quoted."""
    segmenter = get_segmenter(Lexicon("", stop_words))
    sequence = segmenter.segment_texts(pl.Series(texts), refine=True)
    phrases = find_phrases(sequence, segmenter.classifier.list_roles(sequence))
    return dict(
        zip(phrases.keys.str.replace_all(TOKEN_SEPARATOR, ""), phrases.is_quoted, strict=True)
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("补水效果很好", "补水效果"),
        ("我的小米11到了", "小米11"),
        ("iPhone 13到了", "iphone 13"),
        ("在看爸爸去哪儿", "爸爸去哪儿"),
        ("在看花儿与少年", "花儿与少年"),
    ],
)
def test_compounds_model_names_and_titles_are_candidates(text, expected):
    assert find_candidates(text)[expected] is False


@pytest.mark.parametrize("quotes", ["《》", "「」", "“”", "【】", '""', "##"])
def test_quotation_is_a_candidate_even_if_it_starts_with_a_stop_word(quotes):
    assert find_candidates(f"看{quotes[0]}我和我的祖国{quotes[1]}了")["我和我的祖国"] is True
    assert "我和我的祖国" not in find_candidates("看我和我的祖国了")


@pytest.mark.parametrize(
    "texts",
    [
        ["钢琴，吉他"],
        ["钢琴 吉他"],
        ["钢琴", "吉他"],
        ["《我的", "吉他》"],
        ["钢琴的"],
        ["钢琴钢琴"],
        [""],
        ["《》"],
    ],
)
def test_phrase_does_not_span_separators_or_end_with_a_link(texts):
    assert find_candidates(*texts) == {}


def test_phrase_does_not_contain_a_user_stop_word():
    assert find_candidates("补水效果", "《补水效果》", stop_words="效果") == {}
