"""A Hive call that times out leaves nothing that delays exit or warns at exit."""

import socket
import subprocess
import sys
from importlib.util import find_spec

import pytest

from tests.support import require_dependency

CONNECT_SCRIPT = """
import os, sys
from pyhive import hive
from hotwords.engines.hadoop.hive_session import open_hive_session
from hotwords.errors import TransientError

try:
    with open_hive_session(lambda: hive.connect("127.0.0.1", {port}), timeout_seconds=0.2):
        pass
except TransientError as error:
    print(error, flush=True)
    {exit_function}(0)
"""


# An Airflow task ends with os._exit, which runs no finalizers.
@pytest.mark.parametrize("exit_function", ["sys.exit", "os._exit"])
def test_process_exits_without_warnings_when_hive_is_unresponsive(exit_function):
    require_dependency(find_spec("pyhive"), "PyHive", "make install EXTRAS=hadoop-cli")
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = CONNECT_SCRIPT.format(port=server.getsockname()[1], exit_function=exit_function)
        command = [sys.executable, "-c", script]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout == "HiveServer2 is down: no response in 0.2 s\n"
