"""A table's frames, and what was done at it, saved and played back.

A recording is a folder: JPEG frames, `log.jsonl`, and the journal, settings and taught pictures at its start.
"""
