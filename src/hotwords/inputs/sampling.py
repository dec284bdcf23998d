"""Patterns and predicates for inferring a file's structure from a sample of its rows."""

import re
from collections.abc import Iterable, Sequence

type SampleRows = Sequence[Sequence[str | None]]

NUMERIC_CELL = re.compile(r"\s*-?\d[\d.,:/+ TEZ年月日-]*\s*")  # A count, numeric id or timestamp.
ID_CELL = re.compile(r'(?a)\s*(=")?(?=[\w.:+-]*\d)[\w.:+-]{1,64}"?\s*')  # Any id with a digit.
HAN_CHARACTER = re.compile("[\u3400-\u9fff]")


def is_nearly_all(conditions: Iterable[object], *, min_count_for_outlier: int = 4) -> bool:
    """Return whether 90% are true, or all but one of at least `min_count_for_outlier`."""
    results = [bool(condition) for condition in conditions]
    max_false_count = max(len(results) // 10, 1 if len(results) >= min_count_for_outlier else 0)
    return bool(results) and results.count(False) <= max_false_count


def is_majority(conditions: Iterable[object]) -> bool:
    results = [bool(condition) for condition in conditions]
    return 2 * sum(results) > len(results)


def has_distinct_first_cells(rows: Iterable[Sequence[str | None]]) -> bool:
    """Return whether at least half of the first cells differ, as ids do and 0/1 labels do not.

    Duplicate rows count once.
    """
    first_cells = [row[0] for row in {*map(tuple, rows)} if row[0]]
    return 2 * len(set(first_cells)) >= len(first_cells)


def get_column_values(rows: SampleRows, index: int) -> list[str]:
    """Return the non-empty cells of the column `index`."""
    return [cell for row in rows if index < len(row) and (cell := row[index])]


def format_cells(cells: Sequence[str | None]) -> str:
    """Return an abbreviated list of `cells` for an error message."""
    text = ", ".join(repr((cell or "").strip()[:30]) for cell in cells[:20])
    return f"{text}, …" if len(cells) > 20 else text
