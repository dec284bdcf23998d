"""The idf and the weight of `salience`, and which phrases are accepted as keywords."""

from collections import deque

import polars as pl

from hotwords.text.lexicon import Lexicon
from hotwords.text.segmentation import get_segmenter
from hotwords.text.token_classes import CATEGORIES, USER_WORD_TYPES
from hotwords.tfidf.salience import network
from hotwords.tfidf.salience.features import DICTIONARY_TOKEN_COUNT, Candidates, FeatureExtractor

# The day is extended by this many comments of general Chinese, so that one comment has an idf.
BACKGROUND_COMMENT_COUNT = 1000
_TOKENS_PER_BACKGROUND_COMMENT = 15
# The model was fitted without a dictionary, so the user's own words get a factor on top.
USER_WORD_FACTORS = {"none": 1.0, "noun": 1.0, "name": 2.0, "term": 4.0}

# A phrase replaces its first and last token if its idf × weight exceeds this ratio of their sum.
PHRASE_MARGIN = 0.8
# The larger the day, the more a single occurrence suggests that the tokens met by chance.
SINGLE_OCCURRENCE_MARGIN = 3.0
_COMMENTS_FOR_FULL_MARGIN = 1000

_REJECTED_PHRASE = "rejected phrase"
_KINDS = pl.Series([*CATEGORIES, "phrase", "title", "your word"])
_PHRASE_KIND, _USER_WORD_KIND = len(CATEGORIES), len(CATEGORIES) + 2


class SalienceWeigher:
    """idf = ln((N + BACKGROUND_COMMENT_COUNT) / (df + background_df)), and a fitted weight."""

    def __init__(self, frequencies: pl.DataFrame, comment_count: int, lexicon: Lexicon) -> None:
        self._classifier = get_segmenter(lexicon).classifier
        self._comment_count = comment_count
        split_words = (entry.word for entry in lexicon.entries if entry.frequency == 0)
        self._excluded_phrases = frozenset([*lexicon.stop_words, *split_words])
        self.feature_extractor = FeatureExtractor(frequencies, comment_count, self._classifier)

    @staticmethod
    def prefetch_words(words: pl.Series, lexicon: Lexicon) -> None:
        describe_token = get_segmenter(lexicon).classifier.describe_token
        deque(map(describe_token, words.to_list()), maxlen=0)

    def weigh_words(self, words: pl.Series, is_quoted: pl.Series | None = None) -> pl.DataFrame:
        """Also return `kind` and `background_df`.

        `words` must include the first and the last token of each of its phrases.
        """
        candidates = self.feature_extractor.extract_features(words, is_quoted)
        is_token, first = candidates.token_counts == 1, candidates.first_descriptions
        is_user_word = is_token & first["user_word_type"].cast(pl.Boolean)
        weights = network.load_network().compute_weights(candidates)
        phrase_kinds = candidates.is_title.cast(pl.UInt32) + _PHRASE_KIND
        kinds = first["category"].zip_with(is_token, phrase_kinds)
        if is_user_word.any():
            factors = pl.Series([USER_WORD_FACTORS[name] for name in USER_WORD_TYPES])
            weights = (weights * factors[first["user_word_type"]]).zip_with(is_user_word, weights)
            kinds = (kinds * 0 + _USER_WORD_KIND).zip_with(is_user_word, kinds)
        background_df, idf = self.compute_idf(candidates)
        reasons, is_keyword = self._find_exclusion_reasons(candidates, idf * weights)
        columns = {
            "text": candidates.texts,
            "length": candidates.lengths,
            "token_count": candidates.token_counts,
            "kind": _KINDS[kinds],
            "df": candidates.df,
            "background_df": background_df,
            "idf": idf,
            "weight": weights,
            "exclusion_reason": reasons,
            "is_keyword": is_keyword,
        }
        return pl.DataFrame([column.alias(name) for name, column in columns.items()])

    def compute_idf(self, candidates: Candidates) -> tuple[pl.Series, pl.Series]:
        """Return `background_df` and `idf`. General Chinese is assumed to contain no phrase."""
        frequencies = candidates.first_descriptions["frequency"].cast(pl.Float64)
        rate = frequencies * (candidates.token_counts == 1).cast(pl.Float64)
        rate *= _TOKENS_PER_BACKGROUND_COMMENT / DICTIONARY_TOKEN_COUNT
        background_df = rate / (rate + 1) * BACKGROUND_COMMENT_COUNT
        total_df = candidates.df + background_df
        total_count = self._comment_count + BACKGROUND_COMMENT_COUNT
        return background_df, (total_df / total_count).log() * -1.0

    def _find_exclusion_reasons(
        self, candidates: Candidates, strengths: pl.Series
    ) -> tuple[pl.Series, pl.Series]:
        """Return the reasons, and whether there is none. `strengths` is idf × weight."""
        reasons = list(map(self._classifier.get_exclusion_reason, candidates.vocabulary))
        is_token, first_tokens = candidates.token_counts == 1, candidates.first_tokens
        is_keyword = pl.Series([reason is None for reason in reasons], dtype=pl.Boolean)[
            first_tokens
        ]
        is_competitor = is_token & is_keyword
        token_strengths = pl.Series([0.0] * len(reasons), dtype=pl.Float64).scatter(
            first_tokens.filter(is_competitor), strengths.filter(is_competitor)
        )
        competition = token_strengths[first_tokens] + token_strengths[candidates.last_tokens]
        evidence = min(self._comment_count / _COMMENTS_FOR_FULL_MARGIN, 1)
        single_margin = PHRASE_MARGIN + evidence * (SINGLE_OCCURRENCE_MARGIN - PHRASE_MARGIN)
        thresholds = (competition * PHRASE_MARGIN).zip_with(
            candidates.is_repeated, competition * single_margin
        )
        is_accepted = candidates.is_title | (
            is_supported_phrase(candidates) & (strengths > thresholds)
        )
        if self._excluded_phrases:
            texts = candidates.texts.to_list()
            is_accepted &= pl.Series(
                [text not in self._excluded_phrases for text in texts], dtype=pl.Boolean
            )
        lookup_table = pl.Series([*reasons, _REJECTED_PHRASE, None], dtype=pl.String)
        indexes = first_tokens.zip_with(is_token, is_accepted.cast(pl.UInt32) + len(reasons))
        return lookup_table[indexes], is_keyword.zip_with(is_token, is_accepted)


def is_supported_phrase(candidates: Candidates) -> pl.Series:
    """Return whether a phrase is a title, occurs twice, or has only two tokens."""
    return candidates.is_title | candidates.is_repeated | (candidates.token_counts == 2)
