"""The seats that the table plays itself. Each function takes a standing to the next."""

from dataclasses import replace

from games.engine import seating
from games.engine.actions import CHIPS, Join, Refused
from games.engine.events import Event, Seated
from games.engine.game import Game
from games.engine.seating import Changed
from games.engine.standing import Standing, newcomer
from games.engine.words import phrase


def dismissed(standing: Standing) -> Standing:
    return replace(standing, seats=standing.seats | dict.fromkeys(standing.house, "gone"))


def seated(standing: Standing, seats: tuple[Join, ...], game: Game) -> Standing:
    """One that has played earlier has its purse again."""
    if seats and standing.money != CHIPS:
        raise Refused(phrase("the house plays only for chips"))
    if seats and not game.has_house:
        raise Refused(phrase("the house cannot play {game}, since it cannot hold a hidden hand", game=game.name))
    for seat in seats:
        if seat.player not in standing.house:
            house = [*standing.house, seat.player]
            standing = replace(newcomer(standing, seat.player, seat.emblem, ready_made=True), house=house)
        standing = replace(standing, seats=standing.seats | {seat.player: "in"})
    dealer = seats[0].player if seats and game.house_deals else ""
    dealers = standing.dealers | ({game.key: dealer} if dealer else {})
    return _in_order(replace(standing, dealers=dealers, size=len(standing.willing)), dealer) if seats else standing


def _in_order(standing: Standing, first: str) -> Standing:
    names = sorted(standing.seats, key=lambda name: 0 if name == first else 2 if name in standing.house else 1)
    return replace(standing, seats={name: standing.seats[name] for name in names})


def made_room(standing: Standing, game: Game) -> Changed:
    """Between rounds, the house gives up a seat for each newcomer. One that deals is the last to go."""
    happened: tuple[Event, ...] = ()
    while len(standing.willing) > standing.size and (own := [one for one in standing.players if one in standing.house]):
        standing = _in_order(standing, own[0] if game.house_deals else "")
        standing, called = seating.called_in(replace(standing, seats=standing.seats | {own[-1]: "gone"}), game)
        happened += (Seated(own[-1], "gone"), *(Seated(name, "in") for name in called))
    return standing, happened
