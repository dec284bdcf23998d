"""TF-IDF keywords from Chinese comments. docs/days.md describes these functions."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from hotwords.errors import HotwordsError as HotwordsError

if TYPE_CHECKING:
    from hotwords.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    """Import `api` on first use, so that `--help`, DAG parsing and Hadoop tasks do not load it."""
    if name in __all__:
        return getattr(import_module("hotwords.api"), name)
    raise AttributeError(f"module 'hotwords' has no attribute {name!r}")


__all__ = [  # noqa: F405
    "HotwordsError",
    "KeywordExtractor",
    "explain",
    "extract",
    "idf",
    "import_files",
    "learn",
    "report",
    "run",
    "show",
    "status",
    "top",
    "trending",
]
