"""Listing attempts, and reading their records."""

from contextlib import suppress
from datetime import date

from hotwords.errors import VerifyError
from hotwords.model.attempt import FAILURE_FILE, MANIFEST_FILE, Attempt
from hotwords.model.manifest import Failure, Manifest
from hotwords.storage.file_store import FileStore, read_json
from hotwords.text.lexicon import SYNONYMS_FILE, Lexicon


def list_day_directories(store: FileStore, directory: str, prefix: str = "") -> list[date]:
    """Return the days that have a subdirectory named `prefix` followed by YYYY-MM-DD."""
    days = []
    for entry in store.list_directory(directory):
        with suppress(ValueError):
            day = date.fromisoformat(entry.name.removeprefix(prefix))
            if entry.is_directory and entry.name == f"{prefix}{day}":
                days.append(day)
    return days


def list_attempts(store: FileStore, day: date, after: Attempt | None = None) -> list[Attempt]:
    """Return the attempts of `day` that were staged later than `after`, oldest first."""
    names = (entry.name for entry in store.list_directory(f"attempts/{day}"))
    attempts = (Attempt(day, name) for name in names if Attempt.is_valid_id(name))
    return [attempt for attempt in attempts if after is None or attempt > after]


def has_marker(store: FileStore, attempt: Attempt, marker: str) -> bool:
    return store.get_info(attempt.get_path(marker)) is not None


def read_manifest(store: FileStore, attempt: Attempt) -> Manifest:
    manifest = read_json(store, attempt.get_path(MANIFEST_FILE), Manifest)
    if manifest is None:
        raise _build_missing_file_error(store, attempt, MANIFEST_FILE)
    return manifest


def read_lexicon_snapshot(store: FileStore, attempt: Attempt) -> Lexicon:
    def read_file(name: str) -> bytes:
        content = store.read_bytes(attempt.get_path(name))
        if content is not None:
            return content
        # An attempt from a release without synonyms has neither their file nor their digest.
        if name != SYNONYMS_FILE or read_manifest(store, attempt).scoring_config.synonyms_digest:
            raise _build_missing_file_error(store, attempt, name)
        return b""

    return Lexicon.load_snapshot(read_file)


def read_failure(store: FileStore, attempt: Attempt) -> Failure | None:
    return read_json(store, attempt.get_path(FAILURE_FILE), Failure)


def _build_missing_file_error(store: FileStore, attempt: Attempt, name: str) -> VerifyError:
    location = store.get_location(attempt.get_path(name))
    return VerifyError(f"{location} is missing, perhaps cleaned up; stage {attempt.day} again")
