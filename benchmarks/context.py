"""The context of a benchmark group: the corpus, a temporary directory, and common commands."""

import argparse
import json
import os
import shutil
import sys
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Self

from benchmarks import timing
from benchmarks.checks import check_ids, check_keywords
from benchmarks.corpus import CommentFile, Corpus
from benchmarks.errors import require_condition
from benchmarks.timing import Command

DAY = date(2025, 6, 30)
# The peers and `check_keywords` compute the classic formula, whatever hotwords' default is.
CLASSIC_WEIGHTING = "share"
_BIN_DIRECTORY = Path(sys.executable).parent


@dataclass
class BenchmarkContext:
    corpus: Corpus
    directory: Path  # The commands' working directory and HOTWORDS_HOME.
    options: argparse.Namespace
    variables: dict[str, str] = field(default_factory=dict)

    def with_variables(self, **variables: str) -> Self:
        return replace(self, variables=self.variables | variables)

    def build_command(self, label: str, *arguments: str | Path) -> Command:
        """Return a command whose environment has `variables` and none of the user's settings."""
        environment = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("HOTWORDS_", "AIRFLOW_"))
        }
        environment["HOTWORDS_HOME"] = str(self.directory)
        environment["PATH"] = f"{_BIN_DIRECTORY}{os.pathsep}{os.environ['PATH']}"
        return Command(label, arguments, self.directory, environment | self.variables)

    def time_commands(self, *commands: Command, measure_memory: bool = False) -> None:
        timing.time_commands(commands, self.options.repeat, measure_memory=measure_memory)

    def run_untimed(self, *arguments: str | Path) -> str:
        """Run a setup or verification command, and return its stdout."""
        command = self.build_command("", *arguments)
        command.run()
        return command.stdout

    def delete_directories(self, *names: str) -> None:
        for name in names:
            shutil.rmtree(self.directory / name, ignore_errors=True)

    def build_extract_command(
        self,
        comments: CommentFile,
        *options: str | Path,
        input_path: Path | None = None,
        variant: str = "",
    ) -> tuple[Command, Path]:
        """Return `extract --all-words` and its output path.

        `input_path` contains `comments` in another format. `variant` is appended to the label.
        """
        description = f"{comments} {variant}".rstrip()
        output_path = self.directory / description.replace(" ", "-").replace(",", "")
        arguments = [input_path or comments.path, "--all-words", "-o", output_path, *options]
        arguments += ["--weighting", CLASSIC_WEIGHTING]
        label = f"`extract --all-words`, {description}"
        command = self.build_command(label, "hotwords", "extract", *arguments)
        command.setup = lambda: output_path.unlink(missing_ok=True)
        return command, output_path

    def time_against_sklearn(
        self, comments: CommentFile, segmenter: str, process_count: int, *other_commands: Command
    ) -> tuple[Command, Command]:
        """Time `extract`, scikit-learn and `other_commands`; verify and return the first two."""
        extract, output_path = self.build_extract_command(comments)
        peer, peer_output_path = self._build_sklearn_command(comments, segmenter, process_count)
        self.time_commands(extract, peer, *other_commands)
        check_keywords(comments, output_path)
        check_ids(comments, peer_output_path)
        return extract, peer

    def _build_sklearn_command(
        self, comments: CommentFile, segmenter: str, process_count: int
    ) -> tuple[Command, Path]:
        unit = "process" if process_count == 1 else "processes"
        label = f"scikit-learn with {segmenter}, {process_count} {unit}"
        script, output_path = self.options.peers / "sklearn_peer.py", self.directory / "peer.tsv"
        arguments = (script, comments.path, output_path, segmenter, str(process_count))
        command = self.build_command(label, sys.executable, *arguments)
        command.setup = lambda: output_path.unlink(missing_ok=True)
        return command, output_path

    def create_input_directory(self, day: date) -> Path:
        input_directory = self.directory / "inbox" / str(day)
        input_directory.mkdir(parents=True, exist_ok=True)
        return input_directory

    def prepare_run(self, comments: CommentFile, day: date = DAY, *options: str) -> Command:
        """Copy `comments` to the inbox, and return the command that publishes `day`."""
        input_directory = self.create_input_directory(day)
        comments.path.copy_into(input_directory)
        (input_directory / "_SUCCESS").touch()
        arguments = ("run", "--day", str(day), "--weighting", CLASSIC_WEIGHTING, *options)
        command = self.build_command(f"`hotwords run`, {comments}", "hotwords", *arguments)
        command.setup = lambda: self.delete_directories("attempts", "warehouse")
        return command

    def check_published(self, comments: CommentFile, day: date = DAY) -> None:
        # `status` reports a day as stale if its weighting differs from the configured one.
        context = self.with_variables(HOTWORDS_WEIGHTING=CLASSIC_WEIGHTING)
        status = json.loads(
            context.run_untimed("hotwords", "status", "--day", str(day), "--format", "jsonl")
        )
        require_condition(
            (status["state"], status["comments"]) == ("published", comments.count),
            f"expected {comments} to be published, but the status is {status}",
        )
        output_path = self.directory / "published.tsv"
        context.run_untimed("hotwords", "show", "--day", str(day), "--all-words", "-o", output_path)
        check_keywords(comments, output_path)
