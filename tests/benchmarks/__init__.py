"""Benchmarks. Run one with `python -m tests.benchmarks.NAME`; pytest does not collect them."""
