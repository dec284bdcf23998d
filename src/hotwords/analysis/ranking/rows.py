"""Building result rows: filter the scored words, group them, expand them and count the phrases."""

import polars as pl

from hotwords.analysis.ranking.grouping import ScoredWord, WordGroup, group_words
from hotwords.analysis.ranking.phrase_expansion import expand_to_phrase
from hotwords.analysis.ranking.result import RankingRow
from hotwords.analysis.sampling.comments import CommentsByWord, select_examples
from hotwords.analysis.sampling.sampler import Sampler
from hotwords.analysis.scope import Scope
from hotwords.text.keyword_filters import get_exclusion_reasons
from hotwords.tfidf.term_counts import count_terms
from hotwords.warehouse.published import PublishedDay

_MAX_RELATED_WORDS = 5
# The next size is tried only if the candidates form too few groups, as near-duplicates do.
_CANDIDATES_PER_ROW = (5, 25, 100)


def build_rows(
    scores: pl.DataFrame, scope: Scope, sampler: Sampler, limit: int
) -> list[RankingRow]:
    """Return the best `limit` rows for `scores`, whose columns are the fields of ScoredWord."""
    word = pl.col("word")
    scores = scores.select(ScoredWord._fields).sort(
        pl.col("score").round(6), word.str.len_chars(), word, descending=[True, True, False]
    )
    scores = scores.filter(get_exclusion_reasons(scores["word"], scope.lexicon).is_null())
    if scores.is_empty():
        return []
    groups, comments_by_word = _find_groups(scores, scope, sampler, limit)
    row_by_phrase: dict[str, RankingRow] = {}
    for group in groups:
        row = _build_row(group, comments_by_word)
        if row.phrase not in scope.lexicon.stop_words:
            row_by_phrase.setdefault(row.phrase, row)
    rows = sorted(
        row_by_phrase.values(), key=lambda row: (row.is_near_duplicate, -row.base_token.score)
    )
    if sampler.all_comments is None:
        return rows
    return _replace_estimated_counts(rows, sampler.all_comments, scope.days[-1])


def _find_groups(
    scores: pl.DataFrame, scope: Scope, sampler: Sampler, limit: int
) -> tuple[list[WordGroup], CommentsByWord]:
    """Group increasingly long prefixes of `scores` until they form `limit` groups."""
    small, medium, large = (factor * max(limit, 10) for factor in _CANDIDATES_PER_ROW)
    # Each iteration scans the comments, so a short list is processed in a single one.
    for candidate_count in (small, medium, large) if scores.height > medium else (medium,):
        candidates = scores.head(candidate_count)
        comments_by_word = sampler.sample_comments(candidates)
        # A single character is too ambiguous, unless it is part of a phrase.
        scored_words = [
            ScoredWord(word, *statistics)
            for word, *statistics in candidates.iter_rows()
            if len(word) > 1 or expand_to_phrase(word, comments_by_word[word]) != word
        ]
        groups = group_words(scored_words, comments_by_word, scope.distinct_text_count, limit)
        if len(groups) == limit or candidates.height == scores.height:
            break
    return groups, comments_by_word


def _build_row(group: WordGroup, comments_by_word: CommentsByWord) -> RankingRow:
    is_near_duplicate = group.is_near_duplicate(comments_by_word[group.leader.word])
    base_token = group.leader if is_near_duplicate else group.select_representative()
    comments = comments_by_word[base_token.word]
    phrase = expand_to_phrase(base_token.word, comments)
    is_exact = phrase == base_token.word
    phrase_ratio = 1.0
    if not is_exact:
        phrase_ratio = sum(phrase in comment.clean_text for comment in comments) / len(comments)
    return RankingRow(
        phrase=phrase,
        comment_count=round(base_token.comment_count * phrase_ratio),
        distinct_text_count=round(base_token.distinct_text_count * phrase_ratio),
        is_exact=is_exact,
        is_near_duplicate=is_near_duplicate,
        base_token=base_token,
        related_words=_list_related_words(group, phrase, comments_by_word),
        examples=select_examples(comments, phrase, group.words - {base_token.word}),
    )


def _list_related_words(
    group: WordGroup, phrase: str, comments_by_word: CommentsByWord
) -> list[str]:
    """Return the group's other frequent words as phrases, except those that overlap `phrase`."""
    related_words: list[str] = []
    for member in group.list_frequent_members():
        if len(related_words) == _MAX_RELATED_WORDS:
            break
        if any(member.word in included for included in (phrase, *related_words)):
            continue
        expanded = expand_to_phrase(member.word, comments_by_word[member.word])
        if len(expanded) > 1 and phrase not in expanded:
            related_words.append(expanded)
    return related_words


def _replace_estimated_counts(
    rows: list[RankingRow], all_comments: pl.DataFrame, latest_day: PublishedDay
) -> list[RankingRow]:
    """Count the phrase of each inexact row in `all_comments`."""
    phrases = [row.phrase for row in rows if not row.is_exact]
    if not phrases:
        return rows
    clean_text = pl.col("clean_text")
    candidates = all_comments.filter(clean_text.str.contains_any(phrases))
    candidates = count_terms(
        candidates, latest_day.lexicon, latest_day.scoring_config.weighting, with_signatures=True
    ).comments

    def count_phrase(row: RankingRow) -> RankingRow:
        matches = candidates.filter(clean_text.str.contains(_build_phrase_pattern(row.phrase)))
        return row._replace(
            comment_count=matches.height,
            distinct_text_count=matches.n_unique(["day", "signature"]),
            is_exact=True,
        )

    return [row if row.is_exact else count_phrase(row) for row in rows]


def _build_phrase_pattern(phrase: str) -> str:
    """Require a word boundary at each ASCII end, so `love story` does not match `glove story`."""
    prefix, suffix = (r"(?-u:\b)" if end.isascii() else "" for end in (phrase[0], phrase[-1]))
    return prefix + pl.escape_regex(phrase) + suffix
