"""Time hotwords against its peers, verify its output, and print a Markdown table."""

import argparse
import signal
import sys
import tempfile
from collections.abc import Collection
from functools import partial
from pathlib import Path

from benchmarks import table
from benchmarks.context import BenchmarkContext
from benchmarks.corpus import Corpus
from benchmarks.errors import BenchmarkError
from benchmarks.groups import GROUPS, hadoop
from hotwords import HotwordsError


def parse_names(text: str, choices: Collection[str]) -> list[str]:
    names = list(dict.fromkeys(text.split(",")))
    if not set(names) <= set(choices):
        raise argparse.ArgumentTypeError(f"invalid value {text!r}: choose from {','.join(choices)}")
    return names


def parse_path(text: str) -> Path:
    # Not resolve(): a virtual environment's python is a symbolic link.
    return Path(text).expanduser().absolute()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    add_path_argument = partial(parser.add_argument, type=parse_path)
    add_path_argument("corpus", help="real comments, in any format that hotwords reads")
    add_path_argument("--small", metavar="FILE", help="a small day; default: the corpus's start")
    add_path_argument("--work", metavar="DIR", help="cache the generated inputs here")
    add_path_argument("--peers", metavar="DIR", default=Path(__file__).with_name("peers"))
    add_path_argument("--spark-python", metavar="PATH", help="a Python that has PySpark")
    for option, choices in {"--only": GROUPS, "--hadoop-sizes": hadoop.SIZES}.items():
        parser.add_argument(
            option,
            type=partial(parse_names, choices=choices),
            default=list(choices),
            help=f"any of {','.join(choices)}",
        )
    parser.add_argument("--scale", type=float, default=1.0, help="scale all sizes but --small's")
    parser.add_argument("--seed", type=int, default=1, help="for the synthetic comments")
    parser.add_argument("--repeat", type=int, default=3, help="report the best of this many runs")
    options = parser.parse_args()
    if options.scale <= 0:
        parser.error(f"invalid --scale {options.scale:g}: expected a number above 0")
    if options.repeat < 1:
        parser.error(f"invalid --repeat {options.repeat}: expected 1 or more")
    if options.seed < 0:
        parser.error(f"invalid --seed {options.seed}: expected 0 or more")
    return options


def run_benchmarks(options: argparse.Namespace) -> None:
    if options.work:
        options.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="bench-", dir=options.work) as temporary_root:
        cache_directory = options.work or Path(temporary_root)
        corpus = Corpus(options.corpus, options.small, cache_directory, options.scale, options.seed)
        print(table.format_header(options.corpus, options.seed, options.repeat), flush=True)
        for name in options.only:
            with tempfile.TemporaryDirectory(prefix=f"{name}-", dir=temporary_root) as directory:
                for row in GROUPS[name](BenchmarkContext(corpus, Path(directory), options)):
                    print(row, flush=True)


def main() -> None:
    # SIGTERM raises KeyboardInterrupt, so that the temporary directories are deleted.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        run_benchmarks(parse_options())
    except (BenchmarkError, HotwordsError, OSError) as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
