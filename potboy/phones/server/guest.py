"""What a guest's link gives: the table, a way to ask for a seat, and the rules."""

import secrets
from functools import lru_cache

from aiohttp import web

from games.engine.words import Text
from potboy.phones.host.commands import Desk
from potboy.phones.links import Role
from potboy.phones.server import assets, scenes
from potboy.phones.server.table_link import Table
from potboy.phones.server.visit import Routes, Visit, form, render
from potboy.phones.view import View

MARK = "phone"  # the cookie that tells one guest's phone from another's


@lru_cache(maxsize=8)
def _board(table: Table, view: View, language: str) -> str:
    """Made once for all the phones of one language."""
    words = view.settings.wording_in(language)
    return render("board", words, scene=scenes.scene(view, table.shelf, words))


def parts(visit: Visit) -> dict[str, str]:
    """What changes on the table's page, by the id of each part."""
    view = visit.table.view
    board = _board(visit.table, view, visit.language)
    if visit.role is Role.KEEPER:
        return {"board": board, "asking": str(len(view.asking) or "")}
    own = scenes.own_seat(view, visit.request.cookies.get(MARK, ""))
    return {"board": board, "own": render("own", visit.words, own=own)}


async def _table(visit: Visit, problem: Text) -> web.Response:
    response = visit.page("table", problem=problem, parts=parts(visit))
    if MARK not in visit.request.cookies:
        visit.remember(response, MARK, secrets.token_urlsafe(16))
    return response


async def _ask(visit: Visit) -> web.StreamResponse:
    mark = visit.request.cookies.get(MARK, "")[:32] or secrets.token_urlsafe(16)
    if "withdraw" in visit.fields:
        await visit.table.ask(Desk.stop_asking, mark)
    else:
        await visit.table.ask(Desk.ask_for_seat, mark, visit.text("name"))
    response = visit.go_to("")
    visit.remember(response, MARK, mark)
    return response


async def _rules(visit: Visit) -> web.Response:
    view, games = visit.table.view, visit.table.shelf.games
    now = view.tonight.standing if view.tonight and not view.tonight.standing.closed else None
    playing = now.game if now else ""
    if "game" not in visit.fields:
        return visit.page("games", games=sorted(games.values(), key=lambda game: game.key != playing), playing=playing)
    game = games.get(visit.text("game"))
    if game is None:
        raise web.HTTPNotFound
    chosen = now.rules if now and playing == game.key else view.settings.rules.get(game.key, {})
    return visit.page("rules", game=game, book=game.book, house_rules=game.book.in_force(chosen))


ROUTES: Routes = {
    **form("", _table, _ask),
    ("GET", "rules"): _rules,
    ("GET", "static/"): assets.serve,
}
