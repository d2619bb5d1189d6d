"""What the whole table can see of a round, for a screen to draw."""

from dataclasses import dataclass, field

FACE_DOWN = "?"


@dataclass(frozen=True)
class Row:
    """A player's place: cards by name and throws by number, and a few words."""

    items: tuple[int | str, ...] = ()
    note: str = ""


@dataclass
class View:
    layout: str = "hands"  # or "trick", "dreidel", "gluckhaus" or "dublets"
    rows: dict[str, Row] = field(default_factory=dict)
    focus: str = ""  # whose place is in play, when another throws for them
    trump: str = ""  # the card turned up
    ranking: tuple[str, ...] = ()  # the best trumps, where their order is odd
    men: dict[str, tuple[tuple[int, ...], tuple[int, ...]]] = field(default_factory=dict)  # stacked, and on the board
    renege: tuple[str, str, str] | None = None  # who, the card they played, and the card that gave them away
    may_sweep: bool = False  # the cards on the table are done with
