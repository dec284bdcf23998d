"""Publishing a day on the local engine, with `hotwords run` and with the DAG."""

import json
import sys
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from benchmarks import table
from benchmarks.checks import check_ids
from benchmarks.context import CLASSIC_WEIGHTING, DAY, BenchmarkContext

_ROOT = Path(__file__).resolve().parents[2]
_EMPTY_DAG_SOURCE = "from airflow.sdk import DAG; DAG('empty')"


def measure_local_run(context: BenchmarkContext) -> Iterator[str]:
    comments = context.corpus.generate_comments()
    run = context.prepare_run(comments)
    extract, output_path = context.build_extract_command(comments)
    context.time_commands(run, extract)
    context.check_published(comments)
    check_ids(comments, output_path)
    yield table.format_time_ratio(run, extract, max_ratio=2)


def measure_dag(context: BenchmarkContext) -> Iterator[str]:
    """Time parsing and running the DAG, in a temporary AIRFLOW_HOME."""
    if not find_spec("airflow"):
        yield table.format_skipped("the DAG", "Airflow is not installed; run `make install`")
        return
    context = context.with_variables(
        AIRFLOW_HOME=str(context.directory / "airflow"),
        AIRFLOW__CORE__DAGS_FOLDER=str(_ROOT / "dags"),
        AIRFLOW__CORE__PLUGINS_FOLDER=str(_ROOT / "plugins"),
        AIRFLOW__CORE__LOAD_EXAMPLES="false",
        HOTWORDS_RETRIES="0",
        HOTWORDS_WEIGHTING=CLASSIC_WEIGHTING,
    )
    context.run_untimed("airflow", "db", "migrate")

    dag_path = _ROOT / "dags/comment_keywords.py"
    parse = context.build_command("parsing the DAG", sys.executable, dag_path)
    baseline = context.build_command(
        "parsing an empty DAG", sys.executable, "-c", _EMPTY_DAG_SOURCE
    )
    context.time_commands(parse, baseline)
    yield table.format_time_ratio(parse, baseline)

    comments = context.corpus.get_real_comments()
    run = context.prepare_run(comments)
    # A separate HOTWORDS_HOME, so that the day verified is the one that the DAG published.
    dag_context = replace(context, directory=context.directory / "dag")
    conf = json.dumps({"day": str(DAY)})
    dag_run = replace(
        dag_context.prepare_run(comments),
        label=f"`airflow dags test`, {comments}",
        arguments=("airflow", "dags", "test", "comment_keywords", "--conf", conf),
    )
    context.time_commands(dag_run, run)
    dag_context.check_published(comments)
    context.check_published(comments)
    yield table.format_time_ratio(dag_run, run)
