"""Real HDFS, YARN and HiveServer2, started once for all the tests in this directory."""

import os
import shutil
import subprocess
import uuid
from contextlib import closing
from pathlib import Path

import pytest

from tests.support import ROOT, require_dependency


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.cluster)


class Cluster:
    def __init__(self, directory):
        self.directory = directory
        self.variables = dict(os.environ, CLUSTER_DIR=str(directory))
        self.variables.setdefault("CLUSTER_JARS", str(ROOT / ".cluster/jars"))

    def run_command(self, *arguments, check=True):
        """Run `cluster/cluster`."""
        command = [ROOT / "cluster/cluster", *arguments]
        result = subprocess.run(command, env=self.variables, capture_output=True, text=True)
        assert not (check and result.returncode), result.stdout + result.stderr
        return result

    def read_client_variables(self):
        """Return the variables that `. .cluster/env` sets."""
        script = f". {self.directory}/env; env -0"
        output = subprocess.check_output(["sh", "-c", script], env=self.variables, text=True)
        pairs = (line.split("=", 1) for line in output.split("\0") if line)
        prefixes = ("PATH", "JAVA_", "HADOOP_", "HOTWORDS_", "AIRFLOW_CONN_")
        return {name: value for name, value in pairs if name.startswith(prefixes)}

    def query_hive(self, sql):
        """Return the rows of a query in the test's database."""
        from pyhive import hive

        database = os.environ["HOTWORDS_HIVE_DATABASE"]
        with closing(hive.connect("127.0.0.1", database=database)) as connection:
            cursor = connection.cursor()
            cursor.execute(sql)
            return cursor.fetchall()


@pytest.fixture(scope="session")
def shared_cluster(tmp_path_factory):
    """The cluster of `make cluster` if it is running, or else a temporary one."""
    require_dependency(
        all(map(shutil.which, ("java", "mvn", "krb5-config"))),
        "Java, Maven and Kerberos headers",
        "sudo scripts/system-packages hadoop",
    )
    development_cluster = Cluster(ROOT / ".cluster")
    if development_cluster.run_command("status", check=False).returncode == 0:
        yield development_cluster
        return
    temporary_cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    temporary_cluster.variables["CLUSTER_NODES"] = "2"
    try:
        temporary_cluster.run_command("up")
        yield temporary_cluster
    finally:
        temporary_cluster.run_command("down")


@pytest.fixture
def cluster(shared_cluster, home, monkeypatch):
    """Configures hotwords for the cluster, with a new HDFS root and Hive database."""
    name = f"test_{uuid.uuid4().hex[:8]}"
    overrides = {"HOTWORDS_HDFS_ROOT": f"/tmp/{name}", "HOTWORDS_HIVE_DATABASE": name}
    for variable, value in (shared_cluster.read_client_variables() | overrides).items():
        if variable != "HOTWORDS_HOME":
            monkeypatch.setenv(variable, value)
    return shared_cluster
