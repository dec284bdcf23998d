"""The model's inputs for each candidate. None of them identifies a word."""

from itertools import chain
from typing import NamedTuple

import polars as pl

from hotwords.text.phrase_candidates import IS_PHRASE, TOKEN_SEPARATOR
from hotwords.text.token_classes import PHRASE_PART_REASONS, TokenClassifier, TokenDescription
from hotwords.tfidf.word_weights import WordIndex
from hotwords.utils.series import get_indexes

DICTIONARY_TOKEN_COUNT = 60e6  # The size of the corpus on which jieba's dictionary was counted.
# Added to the day's token count, so that a few comments do not make every word look frequent.
_PRIOR_TOKEN_COUNT = 2000
_UNKNOWN_WORD_FREQUENCY = 30
_SATURATING_DF = 30  # The feature `df` levels off here, so a large day looks like a fitted one.
_NEUTRAL_POSITION = 50


class Candidates(NamedTuple):
    """Tokens and phrases. The first and the last token of a single token are that token."""

    categories: dict[str, pl.Series]  # Indexes into token_classes.CATEGORIES.
    numbers: dict[str, pl.Series]  # Non-negative.
    texts: pl.Series
    lengths: pl.Series
    token_counts: pl.Series
    first_tokens: pl.Series  # Indexes into `vocabulary`.
    last_tokens: pl.Series
    vocabulary: list[str]
    first_descriptions: dict[str, pl.Series]  # The TokenDescription of each first token.
    df: pl.Series
    is_repeated: pl.Series  # It occurs more than once, even if only in one comment.
    is_title: pl.Series  # Most of its occurrences are quoted.


class FeatureExtractor:
    def __init__(
        self, frequencies: pl.DataFrame, comment_count: int, classifier: TokenClassifier
    ) -> None:
        self._classifier = classifier
        self._comment_count = comment_count
        phrases, tokens = frequencies.filter(IS_PHRASE), frequencies.filter(~IS_PHRASE)
        # Function words have no effect on other candidates, so `extract` need not count them.
        reasons = map(classifier.get_exclusion_reason, tokens["word"].to_list())
        is_part = pl.Series(list(map(PHRASE_PART_REASONS.__contains__, reasons)), dtype=pl.Boolean)
        self._token_count = int(tokens["tf"].filter(is_part).sum()) + _PRIOR_TOKEN_COUNT
        tokens = tokens.with_columns(part_tf=pl.when(is_part).then("tf").otherwise(1))
        statistics = pl.concat([tokens, phrases.with_columns(part_tf="tf")])
        statistics = statistics.select("word", "df", "tf", "part_tf", "position_sum", "quoted_df")
        # The occurrences of the most frequent phrase that has one more token on that side.
        prefixes, suffixes = _trim_keys(phrases["word"].to_list())
        for name, parts in (("left_extension_tf", suffixes), ("right_extension_tf", prefixes)):
            extensions = phrases.group_by(word=parts).agg(pl.col("tf").max().alias(name))
            statistics = statistics.join(extensions, "word", how="left")
        self._index = WordIndex(
            statistics.with_columns(pl.exclude("word").fill_null(0).cast(pl.Float32))
        )

    def extract_features(self, keys: pl.Series, is_quoted: pl.Series | None) -> Candidates:
        count = len(keys)
        key_list = keys.to_list()
        token_counts, tokens = _split_keys(key_list)
        texts = [key.replace(TOKEN_SEPARATOR, "") for key in key_list]
        lengths = pl.Series(list(map(len, texts)), dtype=pl.UInt32)
        vocabulary = list(dict.fromkeys(tokens))
        code_by_token = {token: code for code, token in enumerate(vocabulary)}
        codes = pl.Series(list(map(code_by_token.__getitem__, tokens)), dtype=pl.UInt32)
        descriptions = list(map(self._classifier.describe_token, vocabulary))
        # One series for all fields is built faster than one for each.
        fields = pl.Series(list(chain.from_iterable(descriptions)), dtype=pl.UInt32)

        def gather_descriptions(token_codes: pl.Series) -> dict[str, pl.Series]:
            offsets = token_codes * len(TokenDescription._fields)
            return {
                name: fields.slice(index)[offsets]
                for index, name in enumerate(TokenDescription._fields)
            }

        first_codes, last_codes, middle_codes = (
            codes.slice(index * count, count) for index in range(3)
        )
        first, last, middle = map(gather_descriptions, (first_codes, last_codes, middle_codes))
        has_middle = (token_counts > 2).cast(pl.UInt32)

        edge_tokens = pl.Series(vocabulary, dtype=pl.String)[codes[: 2 * count]]
        related = pl.concat([keys, edge_tokens, *_trim_keys(key_list)], rechunk=True)
        rows, is_known = self._index.look_up_words(related)
        ones = (get_indexes(len(related)) * 0 + 1).cast(pl.Float32)
        part_tf = rows["part_tf"].zip_with(is_known, ones)
        first_tf, last_tf, prefix_tf, suffix_tf = (
            part_tf.slice(index * count, count) for index in range(1, 5)
        )
        is_known, ones = is_known[:count], ones[:count]

        def get_statistic(name: str, default: float) -> pl.Series:
            return rows[name][:count].zip_with(is_known, ones * default)

        df, tf = get_statistic("df", 1), get_statistic("tf", 1)
        quoted_df = get_statistic("quoted_df", 0)
        if is_quoted is not None:
            quoted_df = ones.zip_with(is_quoted & (quoted_df == 0), quoted_df)
        position_sum = get_statistic("position_sum", _NEUTRAL_POSITION)
        is_phrase = (token_counts > 1).cast(pl.Float32)
        token_scale = DICTIONARY_TOKEN_COUNT / self._token_count

        def compute_lift(token_tf: pl.Series, token: dict[str, pl.Series]) -> pl.Series:
            """Compare the day with general Chinese. One occurrence is no evidence."""
            frequency = token["frequency"].cast(pl.Float32) + _UNKNOWN_WORD_FREQUENCY
            return (token_tf - 1) * token_scale / frequency

        numbers = {
            "is_phrase": is_phrase,
            "token_count": token_counts,
            "length": lengths - 1,
            "first_length": first["length"],
            "last_length": last["length"],
            "first_stop_characters": first["stop_character_count"] * 4 / first["length"],
            "last_stop_characters": last["stop_character_count"] * 4 / last["length"],
            "middle_stop_characters": has_middle
            * middle["stop_character_count"]
            * 4
            / middle["length"],
            "middle_frequency": has_middle * middle["frequency"],
            "is_single_character": lengths == 1,
            "first_frequency": first["frequency"],
            "last_frequency": last["frequency"],
            "first_character_frequency": first["first_character_frequency"],
            "last_character_frequency": last["last_character_frequency"],
            "df": (df - 1) / (df / _SATURATING_DF + 1),
            "df_per_thousand": (df - 1) * (1000 / (self._comment_count + 100)),
            "day_size": ones * min(self._comment_count - 1, 2000),
            "first_lift": compute_lift(first_tf, first),
            "last_lift": compute_lift(last_tf, last),
            "repetition": (tf - df) / (df + 1),
            "position": (position_sum + _NEUTRAL_POSITION) / (df + 1) / 100,
            "quoted_ratio": quoted_df / df * 10,
            "first_cohesion": is_phrase * tf / (first_tf + 1) * 10,
            "last_cohesion": is_phrase * tf / (last_tf + 1) * 10,
            "prefix_cohesion": is_phrase * tf / (prefix_tf + 1) * 10,
            "suffix_cohesion": is_phrase * tf / (suffix_tf + 1) * 10,
            "left_extension": get_statistic("left_extension_tf", 0) / (tf + 1),
            "right_extension": get_statistic("right_extension_tf", 0) / (tf + 1),
        }
        categories = {
            "first_token": first["category"],
            "last_token": last["category"],
            "first_character": first["first_character_category"],
            "last_character": last["last_character_category"],
        }
        return Candidates(
            categories,
            numbers,
            pl.Series(texts, dtype=pl.String),
            lengths,
            token_counts,
            first_codes,
            last_codes,
            vocabulary,
            first,
            df.cast(pl.Int64),
            tf > 1,
            quoted_df + quoted_df > df,
        )


def _split_keys(keys: list[str]) -> tuple[pl.Series, list[str]]:
    """Return the token counts, and all first tokens followed by all last and all middle tokens."""
    token_counts, first_tokens, last_tokens, middle_tokens = [], [], [], []
    for key in keys:  # For one comment, a polars query takes ten times as long.
        tokens = key.split(TOKEN_SEPARATOR)
        token_counts.append(len(tokens))
        first_tokens.append(tokens[0])
        last_tokens.append(tokens[-1])
        middle_tokens.append(tokens[(len(tokens) - 1) // 2])
    return pl.Series(token_counts, dtype=pl.UInt32), first_tokens + last_tokens + middle_tokens


def _trim_keys(keys: list[str]) -> tuple[pl.Series, pl.Series]:
    """Return each key without its last token, and without its first. A single token stays."""
    prefixes = [key.rpartition(TOKEN_SEPARATOR)[0] or key for key in keys]
    suffixes = [key.partition(TOKEN_SEPARATOR)[2] or key for key in keys]
    return pl.Series(prefixes, dtype=pl.String), pl.Series(suffixes, dtype=pl.String)
