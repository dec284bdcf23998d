"""Benchmark failures."""


class BenchmarkError(Exception):
    """A command failed, or its output is incorrect."""


def require_condition(condition: object, message: str) -> None:
    if not condition:
        raise BenchmarkError(message)
