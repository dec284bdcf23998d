"""Extracting the comments from a JSON value: an object, an array or a saved API page."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from hotwords.errors import InputError
from hotwords.inputs import column_aliases
from hotwords.inputs.column_aliases import normalize_column_name
from hotwords.inputs.columns import get_configured_columns
from hotwords.inputs.sampling import NUMERIC_CELL, format_cells
from hotwords.model.columns import ColumnNames

type KeyPath = tuple[str, ...]
type Scalars = dict[KeyPath, Any]  # An object's scalar values, including those of nested objects.
type _Arrays = dict[KeyPath, list[Any]]

# NetEase's `beReplied` is excluded: it quotes a comment that has its own row.
REPLY_KEYS = ("replies", "comments", "sub_comments", "subComments", "reply_comment", "children")

_COMMENT_ARRAY_KEY = re.compile(r"(?i)comment|repl(y|ies)|review|评论")
_ROW_ARRAY_KEY = re.compile(
    r"(?i)(comments|replies|reviews|data|list|items|results?|rows|records)$"
)
_TEXT_ALIASES = set(column_aliases.TEXT)
_ID_ALIASES = set(column_aliases.ID)
_TOPIC_ALIASES = set(column_aliases.TOPIC)

_CODE_KEYS = {"code", "status", "errno", "errcode", "error_code", "errorCode", "status_code", "ret"}
_SUCCESS_FLAG_KEYS = {"ok", "success"}
_STATUS_PATHS = {(key,) for key in (*_CODE_KEYS, *_SUCCESS_FLAG_KEYS, "error")}
_FAILURE_CODE = re.compile(r"(?i)-\d+|[45]\d\d|error|fail(ed|ure)?")
_SUCCESS_CODE = re.compile(r"(?i)0+|1|2\d\d|\D*")


class ErrorPage(NamedTuple):
    text: str


class CommentExtractor:
    def __init__(self, columns: ColumnNames) -> None:
        # Each dotted path becomes relative to an array's items when that array is found.
        self.configured_paths = get_configured_columns(columns)
        self._configured_arrays: set[KeyPath] = set()

    def extract_comments(
        self, value: Any, inherited: Scalars | None = None
    ) -> Iterator[Scalars | ErrorPage]:
        """Yield each comment's scalars, merged with the topic values `inherited` from its page.

        An object that is neither a comment nor a page is also yielded, so that it is rejected.
        """
        if isinstance(value, list) and all(isinstance(item, dict | list) for item in value):
            for item in value:
                yield from self.extract_comments(item, inherited)
            return
        scalars, arrays = _flatten_value(value)
        if self._is_comment(scalars, arrays):
            yield inherited | scalars if inherited else scalars
            for key in REPLY_KEYS if arrays else ():
                replies = [item for item in arrays.get((key,), ()) if isinstance(item, dict)]
                yield from self.extract_comments(replies, self._merge_topic(scalars, inherited))
        elif comment_arrays := self._select_comment_arrays(scalars, arrays):
            for items in comment_arrays:
                for item in items:
                    yield from self.extract_comments(item, self._merge_topic(scalars, inherited))
        elif self._is_error_page(scalars, arrays):
            yield ErrorPage(json.dumps(value, ensure_ascii=False))
        elif not self._is_empty_page(scalars, arrays):
            # `message` is renamed, so that a status message is not read as a comment's text.
            yield {
                ("status", *path) if path == ("message",) else path: scalar
                for path, scalar in scalars.items()
            }

    def _find_text_paths(self, scalars: Scalars) -> set[KeyPath]:
        if "text" in self.configured_paths:
            names = {normalize_column_name(self.configured_paths["text"])}
        else:
            names = _TEXT_ALIASES
        return {path for path in scalars if _normalize_path(path) in names}

    def _find_id_paths(self, scalars: Scalars) -> set[KeyPath]:
        configured_name = normalize_column_name(self.configured_paths.get("id", "id"))
        return {
            path
            for path in scalars
            if (name := _normalize_path(path)) in _ID_ALIASES or name == configured_name
        }

    def _is_comment(self, scalars: Scalars, arrays: _Arrays) -> bool:
        text_paths = self._find_text_paths(scalars)
        if (
            text_paths
            and not self._find_id_paths(scalars)
            and (arrays or _STATUS_PATHS & scalars.keys())
        ):
            # A page has a status `message`, and may have a count or null as `comments`.
            text_paths = {path for path in text_paths if not _is_page_metadata(path, scalars[path])}
        # A comment has the same keys as its replies. A post or product differs from its comments.
        for key in REPLY_KEYS if text_paths and arrays else ():
            if (replies := arrays.get((key,))) and isinstance(replies[0], dict):
                reply, _ = _flatten_value(replies[0])
                reply_text_paths = self._find_text_paths(reply)
                if not (reply_text_paths | self._find_id_paths(reply)) <= scalars.keys():
                    return not reply_text_paths
        return bool(text_paths)

    def _select_comment_arrays(self, scalars: Scalars, arrays: _Arrays) -> list[list[Any]]:
        for path in arrays:
            prefix = ".".join(path) + "."
            for field_name, configured_path in self.configured_paths.items():
                if configured_path.startswith(prefix):
                    self.configured_paths[field_name] = configured_path.removeprefix(prefix)
                    self._configured_arrays.add(path)
        if self._configured_arrays & arrays.keys():
            return [items for path, items in arrays.items() if path in self._configured_arrays]
        candidates = [path for path, items in arrays.items() if self._has_comments(path, items)]
        named_paths = [path for path in candidates if _COMMENT_ARRAY_KEY.search(".".join(path))]
        if len(candidates) > 1 and not named_paths and "text" not in self.configured_paths:
            names = [".".join(path) for path in candidates]
            raise InputError(
                f"cannot determine the array of comments among {format_cells(names)}. Set "
                f"--text-column to a path such as {names[0]}.content to read one array, or to the "
                f"last key alone to read all"
            )
        paths = named_paths or candidates
        if not paths and not self._find_id_paths(scalars):
            # These items have no text column, so the resulting error lists their keys.
            paths = [path for path in arrays if _ROW_ARRAY_KEY.search(path[-1]) and arrays[path]]
        return [arrays[path] for path in paths]

    def _has_comments(self, path: KeyPath, items: list[Any]) -> bool:
        if path[-1] == "errors":
            return False
        for item in items[:20]:
            if isinstance(item, str) and path[-1] in ("comments", "reviews", "评论"):
                return True
            if isinstance(item, dict):
                scalars, arrays = _flatten_value(item)
                if self._find_text_paths(scalars) or any(
                    self._has_comments(*array) for array in arrays.items()
                ):
                    return True
        return False

    def _is_error_page(self, scalars: Scalars, arrays: _Arrays) -> bool:
        if self._find_id_paths(scalars):
            return False
        has_empty_array = any(
            _ROW_ARRAY_KEY.search(path[-1]) and not items for path, items in arrays.items()
        )
        return _has_error_status(scalars, has_empty_array=has_empty_array)

    def _is_empty_page(self, scalars: Scalars, arrays: _Arrays) -> bool:
        if self._find_id_paths(scalars):
            return False
        empty_paths = [path for path, value in (scalars | arrays).items() if value in (None, [])]
        return any(_ROW_ARRAY_KEY.search(path[-1]) for path in empty_paths)

    def _merge_topic(self, scalars: Scalars, inherited: Scalars | None) -> Scalars:
        """Return `inherited` with the topic values of `scalars`, which nested comments inherit."""
        configured_name = normalize_column_name(self.configured_paths.get("topic", "topic"))
        return (inherited or {}) | {
            path: value
            for path, value in scalars.items()
            if (name := _normalize_path(path)) in _TOPIC_ALIASES or name == configured_name
        }


@lru_cache(maxsize=4096)
def _normalize_path(path: KeyPath) -> str:
    return normalize_column_name(".".join(path))


def _flatten_value(value: Any) -> tuple[Scalars, _Arrays]:
    if isinstance(value, list):  # A row of cells, which the column settings select by number.
        value = {str(number): cell for number, cell in enumerate(value, 1)}
    elif not isinstance(value, dict):
        value = {"text": value} if isinstance(value, str) else {}
    scalars: Scalars = {}
    arrays: _Arrays = {}
    _flatten_object(value, (), scalars, arrays)
    return scalars, arrays


def _flatten_object(
    value: dict[str, Any], prefix: KeyPath, scalars: Scalars, arrays: _Arrays
) -> None:
    for key, child in value.items():
        if isinstance(child, dict):
            _flatten_object(child, (*prefix, key), scalars, arrays)
        elif isinstance(child, list):
            arrays[*prefix, key] = child
        else:
            scalars[*prefix, key] = child


def _is_page_metadata(path: KeyPath, value: Any) -> bool:
    if path[-1] == "message" or not isinstance(value, str):
        return True
    return bool(NUMERIC_CELL.fullmatch(value))


def _has_error_status(scalars: Scalars, *, has_empty_array: bool) -> bool:
    """Return whether a page without comments reports a failure.

    Success codes vary between websites, so an empty array of comments overrides an unknown code.
    """
    for (key, *_), value in scalars.items():
        if key in _CODE_KEYS and isinstance(value, str):
            if _FAILURE_CODE.fullmatch(value):
                return True
            if not has_empty_array and not _SUCCESS_CODE.fullmatch(value):
                return True
        elif key in _SUCCESS_FLAG_KEYS:
            if value in (False, "0") and not has_empty_array:
                return True
        elif key == "error" and value and value != "0":
            return True
    return False
