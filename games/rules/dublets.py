"""Dublets, a race to play men down and bear them off."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle

from games.engine.board import Board
from games.engine.events import MenMoved, Why, Won
from games.engine.game import Game, Play
from games.engine.round import Round
from games.engine.rulebook import Illustration, Rulebook, Term
from games.engine.words import phrase, term
from games.rules import glossary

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
    after = tuple(max(0, count - 1) if place == point else count for place, count in enumerate(_movable(men), 1))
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


_BOOK = Rulebook(
    title=phrase("Dublets"),
    origin=phrase("England, 1550"),
    needs=glossary.TWO_DICE,
    length=glossary.minutes(5),
    aim=phrase("Be first to bear off all 15 of your men, and take the pot."),
    has_dealer=False,
    rules=(
        phrase("Both stake. Each has two men stacked on points 1 to 3, and three on points 4 to 6."),
        phrase("Throw two dice in turn. Each die plays down one man on its point."),
        phrase("The bottom men are down already. When the other nine are down too, each die bears one man off."),
        phrase("A die with nothing to move is lost. The table uses the dice in whichever order moves more."),
        phrase("A double moves as many men as both dice have pips, from the fullest points first."),
    ),
    terms=(
        Term(term("glossary", "Point"), phrase("One of the six places on your side of the board.")),
        Term(term("glossary", "Play down"), phrase("To lift a man off his stack, and lay him on the same point.")),
        Term(term("glossary", "Bear off"), phrase("To take a man off the board.")),
        glossary.STAKE,
    ),
    example=(
        Illustration(phrase("Ann plays down one man on point 2, and one on point 5."), (2, 5), "d6"),
        Illustration(phrase("Bob throws a double, and moves eight men."), (4, 4), "d6", (0, 1)),
    ),
    credit=glossary.KERR,
)


GAME = Game(key="dublets", title="Dublets", seats=(2, 2), play=play, rulebook=_BOOK)
