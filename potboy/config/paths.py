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


def keeper_code() -> Path:
    return folder() / "keeper.json"


def voices() -> Path:
    return folder() / "voices"


def house_games() -> Path:
    return folder() / "games"


def with_a_backup(settings_file: Path | None, taught_file: Path | None) -> dict[str, Path]:
    """What a backup holds beside the journal, by each one's name in the data folder."""
    named = {settings().name: settings_file, taught().name: taught_file}
    games = {f"games/{path.name}": path for path in sorted(house_games().glob("*.py"))}
    return {name: path for name, path in named.items() if path} | games
