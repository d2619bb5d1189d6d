"""What the whole table can see of a round. A game with more to show than places adds it in a `Board` of its own."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from games.engine.words import Text

FACE_DOWN = "?"


@dataclass(frozen=True)
class Place:
    """What lies before a player: cards by name and throws by number, and a few words."""

    items: tuple[int | str, ...] = ()
    note: Text = ""


@dataclass(frozen=True)
class Board:
    """Replaced and never changed, so an earlier one can be kept for undo, or drawn on another thread."""

    places: Mapping[str, Place] = field(default_factory=dict)
