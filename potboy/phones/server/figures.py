"""What the templates need to know of pieces and numbers."""

from base64 import b64encode

from games.engine import cards
from games.engine.actions import face
from games.engine.board import FACE_DOWN
from games.engine.game import seat_range
from games.engine.standing import LONGEST_NAME

__all__ = ["FACE_DOWN", "LONGEST_NAME", "cards", "face", "seat_range"]
DREIDEL = "נהשג"


def is_card(item: int | str) -> bool:
    return item in cards.DECK


def mark(die: str, value: int) -> str:
    """What is written on a die. A d6 has pips instead."""
    if die == "dreidel" and 1 <= value <= len(DREIDEL):
        return DREIDEL[value - 1]
    return "" if die == "d6" and 1 <= value <= 6 else str(value)


def signed(coins: int) -> str:
    return str(coins).replace("-", "−")


def inline(jpeg: bytes | None) -> str:
    return f"data:image/jpeg;base64,{b64encode(jpeg).decode()}" if jpeg else ""
