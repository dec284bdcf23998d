"""Grouping the words whose scores come from the same comments."""

from dataclasses import dataclass, field
from typing import NamedTuple

from hotwords.analysis.sampling.comments import Comment, CommentsByWord

# The ratio of a word's excess count that a group's comments must account for.
_MIN_EXPLAINED_RATIO = 0.6
# A word that is more than this many times rarer than the leader cannot join through it alone.
_MAX_LEADER_COUNT_RATIO = 5
# A comment that contains this many of a group's words belongs to it, even without the leader.
_MIN_SHARED_WORDS = 3
_MIN_NEAR_DUPLICATE_WORDS = 10


class ScoredWord(NamedTuple):
    word: str
    comment_count: int
    distinct_text_count: int
    expected_count: float  # Of distinct texts.
    score: float

    @property
    def excess_count(self) -> float:
        return self.distinct_text_count - self.expected_count


@dataclass
class WordGroup:
    leader: ScoredWord  # The word with the highest score.
    followers: list[ScoredWord] = field(default_factory=list)
    words: set[str] = field(default_factory=set)  # Of the leader and the followers.

    def select_representative(self) -> ScoredWord:
        """Return the word with the highest excess count, with the leader's score.

        The leader may be a rare word that only some variants of a text contain.
        """
        members = [self.leader, *self.followers]
        representative = max(members, key=lambda member: round(member.excess_count))
        return representative._replace(score=self.leader.score)

    def list_frequent_members(self) -> list[ScoredWord]:
        """Return the members with over a third of the leader's count, by descending score."""
        return [
            member
            for member in (self.leader, *self.followers)
            if 3 * member.distinct_text_count > self.leader.distinct_text_count
        ]

    def is_near_duplicate(self, comments: list[Comment]) -> bool:
        """Return whether most `comments` are edited copies of one long text."""
        duplicate_count = sum(
            self._count_shared_words(comment) >= _MIN_NEAR_DUPLICATE_WORDS for comment in comments
        )
        return 2 * duplicate_count > len(comments)

    def explains_excess(
        self, candidate: ScoredWord, comments: list[Comment], scope_size: int
    ) -> bool:
        """Return whether the group's comments account for most of `candidate.excess_count`.

        `comments` is the candidate's sample, and `scope_size` the scope's distinct text count.
        """
        if not comments:
            # Without a sample, only equal statistics indicate that two words co-occur.
            return candidate._replace(word=self.leader.word) == self.leader
        count, leader_count = candidate.distinct_text_count, self.leader.distinct_text_count
        # A rare word that co-occurs with a frequent one is a separate subject.
        joins_through_leader = count * _MAX_LEADER_COUNT_RATIO >= leader_count
        # Excerpts of one long list have no word in common, but each overlaps with the next.
        inside_count = sum(
            (joins_through_leader and self.leader.word in comment.token_set)
            or self._count_shared_words(comment) >= _MIN_SHARED_WORDS
            for comment in comments
        )
        outside_count = count * (1 - inside_count / len(comments))
        outside_ratio = 1 - leader_count / scope_size
        outside_excess = outside_count - candidate.expected_count * outside_ratio
        max_outside_excess = (1 - _MIN_EXPLAINED_RATIO) * (candidate.excess_count * outside_ratio)
        return outside_excess <= max_outside_excess and outside_count < count

    def _count_shared_words(self, comment: Comment) -> int:
        return len(self.words & comment.token_set)


def group_words(
    scored_words: list[ScoredWord], comments_by_word: CommentsByWord, scope_size: int, limit: int
) -> list[WordGroup]:
    """Return the first `limit` groups of `scored_words`, which are sorted by descending score."""
    groups: list[WordGroup] = []
    ungrouped = scored_words
    while ungrouped and len(groups) < limit:
        leader, *ungrouped = ungrouped
        group = WordGroup(leader, words={leader.word})
        while new_members := [
            candidate
            for candidate in ungrouped
            if group.explains_excess(candidate, comments_by_word[candidate.word], scope_size)
        ]:
            group.followers += new_members
            group.words.update(member.word for member in new_members)
            ungrouped = [candidate for candidate in ungrouped if candidate.word not in group.words]
        group.followers.sort(key=lambda member: -member.score)
        groups.append(group)
    return groups
