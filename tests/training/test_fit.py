import json

import hotwords
from hotwords.tfidf.salience import network
from tests.analysis.synthetic_days import WORDS
from training import optimizer
from training.__main__ import write_parameters
from training.datasets import load_public_set
from training.examples import build_examples


def test_fitted_parameters_load_and_rank_the_gold_keywords_first(tmp_path, monkeypatch):
    verbs = ["喜欢", "讨厌", "想念", "寻找"]
    rows = [
        {"text": f"我{verb}，{noun}，《{noun}和我》", "gold": [verb]}
        for verb, noun in zip(verbs * 3, WORDS, strict=False)
    ]
    # The optimizer standardizes each feature, so none of them may be constant.
    rows += [{"text": "猫，演唱会，补水效果", "gold": ["补水效果"]}, {"text": "", "gold": []}]
    (tmp_path / "keywords_tiny.jsonl").write_text("\n".join(map(json.dumps, rows)))
    dataset = load_public_set(tmp_path, "tiny")
    monkeypatch.setattr(optimizer, "STEP_COUNT", 60)
    monkeypatch.setattr(network, "PARAMETERS_PATH", tmp_path / "parameters.json")

    write_parameters({"tiny": (build_examples(dataset), 1.0)})

    monkeypatch.setattr(network, "load_network", network.load_network.__wrapped__)
    keywords = hotwords.extract(texts=dataset.texts, top=1)
    assert keywords["word"].to_list()[:12] == verbs * 3
