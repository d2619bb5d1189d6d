"""Every night's players, added up. Each night is tallied once, into a note in the journal, as it is left."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from games.engine.actions import Refused
from games.engine.standing import folded
from games.engine.words import phrase
from potboy.store import tally
from potboy.store.journal import Journal
from potboy.store.rows import NOTES, Row
from potboy.store.tally import Entry, Tally

NOTE, STRUCK, SEASONS = "tally", "struck", "seasons"


@contextmanager
def uncollected() -> Iterator[None]:
    """Searching so many new objects for cycles, of which they have none, would double the time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Score(NamedTuple):
    winnings: int
    nights: int
    rounds_won: int
    best_pot: int


@dataclass(slots=True, eq=False)
class Member:
    name: str
    stranger_of: int = 0  # for a ready-made name, the one night on which it meant this person
    winnings: int = 0
    entries: list[Entry] = field(default_factory=list)  # one a night

    @property
    def chips(self) -> int:
        return sum(entry.get("chips", 0) for entry in self.entries)

    @property
    def championships(self) -> int:
        return sum(entry.get("champion", 0) for entry in self.entries)

    def score(self) -> Score:
        """A share of the pots at closing counts here, and towards no game."""
        won = best = 0
        for entry in self.entries:
            for _, rounds, pot in entry["games"].values():
                won, best = won + rounds, max(best, pot)
        return Score(self.winnings, len(self.entries), won, best)

    def by_game(self) -> dict[str, Score]:
        scores: dict[str, Score] = {}
        for entry in self.entries:
            for game, (gain, rounds, pot) in entry["games"].items():
                winnings, nights, won, best = scores.get(game, (0, 0, 0, 0))
                scores[game] = Score(winnings + gain, nights + 1, won + rounds, max(best, pot))
        return scores


@dataclass(frozen=True)
class League:
    nights: list[Tally]  # in the order that they were opened
    players: list[Member]  # best winnings first
    struck: list[Tally]  # nights that the keeper has left out

    @classmethod
    @uncollected()
    def of(cls, journal: Journal, nights_from: range = range(sys.maxsize)) -> "League":
        """Of every night, or of those whose numbers are in a range."""
        ends = {night: end for night, end in journal.ends().items() if night in nights_from}
        notes = journal.scan(NOTES, NOTE, after=min(ends.values(), default=journal.size))
        noted: dict[int, Tally] = {row.data["night"]: row.data for row in notes}
        tallies = (
            noted[night] if night in noted and noted[night]["end"] == end else tally.of(journal, night, end)
            for night, end in ends.items()
        )
        played, struck = [night for night in tallies if night["entries"]], set(journal.note(STRUCK, ()))
        nights = [night for night in played if night["night"] not in struck]
        players = sorted(_players(nights), key=lambda player: (-player.winnings, player.name.casefold()))
        return cls(nights, players, [night for night in played if night["night"] in struck])

    @cached_property
    def has_laurels(self) -> bool:
        """Whether any night was played for chips, or had a champion."""
        return any("chips" in entry or "champion" in entry for night in self.nights for entry in night["entries"])

    @cached_property
    def champions(self) -> list[Member]:
        """Most championships first."""
        crowned = (player for player in self.players if self.has_laurels and player.championships)
        return sorted(crowned, key=lambda player: (-player.championships, -player.chips))

    @property
    def best(self) -> Member | None:
        """By championships, then winnings, then chips. Nobody is best who has gained nothing."""
        best = max(self.players, key=lambda one: (one.championships, one.winnings, one.chips), default=None)
        return best if best and max(best.championships, best.winnings, best.chips) > 0 else None

    def laurels(self, player: Member) -> dict[str, int]:
        """More figures for JSON and CSV, in a league that has any."""
        return {"championships": player.championships, "chips": player.chips} if self.has_laurels else {}

    @uncollected()
    def tables(self) -> dict[str, list[tuple[Member, Score]]]:
        """For each game, all who have played it, best winnings at it first. The game with most players comes first."""
        tables: dict[str, list[tuple[Member, Score]]] = {}
        for player in self.players:
            for game, score in player.by_game().items():
                tables.setdefault(game, []).append((player, score))
        busiest = sorted(tables, key=lambda game: -len(tables[game]))
        return {game: sorted(tables[game], key=lambda line: -line[1].winnings) for game in busiest}


def _players(nights: list[Tally]) -> Iterator[Member]:
    """A purse goes to the record of the last of its own names that has one, which then goes by the newest.

    So a renaming carries a record over, and putting a wrong name right never merges two.
    """
    known: dict[str, Member] = {}
    for night in nights:
        for entry in night["entries"]:
            if own := entry["own"]:
                keys = list(map(folded, own))
                player = next((known.pop(key) for key in reversed(keys) if key in known), None) or Member("")
                player.name, known[keys[-1]] = own[-1], player
            else:
                yield (player := Member(entry["name"], night["night"]))
            player.winnings += entry["winnings"]
            player.entries.append(entry)
    yield from known.values()


def seasons(journal: Journal) -> list[range]:
    """The numbers of each one's nights. The last is the present one."""
    return [range(*ends) for ends in pairwise([1, *journal.note(SEASONS, ()), sys.maxsize])]


def start_season(journal: Journal) -> None:
    """It begins with the next night."""
    if journal.last_night() < seasons(journal)[-1].start:
        raise Refused(phrase("this season has had no night yet"))
    journal.set_note(SEASONS, [*journal.note(SEASONS, ()), journal.last_night() + 1])


def today(journal: Journal) -> League:
    """The latest nights, back to the first that was not played today by the table's clock."""

    def is_today(night: int) -> bool:
        with suppress(ValueError, OverflowError):
            row = journal.newest(night)
            return not row or datetime.fromisoformat(row.at).astimezone().date() == datetime.now().date()
        return False

    before = next((night for night in range(journal.last_night(), 0, -1) if not is_today(night)), 0)
    return League.of(journal, range(before + 1, sys.maxsize))


def strike(journal: Journal, night: int, struck: bool = True) -> None:
    """The night stays in the journal, with its ledger."""
    if night not in journal.ends():
        raise Refused(phrase("there is no night {number}", number=night))
    others = set(journal.note(STRUCK, ())) - {night}
    journal.set_note(STRUCK, sorted({*others, night} if struck else others))


def write_up(journal: Journal) -> None:
    """Notes a tally of each night that has changed since the last was noted."""
    last = journal.newest(NOTES, NOTE)
    changed = {night: end for night, end in journal.ends().items() if not last or end > last.id}
    if changed:
        with journal.busy():
            tallies = [tally.of(journal, night, end) for night, end in changed.items()]
            rows = enumerate(tallies, journal.size + 1)
            journal.append([Row(number, NOTES, night["began"], data=night, note=NOTE) for number, night in rows])
