"""Every night's players, added up. Each night is tallied once, into a note in the journal, as it is left."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from games.engine.actions import Refused
from games.engine.standing import folded
from games.engine.words import phrase
from potboy.store import tally
from potboy.store.journal import Journal
from potboy.store.rows import NOTES, Row
from potboy.store.tally import Entry, Tally

NOTE, STRUCK = "tally", "struck"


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
        return sum(entry.get("champion", False) for entry in self.entries)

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
    def of(cls, journal: Journal) -> "League":
        noted: dict[int, Tally] = {row.data["night"]: row.data for row in journal.scan(NOTES, NOTE)}
        tallies = (
            noted[night] if night in noted and noted[night]["end"] == end else tally.of(journal, night, end)
            for night, end in journal.ends().items()
        )
        played, struck = [night for night in tallies if night["entries"]], set(journal.note(STRUCK, ()))
        nights = [night for night in played if night["night"] not in struck]
        players = sorted(_players(nights), key=lambda player: (-player.winnings, player.name.casefold()))
        return cls(nights, players, [night for night in played if night["night"] in struck])

    @cached_property
    def has_chips(self) -> bool:
        """Whether any night was played for chips."""
        return any("chips" in night["entries"][0] for night in self.nights)

    @cached_property
    def champions(self) -> list[Member]:
        """Most championships first."""
        crowned = (player for player in self.players if self.has_chips and player.championships)
        return sorted(crowned, key=lambda player: (-player.championships, -player.chips))

    def laurels(self, player: Member) -> dict[str, int]:
        """More figures for JSON and CSV, in a league that has any."""
        return {"championships": player.championships, "chips": player.chips} if self.has_chips else {}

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
