"""Every request passes here: its link, its rate, its size and where it came from."""

import logging
import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web

from games.engine.actions import Refused
from games.engine.words import Text, phrase
from potboy.phones import limits
from potboy.phones.links import Role
from potboy.phones.rates import Allowance
from potboy.phones.server import downloads, guest, keeper, live, mending, seating
from potboy.phones.server.site import Site
from potboy.phones.server.table_link import Busy
from potboy.phones.server.visit import Handler, Visit, bare_page, language_of

GUESTS = guest.ROUTES | live.ROUTES
PAGES = {
    Role.GUEST: GUESTS,
    Role.KEEPER: GUESTS | keeper.ROUTES | seating.ROUTES | mending.ROUTES | downloads.ROUTES,
}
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
log = logging.getLogger(__name__)


async def add_headers(request: web.Request, response: web.StreamResponse) -> None:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")


class Gate:
    def __init__(self, site: Site, host: str) -> None:
        self._site = site
        own = socket.gethostname().lower()
        self._names = {host.lower(), "localhost", own, f"{own}.local"}
        self._requests = Allowance(limits.REQUESTS)
        self._forms = {Role.GUEST: Allowance(limits.GUEST_FORMS), Role.KEEPER: Allowance(limits.KEEPER_FORMS)}

    async def answer(self, request: web.Request) -> web.StreamResponse:
        secret, slash, page = request.match_info["path"].partition("/")
        role, posting = self._site.table.secrets.role(secret), request.method == "POST"
        if not self._requests.spend((request.remote, role)):
            return self._refusal(request, 429, TOO_OFTEN)
        handler = PAGES[role].get((request.method, "".join(page.partition("/")[:2]))) if role else None
        if not (role and handler):
            return self._refusal(request, 404, NO_SUCH_PAGE)
        if not self._from_our_pages(request):
            return self._refusal(request, 403, FOREIGN)
        if len(request.headers) > limits.HEADERS:
            return self._refusal(request, 431, TOO_LARGE)
        if (request.content_length or 0) > limits.BODY:
            return self._refusal(request, 413, TOO_LARGE)
        if posting and not self._forms[role].spend(request.remote):
            return self._refusal(request, 429, TOO_OFTEN)
        if not slash:
            return web.Response(status=303, headers={"Location": f"/{secret}/"})
        self._site.door.extend(request.transport)
        return await self._serve(handler, Visit(request, role, secret, page, self._site))

    async def _serve(self, handler: Handler, visit: Visit) -> web.StreamResponse:
        try:
            await visit.read_form()
            return await handler(visit)
        except web.HTTPException as error:
            return self._refusal(visit.request, error.status, TOO_LARGE if error.status == 413 else NO_SUCH_PAGE)
        except Refused as refusal:
            return visit.page("refused", 503 if isinstance(refusal, Busy) else 422, problem=refusal.reason)
        except ConnectionError:
            return web.Response(status=400)  # which nobody is there to read
        except Exception:
            log.exception("the page %r failed", visit.path)
            return self._refusal(visit.request, 500, FAULT)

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

    def _refusal(self, request: web.Request, status: int, why: Text) -> web.Response:
        """Bare, since whoever gets it may have no link."""
        settings = self._site.table.view.settings
        response = bare_page(settings.wording_in(language_of(request, self._site)), status, why)
        if status == 429:
            response.headers["Retry-After"] = "2"
        response.force_close()
        return response
