"""The keeper's page of seats and names."""

import secrets
import zlib

from aiohttp import web

from games.engine import standing
from games.engine.actions import Pay, Refused, Rename, Reorder, Seat
from games.engine.events import Payment, SeatAsked
from games.engine.words import Text, phrase
from potboy.phones.host.commands import Desk
from potboy.phones.server.visit import UNCLEAR, Routes, Visit, form
from potboy.phones.view import Tonight
from potboy.play import guest_names

OWING = 20  # leavers who are listed, the last to be seated first


def _open_night(visit: Visit) -> Tonight | None:
    tonight = visit.table.view.tonight
    return tonight if tonight and not tonight.standing.closed else None


def _dues(tonight: Tonight) -> dict[str, tuple[Payment, ...]]:
    now, purses = tonight.standing, tonight.last.purses
    balances = standing.balances(now, purses)
    gone = [name for name, state in reversed(now.seats.items()) if state == "gone" and balances[name]]
    return {name: standing.dues(now, purses, name) for name in gone[:OWING]}


def _seal(dues: tuple[Payment, ...]) -> str:
    return f"{zlib.crc32(ascii(dues).encode()):x}"


async def _seats(visit: Visit, problem: Text) -> web.Response:
    tonight = _open_night(visit)
    known = tonight.standing.seats if tonight else ()
    asked = tonight.standing.asked if tonight else ()
    return visit.page(
        "seats",
        problem=problem,
        tonight=tonight,
        asking={name: any(standing.same_name(name, other) for other in known) for name in visit.table.view.asking},
        emblems=guest_names.emblems(tonight.standing) if tonight else {},
        dues=_dues(tonight) if tonight else {},
        seal=_seal,
        promised=visit.words.events(SeatAsked(one.player, getattr(one, "state", "in")) for one in asked),
        games=visit.table.shelf.games,
    )


def _moved(tonight: Tonight, player: str, way: int) -> Reorder:
    names = list(tonight.standing.present)
    if player not in names:
        raise Refused(phrase("{player} is not at this table", player=player))
    place = names.index(player)
    other = (place + way) % len(names)
    names[place], names[other] = names[other], names[place]
    return Reorder(tuple(names))


def _payment(visit: Visit, tonight: Tonight, player: str) -> Pay:
    """Only what the keeper was shown is recorded."""
    dues = _dues(tonight).get(player, ())
    if _seal(dues) != visit.text("dues"):
        raise Refused(phrase("what is owed has changed: look again"))
    return Pay(dues)


async def _act(visit: Visit) -> web.Response:
    ask, tonight = visit.table.ask, _open_night(visit)
    player, name = visit.text("player"), " ".join(visit.text("name").split())
    match visit.text("do"):
        case "decline":
            await ask(Desk.decline, player)
        case "choose":
            await ask(Desk.choose, visit.text("game"), visit.number("stake"))
        case "add" if tonight is None:
            await ask(Desk.list_name, secrets.token_urlsafe(16), name)
        case _ if tonight is None:
            raise Refused(phrase("no night is open"))
        case "add":
            await ask(Desk.seat, name)
        case "grant":
            await ask(Desk.grant, player)
        case "stranger":
            await ask(Desk.seat_stranger)
        case "rename":
            await ask(Desk.take, Rename(player, name))
        case "in" | "out" | "gone" as state:
            await ask(Desk.take, Seat(player, state))
        case "up" | "down" as way:
            await ask(Desk.take, _moved(tonight, player, 1 if way == "down" else -1))
        case "pay":
            await ask(Desk.take, _payment(visit, tonight, player))
        case _:
            raise Refused(UNCLEAR)
    return visit.go_to("seats")


ROUTES: Routes = form("seats", _seats, _act)
