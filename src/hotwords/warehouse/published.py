"""Reading published days, always through the attempt that the table `runs` names."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import msgspec
import polars as pl

from hotwords.engines.job_output import WORDS_PART
from hotwords.engines.protocol import Engine, ReadPart
from hotwords.errors import HotwordsError, VerifyError
from hotwords.model.attempt import PUBLISHING_MARKER, TABLE_FILE, Attempt, get_partition_path
from hotwords.model.manifest import Manifest, RowCounts, ScoringConfig
from hotwords.model.part_files import decode_word_frequencies
from hotwords.model.tables import FORMAT_VERSION
from hotwords.text.lexicon import Lexicon
from hotwords.text.segmentation import get_segmenter
from hotwords.tfidf import FIRST_VERSION_WITH_PHRASES
from hotwords.tfidf.scores import Keywords
from hotwords.tfidf.weightings import WEIGHTINGS
from hotwords.utils.frame_files import scan_parquet
from hotwords.warehouse import attempts


class Tokenization(NamedTuple):
    """What determines the tokens of a text. Days with equal values have comparable counts."""

    algorithm_version: int
    dictionary_digest: str
    synonyms_digest: str
    is_refined: bool


def get_tokenization(config: ScoringConfig) -> Tokenization:
    is_refined = (
        config.algorithm_version >= FIRST_VERSION_WITH_PHRASES
        and WEIGHTINGS[config.weighting].extracts_phrases
    )
    return Tokenization(
        config.algorithm_version, config.dictionary_digest, config.synonyms_digest, is_refined
    )


@dataclass(frozen=True)
class Warehouse:
    engine: Engine

    def list_candidate_days(self) -> list[date]:
        """Return the published days and those whose first publish was interrupted, oldest first."""
        return attempts.list_day_directories(self.engine.store, "warehouse/runs", "dt=")

    def find_day(self, day: date) -> PublishedDay | None:
        content = self.engine.store.read_bytes(get_partition_path("runs", day))
        if content is None:
            return None
        table = pl.read_parquet(content)
        run = table.drop("topics", strict=False).row(0, named=True)
        if run["format_version"] > FORMAT_VERSION:
            raise HotwordsError(
                f"{day} was published by a newer hotwords, in format {run['format_version']}; "
                "upgrade this one"
            )
        topics = table["topics"][0].struct.unnest()
        return PublishedDay(self, Attempt(day, run["attempt"]), run, topics)

    def require_day(self, day: date | None) -> PublishedDay:
        """Return `day`, or the latest published day for None."""
        if day and (published := self.find_day(day)):
            return published
        latest = next(filter(None, map(self.find_day, reversed(self.list_candidate_days()))), None)
        if latest is None:
            raise HotwordsError(
                f"no day is published in {self.engine.store.get_location('warehouse')}; "
                f"run `hotwords run --day {day or 'YYYY-MM-DD'}`"
            )
        if day:
            raise HotwordsError(f"{day} is not published; the latest day is {latest.day}")
        return latest

    def find_interrupted_publish(self, day: date, current: PublishedDay | None) -> Attempt | None:
        """Return the attempt that some tables may show although `runs` still names `current`."""
        store = self.engine.store
        for attempt in reversed(
            attempts.list_attempts(store, day, current.attempt if current else None)
        ):
            if attempts.has_marker(store, attempt, PUBLISHING_MARKER):
                return attempt
        return None


@dataclass(frozen=True)
class PublishedDay:
    warehouse: Warehouse
    attempt: Attempt
    run: dict[str, Any]  # The row of `runs`, without `topics`.
    topics: pl.DataFrame = field(compare=False)  # topic, comments, distinct_texts; largest first

    @property
    def day(self) -> date:
        return self.attempt.day

    @property
    def row_counts(self) -> RowCounts:
        return RowCounts(
            *(self.run[name] for name in ("kept", "repeated", "rejected", "rows_read"))
        )

    @property
    def comment_count(self) -> int:
        return self.row_counts.accepted_count

    @cached_property
    def scoring_config(self) -> ScoringConfig:
        return msgspec.json.decode(self.run["settings"], type=ScoringConfig)

    @cached_property
    def manifest(self) -> Manifest:
        return attempts.read_manifest(self.warehouse.engine.store, self.attempt)

    @cached_property
    def lexicon(self) -> Lexicon:
        return attempts.read_lexicon_snapshot(self.warehouse.engine.store, self.attempt)

    @property
    def tokenization(self) -> Tokenization:
        return get_tokenization(self.scoring_config)

    def list_words(self, texts: pl.Series) -> pl.Series:
        """Return each text's tokens as a list, segmented like this day's comments."""
        return get_segmenter(self.lexicon).list_words(texts, refine=self.tokenization.is_refined)

    def read_word_frequencies(self) -> pl.DataFrame:
        """Return what the day was scored with, including any phrases and usage statistics."""
        store = self.warehouse.engine.store
        path = self.attempt.get_output_path("document_frequency", WORDS_PART)
        content = store.read_bytes(path)
        if content is None:
            raise VerifyError(
                f"{store.get_location(path)} is missing; "
                f"run `hotwords run --day {self.day} --force`"
            )
        return decode_word_frequencies(content, self.tokenization.is_refined)

    def read_table(self, name: str, predicate: pl.Expr | bool = True) -> pl.DataFrame:
        """Return the matching rows of `word_stats` or `topic_words`."""
        path = self.attempt.get_table_path(name, TABLE_FILE)
        with self.warehouse.engine.store.fetch_file(path) as local_path:
            return scan_parquet(local_path).filter(predicate).collect()

    def list_comment_parts(self) -> list[ReadPart]:
        """Return a reader for each part of the table `comments`, in input order."""
        return self.warehouse.engine.list_comment_parts(self.attempt)

    def read_keywords(self) -> Iterator[Keywords]:
        return self.warehouse.engine.read_keywords(self.attempt)
