"""Where a table keeps its data."""

import os
from pathlib import Path


def folder() -> Path:
    if chosen := os.environ.get("POTBOY_HOME"):
        return Path(chosen)
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "potboy"


def journal() -> Path:
    return folder() / "journal.db"


def settings() -> Path:
    return folder() / "settings.toml"


def taught() -> Path:
    return folder() / "taught.zip"


def house_games() -> Path:
    return folder() / "games"
