"""Only airflow/private_api.py imports names from outside Airflow's public interface."""

import ast
from importlib.util import find_spec
from pathlib import Path

import pytest

from tests.support import ROOT, require_dependency

PRIVATE_API_PATH = ROOT / "src/hotwords/airflow/private_api.py"

# Airflow's page "Public Interface for Airflow 3.0+" declares `airflow.sdk.__all__` public, and
# also exceptions, providers' operators, plugins and listeners.
PUBLIC_PREFIXES = ("airflow.sdk.exceptions.", "airflow.providers.standard.operators.")
PUBLIC_NAMES = {
    "airflow.listeners.hookimpl",
    "airflow.plugins_manager.AirflowPlugin",
    "airflow.sdk.log.mask_secret",  # Documented in "Masking sensitive data".
    "airflow.task.priority_strategy.PriorityWeightStrategy",  # Documented in "Priority Weights".
}


@pytest.fixture(scope="module")
def public_names():
    spec = find_spec("airflow")
    require_dependency(spec, "Airflow", "make install")
    # The file is parsed because importing Airflow would reconfigure this process's logging.
    source = Path(spec.origin).with_name("sdk").joinpath("__init__.py").read_text(encoding="utf-8")
    [sdk_names] = (
        ast.literal_eval(node.value)
        for node in ast.parse(source).body
        if isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "__all__"
    )
    return PUBLIC_NAMES | {f"airflow.sdk.{name}" for name in sdk_names}


def find_private_imports(source, public_names):
    """Return the qualified names, including those imported inside functions."""
    names = []
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and not node.level:
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return [
        name
        for name in names
        if name.partition(".")[0] == "airflow"
        and name not in public_names
        and ("._" in name or not name.startswith(PUBLIC_PREFIXES))
    ]


def test_only_private_api_imports_private_names(public_names):
    private_imports = {
        path: names
        for directory in ("src", "dags", "plugins", "mr_scripts")
        for path in (ROOT / directory).rglob("*.py")
        if (names := find_private_imports(path.read_text(encoding="utf-8"), public_names))
    }
    assert private_imports.pop(PRIVATE_API_PATH)
    assert private_imports == {}


@pytest.mark.parametrize(
    "source",
    [
        "import airflow.models",
        "from airflow import plugins_manager",
        "from airflow.sdk import DAG, execution_time",
        "from airflow.sdk.exceptions import _helper",
        "def create_pool():\n    from airflow.models.pool import Pool",
    ],
)
def test_private_import_is_detected(public_names, source):
    assert len(find_private_imports(source, public_names)) == 1
