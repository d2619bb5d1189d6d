"""The night in play, what can be done to it, and what a reading means for its open question."""
