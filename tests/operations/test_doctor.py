"""`hotwords doctor` on the local engine."""

from tests.engines.suite import DAY
from tests.support import run_cli, write_inbox_file


def test_healthy_installation_passes_and_sends_a_test_alert(home, webhook):
    write_inbox_file(home, DAY, ["钢琴"])
    result = run_cli("doctor", "--test-alert")
    assert [line.split()[:2] for line in result.stdout.splitlines()] == [
        ["ok", name] for name in ("settings", "dictionary", "storage", "inbox", "alerts")
    ]
    assert [alert["title"] for alert in webhook.alerts] == ["hotwords: test alert"]


def test_each_failed_check_has_a_remediation(home, webhook, monkeypatch):
    write_inbox_file(home, "20250601", ["钢琴"])
    monkeypatch.setenv("HOTWORDS_DICTIONARY", "missing.txt")
    webhook.status_code = 500
    result = run_cli("doctor", "--test-alert", expect_failure=True)
    lines = [line.split() for line in result.stdout.splitlines()]
    failed_indexes = [index for index, line in enumerate(lines) if line[0] == "FAILED"]
    assert [lines[index][1] for index in failed_indexes] == ["dictionary", "inbox", "alerts"]
    assert {lines[index + 1][0] for index in failed_indexes} == {"fix"}
    assert webhook.token not in result.stdout + result.stderr


def test_misspelled_setting_gets_a_suggestion(monkeypatch):
    monkeypatch.setenv("HOTWORDS_ENGIN", "hadoop")
    assert "did you mean HOTWORDS_ENGINE?" in run_cli("doctor", expect_failure=True).stdout
