"""Dice, cards and ornaments, as lines. Places are in points from the bottom left."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from math import cos, pi, sin

from reportlab.lib.colors import Color
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas

from display.art.dice import PIPS
from games.engine import cards
from games.engine.actions import DREIDEL_LETTERS
from games.engine.board import FACE_DOWN
from games.engine.cards import SIGNS
from games.engine.words import Language
from potboy.sheets import styles
from potboy.sheets.styles import BLACK, BRASS, LARGE, MEDIUM, RED, SMALL, TINT, WHITE

Point = tuple[float, float]
CORNERS = {"d8": 6, "d12": 5, "d13": 13, "d14": 14, "d20": 6}
OUTLINES = {  # in a square from -1 to 1
    "d4": ((-1, -0.9), (1, -0.9), (0.3, 1), (-0.3, 1)),
    "dreidel": (
        *((-0.1, 1), (0.1, 1), (0.1, 0.62), (0.7, 0.62), (0.7, -0.55)),
        *((0, -1), (-0.7, -0.55), (-0.7, 0.62), (-0.1, 0.62)),
    ),
}


@contextmanager
def pen(canvas: Canvas, line: Color = BLACK, fill: Color = WHITE, weight: float = 1.2) -> Iterator[None]:
    canvas.saveState()
    canvas.setStrokeColor(line)
    canvas.setFillColor(fill)
    canvas.setLineWidth(weight)
    canvas.setLineJoin(1)
    yield
    canvas.restoreState()


def polygon(canvas: Canvas, points: Iterable[Point]) -> None:
    path = canvas.beginPath()
    for place, point in enumerate(points):
        (path.lineTo if place else path.moveTo)(*point)
    path.close()
    canvas.drawPath(path, fill=1)


def sign(canvas: Canvas, x: float, y: float, letters: str, size: float = SMALL, colour: Color = BLACK) -> None:
    """A numeral or a few letters of our own, centred on a point."""
    with pen(canvas, fill=colour):
        canvas.setFont(styles.FACE, size)
        canvas.drawCentredString(x, y - size * 0.31, letters)


def words(canvas: Canvas, x: float, y: float, across: float, text: str, style: ParagraphStyle = styles.CENTRED) -> None:
    """Wrapped, and centred on a point."""
    block = styles.paragraph(text, style)
    block.drawOn(canvas, x - across / 2, y - block.wrap(across, 0)[1] / 2 + 2)


def lozenge(canvas: Canvas, x: float, y: float, radius: float = 4) -> None:
    with pen(canvas, RED, RED, 0.5):
        polygon(canvas, ((x - radius, y), (x, y + radius), (x + radius, y), (x, y - radius)))


def rule(canvas: Canvas, left: float, right: float, y: float) -> None:
    with pen(canvas, BRASS, weight=1):
        canvas.line(left, y, right, y)


def border(canvas: Canvas, paper: Point, inset: float) -> None:
    """A thick and a thin line, with a suit in each corner."""
    across, up = paper
    for colour, weight, gap in ((RED, 2.2, inset), (BRASS, 0.8, inset + 5)):
        with pen(canvas, colour, weight=weight):
            canvas.rect(gap, gap, across - 2 * gap, up - 2 * gap)
    near = inset + 6
    corners = ((near, up - near), (across - near, up - near), (near, near), (across - near, near))
    for suit, (x, y) in zip(SIGNS, corners, strict=True):
        with pen(canvas, RED, weight=1.4):
            canvas.circle(x, y, 12, fill=1)
        sign(canvas, x, y, SIGNS[suit], SMALL, _ink(suit))


def _ink(suit: str) -> Color:
    return RED if suit in "HD" else BLACK


def card(canvas: Canvas, x: float, y: float, size: Point, name: str, language: Language, lit: bool = False) -> None:
    across, up = size
    with pen(canvas, RED if lit else BLACK, TINT if lit else WHITE, 2.4 if lit else 1):
        canvas.roundRect(x - across / 2, y - up / 2, across, up, 4, fill=1)
    if name == FACE_DOWN:
        with pen(canvas, RED, RED):
            canvas.rect(x - across / 2 + 5, y - up / 2 + 5, across - 10, up - 10, fill=1)
        return
    suit, type_size = cards.suit(name), MEDIUM if across >= 38 else SMALL
    sign(canvas, x, y + up * 0.21, language.say(cards.INDEXES[cards.rank(name)]), type_size, _ink(suit))
    sign(canvas, x, y - up * 0.21, SIGNS[suit], type_size + 4, _ink(suit))


def die(canvas: Canvas, x: float, y: float, side: float, value: int, kind: str, lit: bool = False) -> None:
    half, pipped = side / 2, kind == "d6" and value in PIPS
    with pen(canvas, RED if lit else BLACK, TINT if lit else WHITE, 2.4 if lit else 1.2):
        if pipped:
            canvas.roundRect(x - half * 0.85, y - half * 0.85, side * 0.85, side * 0.85, side / 7, fill=1)
        else:
            count = CORNERS.get(kind, 13)
            outline = OUTLINES.get(kind) or [(sin(2 * pi * i / count), cos(2 * pi * i / count)) for i in range(count)]
            polygon(canvas, ((x + half * right, y + half * high) for right, high in outline))
    if pipped:
        with pen(canvas, fill=BLACK, weight=0):
            for pip in PIPS[value]:
                canvas.circle(x + (pip % 3 - 1) * side / 4.6, y - (pip // 3 - 1) * side / 4.6, side / 14, fill=1)
    elif kind == "dreidel":
        sign(canvas, x, y + 1, DREIDEL_LETTERS[value - 1], LARGE if side > 50 else MEDIUM)
    else:
        if kind not in OUTLINES:  # the face on top, and the edges that fall away from it
            with pen(canvas, BRASS, TINT if lit else WHITE, 0.8):
                for right, high in outline:
                    canvas.line(x, y, x + half * right * 0.96, y + half * high * 0.96)
                polygon(canvas, ((x + half * right * 0.72, y + half * high * 0.72) for right, high in outline))
        sign(canvas, x, y, str(value), MEDIUM)
