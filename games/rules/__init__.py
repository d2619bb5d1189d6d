"""The ten games, one file each."""
