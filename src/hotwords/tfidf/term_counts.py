"""Step 1: each comment's words and their counts."""

from typing import NamedTuple, Self

import polars as pl

from hotwords.text.lexicon import Lexicon
from hotwords.text.phrase_candidates import find_phrases
from hotwords.text.segmentation import Tokens, extract_words, get_segmenter
from hotwords.text.token_classes import Role, TokenClassifier
from hotwords.text.token_sequence import TERMINATOR_CODE, TokenSequence
from hotwords.tfidf.weightings import WEIGHTINGS
from hotwords.utils.series import (
    count_by_row,
    factorize_strings,
    find_true,
    get_indexes,
    group_by_row,
    has_bits,
    mark_run_starts,
    measure_runs,
    number_runs,
    pack_pairs,
    sort_by_pairs,
    unpack_pairs,
)

# The values of the column `duplicate_level`, by where the comment's token sequence occurred before.
FIRST_IN_DAY, FIRST_IN_TOPIC, DUPLICATE_IN_TOPIC = 0, 1, 2


class TermCounts(NamedTuple):
    """A batch of counted comments. A term is a distinct pair of a word and a count.

    If the weighting extracts phrases, a phrase's key is counted like a word, and each entry has
    the `location` of its first occurrence: twice the token offset, plus 1 if it is quoted.
    """

    comments: pl.DataFrame  # comment_id, topic, length; for a day also signature, duplicate_level
    terms: pl.DataFrame  # word, count, is_phrase
    entries: pl.DataFrame  # row (index into `comments`), term (index into `terms`); sorted by row

    @property
    def token_entry_count(self) -> int:
        """The number of entries that are not phrases."""
        is_phrase = self.terms["is_phrase"]
        phrase_count = is_phrase[self.entries["term"]].sum() if is_phrase.any() else 0
        return self.entries.height - int(phrase_count)

    def filter_comments(self, mask: pl.Series) -> Self:
        entries = self.entries.filter(mask.gather(self.entries["row"]))
        rows = mask.cum_sum().gather(entries["row"]) - 1
        return self._replace(
            comments=self.comments.filter(mask), entries=entries.with_columns(row=rows)
        )


def count_terms(
    comments: pl.DataFrame,
    lexicon: Lexicon,
    weighting_name: str,
    *,
    with_signatures: bool = False,
    keywords_only: bool = False,
) -> TermCounts:
    """Segment and count the column `text`. A `signature` is a hash of a comment's tokens.

    With `keywords_only`, the tokens that no keyword's score depends on may be omitted.
    """
    segmenter, extracts_phrases = (
        get_segmenter(lexicon),
        WEIGHTINGS[weighting_name].extracts_phrases,
    )
    sequence = segmenter.segment_texts(comments["text"], refine=extracts_phrases)
    tokens = extract_words(sequence)
    if extracts_phrases:
        words, entries = _count_with_phrases(sequence, tokens, segmenter.classifier, keywords_only)
    else:
        runs = pack_pairs(tokens.rows, tokens.codes).sort().rle().struct.unnest()
        rows, word_indexes = unpack_pairs(runs["value"])
        words = tokens.vocabulary
        entries = pl.DataFrame({"row": rows, "term": word_indexes, "count": runs["len"]})
    terms = _assign_terms(words, len(tokens.vocabulary), entries)
    columns = [column for column in comments if column.name != "text"]
    columns.append(count_by_row(tokens.rows, comments.height).alias("length"))
    if with_signatures:
        columns.append(_compute_signatures(tokens, comments.height).alias("signature"))
    return TermCounts(pl.DataFrame(columns), terms, entries)


def _count_with_phrases(
    sequence: TokenSequence, tokens: Tokens, classifier: TokenClassifier, keywords_only: bool
) -> tuple[pl.Series, pl.DataFrame]:
    """Return the tokens followed by the phrase keys, and the entries that index them."""
    roles = classifier.list_roles(sequence)
    phrases = find_phrases(sequence, roles)
    indexes = sequence.find_codes(
        has_bits(roles, Role.PHRASE_PART) if keywords_only else tokens.is_word
    )
    keys, phrase_codes = factorize_strings(phrases.keys)
    codes = sequence.codes[indexes].append(phrase_codes + len(tokens.vocabulary))
    is_quoted = phrases.is_token_quoted[indexes].append(phrases.is_quoted)
    indexes = pl.concat([indexes, phrases.starts], rechunk=True)
    rows = tokens.sequence_rows[indexes]
    order, pairs = sort_by_pairs(rows, codes)
    starts, counts = measure_runs(pairs[order])
    first = order[starts]
    rows = rows[first]
    terminators = find_true(sequence.codes == TERMINATOR_CODE)
    row_starts = get_indexes(1).append(terminators + 1).rechunk()
    entries = {
        "row": rows,
        "term": codes[first],
        "location": (indexes[first] - row_starts[rows]) * 2 + is_quoted[first].cast(pl.UInt32),
        "count": counts,
    }
    return pl.concat([tokens.vocabulary, keys], rechunk=True), pl.DataFrame(entries)


def _assign_terms(words: pl.Series, token_count: int, entries: pl.DataFrame) -> pl.DataFrame:
    """Return the terms. In `entries`, `term` changes from a word index to a term index."""
    counts, term_indexes = entries.drop_in_place("count"), entries["term"]
    # Nearly all counts are 1, and those terms have their word's index. The others are appended.
    word_indexes = get_indexes(len(words))
    term_counts = word_indexes * 0 + 1
    is_repeated = counts > 1
    if is_repeated.any():
        repeated = find_true(is_repeated)
        order, pairs = sort_by_pairs(term_indexes[repeated], counts[repeated])
        repeated, is_new_term = repeated[order], mark_run_starts(pairs[order])
        word_indexes = pl.concat([word_indexes, term_indexes[repeated.filter(is_new_term)]])
        term_counts = pl.concat([term_counts, counts[repeated.filter(is_new_term)]])
        term_indexes = term_indexes.scatter(repeated, number_runs(is_new_term) + len(words))
        entries.replace_column(entries.get_column_index("term"), term_indexes)
    is_phrase = word_indexes >= token_count
    return pl.DataFrame({"word": words[word_indexes], "count": term_counts, "is_phrase": is_phrase})


def _compute_signatures(tokens: Tokens, comment_count: int) -> pl.Series:
    hashes = tokens.vocabulary.hash().gather(tokens.codes)
    return group_by_row(tokens.rows, hashes, comment_count, pl.Series.hash)


def compute_duplicate_levels(signatures: pl.Series, topics: pl.Series) -> pl.Series:
    """Return each comment's `duplicate_level`, given all comments that share its signature."""
    is_duplicate = (~signatures.is_first_distinct()).cast(pl.UInt8)
    if topics.n_unique() == 1:
        return (is_duplicate * DUPLICATE_IN_TOPIC).alias("duplicate_level")
    is_first_in_topic = (signatures + topics.hash()).is_first_distinct()
    return (is_duplicate + (~is_first_in_topic).cast(pl.UInt8)).alias("duplicate_level")
