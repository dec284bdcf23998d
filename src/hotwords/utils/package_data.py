"""The repository's top-level directories that are also included in the wheel."""

from pathlib import Path
from typing import Literal

PACKAGE_DIRECTORY = Path(__file__).resolve().parent.parent


def get_package_data_directory(name: Literal["dags", "mr_scripts", "plugins"]) -> Path:
    installed_path = PACKAGE_DIRECTORY / "share" / name
    return installed_path if installed_path.is_dir() else PACKAGE_DIRECTORY.parent.parent / name
