"""Benchmarks. Each is run as `python -m benchmarks.NAME`, and docs/inside/performance.md has their figures."""
