from datetime import date

import duckdb
import polars as pl
import pytest

import hotwords
from hotwords.inputs import batches
from tests.engines.suite import DAY, EngineSuite
from tests.support import write_inbox_file


class TestLocalEngine(EngineSuite):
    @pytest.fixture(params=[500, batches.BATCH_BYTES], ids=["many batches", "one batch"])
    def read_table(self, request, home, monkeypatch):
        monkeypatch.setattr(batches, "BATCH_BYTES", request.param)
        return lambda name: pl.read_parquet(home / "warehouse" / name).filter(dt=DAY).drop("dt")


def test_duckdb_reads_the_published_files(home):
    for day, texts in {"2025-06-01": ["钢琴", "吉他"], "2025-06-02": ["夏天的"]}.items():
        write_inbox_file(home, day, texts)
        hotwords.run(day)
    files = f"'{home}/warehouse/comment_keywords/*/*.parquet'"
    assert duckdb.sql(f"SELECT dt, word FROM {files} WHERE rank <= 10 ORDER BY ALL").fetchall() == [
        (date(2025, 6, 1), "吉他"),
        (date(2025, 6, 1), "钢琴"),
        (date(2025, 6, 2), "夏天"),
    ]
