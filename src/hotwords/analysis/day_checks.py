"""Checks that a query's days are contiguous and comparable. Each `check_…` returns warnings."""

from datetime import date
from itertools import pairwise

from hotwords.analysis.formatting import format_list
from hotwords.model.days import list_days
from hotwords.warehouse.published import PublishedDay

_TOKENIZATION_LABELS = {
    "dictionary_digest": "dictionary",
    "synonyms_digest": "synonyms",
    "algorithm_version": "algorithm version",
    "is_refined": "weighting",
}


def check_missing_days(
    days: list[PublishedDay], start_day: date | None = None, end_day: date | None = None
) -> list[str]:
    """Warn if a day from `start_day` to `end_day` is not in `days`."""
    dates = {published.day for published in days}
    expected_dates = list_days(start_day or min(dates), end_day or max(dates))
    missing = [str(day) for day in expected_dates if day not in dates]
    return [f"not published, and so excluded: {format_list(missing)}"] if missing else []


def check_segmentation(days: list[PublishedDay]) -> list[str]:
    """Warn if `days` were not all segmented in the same way."""
    change = describe_segmentation_change(days)
    return [f"{change}, so some words are counted differently before and after"] if change else []


def describe_segmentation_change(days: list[PublishedDay]) -> str | None:
    """Describe the latest change of segmentation between two adjacent `days`, if there is one."""
    for earlier, later in reversed(list(pairwise(days))):
        for name, label in _TOKENIZATION_LABELS.items():
            if getattr(earlier.tokenization, name) != getattr(later.tokenization, name):
                return f"the {label} changed between {earlier.day} and {later.day}"
    return None
