import json
import random
import re
from pathlib import Path

import jieba
import polars as pl
import pytest

import hotwords
from benchmarks import quality
from hotwords.errors import SettingsError
from hotwords.learning import corpus
from hotwords.learning.ngrams import find_recurring_ngrams
from hotwords.text.lexicon import Lexicon
from hotwords.text.segmentation import get_segmenter
from tests.support import run_cli

split_words = str.split
PREFIXES = split_words("我觉得 朋友说 没想到 其实 听说 为什么 原来 都说 果然 难道")
SUFFIXES = split_words("真的不错 也来了 又出现了 是什么 很有名 吗 就在这里 不见了 呢 啊")
NOUNS = split_words(
    "天气 学校 老师 电影 咖啡 火车 城市 衣服 手机 作业 晚饭 公园 医院 比赛 故事 照片"
)
BACKGROUND = [
    f"{prefix}{noun}{suffix}" for prefix in PREFIXES for noun in NOUNS for suffix in SUFFIXES
]
ABSTRACT = (
    "花岗岩潜山的勘探。近年来人们在海上发现了花岗岩潜山，并且钻了很多井。"
    "这些井的资料说明，花岗岩潜山与风化有关。我们由此给出了一些新的建议。"
)


def generate_mentions(word):
    return [f"{prefix}{word}{suffix}" for prefix, suffix in zip(PREFIXES, SUFFIXES, strict=True)]


def learn_pos_tags(texts, **options):
    entries = hotwords.learn(texts=BACKGROUND + texts, **options)
    return dict(entries.select("word", "class").rows())


def write_file(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def write_comments(texts):
    return write_file(
        "comments.tsv", "".join(f"{index}\t{text}\n" for index, text in enumerate(texts, 1))
    )


def test_finds_only_slang_names_and_compounds():
    texts = (
        generate_mentions("泰裤辣")
        + generate_mentions("张砚拙")
        + generate_mentions("电子烟")
        + generate_mentions("单曲循环")
        + generate_mentions("吐槽")
    )
    assert learn_pos_tags(texts) == {
        "泰裤辣": "nz",
        "张砚拙": "nr",
        "电子烟": "n",
        "单曲循环": "n",
        "吐槽": "l",
    }


def test_finds_a_word_that_dominates_a_small_corpus():
    assert hotwords.learn(texts=generate_mentions("泰裤辣"))["word"].to_list() == ["泰裤辣"]


def test_finds_slang_that_is_an_entire_clause():
    assert learn_pos_tags([f"这个{noun}，泰裤辣！" for noun in NOUNS]) == {"泰裤辣": "nz"}


def test_finds_titles_quoted_and_hyphenated_words():
    texts = ["在看《雾港来信》", "所谓“云养猫”", "F-35来了", "他说“我不去了”", "2023-04-01见"]
    assert learn_pos_tags(texts) == {"雾港来信": "nz", "云养猫": "l", "f-35": "n"}


def test_title_of_ordinary_words_is_rejected():
    assert learn_pos_tags(["在听《老师吗》"]) == {}


def test_rare_title_in_a_large_corpus_is_accepted_only_if_unambiguous(monkeypatch):
    monkeypatch.setattr("hotwords.learning.entries.compute_min_text_count", lambda token_count: 6)
    texts = ["在看《雾港来信》", "《学校故事》", *generate_mentions("学校故事")]
    assert learn_pos_tags(texts) == {"雾港来信": "nz"}


def test_single_text_yields_a_subject_only_in_an_article_corpus():
    articles = [
        "，".join(BACKGROUND[index : index + 20]) + "。就这样。" for index in range(0, 1600, 20)
    ]
    entries = hotwords.learn(texts=[*articles, ABSTRACT])
    assert entries.select("word", "class", "reason").rows() == [("花岗岩潜山", "nz", "subject")]
    assert learn_pos_tags([ABSTRACT]) == {}


def test_near_duplicate_texts_count_once():
    duplicate = "柑橘乌云飘过沼泽死水，泰裤辣，霜糖落满灯塔"
    assert learn_pos_tags([duplicate] * 500 + [f"{noun}：{duplicate}" for noun in NOUNS]) == {}


def test_fragments_of_a_quoted_line_are_rejected():
    assert learn_pos_tags(generate_mentions("流星坠落在沼泽的死水里面")) == {}


def test_markup_and_repeated_characters_are_rejected():
    assert (
        learn_pos_tags(
            generate_mentions("[泰裤辣]")
            + generate_mentions(" @张砚拙 ")
            + generate_mentions("桀桀桀桀")
        )
        == {}
    )


def test_entries_are_sorted_by_support():
    entries = hotwords.learn(
        texts=BACKGROUND + generate_mentions("电子烟")[:4] + generate_mentions("泰裤辣")
    )
    assert entries.select("word", "texts").rows() == [("泰裤辣", 10), ("电子烟", 4)]


@pytest.mark.parametrize("texts", [[""], ["！！", "[大哭]"], ["好"], ["hello world"], ["王"]])
def test_input_without_candidates_gives_empty_output(texts):
    entries = hotwords.learn(texts=texts, output="new.txt")
    assert entries.columns == ["word", "frequency", "class", "texts", "reason"]
    assert Path("new.txt").read_bytes() == b""


def test_user_entries_come_first_and_are_not_proposed_or_extended():
    dictionary_path = write_file("user.txt", "# reviewed\n电子烟 nz\n吐槽 0")
    texts = generate_mentions("泰裤辣") + generate_mentions("电子烟味") + generate_mentions("吐槽")
    assert learn_pos_tags(texts, dictionary=dictionary_path, output="new.txt") == {"泰裤辣": "nz"}
    assert Path("new.txt").read_text("utf-8") == "# reviewed\n电子烟 nz\n吐槽 0\n泰裤辣 10 nz\n"


def test_output_cannot_overwrite_the_dictionary_or_an_input(monkeypatch):
    dictionary_path, input_path = (
        write_file("user.txt", "电子烟\n"),
        write_comments(generate_mentions("泰裤辣")),
    )
    result = run_cli(
        "learn",
        input_path,
        "--dictionary",
        dictionary_path,
        "-o",
        dictionary_path,
        expect_failure=True,
    )
    assert "user.txt is an input" in result.stderr
    monkeypatch.setenv("HOTWORDS_DICTIONARY", str(dictionary_path))
    for output_path in (dictionary_path, input_path):
        with pytest.raises(SettingsError, match="is an input"):
            hotwords.learn(input_path, output=output_path)
    assert dictionary_path.read_text("utf-8") == "电子烟\n"


def test_command_writes_a_dictionary_that_extract_and_jieba_load(home):
    rows = "".join(
        f"{index},{text}\n" for index, text in enumerate(BACKGROUND + generate_mentions("泰裤辣"))
    )
    input_path = write_file("export.csv", "key,body\n" + rows)
    columns = ("--id-column", "key", "--text-column", "body")
    result = run_cli("learn", input_path, *columns)
    assert result.stdout == "泰裤辣 10 nz\n"
    assert not home.exists()

    dictionary_path = write_file("new.txt", result.stdout)
    result = run_cli(
        "extract", input_path, *columns, "--dictionary", dictionary_path, "--weighting", "salience"
    )
    assert "warning" not in result.stderr
    assert result.stdout.count("\t泰裤辣:") == 10
    assert jieba.re_userdict.match("泰裤辣 10 nz").groups() == ("泰裤辣", " 10", " nz")


def test_sample_is_bounded_and_independent_of_order_and_batching(monkeypatch):
    monkeypatch.setattr(corpus, "_MAX_SAMPLE_CHARACTERS", 1000)
    segmenter = get_segmenter(Lexicon())
    ordered_sample = corpus.sample_texts([pl.Series(BACKGROUND)], segmenter)
    shuffled = random.Random(1).sample(BACKGROUND * 2, 2 * len(BACKGROUND))
    shuffled_sample = corpus.sample_texts(
        (pl.Series(shuffled[offset::7]) for offset in range(7)), segmenter
    )
    assert not ordered_sample.is_complete
    assert 985 < ordered_sample.texts.str.len_chars().sum() <= 1000
    assert ordered_sample.texts.to_list() == shuffled_sample.texts.to_list()


def test_ngram_statistics():
    texts = pl.Series(["买电子烟了", "卖电子烟了", "电子烟贵，电子表"])
    tokens = corpus.tokenize_clauses(corpus.split_clauses(texts), get_segmenter(Lexicon()))
    ngram = find_recurring_ngrams(tokens).filter(word="电子烟").row(0, named=True)
    assert (ngram["count"], ngram["distinct_text_count"], ngram["roles"]) == (3, 3, "Nn")
    assert (ngram["neighbor_ratio"], ngram["cohesion"], ngram["lift"]) == pytest.approx(
        (2 / 3, 1, 12 / 3)
    )


def test_f1_and_recall_are_pooled_over_rows_with_gold_and_ignore_case():
    predictions, gold = [["AI", "猫"], ["狗"], []], [["ai"], [], ["鱼", "鸟", "马"]]
    assert quality.compute_f1(predictions, gold) == 2 / 6
    assert quality.compute_recall(predictions, gold, top=2) == 1 / 3


def test_quality_benchmark_scores_the_learned_dictionary(monkeypatch, capsys):
    peers = {"peer": lambda text, top: ["泰裤辣", "别的", "其他"]}
    monkeypatch.setattr(quality, "load_peers", lambda: peers)
    rows = [{"text": text, "gold": ["泰裤辣"]} for text in generate_mentions("泰裤辣")]
    rows += [{"text": text, "gold": []} for text in BACKGROUND]
    quality.print_report(write_file("gold.jsonl", "\n".join(map(json.dumps, rows))), 1)
    table = dict(re.findall(r"^\| (.+?) \| (.+) \|$", capsys.readouterr().out, re.MULTILINE))
    assert table["peer"] == "1.000 | 0.500"
    assert table["`learn`, then `salience`"] == "1.000 | 1.000"
    assert table["`share`"] == "0.000 | 0.000"
