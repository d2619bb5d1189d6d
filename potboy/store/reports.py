"""News of the journal, for the players to be told."""

from dataclasses import dataclass
from pathlib import Path

from potboy.store.files import JournalError
from potboy.store.losses import Loss
from potboy.store.rows import Row


@dataclass(frozen=True)
class Recovered:
    kept_as: Path | None  # None if the file had vanished
    missing: int  # rows
    end_known: bool
    last: Row | None = None  # the newest step


@dataclass(frozen=True)
class ReadRound:
    """A program that changes no file has met damage, and read round it."""

    found: Recovered


@dataclass(frozen=True)
class NotSaving:
    why: JournalError


@dataclass(frozen=True)
class SavingAgain:
    pass


@dataclass(frozen=True)
class NoBackup:
    why: JournalError


@dataclass(frozen=True)
class UsingSpare:
    why: JournalError
    spare: Path


Report = Recovered | ReadRound | Loss | NotSaving | SavingAgain | NoBackup | UsingSpare
