"""Finding rows whose topic and id occurred earlier, with only their hashes in memory."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from hotwords.utils.frame_files import read_batch


def hash_comment_keys(comments: pl.DataFrame, seed: int = 0) -> pl.Series:
    return comments.select("topic", "comment_id").hash_rows(seed).alias("key")


def find_duplicates(
    batch_paths: Sequence[Path], batch_keys: Sequence[pl.Series]
) -> Iterator[tuple[Path, pl.DataFrame]]:
    """Yield each batch with duplicates: their `row`, and `is_conflict` if the text differs."""
    if not batch_paths:
        return
    sorted_keys = pl.concat(batch_keys).sort()
    shared_keys = sorted_keys.filter(sorted_keys == sorted_keys.shift()).unique(maintain_order=True)
    del sorted_keys
    if shared_keys.is_empty():
        return

    # Only the candidates are read again. A second hash separates duplicates from collisions.
    candidates = []
    for batch_index, (path, keys) in enumerate(zip(batch_paths, batch_keys, strict=True)):
        groups = shared_keys.search_sorted(keys).clip(0, len(shared_keys) - 1)
        rows = (shared_keys.gather(groups) == keys).arg_true()
        if len(rows):
            comments = read_batch(path, "topic", "comment_id", "text")[rows]
            columns = {
                "group": groups.gather(rows),
                "key": hash_comment_keys(comments, seed=1),
                "row": rows,
                "text": comments["text"].hash(),
            }
            candidates.append(pl.DataFrame(columns).with_columns(batch=pl.lit(batch_index)))
    identity = ["group", "key"]
    duplicates = (
        pl.concat(candidates)
        .with_columns(is_conflict=pl.col("text") != pl.col("text").first().over(identity))
        .filter(~pl.struct(identity).is_first_distinct())
    )
    for (batch_index,), batch_duplicates in duplicates.group_by("batch", maintain_order=True):
        yield batch_paths[batch_index], batch_duplicates.select("row", "is_conflict")
