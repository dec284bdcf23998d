"""A deterministic sample of the comments that contain each of some words."""

from functools import cached_property, partial

import polars as pl

from hotwords.analysis.sampling import part_reader
from hotwords.analysis.sampling.comments import Comment, CommentsByWord
from hotwords.analysis.sampling.variants import generate_variants
from hotwords.analysis.scope import Scope
from hotwords.text.segmentation import get_segmenter
from hotwords.utils.threads import map_in_threads

# A scope up to this size is normalized and searched entirely, so its phrase counts are exact.
_MAX_COMMENTS_FOR_FULL_SCAN = 50_000
# The sample sizes of the lowest-ranked and the first word.
_FULL_SCAN_SAMPLE_SIZES = (40, 150)
_PARTIAL_SCAN_SAMPLE_SIZES = (12, 80)
_SAMPLE_SIZE_HALVING_RANK = 20
_STRIDES = (256, 16, 1)  # A frequent word is searched for in only every 256th or 16th comment.


class Sampler:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._segmenter = get_segmenter(scope.lexicon)
        self._reader = part_reader.PartReader(scope)

    @cached_property
    def all_comments(self) -> pl.DataFrame | None:
        """Each comment's `text`, `day` and `clean_text`, or None if the scope is too large."""
        row_count = sum(day.comment_count for day in self._scope.days)
        if (
            self._scope.comment_count > _MAX_COMMENTS_FOR_FULL_SCAN
            or row_count > part_reader.MAX_ROWS_READ
        ):
            return None
        rows = pl.concat(part for batch in self._reader for part in batch)
        return rows.with_columns(clean_text=self._segmenter.clean_texts(rows["text"]))

    def sample_comments(self, words: pl.DataFrame) -> CommentsByWord:
        """Sample texts for `words`, which has `word` and `distinct_text_count` in rank order."""
        # Segmentation dominates the cost, so words that are unlikely to be shown get fewer texts.
        min_size, max_size = (
            _PARTIAL_SCAN_SAMPLE_SIZES if self.all_comments is None else _FULL_SCAN_SAMPLE_SIZES
        )
        row_index = pl.int_range(pl.len())
        size = max_size * _SAMPLE_SIZE_HALVING_RANK // (row_index + _SAMPLE_SIZE_HALVING_RANK)
        words = words.select("word", "distinct_text_count", sample_size=size.clip(min_size))
        if self.all_comments is None:
            matches = self._search_raw_texts(words)
        else:
            word_by_variant = {word: word for word in words["word"]}
            matches = _find_matches(self.all_comments, "clean_text", word_by_variant)
        # All words use one order, so that words of the same comments get the same sample.
        matches = (
            matches.unique()
            .join(words, "word")
            .sort(pl.col("text").hash())
            .filter(row_index.over("word") < pl.col("sample_size"))
        )
        comment_by_text = self._segment_texts(matches["text"].unique())
        samples: dict[str, dict[tuple[str, ...], Comment]] = {word: {} for word in words["word"]}
        for word, text in matches.select("word", "text").iter_rows():
            comment = comment_by_text[text]
            if word in comment.token_set:  # The match may be a substring of a longer token.
                samples[word].setdefault(comment.tokens, comment)
        return {word: list(sample.values()) for word, sample in samples.items()}

    def _segment_texts(self, texts: pl.Series) -> dict[str, Comment]:
        clean_texts = self._segmenter.clean_texts(texts).to_list()
        tokens = map(tuple, self._scope.days[-1].list_words(texts).to_list())
        comments = map(Comment, texts.to_list(), clean_texts, tokens, strict=True)
        return {comment.text: comment for comment in comments}

    def _search_raw_texts(self, words: pl.DataFrame) -> pl.DataFrame:
        """Search for the variants of `words`, because normalizing a large scope is too slow."""
        min_size, _ = _PARTIAL_SCAN_SAMPLE_SIZES
        matches = pl.DataFrame(schema={"word": pl.String, "text": pl.String})
        for parts in self._reader:
            row_count = sum(map(len, parts))
            expected_count = pl.col("distinct_text_count") * row_count / self._scope.comment_count
            remaining = words
            for stride in _STRIDES:
                uses_stride = (expected_count >= pl.col("sample_size") * stride) | (stride == 1)
                word_by_variant = {
                    variant: word
                    for word in remaining.filter(uses_stride)["word"]
                    for variant in generate_variants(word)
                }
                remaining = remaining.filter(~uses_stride)
                if word_by_variant:
                    subsamples = (part.gather_every(stride) for part in parts)
                    search = partial(_find_matches, column="text", word_by_variant=word_by_variant)
                    matches = pl.concat([matches, *map_in_threads(search, subsamples)])
            # Further parts are searched only for the words that have fewer than `min_size` texts.
            counts = words.join(matches.unique().group_by("word").len(), "word", how="left")
            words = counts.filter(pl.col("len").fill_null(0) < min_size).drop("len")
            if words.is_empty():
                break
        return matches


def _find_matches(rows: pl.DataFrame, column: str, word_by_variant: dict[str, str]) -> pl.DataFrame:
    """Return a `word` and a `text` for each occurrence in `column` of a `word_by_variant` key."""
    variants, strings = list(word_by_variant), pl.col(column).str
    rows = rows.filter(strings.contains_any(variants, ascii_case_insensitive=True)).unique("text")
    matches = strings.extract_many(variants, ascii_case_insensitive=True, overlapping=True)
    lowercase_mapping = {variant.lower(): word for variant, word in word_by_variant.items()}
    word = pl.col("word").str.to_lowercase().replace_strict(lowercase_mapping, default=None)
    return (
        rows.select(matches.alias("word"), "text").explode("word").with_columns(word).drop_nulls()
    )
