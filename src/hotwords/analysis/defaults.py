"""Default arguments. `--help` shows them, so this module must not import polars."""

DEFAULT_ROW_LIMIT = 20
DEFAULT_BASELINE_DAYS = 7
DEFAULT_HISTORY_DAYS = 30
