import polars as pl

from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.term_counts import (
    DUPLICATE_IN_TOPIC,
    FIRST_IN_DAY,
    FIRST_IN_TOPIC,
    compute_duplicate_levels,
    count_terms,
)


def compute_signatures(texts):
    comments = pl.DataFrame({"comment_id": "1", "topic": "t", "text": texts})
    return count_terms(comments, Lexicon(), "salience", with_signatures=True).comments["signature"]


def test_duplicates_have_the_same_token_sequence_regardless_of_punctuation():
    texts = ["钢琴，吉他", "钢琴！！吉他[大哭]", "钢琴 吉他", "吉他，钢琴", "a b b a", "b a a b"]
    signatures = compute_signatures(texts)
    levels = compute_duplicate_levels(signatures, pl.Series(["x", "x", "y", "x", "x", "x"]))
    assert levels.to_list() == [
        FIRST_IN_DAY,
        DUPLICATE_IN_TOPIC,
        FIRST_IN_TOPIC,
        FIRST_IN_DAY,
        FIRST_IN_DAY,
        FIRST_IN_DAY,
    ]
    assert compute_signatures(["别的", "", texts[0]])[2] == signatures[0]
