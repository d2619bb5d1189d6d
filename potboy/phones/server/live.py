"""Keeping a page up to date. Each event is the whole of what shows, so a phone that missed some needs only the next."""

import asyncio
import json
from contextlib import suppress

from aiohttp import web

from potboy.phones import limits
from potboy.phones.links import Role
from potboy.phones.server import guest
from potboy.phones.server.visit import Routes, Visit

MOST = {Role.GUEST: limits.GUEST_STREAMS, Role.KEEPER: limits.KEEPER_STREAMS}


def _has_room(visit: Visit) -> bool:
    assert visit.role
    streams = visit.site.streams[visit.role]
    streams[:] = [transport for transport in streams if not transport.is_closing()]
    if len(streams) >= MOST[visit.role] or visit.request.transport is None:
        return False
    streams.append(visit.request.transport)
    return True


async def stream(visit: Visit) -> web.StreamResponse:
    if not _has_room(visit):
        full = web.Response(status=503, headers={"Retry-After": "5"})
        full.force_close()
        return full
    table, sent = visit.table, None
    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    response.force_close()
    await response.prepare(visit.request)
    while table.secrets.role(visit.secret) is visit.role:
        changed, state = table.changed, table.state
        if state is sent:
            await response.write(b"event: alive\ndata:\n\n")
        else:
            await response.write(f"data: {json.dumps(guest.parts(visit))}\n\n".encode())
        sent = state
        visit.still_going()
        if table.gone.is_set() and table.state is sent:
            break
        with suppress(TimeoutError):
            await asyncio.wait_for(changed.wait(), limits.HEARTBEAT)
    return response


ROUTES: Routes = {("GET", "live"): stream}
