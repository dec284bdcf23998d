import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hotwords.engines.hadoop.submit.job_options import UBER_BYTES, UBER_IN_MEMORY_BYTES, plan_job
from hotwords.engines.hadoop.task.environment import DATA_PARTITION_COUNT_OPTION
from hotwords.engines.hadoop.task.partitioning import list_data_partitions
from hotwords.model.attempt import JOB_NAMES

UBER_OPTION = "mapreduce.job.ubertask.enable"


@pytest.mark.parametrize(
    ("input_bytes", "expected_counts"), [(10, [4, 5, 1]), (7_000_000_000, [30, 30, 30])]
)
def test_reducer_count_depends_on_input_size(input_bytes, expected_counts):
    assert [plan_job(job, input_bytes, None)[0] for job in JOB_NAMES] == expected_counts


@pytest.mark.parametrize("job", JOB_NAMES)
@given(input_bytes=st.integers(UBER_IN_MEMORY_BYTES + 1, UBER_BYTES))
@example(input_bytes=UBER_IN_MEMORY_BYTES + 1)
@example(input_bytes=UBER_BYTES)
def test_uber_job_larger_than_memory_sends_all_data_to_the_last_reducer(job, input_bytes):
    reducer_count, options = plan_job(job, input_bytes, None)
    assert options[UBER_OPTION] is True
    used_partitions = list_data_partitions(reducer_count)[-options[DATA_PARTITION_COUNT_OPTION] :]
    assert used_partitions == [reducer_count - 1]


@pytest.mark.parametrize("job", JOB_NAMES)
@pytest.mark.parametrize(
    ("requested_reducers", "max_uber_bytes"),
    [(None, UBER_BYTES), (5, UBER_IN_MEMORY_BYTES), (9, UBER_IN_MEMORY_BYTES)],
)
@given(excess_bytes=st.integers(1, 10**9))
@example(excess_bytes=1)
def test_uber_mode_has_a_size_limit(job, requested_reducers, max_uber_bytes, excess_bytes):
    assert plan_job(job, max_uber_bytes, requested_reducers)[1][UBER_OPTION] is True
    assert UBER_OPTION not in plan_job(job, max_uber_bytes + excess_bytes, requested_reducers)[1]


@given(st.sampled_from(JOB_NAMES), st.integers(1, 10**9), st.integers(5, 9))
def test_requested_reducer_count_is_used(job, input_bytes, requested_reducers):
    assert plan_job(job, input_bytes, requested_reducers)[0] == requested_reducers
