"""The keeper's pages of seats, names and the next game."""

import secrets
import zlib

from aiohttp import web

from games.engine import standing
from games.engine.actions import SLATE, Open, Refused
from games.engine.events import Payment, SeatAsked
from games.engine.standing import Standing
from games.engine.words import Text
from potboy.phones.host.errands import Errands
from potboy.phones.server.visit import UNCLEAR, Routes, Visit, form
from potboy.play import guest_names
from potboy.play.commands import (
    ChooseGame,
    Command,
    FreeSeat,
    GetUp,
    GrantSeat,
    MoveSeat,
    RecordPayment,
    RenameSeat,
    SitDown,
)
from potboy.text import money_wording
from potboy.views import seats

OWING = 20  # leavers who are listed, the last to be seated first


def _now(visit: Visit) -> tuple[Standing, dict[str, int]]:
    """The open night's standing and purses. With none, both are empty."""
    tonight = visit.table.state.tonight
    return (tonight.standing, tonight.last.purses) if tonight else (Standing(), {})


def _dues(visit: Visit) -> dict[str, tuple[Payment, ...]]:
    now, purses = _now(visit)
    told = standing.all_dues(now, purses)
    leavers = list(dict.fromkeys(due[0] for due in reversed(told)))[:OWING]
    return {name: tuple(Payment(*due) for leaver, *due in told if leaver == name) for name in leavers}


def _seal(dues: tuple[Payment, ...]) -> str:
    """Stands in a form for the payments that the keeper was shown, so that no others are recorded."""
    return f"{zlib.crc32(ascii(dues).encode()):x}"


def _money(visit: Visit) -> str:
    return visit.table.state.settings.fixed_money or visit.text("money") or SLATE


async def _seats(visit: Visit, problem: Text) -> web.Response:
    now, purses = _now(visit)
    return visit.page(
        "seats",
        problem=problem,
        now=now,
        guests=seats.guests(now, purses, now.present, visit.words),
        asking={name: guest_names.returns(now, name) for name in visit.table.state.asking},
        dues=_dues(visit),
        seal=_seal,
        promised=visit.words.events(SeatAsked(one.player, getattr(one, "state", "in")) for one in now.asked),
        games=visit.table.shelf.games,
        ways=money_wording.CHOICES,
        money=_money(visit),
    )


def _doubt(visit: Visit) -> Text:
    """About the chosen game's house rules, unless it is being played already."""
    game = visit.text("game")
    return "" if game == _now(visit)[0].game else visit.table.state.settings.doubts.get(game, "")


async def _terms(visit: Visit) -> web.Response:
    state, (now, _), game = visit.table.state, _now(visit), visit.table.shelf.games.get(visit.text("game"))
    if game is None:
        raise Refused(UNCLEAR)
    names = now.people or state.asking
    playing = now.playing(game.key) or names
    return visit.page(
        "seats-terms",
        problem=_doubt(visit),
        game=game,
        now=now,
        rules=state.settings.house_rules(game, now),
        names=names,
        playing=playing,
        stake=visit.number("stake"),
        ways=money_wording.CHOICES,
        money=_money(visit),
    )


def _choice(visit: Visit) -> ChooseGame:
    """With no night open, it begins one for all who are asking."""
    state, money = visit.table.state, _money(visit)
    buy_in = visit.number("buy-in") if visit.text("buy-in") else standing.usual_buy_in(money)
    return ChooseGame(
        visit.text("game"),
        visit.number("stake"),
        {field.removeprefix("rule-"): value for field, value in visit.fields.items() if field.startswith("rule-")},
        tuple(name for field, name in visit.fields.items() if field.startswith("plays-")),
        None if state.tonight else Open(tuple(state.asking), buy_in, money=money),
        knock_out="knock-out-on" in visit.fields if "knock-out" in visit.fields else None,
    )


def _command(visit: Visit) -> Command:
    player, present = visit.text("player"), _now(visit)[0].present
    match visit.text("do"):
        case "choose":
            return _choice(visit)
        case "add":
            return SitDown(visit.name("name"))
        case "in":
            return SitDown(player)
        case "stranger":
            return SitDown()
        case "grant":
            return GrantSeat(player)
        case "free":
            return FreeSeat(player)
        case "rename":
            return RenameSeat(player, visit.name("name"))
        case "out" | "gone" as state:
            return GetUp(player, for_good=state == "gone")
        case "up" | "down" as way:
            return MoveSeat(player, (present.index(player) if player in present else 0) + (1 if way == "down" else -1))
        case "pay":
            dues = _dues(visit).get(player, ())
            return RecordPayment(dues if _seal(dues) == visit.text("dues") else (), player)
    raise Refused(UNCLEAR)


async def _act(visit: Visit) -> web.Response:
    state, do = visit.table.state, visit.text("do")
    if do == "choose" and _doubt(visit) and not any(field.startswith("rule-") for field in visit.fields):
        return await _terms(visit)
    if do == "decline":
        await visit.table.ask(Errands.decline, visit.text("player"))
    elif do == "add" and not state.tonight:
        await visit.table.ask(Errands.list_name, secrets.token_urlsafe(16), visit.name("name"))
    else:
        await visit.table.ask(Errands.arrange, _command(visit), visit.number("arranged"))
    return visit.go_to("seats")


ROUTES: Routes = {**form("seats", _seats, _act), ("GET", "seats-terms"): _terms}
