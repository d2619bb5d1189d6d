"""What a guest's link gives: the table, a way to ask for a seat, and the rules."""

import secrets
from functools import lru_cache
from hashlib import sha256

from aiohttp import web

from games.engine.words import Text
from potboy.phones.host.errands import Errands
from potboy.phones.links import Role
from potboy.phones.server import assets, board, own_seat
from potboy.phones.server.visit import Routes, Visit, form, render
from potboy.phones.state import State
from potboy.play.seat_requests import GuestPhone
from potboy.views.rules import RulesView

COOKIE = "phone"  # it tells one guest's phone from another's


def _mark(cookie: str) -> str:
    return sha256(cookie.encode(errors="replace")).hexdigest()[:24]


@lru_cache(maxsize=8)
def _board(state: State, language: str) -> str:
    """Made once for all the phones of one language."""
    return board.html(state, state.words_in(language))


def parts(visit: Visit) -> dict[str, str]:
    """What changes on the table's page, by the id of each part."""
    state = visit.table.state
    if visit.role is Role.KEEPER:
        return {"board": _board(state, visit.language), "asking": str(len(state.asking) or "")}
    mark = _mark(visit.request.cookies.get(COOKIE, ""))
    own, phone = own_seat.of(state, mark, visit.words), state.requests.get(mark, GuestPhone())
    return {
        "board": _board(state, visit.language),
        "own": render("own", visit.words, own=own, version=state.version),
        "ask": render("ask", visit.words, own=own, phone=phone, typed=visit.fields.get("name", "")),
    }


async def front_page(visit: Visit) -> web.Response:
    return visit.go_to("")


async def _table(visit: Visit, problem: Text) -> web.Response:
    response = visit.page("table", problem=problem, parts=parts(visit))
    if not visit.request.cookies.get(COOKIE):
        visit.remember(response, COOKIE, secrets.token_urlsafe(16))
    return response


async def _ask(visit: Visit) -> web.StreamResponse:
    cookie = visit.request.cookies.get(COOKIE) or secrets.token_urlsafe(16)
    if "call" in visit.fields:
        await visit.table.ask(Errands.call, _mark(cookie), visit.text("call"), visit.number("question"))
    elif "withdraw" in visit.fields:
        await visit.table.ask(Errands.stop_asking, _mark(cookie))
    else:
        claim = "claim" in visit.fields
        await visit.table.ask(
            Errands.ask_for_seat, _mark(cookie), visit.text("claim") if claim else visit.name("name"), claim
        )
    response = visit.go_to("")
    visit.remember(response, COOKIE, cookie)
    return response


async def _rules(visit: Visit) -> web.Response:
    state, games = visit.table.state, visit.table.shelf.games
    now = state.tonight.standing if state.tonight else None
    playing = now.game if now else ""
    if "game" not in visit.fields:
        return visit.page("games", games=sorted(games.values(), key=lambda game: game.key != playing), playing=playing)
    game = games.get(visit.text("game"))
    if game is None:
        raise web.HTTPNotFound
    return visit.page("rules", rules=RulesView.of(game, state.settings, visit.words, now))


ROUTES: Routes = {
    **form("", _table, _ask),
    ("GET", "rules"): _rules,
    ("GET", "static/{name}"): assets.serve,
}
