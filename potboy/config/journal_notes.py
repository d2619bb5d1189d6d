"""Migration: journals up to format 3 held four of the settings as notes. They move to the settings file."""

from contextlib import suppress
from pathlib import Path

from potboy.config import settings
from potboy.config.settings import Settings
from potboy.errors import UserError
from potboy.store.journal import Journal

KEYS = ("muted", "odds", "coach", "area")


def adopt(journal: Journal, chosen: Settings, file: Path | None) -> Settings:
    """A note fills in a setting that is at its default. It is struck out only once the file holds it."""
    noted = {key: value for key in KEYS if (value := journal.note(key)) is not None}
    changes = {
        key: tuple(value) if isinstance(value, list) else value
        for key, value in noted.items()
        if getattr(chosen, key) == getattr(Settings, key)
    }
    if file:
        with suppress(UserError):
            if changes:
                settings.save(file, changes)
            for key in noted:
                journal.set_note(key, None)
    return settings.changed(chosen, changes)
