"""Parsing the output of Hadoop's client and containers, which is their only interface."""

import re
from collections import deque
from enum import Enum, auto
from typing import NamedTuple

_LOG_PREFIX = re.compile(r"^[\d/-]{8,10} [\d:,]+ (?:INFO|WARN|ERROR) \S+: ")
_TRACEBACK = re.compile(r"^Traceback \(most recent call last\):\n(?: .*\n)+(\S.*)", re.MULTILINE)
_PROGRESS = re.compile(
    r"url to track|Running job|uber mode| map \d+%|completed successfully|failed with state|Task Id"
)
_CONNECTION_RETRY = re.compile("Retrying connect|Failing over")
_SUBMISSION_DENIED = re.compile("queue|Permission denied|resource request")
_SUMMARY_COUNTER = re.compile(r"(Map|Reduce) .*records|(Launched|Failed) .*tasks|^[a-z]+$")


class LogEvent(NamedTuple):
    """A line that an operator should see."""

    text: str
    is_connection_retry: bool


class FailureType(Enum):
    PYTHON_NOT_FOUND = auto()
    SUBMISSION_DENIED = auto()
    KILLED = auto()
    OTHER = auto()


# In order of relevance. Each match is the message.
_FAILURE_PATTERNS = (
    (r"Cannot run program.*", FailureType.PYTHON_NOT_FOUND),
    (r"Container .* is running .*beyond .*", FailureType.OTHER),
    (r"Error [Ll]aunching job.*", FailureType.OTHER),
    (r"failed with state KILLED.*", FailureType.KILLED),
    (r".*(?:Error|Exception)\b.*", FailureType.OTHER),
    (r"failed with state.*", FailureType.OTHER),
    (r".+", FailureType.OTHER),
)


class ClientFailure(NamedTuple):
    message: str
    type: FailureType


class ClientLog:
    """The state accumulated from the client's lines."""

    def __init__(self) -> None:
        self.application_id: str | None = None
        self.tracking_url: str | None = None
        self.is_local_mode = False
        self.counters: dict[tuple[str, str], int] = {}
        self._counter_group = ""
        self._recent_lines: deque[str] = deque(maxlen=200)

    def parse_line(self, line: str) -> LogEvent | None:
        text = _LOG_PREFIX.sub("", line.rstrip())
        if match := re.fullmatch(r"\t\t(.+)=(\d+)", text):
            self.counters[self._counter_group, match[1]] = int(match[2])
            return None
        if re.fullmatch(r"\t(?!at |\.\.\. )\S.*", text):
            self._counter_group = text.strip()
        elif text and not text.startswith(("\t", " ", "OpenJDK", "WARNING: ")):
            self._recent_lines.append(text)
        if match := re.search(r"Submitted application (application_\d+_\d+)", text):
            self.application_id = match[1]
        if match := re.search(r"url to track the job: (\S+)", text):
            self.tracking_url = match[1]
        # Without any configuration, the client also fails to resolve hdfs:///.
        if re.search(r"job_local\d|LocalJobRunner|Incomplete HDFS URI", text):
            self.is_local_mode = True
        if _CONNECTION_RETRY.search(text):
            return LogEvent(text.partition(". Already tried")[0], is_connection_retry=True)
        return LogEvent(text, is_connection_retry=False) if _PROGRESS.search(text) else None

    def extract_failure(self) -> ClientFailure:
        """Return the most relevant error line, and its classification."""
        for pattern, failure_type in _FAILURE_PATTERNS:
            for line in reversed(self._recent_lines):
                if match := re.search(pattern, line):
                    if not self.application_id and _SUBMISSION_DENIED.search(match[0]):
                        return ClientFailure(match[0][:400], FailureType.SUBMISSION_DENIED)
                    return ClientFailure(match[0][:400], failure_type)
        return ClientFailure("the client printed nothing", FailureType.OTHER)

    def format_counters(self) -> str:
        return ", ".join(
            f"{name}={value:,}"
            for (_, name), value in self.counters.items()
            if _SUMMARY_COUNTER.search(name)
        )


def extract_python_exception(container_logs: str) -> str | None:
    """Return the last exception, except BrokenPipeError, which follows from another failure."""
    exceptions = [line for line in _TRACEBACK.findall(container_logs) if "BrokenPipe" not in line]
    fatal = re.findall(r"^(?:SyntaxError|Fatal Python error): .*", container_logs, re.MULTILINE)
    return str((exceptions or fatal)[-1]) if exceptions or fatal else None
