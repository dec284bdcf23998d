"""The clients built from Airflow connections. tests/cluster/test_dag.py uses them on a cluster."""

import json
import socket
import subprocess
from importlib.util import find_spec

import pytest

from tests.airflow.servers import AIRFLOW_CLI_PATH, DAG_ID, WebhookServer, get_clean_environment
from tests.support import ROOT, require_dependency, write_inbox_file

DESCRIBE_HDFS_CLIENTS_SCRIPT = """
    from hotwords.airflow.hooks import create_hdfs_client
    from hotwords.errors import SettingsError

    def describe_client(conn_id):
        try:
            client = create_hdfs_client(conn_id)
        except SettingsError as error:
            return str(error)
        session = client._session
        return {
            "class": type(client).__name__,
            "urls": list(client._urls),
            "verify": session.verify,
            "auth": session.auth and type(session.auth).__name__,
            "user": session.params.get("user.name"),
        }

    result = {name: describe_client(name) for name in ("http", "tls", "custom_ca", "missing")}
"""
HTTP = {"conn_type": "webhdfs", "host": "127.0.0.1:9871, 127.0.0.1", "port": 9870, "login": "etl"}
CONNECTIONS = {
    "AIRFLOW_CONN_HTTP": json.dumps(HTTP),
    "AIRFLOW_CONN_TLS": json.dumps(HTTP | {"extra": {"use_ssl": True}}),
    "AIRFLOW_CONN_CUSTOM_CA": json.dumps(HTTP | {"extra": {"use_ssl": True, "verify": "/ca.pem"}}),
}


@pytest.fixture(autouse=True)
def require_providers():
    is_installed = find_spec("requests_kerberos")
    require_dependency(is_installed, "the HDFS provider", "make install EXTRAS=hadoop")


def test_hdfs_client_has_every_namenode_and_verifies_certificates(run_with_airflow):
    clients = run_with_airflow(DESCRIBE_HDFS_CLIENTS_SCRIPT, **CONNECTIONS)
    assert clients["http"]["urls"] == ["http://127.0.0.1:9871", "http://127.0.0.1:9870"]
    assert clients["http"]["user"] == "etl"
    assert clients["tls"]["urls"][1] == "https://127.0.0.1:9870"
    assert clients["tls"]["verify"] is True
    assert clients["custom_ca"]["verify"] == "/ca.pem"
    assert "no connection missing" in clients["missing"]


def test_clients_use_kerberos_when_airflow_does(run_with_airflow):
    describe_hive_script = """
    import pyhive.hive
    from hotwords.airflow.hooks import connect_to_hive

    pyhive.hive.connect = dict
    result["hive"] = connect_to_hive("hive")
    """
    clients = run_with_airflow(
        DESCRIBE_HDFS_CLIENTS_SCRIPT + describe_hive_script,
        AIRFLOW__CORE__SECURITY="kerberos",
        AIRFLOW_CONN_HIVE="hiveserver2://127.0.0.1:10000",
        **CONNECTIONS,
    )
    assert clients["tls"]["class"] == "KerberosClient"
    assert "Kerberos" in clients["tls"]["auth"]
    assert clients["tls"]["user"] is None
    assert clients["hive"]["auth"] == "KERBEROS"
    assert clients["hive"]["kerberos_service_name"] == "hive"


@pytest.mark.server
def test_alert_is_delivered_while_the_namenode_is_unresponsive(tmp_path, home):
    write_inbox_file(home, "2025-06-01", ["钢琴"])
    with socket.create_server(("127.0.0.1", 0)) as namenode, WebhookServer() as webhook:
        address = f"127.0.0.1:{namenode.getsockname()[1]}"
        variables = get_clean_environment() | {
            "AIRFLOW_HOME": str(tmp_path),
            "AIRFLOW__CORE__DAGS_FOLDER": str(ROOT / "dags"),
            "AIRFLOW_CONN_WEBHDFS_DEFAULT": f"webhdfs://etl:pa55w0rd@{address}",
            "HOTWORDS_HOME": str(home),
            "HOTWORDS_ENGINE": "hadoop",
            "HOTWORDS_ALERT_URLS": webhook.url,
            "HOTWORDS_RETRIES": "0",
            "HOTWORDS_SETTLE_MINUTES": "0",
            "HOTWORDS_TIMEOUT_SECONDS": "0.5",
        }
        options = {"env": variables, "capture_output": True, "text": True, "timeout": 300}
        subprocess.run([AIRFLOW_CLI_PATH, "db", "migrate"], check=True, **options)
        result = subprocess.run([AIRFLOW_CLI_PATH, "dags", "test", DAG_ID, "2025-06-01"], **options)
    assert result.returncode
    [alert] = webhook.alerts
    assert f"Stage: stage\nCause: HDFS is down: no response from {address}" in alert
    assert "pa55w0rd" not in alert + result.stdout + result.stderr
