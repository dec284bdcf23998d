"""A thread pool for work that polars or the network does without the GIL."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

# Polars already uses all cores within a call, so these threads only overlap its serial phases.
_THREAD_COUNT = min(os.process_cpu_count() or 1, 8)


def map_in_threads[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Yield the results in order, with a bounded number of items and results in memory."""
    with ThreadPoolExecutor(_THREAD_COUNT) as executor:
        yield from executor.map(function, items, buffersize=_THREAD_COUNT)
