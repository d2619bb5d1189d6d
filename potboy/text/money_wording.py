"""The three ways to keep the money, and the directions for moving real coins."""

from games.engine import coins
from games.engine.actions import CHIPS, COINS, SLATE
from games.engine.events import Account, Pot, Purse
from games.engine.words import Coins, Phrase, Text, listed, phrase, plural, term
from games.rules.catalogue import GAMES

ASK = phrase("How will you play?")
NAMES = {SLATE: term("money", "Slate"), COINS: term("money", "Coins"), CHIPS: term("money", "Chips")}
CHOICES = {SLATE: phrase("On the slate"), COINS: phrase("Real coins"), CHIPS: phrase("Just for fun")}
MEANINGS = {
    SLATE: phrase("On the slate: keep your money for now, and settle up at the end."),
    COINS: phrase("Real coins: move them in and out of the pot when the table says."),
    CHIPS: phrase("Just for fun: nobody pays. The last with any chips is champion."),
}
POTS = {
    "pot": term("pot", "pot"),
    "bone": term("pot", "bone"),
    "tricks": term("pot", "tricks"),
    "three": term("pot", "three"),
    "king": term("pot", "king"),
    "play": term("pot", "play"),
    "triolet": term("pot", "triolet"),
}
_PLACES = {  # for the only pot, a numbered room, and a pot with a name
    "the": (phrase("the pot"), phrase("the {number}"), phrase("the {name} pot")),
    "into": (phrase("in the pot"), phrase("on the {number}"), phrase("in the {name} pot")),
    "from": (phrase("from the pot"), phrase("from the {number}"), phrase("from the {name} pot")),
}


def _title(game: str) -> Text:
    return GAMES[game].name if game in GAMES else game


def _place(how: str, pot: Pot, game: str) -> Phrase:
    """It names the pot's game unless that is the `game` in play."""
    only, room, named = _PLACES[how]
    blank = only if pot.name == "pot" else room if pot.name.isdecimal() else named
    place = blank.filled(number=pot.name, name=POTS.get(pot.name, pot.name))
    return place if pot.game == game else phrase("{place} ({game})", place=place, game=_title(pot.game))


def lying(pot: Pot, count: int, game: str) -> Phrase:
    where = _place("into", pot, game)
    return plural(
        "{coins} should be lying {place}.", "{coins} should be lying {place}.", count, coins=Coins(count), place=where
    )


def direction(move: coins.Direction) -> Phrase:
    """Amounts are bare numbers, as a dealer would call them."""

    def place(how: str, pot: Account) -> Phrase:
        assert isinstance(pot, Pot)
        return _place(how, pot, move.game)

    match move:
        case coins.Put(_, (), count, pot):
            return phrase("Everyone puts {count} {place}.", count=count, place=place("into", pot))
        case coins.Put(_, players, count, pot):
            line = plural("{players} puts {coins} {place}.", "{players} each put {coins} {place}.", len(players))
            return line.filled(count=len(players), players=listed(players), coins=count, place=place("into", pot))
        case coins.Take(_, player, count, pots, True):
            places = listed(place("the", pot) for pot in pots)
            return phrase("{player} takes {places}, {count}.", player=player, places=places, count=count)
        case coins.Take(_, player, count, pots):
            return phrase("{player} takes {count} {place}.", player=player, count=count, place=place("from", pots[0]))
        case coins.HandOver(_, Purse(payer), Purse(payee), count):
            return phrase("{payer} hands {payee} {count}.", payer=payer, payee=payee, count=count)
        case coins.HandOver(_, source, target, count):
            line = phrase("Take {count} {source}, to go {target}.")
            return line.filled(count=count, source=place("from", source), target=place("into", target))
    if move.back:
        return phrase(
            "Bring back the {count} that were set aside for {game}.", count=move.coins, game=_title(move.game)
        )
    return phrase("Set aside the {count} that are left from {game}.", count=move.coins, game=_title(move.game))
