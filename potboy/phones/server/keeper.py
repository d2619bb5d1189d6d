"""The keeper's camera and settings."""

import time
from typing import Any

from aiohttp import web

from games.engine.actions import Refused
from games.engine.words import Text
from potboy.phones import limits
from potboy.phones.controls import Option
from potboy.phones.host.commands import Desk
from potboy.phones.server import figures
from potboy.phones.server.visit import UNCLEAR, Routes, Visit, form

EDGES = ("left", "top", "right", "bottom")
DEEPEST = 40  # hundredths of the picture by which an edge may come in


async def _camera(visit: Visit, problem: Text) -> web.Response:
    sight = await visit.table.ask(Desk.aim)
    left, top, right, bottom = sight.area
    insets = dict(zip(EDGES, (round(100 * part) for part in (left, top, 1 - right, 1 - bottom)), strict=True))
    news = await _preview(visit)
    return visit.page("camera", problem=problem, insets=insets, deepest=DEEPEST, can_focus=sight.can_focus, **news)


async def _aim(visit: Visit) -> web.Response:
    if "focus" in visit.fields:
        await visit.table.ask(Desk.refocus)
        return visit.go_to("camera")
    left, top, right, bottom = insets = [visit.number(edge) for edge in EDGES]
    if not all(0 <= inset <= DEEPEST for inset in insets):
        raise Refused(UNCLEAR)
    await visit.table.ask(Desk.crop, (left / 100, top / 100, 1 - right / 100, 1 - bottom / 100))
    return visit.go_to("camera")


async def _preview(visit: Visit) -> dict[str, Any]:
    """One picture serves all who ask at about the same time."""
    site = visit.site
    async with site.photographing:
        if time.monotonic() - site.picture_taken >= limits.PICTURE_EVERY:
            site.picture, site.picture_taken = await visit.table.ask(Desk.picture), time.monotonic()
    jpeg, notes = site.picture
    return {"picture": figures.inline(jpeg), "note": " ".join(map(visit.words.sentence, notes))}


async def _picture(visit: Visit) -> web.Response:
    return web.json_response(await _preview(visit))


async def _settings(visit: Visit, problem: Text) -> web.Response:
    options = await visit.table.ask(Desk.options)
    return visit.page("settings", problem=problem, options=options, saved="saved" in visit.fields and not problem)


def _value(option: Option, given: str) -> object:
    if not option.choices:
        return given.strip()
    for value, _ in option.choices:
        if str(value) == given:
            return value
    raise Refused(UNCLEAR)


async def _change(visit: Visit) -> web.Response:
    """Only what the keeper altered, so a page left open undoes nothing that was set at the table since."""
    changes = {
        option.key: _value(option, given)
        for option in await visit.table.ask(Desk.options)
        if (given := visit.fields.get(f"new-{option.key}")) not in (None, visit.fields.get(f"old-{option.key}"))
    }
    await visit.table.ask(Desk.change, changes)
    return visit.go_to("settings", saved="")


ROUTES: Routes = {
    **form("camera", _camera, _aim),
    ("GET", "picture"): _picture,
    **form("settings", _settings, _change),
}
