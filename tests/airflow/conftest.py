import json
import subprocess
import sys
import textwrap
from importlib.util import find_spec

import pytest

from tests.airflow.servers import get_clean_environment
from tests.support import ROOT, require_dependency


@pytest.fixture
def run_with_airflow(tmp_path, home):
    """Return a function that runs code in a subprocess and returns its variable `result`."""
    require_dependency(find_spec("airflow"), "Airflow", "make install")

    def run_code(code, **variables):
        defaults = {
            "AIRFLOW_HOME": str(tmp_path / "airflow"),
            "AIRFLOW__CORE__PLUGINS_FOLDER": str(ROOT / "plugins"),
            "HOTWORDS_HOME": str(home),
        }
        script = f"{textwrap.dedent(code)}\nimport json; print(json.dumps(result))"
        process = subprocess.run(
            [sys.executable, "-c", script],
            env=get_clean_environment() | defaults | variables,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert process.returncode == 0, process.stdout + process.stderr
        return json.loads(process.stdout.splitlines()[-1])

    return run_code
