import pytest

import hotwords
from hotwords.errors import TransientError
from hotwords.pipeline import stage
from tests.engines.suite import DAY
from tests.support import write_inbox_file


def test_subdirectories_are_read_unless_temporary(home):
    write_inbox_file(home, f"{DAY}/song-a", {1: "钢琴"})
    write_inbox_file(home, f"{DAY}/_temporary", {2: "吉他"})
    hotwords.run(DAY)
    assert hotwords.show()["word"].to_list() == ["钢琴"]


def test_file_modified_during_the_read_fails_the_attempt(home, monkeypatch):
    input_path, read_rows = write_inbox_file(home, DAY, ["钢琴"]), stage.read_rows

    def read_rows_then_append(*arguments, **options):
        yield from read_rows(*arguments, **options)
        input_path.write_text("1\t钢琴\n2\t吉他\n")

    monkeypatch.setattr(stage, "read_rows", read_rows_then_append)
    with pytest.raises(TransientError, match=r"comments\.tsv changed while it was read"):
        hotwords.run(DAY)
