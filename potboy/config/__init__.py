"""The settings, and where a table keeps its files."""
