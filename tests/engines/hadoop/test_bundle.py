"""The node bundle agrees with the ruff targets and the import contract in pyproject.toml."""

import ast
import re
import subprocess
import sys
import tomllib
from pathlib import PurePosixPath

from hotwords.engines.hadoop.bundle import list_project_files
from tests.support import ROOT

CONTRACT_NAME = "The node bundle imports only its allow-list"


def read_contract_patterns():
    """Return the contract's `source_modules` as regular expressions.

    `*` matches one component, and `**` one or more.
    """
    config = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    [contract] = [entry for entry in config["contracts"] if entry["name"] == CONTRACT_NAME]
    patterns = map(re.escape, contract["source_modules"])
    return [pattern.replace(r"\*\*", r"[\w.]+").replace(r"\*", r"\w+") for pattern in patterns]


def list_bundled_modules():
    """Return the path of each module of the package in the bundle, by module name."""
    return {
        name.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
        for name, path in list_project_files().items()
        if PurePosixPath(name).full_match("hotwords/**/*.py")
    }


def is_docstring_only_package(path):
    module = ast.parse(path.read_bytes())
    return path.name == "__init__.py" and len(module.body) == 1 and bool(ast.get_docstring(module))


def test_import_contract_covers_every_bundled_module():
    pattern = "|".join(read_contract_patterns())
    uncovered_names = [
        name
        for name, path in list_bundled_modules().items()
        if not re.fullmatch(pattern, name) and not is_docstring_only_package(path)
    ]
    # The root package refers to `api`, which it imports lazily. The next test covers it.
    assert uncovered_names == ["hotwords"]


def test_root_package_imports_only_the_errors_module():
    code = "import sys, hotwords; print(*sys.modules)"
    names = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name for name in names if name.startswith("hotwords.")} == {"hotwords.errors"}


def test_every_source_module_of_the_import_contract_is_bundled():
    names = list_bundled_modules()
    for pattern in read_contract_patterns():
        assert any(re.fullmatch(pattern, name) for name in names), pattern


def test_other_bundled_files_are_task_scripts_or_data():
    module_paths = set(list_bundled_modules().values())
    names = [name for name, path in list_project_files().items() if path not in module_paths]
    directories = {str(PurePosixPath(name).parent) for name in names}
    assert directories == {"mr_scripts", "hotwords/text/data", "hotwords/tfidf/salience"}


def test_ruff_targets_python_3_11_for_every_bundled_module():
    paths = [path for path in list_project_files().values() if path.suffix == ".py"]
    assert ROOT / "src/hotwords/tfidf/scores.py" in paths
    for path in paths:
        command = [sys.executable, "-m", "ruff", "check", "--stdin-filename", path]
        result = subprocess.run(command, input=b"type Alias = int\n", capture_output=True, cwd=ROOT)
        assert b"on Python 3.11" in result.stdout, path
