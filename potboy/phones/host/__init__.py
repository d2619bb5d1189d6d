"""The side that runs in the table's process."""
