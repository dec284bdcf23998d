"""`learn`: a dictionary from the user's comments."""

from pathlib import Path
from typing import Any

import click

from hotwords.cli import options


@click.command("learn")
@options.files_argument
@options.output_option
@options.add_option(
    "--dictionary", "FILE", "Your existing dictionary. The output starts with its lines."
)
@options.input_options
def learn_dictionary(files: list[Path], output: Path | None, **settings: Any) -> None:
    """Propose a dictionary of your own names, slang and phrases."""
    from hotwords import api

    api.learn(files, output=output or Path("-"), **settings)
