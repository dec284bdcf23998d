import json
import pickle
from pathlib import Path

import pytest

import hotwords
from hotwords.errors import HotwordsError, SettingsError, VerifyError
from hotwords.inputs.lexicon_files import load_lexicon
from hotwords.operations.doctor import run_health_checks
from hotwords.pipeline.context import create_context
from hotwords.settings import load_settings
from hotwords.text.lexicon import Lexicon
from tests.support import write_inbox_file

DAY = "2024-01-01"


def write_synonyms(text, encoding="utf-8"):
    path = Path("words.txt").absolute()
    path.write_bytes(text.encode(encoding))
    return path


def publish_day(home, **settings):
    directory = home / "inbox" / DAY
    directory.mkdir(parents=True)
    (directory / "comments.tsv").write_text("1\t李医生的钢琴\n2\t吉他\n")
    hotwords.run(DAY, **settings)


def read_published_lexicon():
    return create_context(load_settings()).warehouse.require_day(None).lexicon


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", {}),
        ("李医生, 文亮 => 李文亮", {"李医生": "李文亮", "文亮": "李文亮"}),
        ("a, b, c,", {"b": "a", "c": "a"}),
        ("a，b、c ＝＞ d", {"a": "d", "b": "d", "c": "d"}),
        ("#a => b\n\n  # c, d\nc#, csharp # a, b", {"csharp": "c#"}),
        (r"\#a, b\,c, d\=>e, f\\ => g", dict.fromkeys(["#a", "b,c", "d=>e", "f\\"], "g")),
        ("李醫生, Ｄｒ  LI => 李医生", {"dr li": "李医生"}),
        ("b => c\r\na => b\r\nd, c", {"a": "d", "b": "d", "c": "d"}),
        ("a => b\na => b\nb => c\na => c", {"a": "c", "b": "c"}),
    ],
)
def test_synonyms_map_each_variant_to_its_canonical_word(text, expected):
    assert Lexicon(synonyms_text=text).synonyms == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a => b, c", "line 1: `=>` is followed by 2 words"),
        ("a => b\n\nc, a", "line 3: 'a' has two targets: 'c', and 'b' in line 1"),
        ("x => a\na => b\nb => a", "line 3: the synonyms form a cycle: a => b => a"),
        ("a => b => c", "line 1: `=>` occurs more than once"),
        ("a =>", "line 1: `=>` needs a word on each side"),
        ("=> a", "line 1: `=>` needs a word on each side"),
        ("a b", "line 1: 'a b' has no synonym"),
        ("a, b -> c", "line 1: unexpected '->'"),
        ("a，b；c", "line 1: unexpected '；'"),
        ('"a","b"', "line 1: unexpected '\"'"),
        ("a, b #note", "line 1: unexpected '#'"),
        ("a => \u200b", "line 1: a word has no visible character"),
    ],
)
def test_error_names_the_file_and_line(text, expected):
    path = write_synonyms(text)
    with pytest.raises(SettingsError) as error:
        load_lexicon(load_settings(synonyms=path))
    assert str(error.value).startswith(f"{path}, {expected}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_file_is_relative_to_the_settings_file_and_has_any_encoding(encoding, home):
    home.mkdir()
    (home / "hotwords.toml").write_text('synonyms = "../words.txt"')
    write_synonyms("李医生 => 李文亮\r\n", encoding)
    assert load_lexicon(load_settings()).synonyms == {"李医生": "李文亮"}


def test_snapshot_and_pickle_keep_the_synonyms():
    lexicon = Lexicon("a", "b", "c => d")
    assert Lexicon.load_snapshot(lexicon.to_snapshot().__getitem__) == lexicon
    assert pickle.loads(pickle.dumps(lexicon)) == lexicon


def test_output_cannot_replace_the_synonyms():
    path = write_synonyms("a => b")
    with pytest.raises(HotwordsError, match=r"words\.txt"):
        hotwords.extract(texts=["钢琴"], synonyms=path, output=path, format="tsv")
    assert path.read_text() == "a => b"


def test_doctor_reports_an_invalid_file(monkeypatch):
    monkeypatch.setenv("HOTWORDS_SYNONYMS", str(write_synonyms("a => b, c")))
    result = next(result for result in run_health_checks() if result.name == "dictionary")
    assert result.state == "FAILED"
    assert "words.txt, line 1" in result.detail


def test_day_is_stale_only_if_the_mapping_changes(home):
    path = write_synonyms("李医生, 文亮 => 李文亮")
    publish_day(home, synonyms=path)
    write_synonyms("# 注释\n李文亮，文亮，李医生")
    assert hotwords.status(DAY, DAY, synonyms=path)["state"].item() == "published"
    write_synonyms("文亮 => 李文亮")
    status = hotwords.status(DAY, DAY, synonyms=path).row(0, named=True)
    assert (status["state"], status["why"]) == ("stale", "the synonyms changed")
    assert read_published_lexicon().synonyms == {"李医生": "李文亮", "文亮": "李文亮"}


def test_attempt_without_the_file_and_the_manifest_key_has_no_synonyms(home):
    publish_day(home)
    (snapshot_path,) = home.rglob("synonyms.txt")
    snapshot_path.unlink()
    manifest_path = snapshot_path.with_name("manifest.json")
    manifest = json.loads(manifest_path.read_text())
    del manifest["recipe"]["synonyms"]
    manifest_path.write_text(json.dumps(manifest))
    assert read_published_lexicon() == Lexicon()
    assert hotwords.status(DAY, DAY)["state"].item() == "published"


def test_deleted_snapshot_of_an_attempt_with_synonyms_is_an_error(home):
    publish_day(home, synonyms=write_synonyms("a => b"))
    next(home.rglob("synonyms.txt")).unlink()
    with pytest.raises(VerifyError, match=r"synonyms\.txt is missing"):
        read_published_lexicon()


@pytest.mark.parametrize("weighting", ["salience", "share"])
def test_variants_are_counted_as_the_canonical_word(weighting, home):
    texts = ["李医生，文亮，钢琴", "文亮，吉他", "李文亮", "吉他"]
    canonical_texts = ["李文亮，李文亮，钢琴", "李文亮，吉他", "李文亮", "吉他"]
    path = write_synonyms("李医生, 文亮 => 李文亮")
    settings = {"synonyms": path, "weighting": weighting}
    rows = hotwords.extract(texts=texts, **settings)
    assert rows.filter(word="李文亮")["count"].to_list() == [2, 1, 1]
    assert rows.equals(hotwords.extract(texts=canonical_texts, **settings))

    write_inbox_file(home, DAY, texts)
    hotwords.run(DAY, **settings)
    path.unlink()  # The queries must use the day's snapshot.
    assert hotwords.show().equals(rows)
    assert hotwords.top()["word", "comments"].row(0) == ("李文亮", 3)
    assert hotwords.explain(id=1).filter(word="李文亮")["c", "df"].rows() == [(2, 3)]
    assert hotwords.explain(word="李医生")["word", "comments"].rows() == [("李文亮", 3)]
    extractor = hotwords.KeywordExtractor.from_history(weighting=weighting)
    assert [keyword.word for keyword in extractor.extract_keywords("李医生")] == ["李文亮"]
