"""The time of one `KeywordExtractor.extract_keywords` call."""

import time
from collections.abc import Iterator
from statistics import quantiles

import hotwords
from benchmarks import table
from benchmarks.context import DAY, BenchmarkContext
from benchmarks.errors import require_condition
from hotwords.tfidf.weightings import DEFAULT_WEIGHTING

_CALL_COUNT = 1000
_TARGET_MILLISECONDS = 5


def measure_keyword_extractor(context: BenchmarkContext) -> Iterator[str]:
    """Publish the real comments as one day, and score synthetic comments against it."""
    comments = context.corpus.get_real_comments()
    context.prepare_run(comments, DAY, "--weighting", DEFAULT_WEIGHTING).run()
    extractor = hotwords.KeywordExtractor.from_history(
        home=context.directory, engine="local", weighting=DEFAULT_WEIGHTING
    )
    milliseconds, keyword_count = [], 0
    for text in context.corpus.generate_comments().scan_rows().head(_CALL_COUNT).collect()["text"]:
        start_time = time.perf_counter()
        keyword_count += len(extractor.extract_keywords(text or ""))
        milliseconds.append((time.perf_counter() - start_time) * 1000)
    require_condition(keyword_count > 0, "extract_keywords returned no keyword")
    percentiles = quantiles(milliseconds, n=100)
    for percentile in (50, 95):
        label = f"`extract_keywords`, percentile {percentile}, against {comments}"
        yield table.format_latency(label, percentiles[percentile - 1], _TARGET_MILLISECONDS)
