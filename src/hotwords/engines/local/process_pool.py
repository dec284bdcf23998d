"""Worker processes for segmentation, which holds the GIL."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any, Self

from hotwords.errors import TransientError
from hotwords.utils.allocator import ALLOCATOR_ENVIRONMENT, configure_allocator

# Input smaller than this runs in-process, because worker startup exceeds the segmentation time.
_MIN_BYTES_FOR_WORKERS = 6_000_000
# One process reads the input, and cannot supply more workers than this.
_MAX_WORKERS = 16


class LazyProcessPool:
    """Runs functions in-process until `start_if_worthwhile` starts the workers."""

    def __init__(self, worker_count: int | None, preload_modules: tuple[str, ...]) -> None:
        self._worker_count = worker_count
        self._preload_modules = preload_modules
        self._executor: Any = None

    def start_if_worthwhile(self, text_bytes: int) -> None:
        if self._executor or text_bytes < _MIN_BYTES_FOR_WORKERS or self._worker_count == 1:
            return
        # Unlike multiprocessing, loky neither forks polars' threads nor re-runs the user's script.
        import loky

        self._executor = loky.ProcessPoolExecutor(
            self._worker_count or min(loky.cpu_count(), _MAX_WORKERS),
            initializer=_initialize_worker,
            initargs=(os.getpid(), self._preload_modules),
            env=ALLOCATOR_ENVIRONMENT | {"POLARS_MAX_THREADS": "1"},
        )
        self._executor.submit(int)  # The first submission starts the processes.

    def submit_call[Result](
        self, function: Callable[..., Result], *arguments: Any
    ) -> Callable[[], Result]:
        """Return a callable that waits for the result or, without workers, computes it."""
        if self._executor is None:
            return partial(function, *arguments)
        with _translate_worker_exit():
            future: Future[Result] = self._executor.submit(function, *arguments)
        return _translate_worker_exit()(future.result)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._executor:
            self._executor.shutdown(kill_workers=True)


@contextmanager
def _translate_worker_exit() -> Iterator[None]:
    try:
        yield
    except BrokenExecutor as error:
        raise TransientError("a worker process was killed, possibly out of memory") from error


def _initialize_worker(parent_pid: int, preload_modules: tuple[str, ...]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
    threading.Thread(target=_exit_with_parent, args=(parent_pid,), daemon=True).start()
    configure_allocator()
    for name in preload_modules:
        import_module(name)


def _exit_with_parent(parent_pid: int) -> None:
    while os.getppid() == parent_pid:
        time.sleep(0.5)
    os._exit(1)
