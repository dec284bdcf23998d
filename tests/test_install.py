"""The working tree, installed as a wheel into a new virtual environment."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from hotwords.engines.local.process_pool import _MIN_BYTES_FOR_WORKERS
from tests.support import ROOT, find_python

pytestmark = pytest.mark.server


def install_package(python, requirement, *pip_options):
    subprocess.run([python, "-m", "venv", "--without-pip", "venv"], check=True)
    command = [sys.executable, "-m", "pip", "--python", "venv/bin/python", "install", "-q"]
    return subprocess.run([*command, *pip_options, requirement], capture_output=True, text=True)


def run_installed_cli(*arguments, **variables):
    """Return the output of `hotwords`, run with only the environment's own `bin` on PATH."""
    environment = os.environ | variables | {"PATH": str(Path("venv/bin").absolute())}
    result = subprocess.run(
        ["hotwords", *arguments], capture_output=True, text=True, env=environment, timeout=120
    )
    return result.stdout + result.stderr


@pytest.mark.parametrize("version", ["3.14", "3.15"])
def test_cli_runs_without_extras_or_system_programs(version):
    pip_options = ["--no-compile", "-c", ROOT / "requirements.txt"]
    result = install_package(find_python(version), ROOT, *pip_options)
    assert result.returncode == 0, result.stderr
    [site_packages] = Path("venv").glob(f"lib/python{version}/site-packages")
    assert not (site_packages / "airflow").exists()
    assert (site_packages / "hotwords/share/mr_scripts/tfidf_reducer.py").is_file()

    Path("in.csv").write_text("id,time,text\n1,2025-06-01,鋼琴\n2,2025-06-01,吉他\n")
    assert run_installed_cli("extract", "in.csv").startswith("1\t钢琴:")
    output = run_installed_cli("extract", "in.csv", "--weighting", "share")
    assert output.startswith("1\t钢琴:0.69315\n")
    run_installed_cli("import", "in.csv")
    assert "is published" in run_installed_cli("run", "--day", "2025-06-01")
    assert "</html>" in run_installed_cli("report")
    assert "extra `hadoop`" in run_installed_cli("status", HOTWORDS_ENGINE="hadoop")
    run_installed_cli("airflow-files", "airflow")
    assert Path("airflow/dags/comment_keywords.py").is_file()

    # The process pool starts for this input, and its shutdown must not require `pgrep`.
    Path("large.tsv").write_text("".join(f"{n}\t{'深夜听钢琴，' * 20}\n" for n in range(20_000)))
    assert Path("large.tsv").stat().st_size > _MIN_BYTES_FOR_WORKERS
    output = run_installed_cli("extract", "large.tsv", "--workers", "2", "-o", "keywords.tsv")
    assert output == "20,000 rows read = 20,000 kept + 0 repeated + 0 rejected\n"


@pytest.mark.parametrize("extra", ["airflow", "hadoop"])
def test_airflow_extras_fail_on_python_3_15(extra):
    result = install_package(find_python("3.15"), f"{ROOT}[{extra}]", "--dry-run")
    assert result.returncode
    assert "apache-airflow" in result.stderr
    assert "!=3.15.*" in result.stderr
