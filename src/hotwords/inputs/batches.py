"""Regrouping frames of any size into batch files of a similar size."""

from collections.abc import Callable
from pathlib import Path

import polars as pl

BATCH_BYTES = 2_500_000
_ROW_OVERHEAD_BYTES = 24  # Added to each text's size, so that empty comments fill a batch too.
# Small batches divide a small input evenly among workers; the later, larger ones cost less per row.
_SMALL_BATCH_COUNT = 8


class BatchWriter:
    def __init__(self, directory: Path, on_batch: Callable[[Path, pl.DataFrame], None]) -> None:
        self.paths: list[Path] = []
        self.text_bytes = 0
        self._directory = directory
        self._on_batch = on_batch
        self._buffer: list[pl.DataFrame] = []
        self._buffer_bytes = 0

    @property
    def _target_bytes(self) -> int:
        return BATCH_BYTES if len(self.paths) < _SMALL_BATCH_COUNT else 2 * BATCH_BYTES

    def add_rows(self, rows: pl.DataFrame) -> None:
        text_bytes = int(rows["text"].str.len_bytes().sum())
        self.text_bytes += text_bytes
        self._buffer.append(rows)
        self._buffer_bytes += text_bytes + _ROW_OVERHEAD_BYTES * rows.height
        if self._buffer_bytes >= self._target_bytes:
            self.flush_buffer()

    def flush_buffer(self) -> None:
        if self._buffer_bytes:
            rows = pl.concat(self._buffer)
            batch_count = max(1, round(self._buffer_bytes / self._target_bytes))
            for batch in rows.iter_slices(-(-rows.height // batch_count)):
                self.paths.append(self._directory / f"batch-{len(self.paths):06}.arrow")
                batch.write_ipc(self.paths[-1])
                self._on_batch(self.paths[-1], batch)
        self._buffer, self._buffer_bytes = [], 0
