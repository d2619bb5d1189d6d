"""Every request passes here: its link, its rate, its size and where it came from."""

import logging
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web
from limits import RateLimitItemPerSecond
from limits.storage import MemoryStorage
from limits.strategies import FixedWindowRateLimiter

from games.engine.words import phrase
from potboy.phones import limits
from potboy.phones.limits import Rate
from potboy.phones.links import Role
from potboy.phones.server.site import Site
from potboy.phones.server.visit import language_of, parts_of, render

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # with none at all, a browser would also hide our own forms' Origin
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Server": "Potboy",
}
NO_SUCH_PAGE = phrase("This link leads nowhere. Scan the code at the table again.")
TOO_OFTEN = phrase("That is too much at once. Wait a moment, and try again.")
TOO_LARGE = phrase("That is more than the table can take.")
FOREIGN = phrase("That did not come from the table's own pages.")
FAULT = phrase("Something went wrong with that page. The game is safe.")
REFUSALS = {403: FOREIGN, 413: TOO_LARGE, 429: TOO_OFTEN, 431: TOO_LARGE}
Handle = Callable[[web.Request], Awaitable[web.StreamResponse]]
log = logging.getLogger(__name__)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")


class Guard:
    """Its middlewares run in the order of `middlewares`. Each of `keepers_own` is a route that no guest may reach."""

    def __init__(self, site: Site, host: str) -> None:
        own = socket.gethostname().lower()
        self._site, self._names = site, {host.lower(), "localhost", own, f"{own}.local"}
        self._counts = MemoryStorage()  # Debian 12's limiter holds it only weakly
        self._limiter = FixedWindowRateLimiter(self._counts)
        self.keepers_own: set[web.AbstractRoute] = set()
        self.middlewares = [self._explain, self._check_link, self._check_request]

    @web.middleware
    async def _explain(self, request: web.Request, handler: Handle) -> web.StreamResponse:
        """The page of a refusal is bare, since whoever gets it may have no link."""
        try:
            return await handler(request)
        except ConnectionError:
            return web.Response(status=400)  # which nobody is there to read
        except web.HTTPException as error:
            status, why = error.status, REFUSALS.get(error.status, NO_SUCH_PAGE)
            if status == 413 and parts_of(request)[1] == "restore":
                why = phrase("That file is over the limit of {most} MB.", most=limits.BACKUP)
        except Exception:
            log.exception("the page %r failed", parts_of(request)[1])
            status, why = 500, FAULT
        words = self._site.table.state.settings.wording_in(language_of(request, self._site))
        response = web.Response(status=status, text=render("bare", words, text=why), content_type="text/html")
        if status == 429:
            response.headers["Retry-After"] = "10"
        response.force_close()
        return response

    @web.middleware
    async def _check_link(self, request: web.Request, handler: Handle) -> web.StreamResponse:
        """A wrong link learns nothing, not even which pages there are."""
        role, match = self._role(request), request.match_info
        self._count(request, "requests", limits.REQUESTS)
        if role is None or match.http_exception or (role is Role.GUEST and match.route in self.keepers_own):
            raise web.HTTPNotFound
        return await handler(request)

    @web.middleware
    async def _check_request(self, request: web.Request, handler: Handle) -> web.StreamResponse:
        if not self._from_our_pages(request):
            raise web.HTTPForbidden
        if len(request.headers) > limits.HEADERS:
            raise web.HTTPRequestHeaderFieldsTooLarge
        most = limits.BACKUP * 10**6 if parts_of(request)[1] == "restore" else limits.BODY
        if (size := request.content_length or 0) > most:
            raise web.HTTPRequestEntityTooLarge(most, size)
        if request.method == "POST":
            self._count(
                request, "forms", limits.KEEPER_FORMS if self._role(request) is Role.KEEPER else limits.GUEST_FORMS
            )
        self._site.connections.extend(request.transport)
        return await handler(request)

    def _role(self, request: web.Request) -> Role | None:
        return self._site.table.secrets.role(parts_of(request)[0])

    def _count(self, request: web.Request, what: str, rate: Rate) -> None:
        """Each address is counted apart for each link, and for no link."""
        asker = str(request.remote), str(self._role(request))
        if not self._limiter.hit(RateLimitItemPerSecond(rate.most, rate.seconds), what, *asker):
            raise web.HTTPTooManyRequests

    def _from_our_pages(self, request: web.Request) -> bool:
        """Another site may link to a page, but not post to one, fetch one, or give its own name to our address."""
        headers, host = request.headers, request.headers.get("Host", "")
        if not self._is_our_name(host):
            return False
        if "Origin" in headers:
            return headers["Origin"] == f"http://{host}"
        followed = request.method == "GET" and headers.get("Sec-Fetch-Mode", "navigate") == "navigate"
        return followed or (
            headers.get("Sec-Fetch-Site", "same-origin") == "same-origin"
            and headers.get("Referer", f"http://{host}/").startswith(f"http://{host}/")
        )

    def _is_our_name(self, host: str) -> bool:
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ip_address(name))
        return False
