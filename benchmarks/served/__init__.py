"""Benchmarks that start a real `serve`, and use it over HTTP."""
