"""Process identifiers from which another process on the same host can detect an exit."""

import os
import socket
from pathlib import Path

import psutil


def _get_host_id() -> str:
    # Containers may share a host name while they have separate PID namespaces.
    return f"{socket.gethostname()}/{Path('/proc/self/ns/pid').resolve().name}"


def get_process_id() -> str:
    return f"{_get_host_id()} {os.getpid()}"


def has_exited(process_id: str) -> bool:
    """Return False for a process on another host, whose state is unknown."""
    host_id, _, pid = process_id.rpartition(" ")
    return host_id == _get_host_id() and not psutil.pid_exists(int(pid))
