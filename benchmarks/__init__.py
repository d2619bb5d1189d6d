"""Measurements. Each runs as python -m benchmarks.NAME; docs/developing has their figures."""
