import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import hotwords
from hotwords.engines.local.process_pool import _MIN_BYTES_FOR_WORKERS
from tests.support import CLI_PATH, run_cli, write_inbox_file

INPUT_TSV = "7\t钢琴，吉他\n8\t吉他\n9\t[大哭]\n"
EXPECTED_TSV = "7\t钢琴:0.54931\t吉他:0.20273\n8\t吉他:0.40547\n9\n"


@pytest.fixture(autouse=True)
def input_file(home):
    Path("in.tsv").write_text(INPUT_TSV)


def test_keywords_go_to_stdout_and_row_counts_to_stderr(home):
    result = run_cli("extract", "in.tsv", "--weighting", "share")
    assert result.stdout == EXPECTED_TSV
    assert result.stderr == "3 rows read = 3 kept + 0 repeated + 0 rejected\n"
    assert not home.exists()


@pytest.mark.parametrize("arguments", [[], ["-"], ["/dev/stdin", "-o", "/dev/stdout"]])
def test_input_and_output_may_be_pipes(arguments):
    result = run_cli("extract", *arguments, "--weighting", "share", input=INPUT_TSV)
    assert result.stdout == EXPECTED_TSV


def test_default_weighting_is_salience():
    default_output = run_cli("extract", "in.tsv").stdout
    assert default_output == run_cli("extract", "in.tsv", "--weighting", "salience").stdout
    assert default_output != EXPECTED_TSV


def test_history_days_uses_the_published_frequencies(home):
    write_inbox_file(home, "2025-06-01", ["钢琴", "钢琴", "吉他", "夏天"])
    hotwords.run("2025-06-01")
    result = run_cli("extract", "in.tsv", "--history-days", 7, "--weighting", "count")
    assert result.stdout == "7\t吉他:1.38629\t钢琴:0.69315\n8\t吉他:1.38629\n9\n"


def test_jsonl_has_a_row_for_every_comment():
    run_cli("extract", "in.tsv", "-o", "out.jsonl", "--top", 1, "--weighting", "count")
    assert [json.loads(line) for line in Path("out.jsonl").read_text().splitlines()] == [
        {"id": "7", "keywords": [{"word": "钢琴", "score": 1.09861, "count": 1}]},
        {"id": "8", "keywords": [{"word": "吉他", "score": 0.40547, "count": 1}]},
        {"id": "9", "keywords": []},
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv", "-o", "out.tsv"], "missing.csv: no such file"),
        (["in.tsv", "-o", "in.tsv"], "is an input too"),
        ([".", "-o", "in.tsv"], "is an input too"),
        (["in.tsv", "--dictionary", "out.tsv", "--rejects", "out.tsv"], "is an input too"),
        (["in.tsv", "-o", "no/out.tsv"], "No such directory"),
        (["in.tsv", "-o", "out.xlsx"], "cannot write .xlsx"),
        (["in.tsv", "-o", "/dev/full"], "No space left"),
        (["in.tsv", "--top", "0"], "--top"),
        (["in.tsv", "--dictionary", "missing.txt", "-o", "out.tsv"], "missing.txt"),
        (["/dev/null", "-o", "out.tsv"], "no comments"),
    ],
)
def test_failure_prints_the_error_last_and_modifies_no_file(arguments, message):
    Path("out.tsv").write_text("earlier")
    result = run_cli("extract", *arguments, expect_failure=True)
    assert message in result.stderr.splitlines()[-1]
    assert {file.name: file.read_text() for file in Path().iterdir()} == {
        "in.tsv": INPUT_TSV,
        "out.tsv": "earlier",
    }


def test_broken_pipe_prints_no_error():
    Path("large.tsv").write_text("".join(f"{n}\t深夜听着钢琴看书\n" for n in range(20_000)))
    result = subprocess.run(
        f"{CLI_PATH} extract large.tsv | head -1", shell=True, capture_output=True
    )
    assert (result.stdout.count(b"\n"), result.stderr) == (1, b"")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_lexicon_files_may_have_notepad_encodings_and_crlf(encoding):
    Path("in.tsv").write_text("1\t听Love Story真是泰裤辣，前排吉他\n2\t别的\n")
    Path("words.txt").write_bytes("泰裤辣\r\n\r\nLove Story \r\n[大哭]\r\n".encode(encoding))
    Path("stop.txt").write_bytes("前排\r\n听\r\n钢琴吉他\r\n".encode(encoding))
    lexicon_options = ["--dictionary", "words.txt", "--stop-words", "stop.txt"]
    result = run_cli("extract", "in.tsv", "--weighting", "share", *lexicon_options)
    pairs = result.stdout.splitlines()[0].split("\t")[1:]
    assert [pair.partition(":")[0] for pair in pairs] == ["love story", "泰裤辣", "吉他"]
    warnings = [line for line in result.stderr.splitlines() if "can never match" in line]
    assert [line.rpartition(": ")[2] for line in warnings] == ["[大哭]", "钢琴吉他"]


def test_help_imports_no_large_library():
    result = run_cli("--help", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "extract" in result.stdout
    assert "click" in result.stderr
    assert not {"polars", "rjieba", "airflow", "apprise"} & set(result.stderr.split())


def test_script_without_a_main_guard_can_use_workers():
    Path("large.tsv").write_text("".join(f"{n}\t{'深夜听着钢琴看书' * 40}\n" for n in range(8000)))
    assert Path("large.tsv").stat().st_size > _MIN_BYTES_FOR_WORKERS
    Path("script.py").write_text(
        "import hotwords\nprint(hotwords.extract('large.tsv', workers=2)['comment_id'].n_unique())"
    )
    result = subprocess.run([sys.executable, "script.py"], capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("8000\n", "")
