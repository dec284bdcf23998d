"""The names that users' programs, Airflow's database and stored days depend on.

After an intended addition, run with UPDATE_SNAPSHOTS=1. A removal needs a changelog entry.
"""

import inspect
import json
import os
import subprocess
import sys
from pathlib import Path

import msgspec
import polars as pl
import pytest

import hotwords
from hotwords.cli.main import app
from hotwords.settings import Settings
from tests.support import ROOT, SAMPLE

SNAPSHOT_PATH = Path(__file__).with_suffix(".json")
DESCRIBE_DAGS = """
import json, runpy, sys
from airflow.sdk import DAG

dags = [value for value in runpy.run_path(sys.argv[1]).values() if isinstance(value, DAG)]
print(json.dumps({
    dag.dag_id: {
        "params": sorted(dag.params),
        "tasks": sorted(dag.task_ids),
        "links": sorted({link.xcom_key for t in dag.tasks for link in t.operator_extra_links}),
        "weight_rule": dag.default_args["weight_rule"],
    }
    for dag in dags
}))
"""


def describe_commands():
    return {
        name: sorted(
            " ".join(parameter.opts)
            for parameter in command.params
            if parameter.param_type_name == "option"
        )
        for name, command in app.commands.items()
    }


def describe_settings():
    return json.loads(msgspec.json.encode(Settings()))


def describe_functions():
    def format_signature(function):
        signature = inspect.signature(function)
        parameters = [
            parameter.replace(annotation=parameter.empty)
            for parameter in signature.parameters.values()
        ]
        return str(inspect.Signature(parameters))

    exports = {name: getattr(hotwords, name) for name in hotwords.__all__}
    return {
        name: format_signature(value) if inspect.isfunction(value) else "class"
        for name, value in exports.items()
    }


def describe_dags():
    environment = os.environ | {
        "AIRFLOW_HOME": str(Path("airflow").absolute()),
        "AIRFLOW__CORE__PLUGINS_FOLDER": str(ROOT / "plugins"),
        "HOTWORDS_ENGINE": "hadoop",
    }
    command = [sys.executable, "-c", DESCRIBE_DAGS, ROOT / "dags/comment_keywords.py"]
    return json.loads(subprocess.check_output(command, env=environment).splitlines()[-1])


def list_key_paths(value, prefix=""):
    if isinstance(value, list):
        return sorted({path for item in value for path in list_key_paths(item, prefix)} or [prefix])
    if isinstance(value, dict):
        paths = (list_key_paths(item, f"{prefix}/{key}") for key, item in value.items())
        return sorted(path for group in paths for path in group)
    return [prefix]


def describe_stored_files_and_results():
    home = Path(os.environ["HOTWORDS_HOME"])
    hotwords.import_files(SAMPLE)
    hotwords.run("2025-06-07")
    hotwords.run("2025-06-08")
    (home / "inbox/2025-06-01/old.xls").write_bytes(b"\xd0\xcf\x11\xe0")
    next(home.glob("inbox/2025-06-01/import-*")).unlink()
    with pytest.raises(hotwords.HotwordsError):
        hotwords.run("2025-06-01")

    json_keys = {
        name: list_key_paths([json.loads(path.read_bytes()) for path in home.rglob(name)])
        for name in ("manifest.json", "_summary.json", "failure.json")
    }
    tables = {
        path.parent.parent.name: [
            f"{name} {dtype}" for name, dtype in pl.read_parquet_schema(path).items()
        ]
        for path in home.glob("warehouse/*/dt=2025-06-08/data.parquet")
    }
    results = {
        "extract": hotwords.extract(texts=["钢琴"]),
        "show": hotwords.show(),
        "status": hotwords.status(),
        "top": hotwords.top(),
        "trending": hotwords.trending(),
        "explain id": hotwords.explain(id=hotwords.show()["comment_id"][0]),
        "explain word": hotwords.explain(word="高考"),
        "report": hotwords.report(),
        "idf": hotwords.idf(),
        "learn": hotwords.learn(SAMPLE),
    }
    result_columns = {name: " ".join(frame.columns) for name, frame in results.items()}
    return {"json keys": json_keys, "tables": tables, "result columns": result_columns}


@pytest.mark.parametrize(
    "describe",
    [
        describe_commands,
        describe_settings,
        describe_functions,
        describe_dags,
        describe_stored_files_and_results,
    ],
)
def test_public_names_match_the_snapshot(describe):
    section, actual = describe.__name__.removeprefix("describe_"), describe()
    snapshot = json.loads(SNAPSHOT_PATH.read_bytes())
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot[section] = actual
        SNAPSHOT_PATH.write_text(json.dumps(snapshot, indent=2, sort_keys=True) + "\n")
    assert actual == snapshot[section]
