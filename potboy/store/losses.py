"""What follows when both copies of the journal have lost a row. There is one rule.

A row is whole only if all that it builds on is. Each night goes back to its newest whole row, and a row that says
so lists what came after. Those inputs stay in the journal, as if they had been taken back.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from games.engine.events import Event
from potboy.store.rows import TRIALS, Row


@dataclass(frozen=True)
class Loss:
    """What came after the state that a night has gone back to."""

    night: int
    last: Event | None  # the last input that stands
    later: tuple[Event | None, ...]  # None for an entry that is missing
    known: tuple[Row, ...]  # the steps that led to the last known state, from one that holds the whole state


def cuts(rows: Iterable[Row], lost: set[int], night: int) -> dict[int, list[int]]:
    """For each night, the ids that are missing or not whole since its newest whole row.

    `rows` go on from the first that was `lost`, or from the start of its transaction. `night` was in play just then.
    A missing row is taken to be of the night that builds on it, or else of the night that was being played.
    """
    broken: dict[int, int] = {}  # with each one's night
    whole: dict[int, int] = {}
    together: list[Row] = []
    for row in rows:
        if row.night > TRIALS:
            night = row.night
            together.append(row)
            for needed in broken.keys() & {row.after, row.was}:
                broken[needed] = broken[row.id] = night
        elif row.id in lost:
            broken[row.id] = night
        if together and not row.more:
            if row.id in broken:
                broken |= {one.id: night for one in together}
            else:
                whole[night] = row.id
            together = []
    found: dict[int, list[int]] = {}
    for number, night in sorted(broken.items()):
        if night and number > whole.get(night, 0):
            found.setdefault(night, []).append(number)
    return found
