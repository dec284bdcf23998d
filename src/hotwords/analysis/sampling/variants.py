"""The written variants of a normalized word, for searching text that is not normalized."""

from collections import defaultdict
from functools import cache
from itertools import islice, product

from hotwords.text.normalization import load_simplification_table

_MAX_COMBINATIONS = 16
_ASCII_TO_FULL_WIDTH = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}


def generate_variants(word: str) -> set[str]:
    """Return `word` in traditional characters, in each letter case, and at full width."""
    traditional_forms = _build_traditional_forms()
    combinations = product(
        *([character, *traditional_forms.get(character, ())] for character in word)
    )
    traditional_variants = {
        *map("".join, islice(combinations, _MAX_COMBINATIONS)),
        *traditional_forms.get(word, ()),
        "".join(traditional_forms.get(character, [character])[0] for character in word),
    }
    case_variants = {word, word.upper(), word.title()}
    full_width_variants = {variant.translate(_ASCII_TO_FULL_WIDTH) for variant in case_variants}
    return traditional_variants | case_variants | full_width_variants


@cache
def _build_traditional_forms() -> dict[str, list[str]]:
    """Return the traditional forms of each simplified character or phrase."""
    forms = defaultdict(list)
    for traditional, simplified in zip(*load_simplification_table(), strict=True):
        forms[simplified].append(traditional)
    return dict(forms)
