import subprocess
import sys
from math import log

import pytest

import hotwords
from tests.analysis.synthetic_days import format_day, publish_day, write_dictionary

# Runs in a subprocess, because `set_idf_path` changes jieba's global state.
LOAD_SCRIPT = """
import jieba.analyse
jieba.analyse.set_idf_path("idf.txt")
for pair in jieba.analyse.default_tfidf.idf_freq.items():
    print(*pair)
"""


def test_jieba_loads_the_table_of_a_day_range():
    dictionary_path = write_dictionary("love story")
    publish_day(1, ["钢琴，吉他", "钢琴", "Love Story"], dictionary=dictionary_path)
    publish_day(3, ["钢琴", "！"], dictionary=dictionary_path)
    table = hotwords.idf(first=format_day(1), last=format_day(3), output="idf.txt")
    assert table["word", "df"].rows() == [("钢琴", 3), ("love story", 1), ("吉他", 1)]
    lines = subprocess.check_output([sys.executable, "-X", "utf8", "-c", LOAD_SCRIPT], text=True)
    idf_by_word = {word: float(idf) for word, idf in map(str.split, lines.splitlines())}
    assert idf_by_word == pytest.approx({"钢琴": log(5 / 3), "吉他": log(5)})
    assert hotwords.idf().rows() == [("钢琴", 1, pytest.approx(log(2)))]


def test_empty_table_is_not_written(tmp_path):
    publish_day(1, ["！"])
    with pytest.raises(hotwords.HotwordsError, match="no words"):
        hotwords.idf(output="idf.txt")
    assert not (tmp_path / "idf.txt").exists()
