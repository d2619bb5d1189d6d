"""One night summed up for the league. Like the ledger, it is worked from stored figures alone."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NotRequired, TypedDict

from games.engine.actions import CHIPS, Choose, Close
from games.engine.events import Purse, Transfer
from games.engine.night import standing_of
from games.engine.standing import Standing
from potboy.store.journal import Journal
from potboy.store.rows import Row


class Entry(TypedDict):
    """One purse. It is stored, as JSON."""

    name: str
    own: list[str]  # the names that it had that night, oldest first, without any that were ready-made
    winnings: int
    games: dict[str, list[int]]  # winnings, rounds won and best pot
    chips: NotRequired[int]  # won or lost, on a night of chips. It then has no winnings and no best pot
    champion: NotRequired[int]  # titles


class Tally(TypedDict):
    night: int
    end: int  # the night's newest row when this was made
    began: str  # by the table's clock, which may be wrong
    closed: bool
    rounds: dict[str, int]  # by game
    entries: list[Entry]


@dataclass(frozen=True)
class _Round:
    game: str
    gains: dict[str, int]  # of all who took part
    pots: Mapping[str, int] = field(default_factory=dict)  # that its winners took
    finished: bool = False


def of(journal: Journal, night: int, end: int) -> Tally:
    """A night that damage has left with no beginning has no entries."""
    tail = journal.tail(night)
    if not tail:
        return Tally(night=night, end=end, began="", closed=False, rounds={}, entries=[])
    last, rows = standing_of(tail), [row for row, stands in journal.history(night) if stands and row.is_step]
    entries = {
        name: Entry(
            name=name,
            own=[had for had in (*last.formerly.get(name, ()), name) if had not in last.ready_made],
            winnings=coins - last.buy_in,
            games={},
        )
        for name, coins in tail[-1].purses.items()
        if name not in last.house
    }
    now_called = {old: name for name, earlier in last.formerly.items() for old in earlier}
    rounds = _rounds(rows, now_called)
    for played in rounds:
        for name in played.gains.keys() & entries.keys():
            winnings, won, best = entries[name]["games"].get(played.game, (0, 0, 0))
            pot = played.pots.get(name, 0)
            entries[name]["games"][played.game] = [
                winnings + played.gains[name],
                won + 1 if pot > 0 else won,
                max(best, pot),
            ]
    for entry in entries.values() if last.money == CHIPS else ():
        entry["games"] = {game: [0, won, 0] for game, (_, won, _) in entry["games"].items()}
        entry["chips"], entry["winnings"] = entry["winnings"], 0
    for name in entries.keys() & last.champions:
        entries[name]["champion"] = last.champions.count(name)
    finished = dict(Counter(played.game for played in rounds if played.finished))
    return Tally(
        night=night, end=end, began=rows[0].at, closed=last.closed, rounds=finished, entries=[*entries.values()]
    )


def _rounds(rows: list[Row], now_called: Mapping[str, str]) -> list[_Round]:
    """Those that were not voided. The last may be unfinished."""

    def renamed(coins: Mapping[str, int]) -> dict[str, int]:
        return {now_called.get(name, name): amount for name, amount in coins.items()}

    def gains(start: Standing, end: Row) -> dict[str, int]:
        before, playing = renamed(start.purses), renamed(dict.fromkeys(start.players, 0))
        changes = {name: coins - before.get(name, start.buy_in) for name, coins in renamed(end.step.purses).items()}
        return playing | {name: change for name, change in changes.items() if change}

    rounds: list[_Round] = []
    for start, before, row in _spans(rows):
        step = row.step
        if step.results:
            rounds.append(_Round(start.game, gains(start, row), renamed(_taken(start, before, row)), finished=True))
        elif step.standing is None or step.player:
            rounds.append(_Round(start.game, gains(start, row)))
        elif isinstance(step.action, Close | Choose):
            if before.step.standing is None:
                rounds.append(_Round(start.game, gains(start, before)))
        elif step.standing.rounds < start.rounds:
            del rounds[-1:]
    return rounds


def _spans(rows: list[Row]) -> Iterator[tuple[Standing, Row, Row]]:
    """Each stretch from one standing to the next, or to the night's end, with its last two rows."""
    start = rows[0].step.standing
    for before, row in zip(rows, rows[1:], strict=False):
        if row.data["standing"] or row is rows[-1]:  # most rows need never be unpacked
            if start:
                yield start, before, row
            start = row.step.standing


def _taken(start: Standing, before: Row, row: Row) -> dict[str, int]:
    """What each purse took in at a round's last input."""
    taken: Counter[str] = Counter()
    transfers = [event for event in row.step.events if isinstance(event, Transfer)]
    for transfer in transfers:
        if isinstance(transfer.target, Purse):
            taken[transfer.target.player] += transfer.coins
    if transfers:
        return taken
    # Format 1 stored only the purses, and a round of one input took the stakes along with it.
    staked, had = start.stake if before.step.standing else 0, before.step.purses
    return {name: coins - had[name] + staked for name, coins in row.step.purses.items() if coins > had.get(name, coins)}
