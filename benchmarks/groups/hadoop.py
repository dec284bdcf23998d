"""`hotwords run` on a cluster, including staging and Hive, against the classic three Java jobs."""

import os
import uuid
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import table
from benchmarks.context import DAY, BenchmarkContext
from benchmarks.corpus import MILLION
from benchmarks.errors import require_condition
from hotwords.settings import HadoopSettings, load_settings

# The comment count, where None is the small day, and the minimum speedup.
SIZES = {"small": (None, None), "1M": (MILLION, 3), "5M": (5 * MILLION, 4)}

_SEGMENTER_ARTIFACT = "com.janeluo:ikanalyzer:2012_u6"
_CLUSTER_VARIABLES = {
    f"HOTWORDS_{name.upper()}"
    for name in ("engine", "timeout_seconds", *HadoopSettings.__struct_fields__)
}


def measure_against_java_jobs(context: BenchmarkContext) -> Iterator[str]:
    if os.environ.get("HOTWORDS_ENGINE") != "hadoop":
        yield table.format_skipped("Hadoop", "it needs HOTWORDS_ENGINE=hadoop and a cluster")
        return
    from hotwords.engines.hadoop.connections import build_url_connections  # An optional extra.

    connections = build_url_connections(load_settings())
    hdfs = connections.create_hdfs_client()
    run_query = partial(_run_query, connections.connect_to_hive)
    database = f"hotwords_bench_{uuid.uuid4().hex[:8]}"
    hdfs_root = hdfs.resolve(database)
    variables = {name: value for name, value in os.environ.items() if name in _CLUSTER_VARIABLES}
    variables |= {"HOTWORDS_HDFS_ROOT": hdfs_root, "HOTWORDS_HIVE_DATABASE": database}
    context, corpus = context.with_variables(**variables), context.corpus
    java_arguments = _compile_java_jobs(context)
    version = context.run_untimed("hadoop", "version").splitlines()[0]

    with ExitStack() as stack:
        stack.callback(hdfs.delete, hdfs_root, recursive=True)
        stack.callback(run_query, f"DROP DATABASE IF EXISTS {database} CASCADE")
        # A warm-up run uploads the bundle and creates the tables.
        context.prepare_run(corpus.get_small_day()).run()
        for day_offset, size in enumerate(context.options.hadoop_sizes, 1):
            comment_count, min_ratio = SIZES[size]
            day = DAY + timedelta(days=day_offset)
            if comment_count:
                comments = corpus.generate_comments(comment_count)
            else:
                comments = corpus.get_small_day()
            run = context.prepare_run(comments, day, "--force")
            run.label += f", on {version}"
            input_path, output_path = f"{hdfs_root}/java-{size}.tsv", f"{hdfs_root}/java-{size}"
            hdfs.upload(input_path, str(comments.path))
            peer = context.build_command(
                "the classic Java jobs", *java_arguments, input_path, output_path
            )
            peer.setup = partial(hdfs.delete, output_path, recursive=True)
            context.time_commands(run, peer)

            context.check_published(comments, day)
            [(row_count,)] = run_query(f"SELECT max(kept) FROM {database}.runs WHERE dt = '{day}'")
            require_condition(row_count == comments.count, f"Hive has {row_count} of {comments}")
            require_condition(
                hdfs.content(f"{output_path}/3")["length"], "the Java jobs' output is empty"
            )
            yield table.format_speedup(run, peer, min_ratio)


def _run_query(connect_to_hive: Callable[[], Any], statement: str) -> list[tuple[Any, ...]]:
    with closing(connect_to_hive()) as connection:
        cursor = connection.cursor()
        cursor.execute(statement)
        return cursor.fetchall() if cursor.description else []


def _compile_java_jobs(context: BenchmarkContext) -> tuple[str | Path, ...]:
    """Compile the peer, and return its command without the input and output paths."""
    properties = (f"-Dartifact={_SEGMENTER_ARTIFACT}", f"-DoutputDirectory={context.directory}")
    context.run_untimed("mvn", "--batch-mode", "dependency:copy", *properties)
    [segmenter_jar] = context.directory.glob("ikanalyzer*.jar")
    classpath = f"{context.run_untimed('hadoop', 'classpath').strip()}{os.pathsep}{segmenter_jar}"
    source_path = context.options.peers / "ClassicTfIdf.java"
    context.run_untimed("javac", "-proc:none", "-cp", classpath, "-d", "classes", source_path)
    context.run_untimed("jar", "cf", "classic.jar", "-C", "classes", ".")
    return "hadoop", "jar", "classic.jar", "ClassicTfIdf", "-libjars", segmenter_jar
