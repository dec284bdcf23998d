"""The rejected rows of an ingestion, kept on disk."""

from collections.abc import Iterator
from pathlib import Path
from typing import IO

import polars as pl

from hotwords.utils.frame_files import read_batch
from hotwords.utils.spreadsheet_csv import encode_csv

_SCHEMA = pl.Schema(
    {
        "file": pl.String,
        "line": pl.Int64,
        "reason": pl.String,
        "comment_id": pl.String,
        "text": pl.String,
    }
)


class RejectLog:
    def __init__(self, directory: Path, file_names: list[str]) -> None:
        """The column `file` of the added rows is an index into `file_names`."""
        self.row_count = 0
        self._directory = directory
        self._file_names = file_names
        self._paths: list[Path] = []

    def add_rows(self, rows: pl.DataFrame) -> None:
        self.row_count += rows.height
        self._paths.append(self._directory / f"rejects-{len(self._paths)}.arrow")
        rows.rename({"reject": "reason"}).select(*_SCHEMA).write_ipc(self._paths[-1])

    def _read_frames(self) -> Iterator[pl.DataFrame]:
        names = pl.Series("file", self._file_names)
        for rows in map(read_batch, self._paths):
            yield rows.with_columns(names.gather(rows["file"]))

    def read_first_rows(self, limit: int) -> pl.DataFrame:
        first_rows = _SCHEMA.to_frame()
        for rows in self._read_frames():
            first_rows = pl.concat([first_rows, rows], how="vertical_relaxed").head(limit)
            if first_rows.height == limit:
                break
        return first_rows

    def write_csv(self, stream: IO[bytes]) -> None:
        stream.write(encode_csv(_SCHEMA.to_frame()))
        for rows in self._read_frames():
            stream.write(encode_csv(rows, include_header=False))
