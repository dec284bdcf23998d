"""The tokens of a batch of texts as integer codes, and the edits that keep them in order."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import count, islice
from operator import itemgetter

import polars as pl

from hotwords.utils.series import find_true

TEXT_TERMINATOR = "\x00"  # Follows each text. Normalization removes any other.
TERMINATOR_CODE = 0
# A space between two non-Chinese words. Unlike other separators, a phrase may contain it.
INNER_SPACE = "\x04"


def is_word(token: str) -> bool:
    """Return False for punctuation and symbols, which jieba returns one character at a time."""
    # An older Python's Unicode database lacks the newest ideographs.
    return len(token) > 1 or token.isalnum() or "\U00020000" <= token <= "\U0003ffff"


class TokenSequence:
    """Words, punctuation and terminators in text order. A code is an index into the vocabulary."""

    def __init__(self) -> None:
        self._code_by_token: defaultdict[str, int] = defaultdict(count().__next__)
        self._code_by_token[TEXT_TERMINATOR]
        self.codes = pl.Series(dtype=pl.UInt32)
        self._mapped_values: dict[Callable[[str], object], pl.Series] = {}

    @property
    def vocabulary(self) -> pl.Series:
        """Every token by code. After an edit, some of them no longer occur."""
        return self.map_vocabulary(str, pl.String)

    def map_vocabulary(
        self, function: Callable[[str], object], dtype: type[pl.DataType]
    ) -> pl.Series:
        """Return `function` of every token by code. A repeated call evaluates only new tokens."""
        values = self._mapped_values.get(function)
        if values is None or len(values) < len(self._code_by_token):
            new_tokens = islice(self._code_by_token, 0 if values is None else len(values), None)
            new_values = pl.Series(list(map(function, new_tokens)), dtype=dtype)
            values = new_values if values is None else pl.concat([values, new_values], rechunk=True)
            self._mapped_values[function] = values
        return values

    def encode_tokens(self, tokens: Iterable[str]) -> pl.Series:
        """Return the codes of `tokens`, adding new ones to the vocabulary."""
        return pl.Series(list(map(self._code_by_token.__getitem__, tokens)), dtype=pl.UInt32)

    def append_tokens(self, chunks: Iterable[list[str]]) -> None:
        """Append non-empty lists of tokens."""
        # itemgetter is a third faster than a loop. The extra key makes it return a tuple.
        codes = (itemgetter(TEXT_TERMINATOR, *chunk)(self._code_by_token) for chunk in chunks)
        series = [pl.Series(values, dtype=pl.UInt32).slice(1) for values in codes]
        self.codes = pl.concat([self.codes, *series], rechunk=True)

    def get_previous_codes(self, indexes: pl.Series) -> pl.Series:
        """Return the code before each index. Index 0 wraps around to the last terminator."""
        return self.codes[(indexes + len(self.codes) - 1) % len(self.codes)]

    def find_codes(self, is_selected: pl.Series) -> pl.Series:
        """Return the indexes of the tokens whose code is true in `is_selected`."""
        return find_true(is_selected[self.codes])

    def find_tokens(self, tokens: Collection[str]) -> pl.Series:
        """Return the index of each occurrence of any of `tokens`."""
        if not tokens:
            return pl.Series(dtype=pl.UInt32)
        return self.find_codes(pl.Series(list(map(tokens.__contains__, self._code_by_token))))

    def rename_tokens(self, replacements: Mapping[str, str]) -> None:
        if replacements:
            vocabulary = list(self._code_by_token)
            renamed = self.encode_tokens(map(replacements.get, vocabulary, vocabulary))
            self.codes = renamed[self.codes]

    def split_tokens(self, indexes: pl.Series, split: Callable[[str], Sequence[str]]) -> None:
        """Replace the tokens at the ascending `indexes` with the result of `split`."""
        if indexes.is_empty():
            return
        vocabulary, segments, start = list(self._code_by_token), [], 0
        codes = self.codes[indexes].to_list()
        parts = {code: self.encode_tokens(split(vocabulary[code])) for code in dict.fromkeys(codes)}
        for index, code in zip(indexes.to_list(), codes, strict=True):
            segments += [self.codes.slice(start, index - start), parts[code]]
            start = index + 1
        self.codes = pl.concat([*segments, self.codes.slice(start)], rechunk=True)

    def merge_tokens(self, starts: pl.Series, ends: pl.Series, tokens: Iterable[str]) -> None:
        """Replace each range from `starts` to `ends`, both included, with one of `tokens`."""
        codes = self.codes.scatter(ends, self.encode_tokens(tokens))
        is_kept = codes >= TERMINATOR_CODE
        while not starts.is_empty():
            is_kept.scatter(starts, False)
            has_more = starts + 1 < ends
            starts, ends = starts.filter(has_more) + 1, ends.filter(has_more)
        self.codes = codes.filter(is_kept)
