"""The directories `inbox/YYYY-MM-DD/` in which each day's input files arrive."""

from collections.abc import Iterator
from datetime import date
from enum import StrEnum
from typing import NamedTuple

from hotwords.inputs import is_input
from hotwords.model.manifest import ManifestFile
from hotwords.storage.file_store import FileInfo, FileStore, compute_digest
from hotwords.warehouse.attempts import list_day_directories


class ChangeType(StrEnum):
    ADDED = "is new"
    REMOVED = "is gone"
    MODIFIED = "changed"


class FileChange(NamedTuple):
    name: str
    type: ChangeType

    def __str__(self) -> str:
        return f"{self.name} {self.type}"


class Inbox:
    """File names are relative to the day's directory, and may include subdirectories."""

    def __init__(self, store: FileStore) -> None:
        self.store = store

    def list_days(self) -> list[date]:
        return list_day_directories(self.store, "")

    def list_input_files(self, day: date) -> list[FileInfo]:
        return [file for file in self.walk_files(day) if all(map(is_input, file.name.split("/")))]

    def walk_files(self, day: date, prefix: str = "") -> Iterator[FileInfo]:
        """Yield the input files, and also markers and uploads with temporary names."""
        for entry in self.store.list_directory(f"{day}/{prefix}"):
            if not entry.is_directory:
                yield entry._replace(name=prefix + entry.name)
            elif is_input(entry.name):
                yield from self.walk_files(day, f"{prefix}{entry.name}/")

    def get_versions(self, day: date) -> dict[str, str]:
        return {file.name: file.version for file in self.list_input_files(day)}

    def find_changes(self, day: date, previous_files: list[ManifestFile]) -> list[FileChange]:
        """Compare the content of the day's files with those of an earlier attempt."""
        previous, versions = {file.name: file for file in previous_files}, self.get_versions(day)
        changes = [FileChange(name, ChangeType.ADDED) for name in versions if name not in previous]
        changes += [
            FileChange(name, ChangeType.REMOVED) for name in previous if name not in versions
        ]
        for name in sorted(versions.keys() & previous.keys()):
            if versions[name] != previous[name].version:
                with self.store.fetch_file(f"{day}/{name}") as path:
                    if compute_digest(path) != previous[name].digest:
                        changes.append(FileChange(name, ChangeType.MODIFIED))
        return changes
