"""Errors whose message is written for the user."""


class HotwordsError(Exception):
    """A failure that a retry does not resolve, unless it is a `TransientError`."""


class SettingsError(HotwordsError):
    """A setting or option is invalid."""


class InputError(HotwordsError):
    """The input files are invalid."""


class NoInputError(InputError):
    """The input contains no comments."""


class LossError(InputError):
    """Publishing would drop comments that are currently published."""


class VerifyError(HotwordsError):
    """A stage's output is missing or inconsistent."""


class TransientError(HotwordsError):
    """A service, disk or process failed, so a retry may succeed."""


class JobError(HotwordsError):
    """A mapper or reducer raised an exception or could not start."""


def format_error(error: BaseException) -> str:
    """Return the message for an operator, without a traceback."""
    if isinstance(error, HotwordsError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return f"{type(error).__name__}: {error}"
