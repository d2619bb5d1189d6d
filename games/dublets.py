"""Dublets, a race to play men down and bear them off."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle

from games import rulebooks
from games.board import Board
from games.events import MenMoved, Why, Won
from games.game import Game, Play
from games.round import Round
from games.words import phrase

Men = tuple[tuple[int, ...], tuple[int, ...]]  # for points 1 to 6: those still stacked, and all on the board
START: Men = ((1, 1, 1, 2, 2, 2), (2, 2, 2, 3, 3, 3))
_PLAYING_DOWN = phrase("Each die plays down a man on its point.")
_BEARING_OFF = phrase("All are down. Now each die bears a man off.")


@dataclass(frozen=True)
class DubletsBoard(Board):
    men: Mapping[str, Men] = field(default_factory=dict)


def _movable(men: Men) -> tuple[int, ...]:
    return men[0] if any(men[0]) else men[1]


def _moved(men: Men, point: int) -> Men:
    after = tuple(max(0, count - (place == point)) for place, count in enumerate(_movable(men), 1))
    return (after, men[1]) if any(men[0]) else (men[0], after)


def _left(men: Men) -> int:
    return sum(men[0]) + sum(men[1])


def thrown(men: Men, a: int, b: int) -> Men:
    if a != b:
        return min(_moved(_moved(men, a), b), _moved(_moved(men, b), a), key=_left)
    for _ in range(a + b):
        men = _moved(men, max((count, point) for point, count in enumerate(_movable(men), 1))[1])
    return men


def _points(before: tuple[int, ...], after: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(point for point, (was, now) in enumerate(zip(before, after, strict=True), 1) for _ in range(was - now))


def play(table: Round) -> Play:
    table.stake_all()
    yield from _race(table, table.dealer, dict.fromkeys(table.players, START))


def _race(table: Round, first: str, men: Mapping[str, Men]) -> Play:
    table.draw(DubletsBoard(men=men))
    for player in cycle(table.seats_from(first)):
        table.bookmark(partial(_race, first=player, men=men))
        a, b = yield from table.throw(player, "d6", 2, hint=_PLAYING_DOWN if any(men[player][0]) else _BEARING_OFF)
        before, men = men[player], {**men, player: thrown(men[player], a, b)}
        table.draw(men=men)
        table.say(MenMoved(player, *map(_points, before, men[player])))
        if not _left(men[player]):
            table.result(Won(player, table.take(player), Why.BORNE_OFF))
            return


GAME = Game(key="dublets", title="Dublets", seats=(2, 2), play=play, rulebook=rulebooks.DUBLETS)
