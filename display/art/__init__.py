"""The table's pictures, as SVG text. They use only what SDL can draw: shapes, strokes, transforms and gradients."""

from display.art.cards import suit
from display.art.heraldry import charge, emblem
from display.art.tavern import coin

__all__ = ["charge", "coin", "emblem", "suit"]
