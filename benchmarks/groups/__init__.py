"""The groups that `--only` selects. Each times commands, verifies their output and yields rows."""

from benchmarks.groups import analysis, extract, hadoop, latency, miscellaneous, pipeline

GROUPS = {
    "extract": extract.measure_against_sklearn,
    "formats": extract.measure_formats,
    "scale": extract.measure_scaling,
    "run": pipeline.measure_local_run,
    "analysis": analysis.measure_queries,
    "latency": latency.measure_keyword_extractor,
    "other": miscellaneous.measure_all,
    "slow-peers": extract.measure_against_slow_peers,
    "hadoop": hadoop.measure_against_java_jobs,
}
