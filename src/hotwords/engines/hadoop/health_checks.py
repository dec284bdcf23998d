"""End-to-end checks of YARN, the nodes and Hive. Each returns a description, or raises."""

import os
import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from hotwords.engines.hadoop.bundle import get_bundle_path, upload_bundle
from hotwords.engines.hadoop.hive_session import ExecuteStatement
from hotwords.engines.hadoop.hive_tables import quote_literal, synchronize_tables
from hotwords.engines.hadoop.submit.command import StreamingJob
from hotwords.engines.hadoop.submit.job_options import build_resource_options
from hotwords.engines.hadoop.submit.yarn_client import YarnClient
from hotwords.errors import HotwordsError, TransientError, VerifyError
from hotwords.storage.hdfs import HdfsFileStore
from hotwords.text.lexicon import Lexicon

HDFS_REMEDIATION = (
    "Check HOTWORDS_HDFS_URL and the NameNode. For permissions, as the HDFS superuser: "
    "hadoop fs -mkdir -p ROOT; hadoop fs -chown USER ROOT, where ROOT is HOTWORDS_HDFS_ROOT."
)
YARN_REMEDIATION = "Put Hadoop's bin on PATH, set HADOOP_CONF_DIR, and check the ResourceManager."
NODES_REMEDIATION = (
    "Install Python 3.11 or later on each node, of this machine's architecture, and name it in "
    "HOTWORDS_NODE_PYTHON. If no job started, check HOTWORDS_YARN_QUEUE and HADOOP_CONF_DIR."
)
HIVE_REMEDIATION = (
    "Check HOTWORDS_HIVE_URL and HiveServer2. Hive's user must be able to traverse every directory "
    "down to HOTWORDS_HDFS_ROOT, and yours to create HOTWORDS_HIVE_DATABASE and tables in it."
)


@contextmanager
def _create_probe_directory(store: HdfsFileStore, content: str) -> Iterator[str]:
    directory = f"probes/{os.urandom(4).hex()}"
    try:
        store.write_bytes(f"{directory}/in/probe", content.encode())
        yield directory
    finally:
        with suppress(HotwordsError):
            store.delete_path(directory)


def check_node_managers(yarn: YarnClient) -> str:
    match = re.search(r"Total Nodes:\s*([1-9]\d*)", yarn.run_yarn_command("node", "-list"))
    if not match:
        raise TransientError("YARN has no running NodeManager")
    return f"running nodes: {match[1]}"


def check_node_python(store: HdfsFileStore, yarn: YarnClient, lexicon: Lexicon) -> str:
    upload_bundle(store, lexicon)
    with _create_probe_directory(store, "0\t1\t\\N\t深夜听钢琴\n") as directory:
        job = StreamingJob(
            name="hotwords doctor",
            application_tag=f"hotwords-{directory.replace('/', '-')}",
            input_path=store.get_absolute_path(f"{directory}/in"),
            output_path=store.get_absolute_path(f"{directory}/out"),
            bundle_path=store.get_absolute_path(get_bundle_path(lexicon)),
            mapper="probe_mapper.py",
            reducer=None,
            reducer_count=0,
            key_field_count=1,
            options=build_resource_options(input_bytes=0, reducer_count=0, is_uber=True),
        )
        yarn.run_job(job, on_tracking_url=lambda url: None)
        output = (store.read_bytes(f"{directory}/out/part-00000") or b"").decode()
    match = re.fullmatch(r"(Python \S+)\t[1-9]\n", output)
    if not match:
        raise VerifyError(f"unexpected output of the test job: {output[:80]!r}")
    return f"{match[1]} ran a job"


def check_hive_access(
    store: HdfsFileStore, session: AbstractContextManager[ExecuteStatement], database: str
) -> str:
    with _create_probe_directory(store, "readable\n") as directory, session as execute:
        synchronize_tables(execute, database, store)
        location = quote_literal(store.get_location(f"{directory}/in"))
        table = f"`{database}`.`hotwords_probe`"
        execute(f"CREATE TEMPORARY EXTERNAL TABLE {table} (line STRING) LOCATION {location}")
        rows = execute(f"SELECT line FROM {table}")
    if [tuple(row) for row in rows] != [("readable",)]:
        raise VerifyError(f"Hive did not read the file in {location}; is it on another HDFS?")
    return f"has the tables in `{database}`, and can read the files"
