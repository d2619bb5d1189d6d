"""Where a table keeps its data."""

import os
from pathlib import Path

from platformdirs.unix import Unix


def folder() -> Path:
    """The XDG data folder on every system, since that is where earlier releases put it."""
    return Path(os.environ.get("POTBOY_HOME") or Unix("potboy").user_data_dir)


def journal() -> Path:
    return folder() / "journal.db"


def settings() -> Path:
    return folder() / "settings.toml"


def taught() -> Path:
    return folder() / "taught.zip"


def camera_pose() -> Path:
    return folder() / "camera-pose.json"


def phones() -> Path:
    return folder() / "phones.json"


def voices() -> Path:
    return folder() / "voices"


def house_games() -> Path:
    return folder() / "games"
