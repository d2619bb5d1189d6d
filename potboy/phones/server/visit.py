"""One request that has passed the middleware, and the making of its page in the visitor's own language."""

import re
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

import jinja2
from aiohttp import web

from games.engine.actions import Refused
from games.engine.words import Coins, Phrase, Text, phrase, plural, term
from potboy.phones.links import Role
from potboy.phones.server import figures
from potboy.phones.server.site import Site
from potboy.phones.server.table_link import Busy
from potboy.text.wording import Wording

Handler = Callable[["Visit"], Awaitable[web.StreamResponse]]
Routes = dict[tuple[str, str], Handler]  # by method and page
REMEMBERED = 7 * 24 * 3600  # seconds for which a phone keeps its cookies
UNCLEAR = phrase("that form was not understood")


@jinja2.pass_context
def _said(context: Mapping[str, Any], value: object) -> object:
    return context["words"].say(value) if isinstance(value, Phrase | Coins) else value


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader(__package__),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_said,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals |= {"phrase": phrase, "plural": plural, "term": term, "Coins": Coins, "figures": figures}


def render(template: str, words: Wording, **values: object) -> str:
    return TEMPLATES.get_template(f"{template}.html").render(words=words, **values)


def parts_of(request: web.Request) -> tuple[str, str]:
    """The link's secret, and the page that follows it."""
    secret, _, page = request.path.removeprefix("/").partition("/")
    return secret, page


def language_of(request: web.Request, site: Site) -> str:
    """The one chosen on the page, or else the first of the browser's that we have. Browsers list the best first."""
    liked = re.findall(r"(?:^|,)\s*([a-z]+)", request.headers.get("Accept-Language", "").lower())
    wanted = (request.query.get("language"), request.cookies.get("language"), *liked)
    return next((code for code in wanted if code and code in site.languages), site.table.state.settings.language)


class Visit:
    """`path` is what follows the link. `fields` are those of the query, and of the form if one was posted."""

    def __init__(self, request: web.Request, site: Site) -> None:
        self.request, (self.secret, self.path) = request, parts_of(request)
        self.role = site.table.secrets.role(self.secret)
        self.site, self.table, self.language = site, site.table, language_of(request, site)
        self.fields = dict(request.query)
        self.still_going = partial(site.connections.extend, request.transport)

    @property
    def words(self) -> Wording:
        return self.table.state.words_in(self.language)

    def text(self, field: str) -> str:
        return self.fields.get(field, "")

    def name(self, field: str) -> str:
        """As typed, less any spare spaces."""
        return " ".join(self.text(field).split())

    def number(self, field: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,12}", self.text(field).strip()):
            raise Refused(UNCLEAR)
        return int(self.text(field))

    def page(self, template: str, status: int = 200, problem: Text = "", **values: object) -> web.Response:
        html = render(
            template,
            self.words,
            state=self.table.state,
            typed=self.fields if problem else {},
            root=f"/{self.secret}/",
            here=self.path,
            keeper=self.role is Role.KEEPER,
            languages={
                name: (code, urlencode({**self.request.query, "language": code}))
                for code, name in self.site.languages.items()
            },
            problem=problem and self.words.sentence(problem),
            **values,
        )
        response = web.Response(status=status, text=html, content_type="text/html")
        if self.request.query.get("language") == self.language:
            self.remember(response, "language", self.language)
        return response

    def remember(self, response: web.StreamResponse, name: str, value: str) -> None:
        response.set_cookie(name, value, max_age=REMEMBERED, path=f"/{self.secret}/", httponly=True, samesite="Lax")

    def go_to(self, path: str, **query: object) -> web.Response:
        where = f"/{self.secret}/{path}" + (f"?{urlencode(query)}" if query else "")
        return web.Response(status=303, headers={"Location": where})


async def serve(site: Site, handler: Handler, request: web.Request) -> web.StreamResponse:
    visit = Visit(request, site)
    if request.method == "POST" and request.content_type != "multipart/form-data":
        visit.fields |= parse_qsl((await request.read()).decode(errors="replace"), keep_blank_values=True)
    try:
        return await handler(visit)
    except Refused as refusal:
        return visit.page("refused", 503 if isinstance(refusal, Busy) else 422, problem=refusal.reason)


def form(name: str, show: Callable[[Visit, Text], Awaitable[web.Response]], act: Handler) -> Routes:
    """The routes of a page whose forms post to itself. A refusal brings the page back, with the reason on it."""

    async def get(visit: Visit) -> web.Response:
        return await show(visit, "")

    async def post(visit: Visit) -> web.StreamResponse:
        try:
            return await act(visit)
        except Busy:
            raise
        except Refused as refusal:
            response = await show(visit, refusal.reason)
            response.set_status(422)
            return response

    return {("GET", name): get, ("POST", name): post}
