"""Benchmarks, run by `python -m tests.benchmarks [NAME...]` and never by pytest.

Each module here, but for the harness, has `run(bench: Bench) -> Iterator[Row]`.
"""
