"""The command group, logging, and the exit status."""

import gc
import logging
import signal
import sys

import click

from hotwords.cli import airflow_files, analysis, keywords, learn, maintenance, run
from hotwords.errors import HotwordsError, format_error
from hotwords.utils.allocator import configure_allocator

_COMMAND_MODULES = (airflow_files, analysis, keywords, learn, maintenance, run)


@click.group(
    commands=[
        value
        for module in _COMMAND_MODULES
        for value in vars(module).values()
        if isinstance(value, click.Command)
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="hotwords", message="hotwords %(version)s")
def app() -> None:
    """TF-IDF keywords from Chinese comments.

    Settings come from options, then HOTWORDS_* variables, then hotwords.toml.
    """


class _StderrHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level = f"{record.levelname.lower()}: " if record.levelno > logging.INFO else ""
        print(level + record.getMessage(), file=sys.stderr)  # A progress bar swaps sys.stderr.


def main() -> None:
    configure_allocator()
    log = logging.getLogger("hotwords")
    log.setLevel(logging.INFO)
    log.addHandler(_StderrHandler())
    logging.lastResort = logging.NullHandler()  # Libraries log what they then raise.
    # Unwinding removes temporary files and ends a YARN application.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(prog_name="hotwords")
    except (HotwordsError, OSError, MemoryError) as error:
        log.error("%s", format_error(error))
        sys.exit(1)
    finally:
        gc.freeze()  # Skips the garbage collection at exit.
