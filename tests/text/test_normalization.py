import opencc
import polars as pl

from hotwords.text.normalization import DATA_DIRECTORY, normalize_text


def test_simplification_matches_opencc():
    traditional = (DATA_DIRECTORY / "traditional.tsv").read_text(encoding="utf-8").split()[::2]
    texts = [*traditional, "你還記得那年夏天的鋼琴嗎", "乾隆很乾淨，瞭解瞭望"]
    converter = opencc.OpenCC("t2s", include_tofu_risk_dictionaries=False)
    assert normalize_text(pl.Series(texts), punctuation=False).to_list() == [
        converter.convert(text) for text in texts
    ]
