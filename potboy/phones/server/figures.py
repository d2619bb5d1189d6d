"""What the templates need to know of pieces and numbers."""

from base64 import b64encode

from games.engine import cards
from games.engine.actions import DREIDEL_LETTERS, face
from games.engine.board import FACE_DOWN
from games.engine.game import seat_range
from games.engine.standing import LONGEST_NAME
from games.engine.words import signed

__all__ = ["FACE_DOWN", "LONGEST_NAME", "cards", "face", "seat_range", "signed"]


def is_card(item: int | str) -> bool:
    return item in cards.DECK


def mark(die: str, value: int) -> str:
    """What is written on a die. A d6 has pips instead."""
    if die == "dreidel" and 1 <= value <= len(DREIDEL_LETTERS):
        return DREIDEL_LETTERS[value - 1]
    return "" if die == "d6" and 1 <= value <= 6 else str(value)


def inline(jpeg: bytes | None) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}" if jpeg else ""
