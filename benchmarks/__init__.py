"""Benchmarks. Each is run as `python -m benchmarks.NAME`, and docs/performance.md has their figures."""
