"""The user's dictionary, stop words and synonyms."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import polars as pl

from hotwords.text.normalization import normalize_text
from hotwords.text.synonyms import parse_synonyms

DICTIONARY_FILE = "dictionary.txt"
STOP_WORDS_FILE = "stop_words.txt"
SYNONYMS_FILE = "synonyms.txt"

# jieba's format is `word [frequency] [tag]`. A word may contain spaces, so a last field counts as
# a tag only if it follows a frequency, or is one of jieba's as written: `Plan B` is one title.
_POS_TAGS = (
    "a ad ag an b c d df dg e eng f g h i j k l m mg mq n ng nr nrfg nrt ns nt nw nz o p q r rg rr "
    "rz s t tg u ud ug uj ul uv uz v vd vg vi vn vq x y z zg"
)
_ENTRY_PATTERN = re.compile(rf"(.+?)(?: ([0-9]+)(?: ([a-z]+))?| ({_POS_TAGS.replace(' ', '|')}))?")


class DictionaryEntry(NamedTuple):
    word: str
    frequency: int | None = None
    pos_tag: str | None = None


@dataclass(frozen=True)
class Lexicon:
    """The texts of the dictionary, stop-word and synonym files. It excludes the builtin lists."""

    dictionary_text: str = ""
    stop_words_text: str = ""
    synonyms_text: str = ""

    @cached_property
    def entries(self) -> list[DictionaryEntry]:
        """The normalized entries. Of two lines for one word, the later wins."""
        entries = {}
        for raw_line, normalized in _parse_lines(self.dictionary_text):
            match = _ENTRY_PATTERN.fullmatch(normalized)
            word, frequency, tag, tag_without_frequency = (
                match.groups() if match else (normalized, None, None, None)
            )
            if tag_without_frequency and not raw_line.endswith(tag_without_frequency):
                word, tag_without_frequency = normalized, None
            entries[word] = DictionaryEntry(
                word, int(frequency) if frequency else None, tag or tag_without_frequency
            )
            # `iPhone 15` may be a word and its frequency, or a name. Both are registered.
            if frequency and not tag and word[-1].isascii():
                entries.setdefault(normalized, DictionaryEntry(normalized))
        return list(entries.values())

    @cached_property
    def stop_words(self) -> list[str]:
        return sorted({normalized for _, normalized in _parse_lines(self.stop_words_text)})

    @cached_property
    def synonyms(self) -> dict[str, str]:
        """The canonical word of each variant, both normalized. Chains are resolved."""
        return parse_synonyms(self.synonyms_text)

    def to_snapshot(self) -> dict[str, bytes]:
        """Return the content of each snapshot file by name."""
        return {
            DICTIONARY_FILE: self.dictionary_text.encode(),
            STOP_WORDS_FILE: self.stop_words_text.encode(),
            SYNONYMS_FILE: self.synonyms_text.encode(),
        }

    @classmethod
    def load_snapshot(cls, read_file: Callable[[str], bytes]) -> Self:
        """Return the lexicon that `to_snapshot` stored."""
        names = (DICTIONARY_FILE, STOP_WORDS_FILE, SYNONYMS_FILE)
        return cls(*(read_file(name).decode() for name in names))

    def __reduce__(self) -> tuple[type[Self], tuple[str, str, str]]:
        # A pool worker gets the texts alone, and parses them once.
        return type(self), (self.dictionary_text, self.stop_words_text, self.synonyms_text)


def _parse_lines(text: str) -> list[tuple[str, str]]:
    """Return each non-empty line as a pair of its raw and normalized forms."""
    lines = [line.strip() for line in text.splitlines() if not line.startswith("# ")]
    normalized = normalize_text(pl.Series(lines)).str.strip_chars().to_list() if lines else []
    return [pair for pair in zip(lines, normalized, strict=True) if pair[1]]
