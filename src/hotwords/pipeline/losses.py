"""Refusing a rerun that would drop published comments."""

from collections.abc import Iterable

import polars as pl

from hotwords.errors import LossError
from hotwords.inputs.deduplication import hash_comment_keys
from hotwords.model.manifest import ManifestFile, ScoringConfig
from hotwords.warehouse.published import PublishedDay


def require_no_loss(
    published: PublishedDay,
    files: list[ManifestFile],
    config: ScoringConfig,
    comments: Iterable[pl.DataFrame],
) -> None:
    """Raise LossError unless `comments`, read from `files`, include all of `published`."""
    digests = {file.digest for file in files}
    changed_names = [file.name for file in published.manifest.files if file.digest not in digests]
    if not changed_names and published.scoring_config.columns == config.columns:
        return
    # An edited file may correct a comment's text, but another file may not reuse its id.
    is_edit = {file.name for file in files}.issuperset(changed_names)
    identity = ["key"] if is_edit else ["key", "text"]
    old = _hash_comments(read_part() for read_part in published.list_comment_parts())
    new = _hash_comments(comments)
    dropped = old.join(new, identity, how="anti")["text"].value_counts(name="dropped")
    added = new.join(old, identity, how="anti")["text"].value_counts(name="added")
    # A text under a new id is not lost: generated ids change whenever their file does.
    lost_count = (
        dropped.join(added, "text", how="left")
        .select((pl.col("dropped").cast(pl.Int64) - pl.col("added").fill_null(0)).clip(0).sum())
        .item()
    )
    if lost_count:
        reason = "the column settings changed"
        if changed_names:
            reason = f"removed or changed: {', '.join(changed_names[:5])}"
        raise LossError(
            f"this run would lose {lost_count:,} of the {published.comment_count:,} comments "
            f"published for {published.day} ({reason}). Restore the files, or use --force "
            "(in Airflow, the force param)"
        )


def _hash_comments(parts: Iterable[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(pl.DataFrame([hash_comment_keys(part), part["text"].hash()]) for part in parts)
