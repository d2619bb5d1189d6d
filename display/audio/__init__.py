"""The voice and the table's sounds."""
