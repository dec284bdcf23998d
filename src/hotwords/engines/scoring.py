"""Building the third job's scorer from the second job's output."""

from pathlib import Path

from hotwords.engines.job_output import COUNT_PART, WORDS_PART, parse_count_line
from hotwords.errors import VerifyError
from hotwords.model.part_files import decode_word_frequencies
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.scores import DayScorer
from hotwords.tfidf.weightings import WEIGHTINGS


def read_comment_count(directory: Path) -> int:
    path = directory / COUNT_PART
    comment_count = parse_count_line(path.read_bytes())
    if not comment_count:
        raise VerifyError(f"{path} does not contain a positive comment count")
    return comment_count


def load_scorer(directory: Path, weighting_name: str, lexicon: Lexicon) -> DayScorer:
    """`directory` contains COUNT_PART and WORDS_PART."""
    has_phrases = WEIGHTINGS[weighting_name].extracts_phrases
    frequencies = decode_word_frequencies((directory / WORDS_PART).read_bytes(), has_phrases)
    return DayScorer(frequencies, read_comment_count(directory), weighting_name, lexicon)
