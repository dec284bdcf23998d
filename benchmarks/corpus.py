"""Input files of `id TAB text` lines: a corpus's comments, and synthetic ones from its clauses."""

import hashlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.errors import require_condition
from hotwords.inputs.reader import read_rows
from hotwords.settings import Settings
from hotwords.utils.temporary_files import write_atomically
from hotwords.utils.tsv import encode_tsv

MILLION = 1_000_000
_SMALL_DAY_SIZE = 1_065
_FIRST_ID = 5_000_000_001  # Exceeds 32 bits, like real ids.
_CLAUSE_PATTERN = r"[^，。！？ ]*[，。！？ ]|[^，。！？ ]+"
_CLAUSES_PER_COMMENT = (1, 1, 2, 2, 3, 6)
_CLAUSES_PER_REVIEW = (20, 40, 60, 120)
_MAX_CLAUSES_PER_BATCH = 3_000_000


def write_if_missing(path: Path, write_file: Callable[[Path], object]) -> Path:
    if not path.exists():
        with write_atomically(path) as temporary_path:
            write_file(temporary_path)
    return path


@dataclass(frozen=True)
class CommentFile:
    path: Path
    description: str = "comments"

    def __str__(self) -> str:
        return f"{self.count:,} {self.description}"

    @cached_property
    def count(self) -> int:
        return self.scan_rows().select(pl.len()).collect().item()

    def scan_rows(self) -> pl.LazyFrame:
        return scan_lines(self.path, "text")


def scan_lines(path: Path, value_column: str) -> pl.LazyFrame:
    """Split each line at its first tab, into the columns `id` and `value_column`."""
    fields = pl.col("line").str.splitn("\t", 2).struct.rename_fields(["id", value_column])
    return pl.scan_lines(path, glob=False).select(fields.struct.unnest()).fill_null("")


class Corpus:
    """Writes input files to `cache_directory`. `scale` multiplies all sizes but the small day's."""

    def __init__(
        self,
        path: Path,
        small_day_path: Path | None,
        cache_directory: Path,
        scale: float,
        seed: int,
    ) -> None:
        self._path = path
        self._small_day_path = small_day_path
        self._cache_directory = cache_directory
        self._scale = scale
        self._seed = seed
        self._digest = _compute_digest(path)

    def get_small_day(self) -> CommentFile:
        if path := self._small_day_path:
            return self._write_comments(f"{_compute_digest(path)}-all", _read_texts(path))
        return self._get_first_comments(_SMALL_DAY_SIZE)

    def get_real_comments(self) -> CommentFile:
        return self._get_first_comments(self._scale_count(self._all_comments.count))

    def generate_comments(self, count: int = MILLION) -> CommentFile:
        return self._generate_file(count, _CLAUSES_PER_COMMENT, "comments")

    def generate_reviews(self, count: int) -> CommentFile:
        return self._generate_file(count, _CLAUSES_PER_REVIEW, "long reviews")

    @cached_property
    def texts(self) -> pl.Series:
        return self._all_comments.scan_rows().collect()["text"]

    @cached_property
    def _all_comments(self) -> CommentFile:
        return self._write_comments(f"{self._digest}-all", _read_texts(self._path))

    def _scale_count(self, count: int) -> int:
        return max(1, round(count * self._scale))

    def _get_first_comments(self, count: int) -> CommentFile:
        if count >= self._all_comments.count:
            return self._all_comments
        return self._write_comments(f"{self._digest}-{count}", [self.texts.head(count)])

    def _generate_file(
        self, count: int, clause_counts: Sequence[int], description: str
    ) -> CommentFile:
        count = self._scale_count(count)
        cache_key = f"{self._digest}-{count}-{description.split()[-1]}-{self._seed}"
        batches = self._generate_texts(count, clause_counts)
        return self._write_comments(cache_key, batches, description)

    def _generate_texts(self, count: int, clause_counts: Sequence[int]) -> Iterator[pl.Series]:
        """Yield `count` texts in batches. Each joins random clauses, one of `clause_counts`."""
        clauses = self.texts.str.extract_all(_CLAUSE_PATTERN).explode().drop_nulls()
        clauses = clauses.filter(clauses != " ")
        rng = np.random.default_rng(self._seed)
        batch_size = _MAX_CLAUSES_PER_BATCH // max(clause_counts)
        for offset in range(0, count, batch_size):
            sizes = rng.choice(clause_counts, min(batch_size, count - offset))
            sample = clauses.gather(rng.integers(len(clauses), size=sizes.sum()))
            rows = pl.DataFrame({"row": np.repeat(np.arange(len(sizes)), sizes), "text": sample})
            grouped = rows.set_sorted("row").group_by("row", maintain_order=True).agg("text")
            yield grouped["text"].list.join("").str.strip_chars()

    def _write_comments(
        self, cache_key: str, batches: Iterable[pl.Series], description: str = "real comments"
    ) -> CommentFile:
        def write_file(path: Path) -> None:
            next_id = _FIRST_ID
            with path.open("wb") as stream:
                for texts in batches:
                    ids = pl.int_range(next_id, next_id + len(texts), eager=True)
                    stream.write(encode_tsv(pl.DataFrame({"id": ids, "text": texts})))
                    next_id += len(texts)
            require_condition(next_id > _FIRST_ID, "the corpus has no comments")

        path = write_if_missing(self._cache_directory / f"{cache_key}.tsv", write_file)
        return CommentFile(path, description)


def _read_texts(path: Path) -> Iterator[pl.Series]:
    for rows in read_rows(path, Settings()):
        texts = rows.filter(pl.col("reject").is_null())["text"].fill_null("")
        yield texts.str.replace_all(r"\s+", " ").str.strip_chars()


def _compute_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:12]
