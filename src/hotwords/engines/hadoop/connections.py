"""HDFS and Hive clients built from the settings' URLs, for use outside Airflow."""

import os
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import hdfs

from hotwords.engines.protocol import Connections
from hotwords.errors import SettingsError
from hotwords.settings import Settings


def build_url_connections(settings: Settings) -> Connections:
    return Connections(partial(_create_hdfs_client, settings), partial(_connect_to_hive, settings))


def _create_hdfs_client(settings: Settings) -> Any:
    if not settings.hdfs_url:
        raise SettingsError("set HOTWORDS_HDFS_URL to WebHDFS, as in http://namenode:9870")
    if "://" not in settings.hdfs_url:  # An alias in ~/.hdfscli.cfg, which may use Kerberos.
        try:
            return hdfs.Config().get_client(settings.hdfs_url)
        except hdfs.HdfsError:
            raise SettingsError(
                "HOTWORDS_HDFS_URL is neither a URL such as http://namenode:9870 "
                "nor an alias in ~/.hdfscli.cfg"
            ) from None
    user = settings.hdfs_user or os.environ.get("HADOOP_USER_NAME")
    return hdfs.InsecureClient(settings.hdfs_url, user=user)


def _connect_to_hive(settings: Settings) -> Any:
    from pyhive import hive

    url = urlsplit(settings.hive_url or "")
    if url.scheme != "hive" or not url.hostname:
        raise SettingsError("set HOTWORDS_HIVE_URL to HiveServer2, as in hive://user@host:10000")
    options: dict[str, Any] = {"host": url.hostname, "port": url.port or 10000}
    if url.username:
        options["username"] = unquote(url.username)
    if url.password:
        options |= {"password": unquote(url.password), "auth": "LDAP"}
    return hive.connect(**options | dict(parse_qsl(url.query)))
