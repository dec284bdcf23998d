import polars as pl
import pytest

from hotwords.inputs import ROWS, read_rows
from hotwords.settings import Settings


@pytest.fixture
def read_content(tmp_path):
    """Return a function that writes `content` to a file and returns its rows."""

    def read_content(content, name="upload", need_time=False, **settings):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        frames = list(read_rows(path, Settings(**settings), name=name, need_time=need_time))
        assert all(frame.schema == ROWS and frame.height for frame in frames)
        rows = pl.concat([ROWS.to_frame(), *frames])
        comments = rows.filter(pl.col("reject").is_null())
        assert comments["comment_id"].null_count() == comments["text"].null_count() == 0
        return rows

    return read_content


@pytest.fixture
def read_pairs(read_content):
    """Like `read_content`, but return (id, text) for a comment and (line, reason) for a reject."""

    def read_pairs(content, *args, **settings):
        return [
            (row["line"], row["reject"]) if row["reject"] else (row["comment_id"], row["text"])
            for row in read_content(content, *args, **settings).iter_rows(named=True)
        ]

    return read_pairs
