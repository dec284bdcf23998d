"""`airflow-files`: the DAG and the plugin, for an existing Airflow installation."""

import logging
import shutil
from pathlib import Path

import click

from hotwords.cli import options
from hotwords.errors import SettingsError
from hotwords.utils.package_data import get_package_data_directory
from hotwords.utils.temporary_files import write_atomically

log = logging.getLogger(__name__)


@click.command("airflow-files")
@click.argument("home", metavar="AIRFLOW_HOME", type=options.PATH_TYPE)
def write_airflow_files(home: Path) -> None:
    """Copy the DAG and plugin into Airflow's directories. Earlier copies are replaced."""
    if home.exists() and not home.is_dir():
        raise SettingsError(f"{home} is not a directory")
    for directory in ("dags", "plugins"):
        (home / directory).mkdir(parents=True, exist_ok=True)
        for file in sorted(get_package_data_directory(directory).glob("*.py")):
            # Airflow may be parsing the previous copy.
            with write_atomically(home / directory / file.name) as temporary_path:
                shutil.copyfile(file, temporary_path)
            print(home / directory / file.name)
    log.info("Next: restart Airflow's scheduler, DAG processor and API server to load the plugin")
