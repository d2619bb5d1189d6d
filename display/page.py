"""What a screen shows, as plain values. Two equal pages look the same, and every string is in words already."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from display.art.emblems import Emblem
from games.engine.board import Board
from games.engine.events import Event, Thrown
from games.engine.fairness import Audit
from games.engine.words import ENGLISH, Language

Piece = int | str  # a throw by its number, or a card by its name


@dataclass(frozen=True)
class Label:
    """What tapping a button does, and what holding it does. A button that is not `live` only says why not."""

    tap: str = ""
    hold: str = ""
    live: bool = True


@dataclass(frozen=True)
class Hold:
    """A button that is being held down. It acts when `progress` reaches 1."""

    button: int
    progress: float


@dataclass(frozen=True)
class Picture:
    bgr: bytes = field(repr=False)
    size: tuple[int, int]


@dataclass(frozen=True)
class Mark:
    """What the camera took a piece for. Its place is in fractions of the picture, and its radius of the width."""

    value: Piece
    x: float
    y: float
    radius: float
    sure: bool = True


@dataclass(frozen=True)
class Preview:
    """The table as the camera sees it now."""

    picture: Picture
    marks: tuple[Mark, ...] = ()
    die: str = ""


@dataclass(frozen=True)
class Guest:
    """Someone at the table, or in the reckoning."""

    name: str
    emblem: Emblem
    coins: int | None = None
    note: str = ""  # a word or two, such as "deals"
    chosen: bool = False  # ticked, or picked up to be moved
    away: bool = False


@dataclass(frozen=True)
class Menu:
    items: tuple[str, ...]
    cursor: int
    emblems: tuple[Emblem | None, ...] = ()  # one an item, or none at all


@dataclass(frozen=True)
class Sign(Menu):
    """The inn sign, which bears the page's title. One item at a time hangs under it."""

    motto: str = ""
    code: tuple[bytes, ...] = ()  # as in `Code`


@dataclass(frozen=True)
class Bill:
    """What the list of games tells of one. Its `key` chooses its picture."""

    key: str
    needs: str = ""
    length: str = ""
    origin: str = ""


@dataclass(frozen=True)
class Games(Menu):
    bills: tuple[Bill | None, ...] = ()  # one an item


@dataclass(frozen=True)
class Seating:
    """The bench, clockwise. An empty seat follows the last if `vacant` labels it, and the cursor may be on that."""

    guests: tuple[Guest, ...]
    cursor: int | None = None
    vacant: str = ""


@dataclass(frozen=True)
class Heading:
    words: str


@dataclass(frozen=True)
class Example:
    """Dice or cards over a caption. An item that is neither is set as a word, such as "+" or "→"."""

    caption: str
    items: tuple[Piece, ...]
    die: str = ""
    lit: tuple[int, ...] = ()  # the places of the items to pick out


Paragraph = str | Heading | Example


@dataclass(frozen=True)
class Text:
    paragraphs: tuple[Paragraph, ...]
    page: int = 0  # counted round and round


@dataclass(frozen=True)
class Debt:
    payer: Guest
    payee: Guest
    coins: int


@dataclass(frozen=True)
class Ranking:
    """Guests by their coins, best first, then who pays whom under `settling`, then `paragraphs`, on as many pages."""

    guests: tuple[Guest, ...] = ()
    payments: tuple[Debt, ...] = ()
    settling: str = ""
    paragraphs: tuple[Paragraph, ...] = ()
    page: int = 0  # counted round and round


@dataclass(frozen=True)
class Code:
    """A QR code with no margin, as rows in which 1 is dark, and a few short paragraphs."""

    modules: tuple[bytes, ...]
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Pieces:
    """Dice or cards, large, beside the camera's picture if there is one."""

    items: tuple[Piece, ...] = ()
    die: str = ""
    picture: Picture | None = None
    cursor: int | None = None
    area: tuple[float, float, float, float] | None = None  # an outline on the picture


@dataclass(frozen=True)
class Wheel:
    """One of many short values, with its neighbours."""

    values: tuple[str, ...]
    cursor: int


@dataclass(frozen=True)
class Slip:
    """What has been spelt so far."""

    words: str


class Podium(Board):
    """In place of a game's board, for a scene that shows only its winners."""


@dataclass(frozen=True)
class Scene:
    """A game in play. The notes on its board are in words already."""

    board: Board
    purses: tuple[tuple[str, int], ...]
    pots: Mapping[str, int]
    turn: str = ""
    thrown: tuple[int, ...] = ()
    die: str = ""
    events: tuple[Event, ...] = ()  # that led here
    serial: int = 0  # the events are acted out once for each
    winners: tuple[str, ...] = ()
    pot_names: Mapping[str, str] = field(default_factory=dict)
    emblems: Mapping[str, Emblem] = field(default_factory=dict)
    game: str = ""
    awaits: str = ""  # the die to be thrown next, if one is

    @property
    def just_thrown(self) -> int:
        """How many dice."""
        return sum(len(event.values) for event in self.events if isinstance(event, Thrown))


Body = Menu | Seating | Text | Ranking | Code | Pieces | Wheel | Slip | Scene | Audit


@dataclass(frozen=True)
class WaitingPieces:
    """A throw or a card that came early, and has not counted yet."""

    items: tuple[Piece, ...]
    die: str = ""


@dataclass(frozen=True)
class Page:
    title: str
    body: Body
    labels: tuple[Label, ...]
    prompt: str = ""
    news: str = ""
    camera: str = ""
    pot: str = ""
    money: str = ""  # how it is kept tonight
    urgent: bool = False  # the news is a warning
    coach: str = ""
    waiting: tuple[WaitingPieces, ...] = ()  # in order
    waiting_label: str = ""
    pad: tuple[str, ...] = ()  # more keys, for a finger
    hold: Hold | None = None
    preview: Preview | None = None
    large_type: bool = False  # a 1080p screen is small, and has no room to spare
    language: Language = field(default=ENGLISH, compare=False)  # for the few words that boards add
