import re

import pytest

from hotwords.errors import SettingsError
from hotwords.settings import Settings, load_settings
from tests.support import ROOT


def test_options_override_variables_and_variables_override_the_file(home, monkeypatch):
    home.mkdir()
    (home / "hotwords.toml").write_text(
        '\ufeffweighting = "count"\nworkers = 3\nlate_days = 2\n'
        'dictionary = "my.dict"\ntext_column = 2'
    )
    monkeypatch.setenv("HOTWORDS_WORKERS", "4")
    monkeypatch.setenv("HOTWORDS_LATE_DAYS", "5")
    monkeypatch.setenv("HOTWORDS_WEIGHTING", "")
    settings = load_settings(late_days=6, workers=None)
    assert (settings.weighting, settings.workers, settings.late_days) == ("count", 4, 6)
    assert (settings.dictionary, settings.text_column) == (str(home / "my.dict"), "2")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("WEIGHTNG", "count", "did you mean HOTWORDS_WEIGHTING"),
        ("ALERT_URL", "x", "did you mean HOTWORDS_ALERT_URLS"),
        ("WEIGHTING", "idf", "use salience or share or count"),
        ("WORKERS", "many", "HOTWORDS_WORKERS"),
        ("RUN_AT", "25:00", "HOTWORDS_RUN_AT"),
        ("TIMEZONE", "Beijing", "'Beijing' for the setting timezone .* use a time zone name"),
        ("JOB_OPTIONS", "no-equals-sign", "name=value"),
        ("YARN_QUEUE", "nightly", "nothing would reach Hive"),
        ("INBOX", "hdfs:///inbox", "nothing would reach Hive"),
    ],
)
def test_invalid_variable_is_reported(monkeypatch, name, value, message):
    monkeypatch.setenv(f"HOTWORDS_{name}", value)
    with pytest.raises(SettingsError, match=message):
        load_settings()


def test_misspelled_key_in_the_file_is_reported(tmp_path):
    (tmp_path / "hotwords.toml").write_text('stopwords = "x"')
    with pytest.raises(SettingsError, match=r"hotwords.toml: .*did you mean stop_words"):
        load_settings()


def test_list_and_mapping_variables_are_parsed(monkeypatch):
    monkeypatch.setenv("HOTWORDS_ALERT_URLS", "mailto://h?to=a@x.cn,b@x.cn, json://127.0.0.1/a")
    monkeypatch.setenv("HOTWORDS_JOB_OPTIONS", "-D a=1 -Db=x=y 'c=-Xmx1g -ea'")
    settings = load_settings(engine="hadoop")
    assert settings.alert_urls == ("mailto://h?to=a@x.cn,b@x.cn", "json://127.0.0.1/a")
    assert settings.job_options == {"a": "1", "b": "x=y", "c": "-Xmx1g -ea"}


def test_secrets_are_redacted():
    settings = load_settings(
        engine="hadoop",
        hive_url="hive://me:p%40ssw0rd@127.0.0.1",
        alert_urls="dingtalk://0123456789abcdef/",
        job_options={"fs.s3a.secret.key": "s3cr3t", "mapreduce.map.memory.mb": "4096"},
    )
    text = "p@ssw0rd p%40ssw0rd token=0123456789abcdef s3cr3t 4096"
    assert settings.redact_text(text) == "*** *** token=*** *** 4096"
    assert "ssw0rd" not in repr(settings)


def test_docs_list_every_setting():
    page = (ROOT / "docs/settings.md").read_text(encoding="utf-8")
    first_cells = " ".join(re.findall(r"^\| ([^|]+)\|", page, re.MULTILINE))
    assert set(re.findall(r"`(\w+)`", first_cells)) == set(Settings.__struct_fields__)
