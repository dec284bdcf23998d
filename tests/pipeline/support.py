"""Helpers for tests that depend on modification times."""

import os
import time


def set_file_age(path, hours):
    """Set the mtime of `path`, and of everything below it, to `hours` before now."""
    timestamp = time.time() - hours * 3600
    for file in (path, *path.rglob("*")):
        os.utime(file, (timestamp, timestamp))
