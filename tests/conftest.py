import os

import pytest
from hypothesis import HealthCheck, settings

pytest.register_assert_rewrite("tests.engines.suite")

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=40,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Return an empty HOTWORDS_HOME, and unset all other HOTWORDS_* variables."""
    for name in list(os.environ):
        if name.startswith("HOTWORDS_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOTWORDS_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"
