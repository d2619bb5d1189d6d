"""The camera's thread, its orders and its live picture."""
