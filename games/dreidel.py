"""Dreidel."""

from functools import partial
from itertools import cycle

from games import words
from games.game import Game, Play
from games.round import Round

NUN, HEH, SHIN, GIMEL = 1, 2, 3, 4
TEXT = """\
You need a dreidel or a d4. Everyone stakes, and you spin in turn, to the left.
Nun, or 1: nothing happens.
Heh, or 2: take half the pot, rounded up.
Shin or peh, or 3: pay two stakes in.
Gimel, or 4: take the whole pot, and the round is over.
Whenever the pot falls below two stakes, everyone stakes again.
House rule: shin=1 makes shin cost one stake."""


def gains(table: Round) -> dict[int, int]:
    """What each face would bring the spinner, before any fresh stakes."""
    return {NUN: 0, HEH: (table.pot() + 1) // 2, SHIN: -int(table.rules["shin"]) * table.stake, GIMEL: table.pot()}


def _odds(table: Round) -> str:
    gain = gains(table)
    return f"1 in 4 each: win {gain[GIMEL]}, win {gain[HEH]}, nothing, pay {-gain[SHIN]}."


def play(table: Round) -> Play:
    table._view.layout = "dreidel"
    table.stake_all()
    for player in cycle(table.seats_from(table.dealer)):
        (face,) = yield from table.throw(player, "dreidel", prompt=f"{player}, spin.", odds=partial(_odds, table))
        gain = gains(table)[face]
        if face == GIMEL:
            table.next_dealer = table.left_of(player)
            table.result(f"{player} wins {words.count(table.take(player), 'coin')} with gimel.")
            return
        if face == HEH:
            table.say(f"{player} takes half: {words.count(table.take(player, gain), 'coin')}.")
        elif face == SHIN:
            table.put(player, -gain)
            table.say(f"{player} pays in {words.count(-gain, 'coin')}.")
        else:
            table.say(f"Nothing for {player}.")
        if table.pot() < 2 * table.stake:
            table.stake_all()
            table.say("Everyone stakes again.")


GAME = Game(key="dreidel", title="Dreidel", seats=(2, 10), play=play, text=TEXT, house_rules={"shin": ("2", "1")})
