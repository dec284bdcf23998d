import csv
import json
import subprocess
import sys
from pathlib import Path

from tests.analysis.synthetic_days import (
    generate_mentions,
    generate_noise,
    publish_day,
    publish_noise_days,
)
from tests.support import run_cli


def test_untrusted_text_is_escaped_in_csv_and_terminal_output():
    publish_noise_days(1)
    untrusted_texts = [
        f"=1+{number}\x1b[H\u202e\r\n雪豹，{text}"
        for number, text in enumerate(generate_noise(30, 5, 1))
    ]
    publish_day(2, generate_noise(200, 2) + untrusted_texts)

    run_cli("trending", "-o", "rows.csv")
    assert Path("rows.csv").read_bytes().startswith("\ufeffword,".encode())
    with Path("rows.csv").open(encoding="utf-8-sig", newline="") as stream:
        (row,) = csv.DictReader(stream)
    assert row["word"] == "雪豹"
    assert row["example"] in ["'" + text for text in untrusted_texts]

    for arguments in (["trending"], ["explain", "--id", 201], ["explain", "--word", "雪豹"]):
        output = run_cli(*arguments).stdout
        assert "雪豹" in output
        assert not {"\x1b", "\u202e"} & set(output)
        assert "\n雪豹，" not in output


def test_each_command_writes_its_output_formats():
    publish_noise_days(1)
    publish_day(2, generate_noise(200, 2) + generate_mentions("雪豹", 60))
    for arguments in (["top"], ["explain", "--id", 201], ["idf"], ["report"]):
        lines = run_cli(*arguments, "--format", "jsonl").stdout.splitlines()
        assert "雪豹" in [json.loads(line)["word"] for line in lines]
    assert run_cli("top", "--limit", 1).stdout.splitlines()[1].split()[:3] == ["雪豹", "60", "60"]
    assert run_cli("idf").stdout.startswith("雪豹 1.4663")
    run_cli("report", "-o", "page.html")
    assert "雪豹" in Path("page.html").read_text(encoding="utf-8")
    assert "no day before" in run_cli("trending", "--day", "2025-03-01", expect_failure=True).stderr


def test_cli_import_does_not_load_polars():
    code = "import sys, hotwords.cli.main; assert 'polars' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
