from hypothesis import given
from hypothesis import strategies as st

from hotwords.engines.hadoop.task.partitioning import (
    compute_partition,
    list_data_partitions,
    list_partition_keys,
)


def test_partitions_match_the_hadoop_partitioner():
    assert [compute_partition(key, 5) for key in "gh"] == [3, 4]
    assert compute_partition("polygenelubricants", 7) == 0  # Java hashes it to MIN_VALUE.


@given(st.integers(1, 700))
def test_every_partition_has_a_key_and_data_partitions_exclude_3_and_4(reducer_count):
    keys = list_partition_keys(reducer_count)
    assert [compute_partition(key, reducer_count) for key in keys] == list(range(reducer_count))
    assert set(list_data_partitions(reducer_count)) == set(range(reducer_count)) - {3, 4}
