"""Glückhaus, the house of fortune."""

from dataclasses import dataclass
from functools import partial
from itertools import cycle, product

from games.engine.board import Board
from games.engine.events import RoomCleared, RoomStaked, TookNothing, Why, Won
from games.engine.game import DropIn, Game, Play
from games.engine.round import Round
from games.engine.rulebook import Illustration, Rulebook, Term
from games.engine.words import Phrase, phrase, term
from games.rules import glossary

ROOMS = (3, 5, 6, 7, 8, 9, 10, 11)
_HINT = phrase("A full room pays you. A bare one costs you.")


@dataclass(frozen=True)
class GluckhausBoard(Board):
    """The house, from the top down. The coins in each room are the pot of that name."""

    storeys: tuple[tuple[int, ...], ...] = ((12,), (9, 10, 11), (6, 7, 8), (5, 3), (2,))


def _swept(total: int) -> list[str]:
    """The cards that a total may take from."""
    rooms = ROOMS if total in (2, 12) else [total] if total in ROOMS else []
    return [str(room) for room in rooms if room != 7 or total == 12]


def gain(table: Round, total: int) -> int:
    return sum(map(table.pot, _swept(total))) or (-table.stake if total in ROOMS else 0)


def _odds(table: Round) -> Phrase:
    gains = [gain(table, a + b) for a, b in product(range(1, 7), repeat=2)]
    return phrase(
        "Of 36 throws, {wins} win up to {most} and {losses} cost {stake}.",
        wins=sum(g > 0 for g in gains),
        most=max(gains),
        losses=sum(g < 0 for g in gains),
        stake=table.stake,
    )


def play(table: Round) -> Play:
    table.stake_all("7")
    yield from _throws(table)


def _throws(table: Round, first: str = "") -> Play:
    table.draw(GluckhausBoard())
    for player in cycle(table.seats_from(first or table.dealer)):
        table.bookmark(partial(_throws, first=player))
        total = sum((yield from table.throw(player, "d6", 2, odds=partial(_odds, table), hint=_HINT)))
        if gain(table, total) < 0:
            table.say(RoomStaked(player, table.put(player, table.stake, str(total)), total))
            continue
        coins = sum(table.take(player, pot=room) for room in _swept(total))
        if total == 12:
            table.next_dealer = table.left_of(player)
            table.result(Won(player, coins, Why.WHOLE_HOUSE))
            return
        table.say(RoomCleared(player, coins, total) if coins else TookNothing(player))


_BOOK = Rulebook(
    title=phrase("Glückhaus"),
    origin=glossary.UNDATED,
    needs=glossary.TWO_DICE,
    length=glossary.minutes(5),
    aim=phrase("Throw the numbers that have coins on them. A 12 takes the whole house."),
    has_dealer=False,
    rules=(
        phrase("Everyone stakes on the 7. Throw two dice in turn, to the left, and add them up."),
        phrase("On 3, 5, 6, 8, 9, 10 or 11, take the stake from that room, or put one there if it is bare."),
        phrase("On a 7, put a stake on the 7. On a 4, nothing happens."),
        phrase("On a 2, take everything but the 7."),
        phrase("On a 12, take everything, and the round is over."),
        phrase("Anyone may join or leave between throws. A newcomer stakes on the 7, and throws last."),
    ),
    terms=(
        Term(
            term("glossary", "House"),
            phrase("The board. Ten cards will do: 2, 3, 5 to 10, a jack for 11 and an ace for 12."),
        ),
        Term(term("glossary", "Room"), phrase("One number on the board.")),
        glossary.STAKE,
    ),
    example=(
        Illustration(phrase("Ann throws 9. That room is bare, so she puts a stake there."), (4, 5), "d6"),
        Illustration(phrase("Bob throws 9 too, and takes it."), (6, 3), "d6"),
        Illustration(phrase("Cat throws 12, and takes the whole house."), (6, 6), "d6", (0, 1)),
    ),
    credit=glossary.KERR,
)


GAME = Game(key="gluckhaus", title="Glückhaus", seats=(3, 10), play=play, rulebook=_BOOK, drop_in=DropIn("7", _throws))
