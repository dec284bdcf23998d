import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support import ROOT, find_python, require_dependency


def test_requirements_pin_every_dependency_in_pyproject():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    pinned = [Requirement(line) for line in lines if not line.startswith("#")]
    pins = {
        canonicalize_name(pin.name): str(pin.specifier).removeprefix("==")
        for pin in pinned
        if not pin.marker or pin.marker.evaluate()
    }
    extras = project["optional-dependencies"].values()
    dependencies = project["dependencies"] + [line for extra in extras for line in extra]
    for requirement in map(Requirement, dependencies):
        if requirement.name != "hotwords":
            version = pins.get(canonicalize_name(requirement.name))
            assert version, f"{requirement.name} is not pinned: run make requirements"
            assert version in requirement.specifier, f"{requirement}: run make requirements"


def test_make_names_the_required_python_version(tmp_path):
    for name in ("Makefile", ".python-version", "pyproject.toml", "requirements.txt"):
        shutil.copy(ROOT / name, tmp_path)
    command = ["make", "install", f"PYTHON={find_python('3.15')}"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode
    assert "is not Python 3.14" in result.stderr.splitlines()[0]
    assert not (tmp_path / ".venv").exists()


def test_links_between_the_docs_resolve():
    link_count = 0
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
            link_count += 1
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                slugs = [
                    re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
                    for heading in headings
                ]
                assert anchor in slugs, f"{page.name} links to {path}#{anchor}"
    assert link_count


@pytest.mark.server
def test_compose_file_is_valid_and_publishes_ports_only_on_loopback():
    path = f"{ROOT}/.tools/bin{os.pathsep}{os.environ['PATH']}"
    command = [sys.executable, ROOT / "docker/check"]
    result = subprocess.run(
        command, env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    require_dependency(
        "needs `docker" not in result.stderr, "Compose", "sudo scripts/system-packages compose"
    )
    assert result.returncode == 0, result.stdout + result.stderr
