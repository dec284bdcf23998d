"""The registry of weightings. The settings import it, so it must not import polars."""

from typing import NamedTuple


class Weighting(NamedTuple):
    """score = c × idf × weight, divided by L if `is_length_normalized`."""

    is_length_normalized: bool
    # The import path of the class that implements `word_weights.Weigher`.
    weigher_path: str
    # Whether tokens are refined, phrases are counted too, and keywords must not overlap.
    extracts_phrases: bool = False


_CLASSIC_WEIGHER = "hotwords.tfidf.word_weights:ClassicWeigher"

WEIGHTINGS = {
    "salience": Weighting(True, "hotwords.tfidf.salience.weigher:SalienceWeigher", True),
    "share": Weighting(True, _CLASSIC_WEIGHER),
    "count": Weighting(False, _CLASSIC_WEIGHER),
}
DEFAULT_WEIGHTING = "salience"
