import polars as pl

from hotwords.tfidf import document_frequencies
from hotwords.tfidf.document_frequencies import FrequencyAccumulator


def test_accumulator_preserves_sums_across_intermediate_merges(monkeypatch):
    monkeypatch.setattr(document_frequencies, "_MIN_ROWS_TO_MERGE", 500)
    frame = pl.DataFrame({"word": pl.int_range(300, eager=True).cast(pl.String), "df": 2})
    sums = FrequencyAccumulator([frame] * 6).compute_sums()
    assert (sums.height, sums["df"].unique().to_list()) == (300, [12])
