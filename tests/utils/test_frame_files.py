import errno
import io
from pathlib import Path

import polars as pl
import pytest

from hotwords.errors import VerifyError
from hotwords.utils.frame_files import write_parquet

FULL_DEVICE = Path("/dev/full")


def build_batch(row_count):
    """Return `row_count` incompressible values."""
    return pl.select(value=pl.int_range(row_count).hash())


def test_batches_are_written_in_order():
    batch, stream = build_batch(10), io.BytesIO()
    write_parquet(batch.iter_slices(3), batch.schema, stream)
    assert pl.read_parquet(stream.getvalue()).equals(batch)


@pytest.mark.parametrize("row_count", [1, 500_000], ids=["on close", "on write"])
def test_full_disk_raises_the_original_os_error(row_count):
    batch = build_batch(row_count)
    with pytest.raises(OSError, match="No space left") as raised:
        write_parquet([batch], batch.schema, FULL_DEVICE)
    assert raised.value.errno == errno.ENOSPC


def test_full_disk_under_an_unbuffered_stream_raises_the_original_os_error():
    # Closing a buffered file raises ENOSPC again, which would mask an error that polars wrapped.
    batch = build_batch(500_000)
    with (
        FULL_DEVICE.open("wb", buffering=0) as stream,
        pytest.raises(OSError, match="No space left") as raised,
    ):
        write_parquet([batch], batch.schema, stream)
    assert raised.value.errno == errno.ENOSPC


@pytest.mark.parametrize("batch_count", [0, 2])
@pytest.mark.parametrize("error_type", [VerifyError, OSError, KeyboardInterrupt])
def test_error_from_the_batches_is_raised_unchanged(error_type, batch_count):
    batch, error = build_batch(10), error_type("from the batches")

    def iterate_batches():
        yield from [batch] * batch_count
        raise error

    with pytest.raises(error_type) as raised:
        write_parquet(iterate_batches(), batch.schema, Path("out.parquet"))
    assert raised.value is error
