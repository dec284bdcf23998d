"""HDFS and Hive through Airflow's connections and the providers' hooks."""

from collections import deque
from functools import partial
from importlib import import_module
from typing import Any

from airflow.sdk.exceptions import AirflowNotFoundException

from hotwords.engines.protocol import Connections
from hotwords.errors import SettingsError
from hotwords.pipeline.context import PipelineContext, create_context
from hotwords.settings import Settings


def create_airflow_context(settings: Settings, job_owner: str | None = None) -> PipelineContext:
    connections = Connections(
        partial(create_hdfs_client, settings.hdfs_conn_id),
        partial(connect_to_hive, settings.hive_conn_id),
        job_owner,
    )
    return create_context(settings, connections)


def create_hdfs_client(conn_id: str) -> Any:
    """Return the hook's client, with its Kerberos and TLS options, for all NameNodes at once.

    The hook's `get_conn` would probe them without a timeout, keep only one, and by default accept
    any certificate. This function opens no socket, and the client fails over by itself.
    """
    hook, connection = _create_hook("hdfs.hooks.webhdfs", "WebHDFSHook", conn_id)
    extra = {"verify": True} | connection.extra_dejson
    clients = []
    for host in map(str.strip, connection.host.split(",")):
        port = None if ":" in host.rpartition("]")[2] else connection.port
        clients.append(
            hook._get_client(
                host, port, connection.login, connection.password, connection.schema, extra
            )
        )
    client = clients[0]
    client.urls = [other.url for other in clients]
    client.url, client._urls = ";".join(client.urls), deque(client.urls)
    return client


def connect_to_hive(conn_id: str) -> Any:
    hook, _ = _create_hook("hive.hooks.hive", "HiveServer2Hook", conn_id)
    return hook.get_conn()


def _create_hook(module_name: str, class_name: str, conn_id: str) -> tuple[Any, Any]:
    """Return the hook and its connection."""
    try:
        hook = getattr(import_module(f"airflow.providers.apache.{module_name}"), class_name)(
            conn_id
        )
        connection = hook.get_connection(conn_id)
    except ImportError as error:
        raise SettingsError(f"{error}; install hotwords with its `hadoop` extra") from None
    except AirflowNotFoundException:
        raise SettingsError(f"Airflow has no connection {conn_id}; add it under Admin") from None
    if not connection.host:
        raise SettingsError(f"Airflow's connection {conn_id} names no host")
    return hook, connection
