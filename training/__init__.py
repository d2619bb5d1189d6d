"""Renders scenes, trains the five networks and exports them. See docs/training.md."""
