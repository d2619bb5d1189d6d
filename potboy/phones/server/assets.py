"""The style, script and typeface. The table's colours and pictures ride in the style, so a change fetches nothing."""

import gzip
from functools import cache
from pathlib import Path
from urllib.parse import quote

from aiohttp import web

import display
from display import art
from display.art import cards, dice, palette, tavern
from display.art.emblems import CHARGES, COLOURS, Emblem
from games.engine.actions import SIDES
from games.engine.cards import SUITS
from potboy.phones.server.visit import Visit

FOLDER = Path(__file__).with_name("static")
FONT = Path(display.__file__).with_name("fonts") / "LinLibertine_RZ.otf"


def _pictures() -> dict[str, str]:
    """By the class that shows each."""
    return {
        "coin": art.coin(),
        "crown": tavern.crown(),
        "card-back": cards.back(),
        "sign": art.charge("tankard", "#" + bytes(palette.GOLD).hex()),
        **{f"man-{side}": dice.man(side) for side in (0, 1)},
        **{f"suit-{suit}": art.suit(suit) for suit in SUITS},
        **{f"die-{kind}": dice.die(kind) for kind in SIDES},
        **{f"pips-{pips}": dice.die("d6", pips) for pips in dice.PIPS},
        **{f"emblem-{colour}-{charge}": art.emblem(Emblem(charge, colour)) for charge in CHARGES for colour in COLOURS},
    }


def _style() -> bytes:
    colours = {name: value for name, value in vars(palette).items() if isinstance(value, tuple)}
    rules = [
        ":root{" + "".join(f"--{name.lower()}:#{bytes(value).hex()};" for name, value in colours.items()) + "}",
        (FOLDER / "page.css").read_text(encoding="utf-8"),
        *(
            f'.{name}{{background-image:url("data:image/svg+xml,{quote(svg, " =:/,")}")}}'
            for name, svg in _pictures().items()
        ),
    ]
    return "\n".join(rules).encode()


ASSETS = {
    "static/page.css": ("text/css; charset=utf-8", _style),
    "static/page.js": ("text/javascript; charset=utf-8", (FOLDER / "page.js").read_bytes),
    "static/type.otf": ("font/otf", FONT.read_bytes),
    "static/icon.svg": ("image/svg+xml", lambda: art.coin().encode()),
}


@cache
def _made(path: str, packed: bool) -> bytes:
    return gzip.compress(_made(path, False), 6) if packed else ASSETS[path][1]()


async def serve(visit: Visit) -> web.Response:
    if visit.path not in ASSETS:
        raise web.HTTPNotFound
    packed = "gzip" in visit.request.headers.get("Accept-Encoding", "")
    headers = {"Content-Type": ASSETS[visit.path][0], "Cache-Control": "private, max-age=3600"}
    return web.Response(
        body=_made(visit.path, packed), headers=headers | ({"Content-Encoding": "gzip"} if packed else {})
    )
