"""From texts to dictionary entries: collect candidates, and keep those that the segmenter uses."""

import polars as pl

from hotwords.learning.corpus import split_clauses, tokenize_clauses
from hotwords.learning.ngram_candidates import compute_min_text_count, select_ngram_candidates
from hotwords.learning.ngrams import find_recurring_ngrams
from hotwords.learning.pattern_candidates import find_pattern_candidates
from hotwords.text.keyword_filters import get_exclusion_reasons
from hotwords.text.lexicon import Lexicon
from hotwords.text.lexicon_checks import is_single_token
from hotwords.text.segmentation import Segmenter, get_segmenter

# In order of precedence, for a word that is a candidate for several reasons.
_POS_TAG_BY_REASON = {
    "title": "nz",
    "person": "nr",
    "coinage": "nz",
    "subject": "nz",
    "slang": "l",
    "compound": "n",
    "set phrase": "l",
    "repeated": "n",
    "quoted": "l",
    "hyphenated": "n",
}
_PATTERN_STRENGTH = 0.3
# The ratio of an ambiguous word's texts that must match its pattern. 《喜欢你》 is a title, but as
# an entry it would mostly join ordinary words.
_MIN_PATTERN_MATCH_RATIO = 0.2
_TEXTS_PER_CALL = 50_000


def find_entries(texts: pl.Series, lexicon: Lexicon) -> pl.DataFrame:
    """Return the entries that `texts` support and `lexicon` lacks, best first."""
    segmenter = get_segmenter(lexicon)
    candidates = _collect_candidates(texts, segmenter)
    # An entry that contains a user-defined word would remove that word's occurrences.
    user_words = [
        entry.word for entry in lexicon.entries if entry.frequency != 0 and len(entry.word) > 1
    ]
    if user_words:
        candidates = candidates.filter(~pl.col("word").str.contains_any(user_words))
    entries = _verify_entries(_build_entries(candidates, segmenter), texts, lexicon)
    score = pl.col("distinct_text_count").log1p() * pl.col("strength")
    entries = entries.sort(score, "word", descending=[True, False])
    return entries.select("word", "frequency", "pos_tag", "distinct_text_count", "reason")


def _collect_candidates(texts: pl.Series, segmenter: Segmenter) -> pl.DataFrame:
    tokens = tokenize_clauses(split_clauses(texts), segmenter)
    min_text_count = compute_min_text_count(tokens["token"].count())
    is_article_corpus = tokens["is_article"].sum() > tokens.height / 2
    ngram_candidates = select_ngram_candidates(
        find_recurring_ngrams(tokens), min_text_count, is_article_corpus
    )
    # One match in 《》 identifies a title, but does not justify joining its words in other texts.
    is_rare = pl.col("match_count") < min_text_count / 2
    is_unambiguous_title = (pl.col("reason") == "title") & ~pl.col("is_ambiguous")
    pattern_candidates = (
        find_pattern_candidates(texts, tokens, segmenter)
        .filter(is_unambiguous_title | ~is_rare)
        .with_columns(pl.col("is_ambiguous") | is_rare, strength=_PATTERN_STRENGTH)
    )
    return pl.concat([ngram_candidates, pattern_candidates], how="diagonal")


def _build_entries(candidates: pl.DataFrame, segmenter: Segmenter) -> pl.DataFrame:
    """Return a row per new word, with a `pos_tag` and a `frequency` that makes it one token."""
    entries = (
        candidates.sort(pl.col("reason").cast(pl.Enum(list(_POS_TAG_BY_REASON))))
        .group_by("word")
        .agg(
            pl.col("reason").first(),
            pl.col("strength").max(),
            pl.col("match_count").max(),
            pl.col("is_ambiguous").fill_null(False).all(),
        )
    )
    words = entries["word"]
    is_known = [word in segmenter.pos_tags or segmenter.jieba.has_word(word) for word in words]
    entries = entries.filter(
        ~pl.Series(is_known, dtype=pl.Boolean), get_exclusion_reasons(words, Lexicon()).is_null()
    )
    min_frequencies = [segmenter.jieba.suggest_freq(word) for word in entries["word"]]
    return entries.with_columns(
        pos_tag=pl.col("reason").replace_strict(_POS_TAG_BY_REASON),
        frequency=pl.Series(min_frequencies, dtype=pl.Int64),
    )


def _verify_entries(entries: pl.DataFrame, texts: pl.Series, lexicon: Lexicon) -> pl.DataFrame:
    """Segment `texts` with `entries`, and return those that occur, with `distinct_text_count`."""
    segmenter = Segmenter(Lexicon(format_dictionary(lexicon, entries)))
    batch_counts = [pl.DataFrame(schema={"word": pl.String, "distinct_text_count": pl.UInt32})]
    for batch in texts.to_frame().iter_slices(_TEXTS_PER_CALL):
        tokens = segmenter.tokenize_texts(batch.to_series())
        occurrences = pl.DataFrame({"row": tokens.rows, "word": tokens.codes})
        counts = occurrences.group_by("word").agg(distinct_text_count=pl.col("row").n_unique())
        batch_counts.append(counts.with_columns(word=tokens.vocabulary.gather(counts["word"])))
    min_match_count = _MIN_PATTERN_MATCH_RATIO * pl.col("distinct_text_count")
    entries = (
        entries.join(pl.concat(batch_counts).group_by("word").sum(), on="word")
        .filter(~pl.col("is_ambiguous") | (pl.col("match_count") >= min_match_count))
        .with_columns(frequency=pl.max_horizontal("frequency", "distinct_text_count"))
    )
    final_lexicon = Lexicon(format_dictionary(lexicon, entries))
    return entries.filter(is_single_token(entries["word"], final_lexicon))


def format_dictionary(lexicon: Lexicon, entries: pl.DataFrame) -> str:
    """Return the lines of `lexicon` and then `entries`, because `--dictionary` takes one file."""
    rows = entries.select("word", "frequency", "pos_tag").iter_rows()
    new_lines = (" ".join(map(str, row)) for row in rows)
    return "".join(f"{line}\n" for line in [*lexicon.dictionary_text.splitlines(), *new_lines])
