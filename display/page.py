"""What a screen shows, as plain values. Two equal pages look the same."""

from dataclasses import dataclass, field

from games.board import Board
from games.events import Event
from games.fairness import Audit


@dataclass(frozen=True)
class Label:
    """What tapping a button does, and what holding it does. A button that is not `live` only says why not."""

    tap: str = ""
    hold: str = ""
    live: bool = True


@dataclass(frozen=True)
class Picture:
    bgr: bytes = field(repr=False)
    size: tuple[int, int]


@dataclass(frozen=True)
class Menu:
    items: tuple[str, ...]
    cursor: int


@dataclass(frozen=True)
class Text:
    paragraphs: tuple[str, ...]
    page: int = 0  # counted round and round


@dataclass(frozen=True)
class Pieces:
    """Dice or cards, large, beside the camera's picture if there is one."""

    items: tuple[int | str, ...] = ()
    die: str = ""
    picture: Picture | None = None
    cursor: int | None = None
    area: tuple[float, float, float, float] | None = None  # an outline on the picture


@dataclass(frozen=True)
class Wheel:
    """One of many short values, with its neighbours, under what has been entered so far."""

    values: tuple[str, ...]
    cursor: int
    entered: str = ""


@dataclass(frozen=True)
class Scene:
    """A game in play. The notes on its board are in words already."""

    board: Board
    purses: tuple[tuple[str, int], ...]
    pots: dict[str, int]
    turn: str
    thrown: tuple[int, ...] = ()
    die: str = ""
    events: tuple[Event, ...] = ()  # that led here


Body = Menu | Text | Pieces | Wheel | Scene | Audit


@dataclass(frozen=True)
class Page:
    title: str
    body: Body
    labels: tuple[Label, ...]
    prompt: str = ""
    news: str = ""
    camera: str = ""
    pot: str = ""
    urgent: bool = False  # the news is a result or a warning
