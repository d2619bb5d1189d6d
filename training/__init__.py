"""Renders scenes, trains the six networks and exports them. See docs/developing/training.md."""
