"""A HiveServer2 connection whose calls have a timeout and raise HotwordsError."""

import re
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from hotwords.errors import HotwordsError, SettingsError, TransientError

type ExecuteStatement = Callable[[str], list[Any]]

_CLOSE_TIMEOUT_SECONDS = 5


@contextmanager
def open_hive_session(
    connect: Callable[[], Any], timeout_seconds: float
) -> Iterator[ExecuteStatement]:
    connection = _call_with_timeout(connect, timeout_seconds)
    try:
        yield lambda statement: _call_with_timeout(
            partial(_fetch_rows, connection, statement), timeout_seconds
        )
    finally:
        with suppress(HotwordsError):
            _call_with_timeout(connection.close, min(timeout_seconds, _CLOSE_TIMEOUT_SECONDS))


def _call_with_timeout[Result](function: Callable[[], Result], timeout_seconds: float) -> Result:
    """Run `function` on a daemon thread, because PyHive has no timeout.

    A blocked ThreadPoolExecutor prevents exit. multiprocessing's ThreadPool starts a resource
    tracker process, which reports leaked semaphores if the process ends with `os._exit`.
    """
    future: Future[Result] = Future()

    def resolve_future() -> None:
        try:
            future.set_result(function())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=resolve_future, daemon=True).start()
    with _translate_hive_errors(timeout_seconds):
        return future.result(timeout_seconds)


def _fetch_rows(connection: Any, statement: str) -> list[Any]:
    cursor = connection.cursor()
    cursor.execute(statement)
    return list(cursor.fetchall()) if cursor.description else []


@contextmanager
def _translate_hive_errors(timeout_seconds: float) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise TransientError(f"HiveServer2 is down: no response in {timeout_seconds:g} s") from None
    except HotwordsError:
        raise
    except Exception as error:
        status = getattr(next(iter(error.args), None), "status", None)
        message = str(getattr(status, "errorMessage", None) or error).partition("\n")[0][:400]
        # The server's message is the only indication of an authorization failure.
        if re.search("Permission denied|AccessControl|validating the login", message):
            raise SettingsError(f"Hive denied access: {message}") from None
        state = "failed" if status else "is down"
        raise TransientError(f"HiveServer2 {state}: {message}") from None
