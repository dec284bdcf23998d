"""Benchmarks that time hotwords against its peers on a corpus, and verify the timed output."""
