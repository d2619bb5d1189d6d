"""House games, each of which runs in a process of its own."""
