"""Dreidel."""

from dataclasses import dataclass
from functools import partial
from itertools import cycle

from games import rulebooks
from games.board import Board
from games.events import PaidIn, StakedAgain, TookHalf, TookNothing, Why, Won
from games.game import DropIn, Game, Play
from games.round import Round
from games.words import Phrase, phrase

NUN, HEH, SHIN, GIMEL = 1, 2, 3, 4
_HINT = phrase("Gimel takes all, heh takes half, shin pays.")


@dataclass(frozen=True)
class DreidelBoard(Board):
    """The top and the pot, which are all there is to see."""


def gains(table: Round) -> dict[int, int]:
    """What each face would bring the spinner, before any fresh stakes."""
    return {NUN: 0, HEH: (table.pot() + 1) // 2, SHIN: -int(table.rules["shin"]) * table.stake, GIMEL: table.pot()}


def _odds(table: Round) -> Phrase:
    gain = gains(table)
    return phrase(
        "1 in 4 each: win {gimel}, win {heh}, nothing, pay {shin}.", gimel=gain[GIMEL], heh=gain[HEH], shin=-gain[SHIN]
    )


def play(table: Round) -> Play:
    table.stake_all()
    yield from _spins(table)


def _spins(table: Round, first: str = "") -> Play:
    table.draw(DreidelBoard())
    for player in cycle(table.seats_from(first or table.dealer)):
        table.bookmark(partial(_spins, first=player))
        prompt = phrase("{player}, spin.", player=player)
        (face,) = yield from table.throw(player, "dreidel", prompt=prompt, odds=partial(_odds, table), hint=_HINT)
        gain = gains(table)[face]
        if face == GIMEL:
            table.next_dealer = table.left_of(player)
            table.result(Won(player, table.take(player), Why.GIMEL))
            return
        if face == HEH:
            table.say(TookHalf(player, table.take(player, gain)))
        elif face == SHIN:
            table.put(player, -gain)
            table.say(PaidIn(player, -gain))
        else:
            table.say(TookNothing(player))
        if table.pot() < 2 * table.stake:
            table.stake_all()
            table.say(StakedAgain())


GAME = Game(
    key="dreidel",
    title="Dreidel",
    seats=(2, 10),
    play=play,
    rulebook=rulebooks.DREIDEL,
    house_rules={"shin": ("2", "1")},
    drop_in=DropIn("pot", _spins),
    runs_on=True,
)
