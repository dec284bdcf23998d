"""Parsing synonyms in Solr's format: `a, b => c`, or `a, b, c` with the canonical word first."""

import re
from typing import NamedTuple

import polars as pl

from hotwords.errors import SettingsError
from hotwords.text.normalization import normalize_text

# A trailing comment needs whitespace on both sides of its `#`, because a word may contain one.
_TOKEN_PATTERN = re.compile(
    r"\\(?P<escaped>.)|(?P<comment>^\s*[#＃].*|\s[#＃](?:\s.*)?$)"
    r"|(?P<arrow>[=＝][>＞])|(?P<comma>[,，、])"
    # Separators, quotes and comments of other formats. As part of a word they would match nothing.
    r'|(?P<foreign>-+>|[=＝→⇒;；"“”]|(?<=[^\s,，、>＞])\s+[#＃](?=\S))|(?P<literal>.)'
)


class _Rule(NamedTuple):
    variant: str
    target: str
    line_number: int


def parse_synonyms(text: str) -> dict[str, str]:
    """Return the canonical word of each variant, both normalized. No canonical word is a variant.

    The message of a `SettingsError` starts with the line number.
    """
    rules = _parse_rules(text)
    first_rules = {rule.variant: rule for rule in reversed(rules)}
    canonical_words: dict[str, str] = {}
    for rule in rules:
        _resolve_chain(rule.variant, first_rules, canonical_words)
    for variant, target, line_number in rules:
        if canonical_words.get(target, target) != canonical_words[variant]:
            first_rule = first_rules[variant]
            raise _build_line_error(
                line_number,
                f"{variant!r} has two targets: {target!r}, and {first_rule.target!r} in line "
                f"{first_rule.line_number}",
            )
    return dict(sorted(canonical_words.items()))


def _parse_rules(text: str) -> list[_Rule]:
    raw_rules = [
        rule
        for line_number, line in enumerate(re.split(r"\r\n?|\n", text), 1)
        for rule in _parse_line(line, line_number)
    ]
    variants = _normalize_words([rule.variant for rule in raw_rules])
    targets = _normalize_words([rule.target for rule in raw_rules])
    rules = []
    for raw_rule, variant, target in zip(raw_rules, variants, targets, strict=True):
        if not variant or not target:
            raise _build_line_error(raw_rule.line_number, "a word has no visible character")
        if variant != target:
            rules.append(_Rule(variant, target, raw_rule.line_number))
    return rules


def _normalize_words(words: list[str]) -> list[str]:
    return normalize_text(pl.Series(words, dtype=pl.String)).str.strip_chars().to_list()


def _parse_line(line: str, line_number: int) -> list[_Rule]:
    match _split_sides(line, line_number):
        case [[]]:
            return []
        case [[word]]:
            reason = f"{word!r} has no synonym; write `a, b => c` or `c, a, b`"
        case [[target, *variants]] | [[_, *_] as variants, [target]]:
            return [_Rule(variant, target, line_number) for variant in variants]
        case [[], _] | [_, []]:
            reason = "`=>` needs a word on each side"
        case [_, targets]:
            reason = f"`=>` is followed by {len(targets)} words; keep only the canonical word"
        case _:
            reason = "`=>` occurs more than once; write one rule per line"
    raise _build_line_error(line_number, reason)


def _split_sides(line: str, line_number: int) -> list[list[str]]:
    """Return the non-empty, unescaped words on each side of `=>`."""
    sides = [[""]]
    for token in _TOKEN_PATTERN.finditer(line):
        if token["arrow"]:
            sides.append([""])
        elif token["comma"]:
            sides[-1].append("")
        elif foreign := token["foreign"]:
            raise _build_line_error(
                line_number,
                f"unexpected {foreign.strip()!r}; write `a, b => c  # comment`, or escape it with "
                "a backslash if it is part of a word",
            )
        elif not token["comment"]:
            sides[-1][-1] += token["escaped"] or token["literal"]
    return [[word.strip() for word in words if word.strip()] for words in sides]


def _resolve_chain(word: str, rules: dict[str, _Rule], canonical_words: dict[str, str]) -> None:
    """Add `word`, and each variant that `rules` lead through from it, to `canonical_words`."""
    chain: dict[str, _Rule] = {}
    while word in rules and word not in canonical_words:
        if word in chain:
            cycle = list(chain)[list(chain).index(word) :]
            line_number = max(chain[variant].line_number for variant in cycle)
            path = " => ".join([*cycle, word])
            raise _build_line_error(line_number, f"the synonyms form a cycle: {path}")
        chain[word] = rules[word]
        word = rules[word].target
    canonical_words.update(dict.fromkeys(chain, canonical_words.get(word, word)))


def _build_line_error(line_number: int, reason: str) -> SettingsError:
    return SettingsError(f"line {line_number}: {reason}")
