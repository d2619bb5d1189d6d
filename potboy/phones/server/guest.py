"""What a guest's link gives: the table, a way to ask for a seat, and the rules."""

import secrets
from functools import lru_cache

from aiohttp import web

from games.engine.words import Text
from potboy.phones.host.errands import Errands
from potboy.phones.links import Role
from potboy.phones.server import assets, board
from potboy.phones.server.visit import Routes, Visit, form, render
from potboy.phones.state import State
from potboy.views.rules import RulesView

MARK = "phone"  # the cookie that tells one guest's phone from another's


@lru_cache(maxsize=8)
def _board(state: State, language: str) -> str:
    """Made once for all the phones of one language."""
    return board.html(state, state.words_in(language))


def parts(visit: Visit) -> dict[str, str]:
    """What changes on the table's page, by the id of each part."""
    state = visit.table.state
    if visit.role is Role.KEEPER:
        return {"board": _board(state, visit.language), "asking": str(len(state.asking) or "")}
    own = board.own_seat(state, visit.request.cookies.get(MARK, ""))
    return {"board": _board(state, visit.language), "own": render("own", visit.words, own=own)}


async def front_page(visit: Visit) -> web.Response:
    return visit.go_to("")


async def _table(visit: Visit, problem: Text) -> web.Response:
    response = visit.page("table", problem=problem, parts=parts(visit))
    if MARK not in visit.request.cookies:
        visit.remember(response, MARK, secrets.token_urlsafe(16))
    return response


async def _ask(visit: Visit) -> web.StreamResponse:
    mark = visit.request.cookies.get(MARK, "")[:32] or secrets.token_urlsafe(16)
    if "withdraw" in visit.fields:
        await visit.table.ask(Errands.stop_asking, mark)
    else:
        await visit.table.ask(Errands.ask_for_seat, mark, visit.name("name"))
    response = visit.go_to("")
    visit.remember(response, MARK, mark)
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
