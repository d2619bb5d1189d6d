"""Cameras, buttons, lamps and systemd. Each library is imported only when its device is used."""
