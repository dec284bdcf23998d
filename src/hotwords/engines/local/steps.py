"""The three steps over batch files. Memory holds a few batches and the vocabulary."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl

from hotwords.engines.local.process_pool import LazyProcessPool
from hotwords.text.lexicon import Lexicon
from hotwords.tfidf.document_frequencies import (
    Frequencies,
    FrequencyAccumulator,
    count_frequencies,
    count_word_frequencies,
    merge_frequencies,
    prune_rare_phrases,
)
from hotwords.tfidf.scores import Keywords, Scorer
from hotwords.tfidf.term_counts import TermCounts, compute_duplicate_levels, count_terms
from hotwords.utils.frame_files import read_batch
from hotwords.utils.threads import map_in_threads

type CountTerms = Callable[[pl.DataFrame], TermCounts]


class TermCounter:
    """Step 1: writes the term counts of each submitted batch to a file in `output_directory`."""

    def __init__(self, pool: LazyProcessPool, output_directory: Path, count: CountTerms) -> None:
        self.comment_count = self.entry_count = 0
        self._pool = pool
        self._output_directory = output_directory
        self._count = count
        self._pending: dict[Path, tuple[Path, Callable[[], tuple[int, int]]]] = {}
        self._submitted_bytes = 0

    def submit_batch(self, batch_path: Path) -> None:
        # The size of a pipe or a compressed file is known only as it is read.
        self._submitted_bytes += batch_path.stat().st_size
        self._pool.start_if_worthwhile(self._submitted_bytes)
        counts_path = self._output_directory / f"counts-{len(self._pending):06}.arrow"
        get_sizes = self._pool.submit_call(_count_batch, batch_path, counts_path, self._count)
        self._pending[batch_path] = counts_path, get_sizes

    def iterate_counts(self, row_masks: Mapping[Path, pl.Series] = {}) -> Iterator[Path]:
        """Yield each count file when it is complete, filtered by its batch's mask if it has one."""
        for batch_path, (counts_path, get_sizes) in self._pending.items():
            comment_count, entry_count = get_sizes()
            if batch_path in row_masks:
                counts = _read_counts(counts_path).filter_comments(row_masks[batch_path])
                comment_count, entry_count = _write_counts(counts, counts_path)
            self.comment_count += comment_count
            self.entry_count += entry_count
            yield counts_path

    @property
    def counts_paths(self) -> list[Path]:
        return [counts_path for counts_path, _ in self._pending.values()]


@contextmanager
def open_term_counter(
    output_directory: Path,
    lexicon: Lexicon,
    weighting_name: str,
    worker_count: int | None,
    expected_bytes: int,
    *,
    with_signatures: bool = False,
    keywords_only: bool = False,
) -> Iterator[TermCounter]:
    with LazyProcessPool(worker_count, preload_modules=("rjieba", __name__)) as pool:
        pool.start_if_worthwhile(expected_bytes)
        count = partial(
            count_terms,
            lexicon=lexicon,
            weighting_name=weighting_name,
            with_signatures=with_signatures,
            keywords_only=keywords_only,
        )
        yield TermCounter(pool, output_directory, count)


def _count_batch(batch_path: Path, counts_path: Path, count: CountTerms) -> tuple[int, int]:
    comments = read_batch(batch_path, "comment_id", "topic", "text")
    return _write_counts(count(comments), counts_path)


def _write_counts(counts: TermCounts, path: Path) -> tuple[int, int]:
    """Return the comment count and the entry count."""
    # The three frames differ in height, so each is stored as one cell.
    cells = [frame.to_struct(name).implode() for name, frame in counts._asdict().items()]
    pl.DataFrame(cells).write_ipc(path)
    return counts.comments.height, counts.token_entry_count


def _read_frames(path: Path, *names: str) -> list[pl.DataFrame]:
    cells = read_batch(path, *names)
    return [cells[name].explode().struct.unnest() for name in names]


def _read_counts(path: Path) -> TermCounts:
    return TermCounts(*_read_frames(path, *TermCounts._fields))


def sum_word_frequencies(
    counts_paths: Iterable[Path], on_words: Callable[[pl.Series], None]
) -> pl.DataFrame:
    """Step 2 for `extract`, while the workers count later batches. `on_words` gets the tokens."""

    def count_batch(path: Path) -> pl.DataFrame:
        counts = _read_counts(path)
        on_words(counts.terms["word"].filter(~counts.terms["is_phrase"]))
        return count_word_frequencies(counts)

    return FrequencyAccumulator(map(count_batch, counts_paths)).compute_sums()


def sum_day_frequencies(counts_paths: Sequence[Path]) -> Frequencies:
    """Step 2 for a day, whose counts have signatures."""

    def read_hashes(path: Path) -> pl.DataFrame:
        return _read_frames(path, "comments")[0].select("signature", pl.col("topic").hash())

    hashes = list(map_in_threads(read_hashes, counts_paths))
    duplicate_levels = compute_duplicate_levels(*pl.concat(hashes))
    offsets = pl.Series([0, *map(len, hashes)]).cum_sum()

    def count_batch(index: int) -> Frequencies:
        counts = _read_counts(counts_paths[index])
        levels = duplicate_levels[offsets[index] : offsets[index + 1]]
        return count_frequencies(counts._replace(comments=counts.comments.with_columns(levels)))

    sums = merge_frequencies(map_in_threads(count_batch, range(len(counts_paths))))
    return sums._replace(words=prune_rare_phrases(sums.words, sums.comment_count))


def score_batches[Result](
    counts_paths: Iterable[Path],
    scorer: Scorer,
    transform: Callable[[Keywords], Result],
    *,
    keywords_only: bool = False,
) -> Iterator[Result]:
    """Step 3: score each batch and yield the result of `transform`, in order."""

    def score_file(path: Path) -> Result:
        return transform(scorer.score_batch(_read_counts(path), keywords_only=keywords_only))

    return map_in_threads(score_file, counts_paths)
