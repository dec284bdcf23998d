import csv
import tempfile
from pathlib import Path

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hotwords
from hotwords.errors import InputError
from hotwords.inputs import ROWS, batches
from hotwords.inputs.ingestion import CONFLICT_REASON, ingest_sources
from hotwords.model.manifest import RowCounts
from hotwords.utils.frame_files import read_batch

# comment_id, topic, text and the reason for a reject.
ROW = st.tuples(
    st.sampled_from(["1", "01", "2", "a", "ab", "b"]),
    st.sampled_from([None, "a", "ab"]),
    st.sampled_from(["", "钢琴", "吉他"]),
    st.sampled_from([None, None, None, "no id"]),
)


def build_frames(rows):
    """Return `rows` in frames of four, with line numbers and without times."""
    records = [
        (line_number, comment_id, topic, None, text, reason)
        for line_number, (comment_id, topic, text, reason) in enumerate(rows, 1)
    ]
    return pl.DataFrame(records, ROWS, orient="row").iter_slices(4)


@given(st.lists(st.lists(ROW, max_size=15), min_size=1, max_size=4), st.integers(20, 400))
def test_every_row_is_accepted_a_duplicate_or_rejected(files, batch_bytes):
    accepted_texts, duplicate_count, expected_rejects = {}, 0, []
    for file_index, rows in enumerate(files):
        for line_number, (comment_id, topic, text, reason) in enumerate(rows, 1):
            if reason or accepted_texts.get((comment_id, topic), text) != text:
                expected_rejects.append((str(file_index), line_number, reason or CONFLICT_REASON))
            elif (comment_id, topic) in accepted_texts:
                duplicate_count += 1
            else:
                accepted_texts[comment_id, topic] = text

    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as directory:
        patch.setattr(batches, "BATCH_BYTES", batch_bytes)
        sources = [(str(index), build_frames(rows)) for index, rows in enumerate(files)]
        result = ingest_sources(sources, Path(directory))
        frames = (read_batch(path, "comment_id", "topic", "text") for path in result.batch_paths)
        assert [row for frame in frames for row in frame.rows()] == [
            (*key, text) for key, text in accepted_texts.items()
        ]
        rejects = result.rejects.read_first_rows(limit=100)
        assert sorted(rejects["file", "line", "reason"].rows()) == expected_rejects
    assert result.row_counts == RowCounts(
        accepted_count=len(accepted_texts),
        duplicate_count=duplicate_count,
        rejected_count=len(expected_rejects),
        read_count=sum(map(len, files)),
    )


def write_input_with_conflicts(valid_count, conflict_count):
    lines = [f"{index}\t钢琴\n" for index in range(valid_count)]
    lines += [f"{index}\t=吉他\n" for index in range(conflict_count)]
    Path("in.tsv").write_text("".join(lines))
    return "in.tsv"


@pytest.mark.parametrize(
    ("valid_count", "conflict_count", "max_ratio"), [(2, 1, None), (198, 2, None), (2, 2, 0.5)]
)
def test_one_reject_or_a_ratio_within_the_limit_succeeds(valid_count, conflict_count, max_ratio):
    path = write_input_with_conflicts(valid_count, conflict_count)
    assert hotwords.extract(path, max_reject_share=max_ratio).height == valid_count


def test_too_many_rejects_fail_and_are_written_with_file_line_and_reason():
    with pytest.raises(InputError, match=r"199 rows read = 197 kept \+ 0 repeated \+ 2 rejected"):
        hotwords.extract(write_input_with_conflicts(197, 2), rejects="rejects.csv")
    assert list(csv.reader(Path("rejects.csv").read_text("utf-8-sig").splitlines())) == [
        ["file", "line", "reason", "comment_id", "text"],
        ["in.tsv", "198", CONFLICT_REASON, "0", "'=吉他"],
        ["in.tsv", "199", CONFLICT_REASON, "1", "'=吉他"],
    ]
