"""Glückhaus, the house of fortune."""

from functools import partial
from itertools import cycle, product

from games import words
from games.game import Game, Play
from games.round import Round

ROOMS = (3, 5, 6, 7, 8, 9, 10, 11)
TEXT = """\
You need two d6, and ten cards for a board: 2, 3, 5 to 10, a jack for 11 and an ace for 12.
Everyone stakes on the 7. Throw in turn, to the left.
On a 4, nothing happens. On a 7, put a stake on the 7.
On 3, 5, 6, 8, 9, 10 or 11, take the stake on that card, or put one there if it is bare.
On a 2, take everything but the 7.
On a 12, take everything, and the round is over."""


def _swept(total: int) -> list[str]:
    """The cards that a total may take from."""
    rooms = ROOMS if total in (2, 12) else [total] if total in ROOMS else []
    return [str(room) for room in rooms if room != 7 or total == 12]


def gain(table: Round, total: int) -> int:
    return sum(map(table.pot, _swept(total))) or (-table.stake if total in ROOMS else 0)


def _odds(table: Round) -> str:
    gains = [gain(table, a + b) for a, b in product(range(1, 7), repeat=2)]
    return (
        f"Of 36 throws, {sum(g > 0 for g in gains)} win up to {max(gains)}"
        f" and {sum(g < 0 for g in gains)} cost {table.stake}."
    )


def play(table: Round) -> Play:
    table._view.layout = "gluckhaus"
    table.stake_all("7")
    for player in cycle(table.seats_from(table.dealer)):
        total = sum((yield from table.throw(player, "d6", 2, odds=partial(_odds, table))))
        if gain(table, total) < 0:
            table.put(player, table.stake, str(total))
            table.say(f"{player} puts {words.count(table.stake, 'coin')} on the {total}.")
            continue
        coins = sum(table.take(player, pot=room) for room in _swept(total))
        if total == 12:
            table.next_dealer = table.left_of(player)
            table.result(f"{player} wins {words.count(coins, 'coin')}, the whole house, with 12.")
            return
        place = "all but the 7" if total == 2 else f"the {total}"
        table.say(f"{player} takes {words.count(coins, 'coin')} from {place}." if coins else f"Nothing for {player}.")


GAME = Game(key="gluckhaus", title="Glückhaus", seats=(3, 10), play=play, text=TEXT)
