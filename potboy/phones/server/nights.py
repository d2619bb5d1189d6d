"""The keeper's page of past nights."""

from aiohttp import web

from games.engine.words import Text
from potboy.phones.host.errands import Errands
from potboy.phones.server.visit import Routes, Visit, form
from potboy.text import league_wording, wording


async def _nights(visit: Visit, problem: Text) -> web.Response:
    nights, say = (
        await visit.table.ask(Errands.nights),
        visit.words.keeping("").say,
    )  # in coins, even on a night of chips
    return visit.page("nights", problem=problem, nights=nights, league=league_wording, due=wording.due, say=say)


async def _act(visit: Visit) -> web.Response:
    if "season" in visit.fields:
        await visit.table.ask(Errands.start_season)
    else:
        await visit.table.ask(Errands.strike, visit.number("night"), "strike" in visit.fields)
    return visit.go_to("nights")


ROUTES: Routes = form("nights", _nights, _act)
