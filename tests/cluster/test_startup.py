"""The checks that `cluster/cluster` makes before it reports success."""

import subprocess

from tests.support import ROOT


def test_unsupported_java_version_is_rejected_in_one_line(tmp_path, monkeypatch):
    java = tmp_path / "jdk/bin/java"
    java.parent.mkdir(parents=True)
    java.write_text("#!/bin/sh\necho 'openjdk version \"17.0.9\" 2023-10-17' >&2\n")
    java.chmod(0o755)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "jdk"))
    monkeypatch.setenv("CLUSTER_DIR", str(tmp_path / "cluster"))
    result = subprocess.run([ROOT / "cluster/cluster", "up"], capture_output=True, text=True)
    assert result.returncode == 1
    [message] = result.stderr.splitlines()
    assert "is Java 17: install JDK 25" in message


def test_hive_is_unready_when_it_accepts_connections_but_cannot_execute_statements(cluster):
    def set_tmp_mode(mode):
        subprocess.run(["hadoop", "fs", "-chmod", mode, "/tmp"], check=True)

    set_tmp_mode("1700")  # Each Hive session needs a directory below /tmp.
    try:
        result = cluster.run_command("status", check=False)
    finally:
        set_tmp_mode("1777")
    assert result.returncode == 1
    assert "hiveserver2      unready" in result.stdout
    cluster.run_command("status")
