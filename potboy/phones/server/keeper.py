"""The keeper's camera and settings."""

import asyncio
import time
from typing import Any

from aiohttp import web

from games.engine.actions import Refused
from games.engine.words import Text, phrase
from hardware import system
from potboy.config.settings import DEEPEST
from potboy.phones import limits
from potboy.phones.host.errands import Errands
from potboy.phones.server import figures
from potboy.phones.server.visit import UNCLEAR, Routes, Visit, form
from potboy.play.commands import ChangeSettings
from potboy.views import settings
from potboy.views.settings import Option

EARLIEST = 1_750_000_000  # seconds since 1970, before which no clock is right
EDGES = ("left", "top", "right", "bottom")


async def _camera(visit: Visit, problem: Text) -> web.Response:
    left, top, right, bottom = visit.table.state.settings.area
    insets = dict(zip(EDGES, (round(100 * part) for part in (left, top, 1 - right, 1 - bottom)), strict=True))
    return visit.page("camera", problem=problem, insets=insets, deepest=round(100 * DEEPEST), **await _latest(visit))


async def _aim(visit: Visit) -> web.Response:
    if "focus" in visit.fields:
        await visit.table.ask(Errands.refocus)
    else:
        left, top, right, bottom = map(visit.number, EDGES)
        area = tuple(edge / 100 for edge in (left, top, 100 - right, 100 - bottom))
        await visit.table.ask(Errands.act, ChangeSettings({"area": area}))
    return visit.go_to("camera")


async def _latest(visit: Visit) -> dict[str, Any]:
    """One picture serves all who ask at about the same time."""
    site = visit.site
    async with site.photographing:
        if time.monotonic() - site.picture_taken >= limits.PICTURE_EVERY:
            site.picture, site.picture_taken = await visit.table.ask(Errands.picture), time.monotonic()
    note = " ".join(map(visit.words.sentence, site.picture.notes))
    return {"picture": figures.inline(site.picture.jpeg), "note": note, "can_focus": site.picture.can_focus}


async def _picture(visit: Visit) -> web.Response:
    return web.json_response(await _latest(visit))


def _options(visit: Visit) -> list[Option]:
    return [settings.option(key, visit.table.state.settings) for key in settings.KEYS]


async def _settings(visit: Visit, problem: Text) -> web.Response:
    games = visit.table.shelf.games
    offered = [game.key for game in visit.table.state.settings.on_offer(games)]
    saved = "saved" in visit.fields and not problem
    return visit.page(
        "settings",
        problem=problem,
        options=_options(visit),
        saved=saved,
        games=games,
        offered=offered,
        clock=time.strftime("%Y-%m-%d %H:%M"),
    )


def _value(option: Option, given: str) -> object:
    values = {str(value): value for value in option.choices}
    if values and given not in values:
        raise Refused(UNCLEAR)
    return values[given] if values else given.strip()


async def _change(visit: Visit) -> web.Response:
    """Only what the keeper altered, so a page left open undoes nothing that was set at the table since."""
    changes, unclear = [], []
    for option in _options(visit):
        if (given := visit.fields.get(f"new-{option.key}")) not in (None, visit.fields.get(f"old-{option.key}")):
            try:
                changes.append(option.changes(_value(option, given)))
            except Refused as refusal:
                unclear.append(refusal.reason)
    if "old-games" in visit.fields and " ".join(ticked := _ticked_games(visit)) != visit.text("old-games"):
        changes.append({"games": () if len(ticked) == len(visit.table.shelf.games) else ticked})
    if faults := [*unclear, *await visit.table.ask(Errands.change_settings, changes)]:
        raise Refused(" ".join(map(visit.words.sentence, faults)))
    return visit.go_to("settings", saved="")


def _ticked_games(visit: Visit) -> tuple[str, ...]:
    return tuple(key for key in visit.table.shelf.games if f"game-{key}" in visit.fields)


async def _set_clock(visit: Visit) -> web.Response:
    """The page sends the phone's own time."""
    if not EARLIEST <= (seconds := visit.number("now")) < 2 * EARLIEST:
        raise Refused(UNCLEAR)
    if why_not := await asyncio.to_thread(system.set_clock, seconds):
        raise Refused(phrase("the clock could not be set: {why}", why=why_not))
    return visit.go_to("settings", saved="")


ROUTES: Routes = {
    **form("camera", _camera, _aim),
    ("GET", "picture"): _picture,
    **form("settings", _settings, _change),
    ("POST", "clock"): _set_clock,
}
