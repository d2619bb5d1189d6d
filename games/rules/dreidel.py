"""Dreidel."""

from dataclasses import dataclass
from functools import partial
from itertools import cycle

from games.engine.board import Board
from games.engine.events import PaidIn, StakedAgain, TookHalf, TookNothing, Why, Won
from games.engine.game import DropIn, Game, Play
from games.engine.round import Round
from games.engine.rulebook import Illustration, Rulebook, Term
from games.engine.words import Phrase, phrase, term
from games.rules import glossary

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
            table.say(PaidIn(player, table.put(player, -gain)))
        else:
            table.say(TookNothing(player))
        if table.pot() < 2 * table.stake:
            table.stake_all()
            table.say(StakedAgain())


_BOOK = Rulebook(
    title=phrase("Dreidel"),
    origin=phrase("Played at Hanukkah"),
    needs=phrase("A dreidel or a d4"),
    length=glossary.minutes(1),
    aim=phrase("Spin gimel, and take the whole pot."),
    has_dealer=False,
    rules=(
        phrase("Everyone stakes. Spin in turn, to the left."),
        phrase("Nun, or 1: nothing happens."),
        phrase("Heh, or 2: take half the pot, rounded up."),
        phrase("Shin or peh, or 3: pay into the pot."),
        phrase("Gimel, or 4: take the whole pot, and a new round begins."),
        phrase("Whenever the pot falls below two stakes, everyone stakes again."),
        phrase("Anyone may join or leave between spins. A newcomer stakes once, and spins last."),
    ),
    terms=(
        Term(term("glossary", "Dreidel"), phrase("A spinning top with a Hebrew letter on each of its four sides.")),
        Term(term("glossary", "d4"), phrase("A die with four faces.")),
        glossary.STAKE,
    ),
    example=(
        Illustration(phrase("The pot holds 5. Ann spins heh, and takes 3."), (2,), "dreidel", (0,)),
        Illustration(
            phrase("Bob spins nun: nothing. Cat spins gimel, and takes the other 2."), (1, 4), "dreidel", (1,)
        ),
    ),
    house_rules={"shin": {"2": phrase("Shin costs two stakes."), "1": phrase("Shin costs one stake.")}},
    credit=glossary.KERR,
)


GAME = Game(
    key="dreidel",
    title="Dreidel",
    seats=(2, 10),
    play=play,
    rulebook=_BOOK,
    drop_in=DropIn("pot", _spins),
    runs_on=True,
)
