"""The server's process. However it stalls or fails, the table only ever finds a closed pipe."""

import asyncio
import logging
import socket
import sys
import threading
from functools import partial
from multiprocessing.connection import Connection

from aiohttp import web

from potboy.phones import limits
from potboy.phones.server import downloads, guest, keeper, live, mending, nights, seating, visit
from potboy.phones.server.connections import Connections
from potboy.phones.server.middleware import Guard, add_headers
from potboy.phones.server.site import Site
from potboy.phones.server.table_link import TableLink

GUESTS = guest.ROUTES | live.ROUTES
KEEPERS = keeper.ROUTES | seating.ROUTES | mending.ROUTES | nights.ROUTES | downloads.ROUTES
LAST_WORDS = 0.1  # seconds for the last change to reach the phones


def _application(site: Site, host: str) -> web.Application:
    guard = Guard(site, host)
    app = web.Application(client_max_size=limits.BODY + 1, middlewares=guard.middlewares)
    app.on_response_prepare.append(add_headers)
    app.router.add_get("/{secret}", partial(visit.serve, site, guest.front_page))
    for (method, page), handler in (GUESTS | KEEPERS).items():
        route = app.router.add_route(method, "/{secret}/" + page, partial(visit.serve, site, handler))
        if (method, page) in KEEPERS:
            guard.keepers_own.add(route)
    return app


async def serve(pipe: Connection, listener: socket.socket, host: str) -> None:
    table, connections = TableLink(pipe), Connections()
    threading.Thread(target=table.listen, args=[asyncio.get_running_loop()], daemon=True).start()
    runner = web.AppRunner(
        _application(Site(table, connections), host),
        access_log=None,
        max_line_size=limits.LINE,
        max_field_size=limits.LINE,
        auto_decompress=False,
        lingering_time=1,
    )
    await runner.setup()

    async def admit() -> None:
        await table.ready.wait()
        assert runner.server
        await connections.admit(listener, runner.server)

    work = map(asyncio.create_task, (admit(), connections.sweep(), table.gone.wait()))
    for ended in (await asyncio.wait(list(work), return_when=asyncio.FIRST_COMPLETED))[0]:
        ended.result()
    await asyncio.sleep(LAST_WORDS)


if __name__ == "__main__":
    logging.basicConfig(format="potboy: phones: %(message)s")
    logging.getLogger("aiohttp").setLevel(logging.CRITICAL)  # it would log each bad request, and its link with it
    sys.setswitchinterval(0.0005)  # so that making a download does not hold up the live pages
    asyncio.run(serve(Connection(int(sys.argv[1])), socket.socket(fileno=int(sys.argv[2])), sys.argv[3]))
