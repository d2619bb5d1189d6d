"""What a reader reports."""

from dataclasses import dataclass, field

from vision.labels import Array

Value = int | str


@dataclass(frozen=True)
class Thing:
    """One die, or one card's index, where it lies. `trouble` says why it is not sure, and is empty when it is."""

    value: Value
    x: float
    y: float
    size: float
    confidence: float
    trouble: str = ""
    turn: float = 0.0
    crop: Array | None = field(default=None, compare=False, repr=False)  # what a confirmation would teach


@dataclass(frozen=True)
class Reading:
    """`values` is the best guess. `note` tells the players what stands in the way of a sure one."""

    values: tuple[Value, ...]
    sure: bool
    note: str = ""
    things: tuple[Thing, ...] = ()
    spoilt: bool = False  # the throw itself was at fault, so it may be thrown again
    picture: Array | None = field(default=None, compare=False, repr=False)
