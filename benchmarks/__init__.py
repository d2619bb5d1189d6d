"""Measurements. Each runs as python -m benchmarks.NAME; docs/measurements.md has their figures."""
