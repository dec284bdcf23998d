"""The engine that runs on one machine and publishes Parquet files."""
