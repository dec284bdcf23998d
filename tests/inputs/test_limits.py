"""A file that exceeds a limit raises before it exhausts memory."""

import gzip
import subprocess
import sys
import zipfile

import pytest
import xlsxwriter

from hotwords.errors import InputError

MB = 1 << 20
READ_WITH_RLIMITS = """
import os, resource, sys
os.environ["POLARS_MAX_THREADS"] = "2"  # Each thread's stack counts toward RLIMIT_DATA.
resource.setrlimit(resource.RLIMIT_DATA, (700 << 20, 700 << 20))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from pathlib import Path
from hotwords.errors import InputError
from hotwords.inputs import read_rows
from hotwords.settings import Settings
try:
    for _ in read_rows(Path(sys.argv[1]), Settings()):
        pass
except InputError as error:
    print(error)
"""


def read_error_message(path):
    result = subprocess.run(
        [sys.executable, "-c", READ_WITH_RLIMITS, path], capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.mark.parametrize(
    ("prefix", "padding", "message"),
    [
        (b"1\ta\n2\t", b"a", "line 2 exceeds the limit of 16 MB"),
        (b'{"text":"a"}\n{"text":"', b"a", "line 2 exceeds the limit of 16 MB"),
        (b'[\n{"text":"a"}', b',\n{"text":"a"}', "JSON document exceeds the limit of 64 MB"),
    ],
)
def test_gzip_that_decompresses_to_2_gb_raises(tmp_path, prefix, padding, message):
    path = tmp_path / "oversized.gz"
    path.write_bytes(gzip.compress(prefix) + gzip.compress(padding * (MB // len(padding))) * 2048)
    assert message in read_error_message(path)


def test_decompressed_workbook_size_limit(tmp_path):
    path = tmp_path / "huge.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/workbook.xml", "<workbook/>")
        with archive.open("xl/sharedStrings.xml", "w") as member:
            for _ in range(513):
                member.write(b" " * MB)
    assert "exceeds the limit of 512 MB" in read_error_message(path)


def test_sheet_cell_limit_includes_empty_cells(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "sparse.xlsx") as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "text")
        sheet.write("XFD1048576", "x")
    assert "extends to cell XFD1048576" in read_error_message(path)


@pytest.mark.parametrize(
    "template", ["1\t{}\n", "id,text\n1,{}\n", 'id,text\n1,"{}"\n', '[{{"id":1,"text":"{}"}}]']
)
def test_comment_size_limit(read_pairs, template):
    assert read_pairs(template.format("a" * MB)) == [("1", "a" * MB)]
    with pytest.raises(InputError, match=r"comment in line \d exceeds the limit of 1 MB"):
        read_pairs(template.format("a" * (MB + 1)))


def test_comment_size_limit_applies_to_multiline_cells(read_content):
    with pytest.raises(InputError, match="line 2 exceeds the limit of 1 MB"):
        read_content('id,text\n1,"' + ("a" * 999 + "\n") * 5000 + '"\n2,b\n')
