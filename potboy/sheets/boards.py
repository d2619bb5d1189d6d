"""The pages to lay on the table: two boards and a ranking. None shows a die, which the camera might read."""

from collections.abc import Callable, Iterator
from functools import partial

from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Spacer

from games.engine import cards
from games.engine.words import Language, phrase
from games.rules import dublets, maw
from games.rules.gluckhaus import GluckhausBoard
from potboy.sheets import drawing
from potboy.sheets.blocks import Drawn, SheetHeading, Title
from potboy.sheets.drawing import pen, polygon
from potboy.sheets.styles import BLACK, BRASS, CENTRED, HUGE, LARGE, RED, TIMBER, TINT, WHITE, paragraph

BEAM = 9  # the wall that shows between two rooms
EAVES = 14


def _gluckhaus(language: Language) -> Iterator[Flowable]:
    yield Title(language.say(phrase("The Glückhaus board")))
    yield Drawn(partial(_house, language))


def _house(language: Language, canvas: Canvas, across: float, up: float) -> None:
    (top,), *storeys = GluckhausBoard().storeys
    ground, roof = 54, up * 0.25
    wide, high = (across - 2 * EAVES - BEAM) / 3, (up - ground - roof - BEAM) / len(storeys)
    eaves = up - roof
    with pen(canvas, TIMBER, TINT, 2.5):
        canvas.rect(EAVES, ground, across - 2 * EAVES, eaves - ground, fill=1)
        canvas.rect(across * 0.76, eaves, 30, roof * 0.7, fill=1)
        canvas.rect(across * 0.76 - 4, eaves + roof * 0.7, 38, 8, fill=1)
    with pen(canvas, RED, TINT, 2.5):
        polygon(canvas, ((0, eaves), (across / 2, up), (across, eaves)))
    _room(canvas, across / 2, eaves + BEAM, wide - BEAM, roof * 0.66, top)
    for level, rooms in enumerate(reversed(storeys)):
        floor = ground + BEAM + level * high
        with pen(canvas, TIMBER, weight=2.5):
            canvas.line(EAVES, floor - BEAM, across - EAVES, floor - BEAM)
        for room, column in zip(rooms, {1: (0,), 2: (-1, 1), 3: (-1, 0, 1)}[len(rooms)], strict=True):
            _room(canvas, across / 2 + column * wide, floor - BEAM / 4, wide - BEAM, high - BEAM * 1.5, room)
    notes = (
        (0, 1, phrase("7, the wedding: put a stake on it.")),
        (-1, 0, phrase("2, the pig: take all but the 7.")),
        (1, 0, phrase("12, the king: take all.")),
    )
    for column, level, note in notes:
        drawing.words(canvas, across / 2 + column * wide, ground + (level + 0.5) * high, wide - 24, language.say(note))
    others = (phrase("Any other room: take its stake, or put one there."), phrase("On a 4, nothing happens."))
    for line, words in enumerate(others):
        drawing.words(canvas, across / 2, ground - 18 - line * CENTRED.leading, across, language.say(words))


def _room(canvas: Canvas, x: float, floor: float, across: float, up: float, number: int) -> None:
    """An arch with its number at the top, which leaves the rest for coins."""
    special, rise = number in (2, 7, 12), up * 0.42
    for colour, weight, inset in ((RED if special else TIMBER, 2, 0), (BRASS, 0.7, 4)):
        left, right, spring = x - across / 2 + inset, x + across / 2 - inset, floor + up - rise
        arch = canvas.beginPath()
        arch.moveTo(left, floor + inset)
        arch.lineTo(right, floor + inset)
        arch.arcTo(left, spring - rise + inset, right, spring + rise - inset, 0, 180)
        arch.close()
        with pen(canvas, colour, weight=weight):
            canvas.drawPath(arch, fill=1)
    drawing.sign(canvas, x, floor + up - 29, str(number), HUGE, RED if special else BLACK)
    if special:
        with pen(canvas, TIMBER, TINT):
            canvas.translate(x, floor + (up - 44) / 2)
            {2: _pig, 7: _rings, 12: _crown}[number](canvas)


def _crown(canvas: Canvas) -> None:
    outline = ((-20, -8), (-26, 12), (-11, 2), (0, 16), (11, 2), (26, 12), (20, -8))
    polygon(canvas, outline)
    canvas.rect(-20, -15, 40, 7, fill=1)
    for point in outline[1::2]:
        canvas.circle(*point, 2.8, fill=1)


def _rings(canvas: Canvas) -> None:
    canvas.setStrokeColor(BRASS)
    canvas.setLineWidth(3.5)
    for x in (-9, 9):
        canvas.circle(x, 0, 14)


def _pig(canvas: Canvas) -> None:
    for x in (-14, 7):
        canvas.roundRect(x, -17, 7, 14, 1.5, fill=1)
    canvas.bezier(-21, 4, -36, 16, -22, 18, -31, 2)
    canvas.roundRect(17, -4, 11, 9, 2, fill=1)
    canvas.ellipse(-22, -11, 22, 16, fill=1)
    polygon(canvas, ((7, 12), (14, 20), (16, 9)))
    canvas.circle(15, 4, 0.8)


def _dublets(language: Language) -> Iterator[Flowable]:
    yield Title(language.say(phrase("The Dublets board")))
    how = phrase(
        "Stack each point's men on its ring at the rim. Play them down onto the other rings, then bear them off."
    )
    yield paragraph(language.say(how), CENTRED)
    yield Spacer(0, 8)
    yield Drawn(_tables)


def _tables(canvas: Canvas, across: float, up: float) -> None:
    """The far side is upside down, for the player who sits there."""
    rim, men = 44, dublets.START[1]
    wide = (across - 2 * BEAM) / len(men)
    with pen(canvas, TIMBER, TINT, 2.5):
        canvas.roundRect(0, 0, across, up, 8, fill=1)
        canvas.setFillColor(WHITE)
        canvas.rect(BEAM, rim, across - 2 * BEAM, up - 2 * rim, fill=1)
    drawing.rule(canvas, BEAM, across - BEAM, up / 2)
    radius = min(wide - 24, (up / 2 - rim - 24) / max(men)) / 2
    for _ in range(2):
        for point, count in enumerate(men, 1):
            x, colour = BEAM + (point - 0.5) * wide, RED if point % 2 else BLACK
            drawing.sign(canvas, x, rim / 2, str(point), LARGE, colour)
            with pen(canvas, colour, colour if point % 2 else BRASS):
                polygon(canvas, ((x - wide / 2 + 2, rim), (x, up / 2 - 8), (x + wide / 2 - 2, rim)))
            for ring in range(count):
                with pen(canvas, colour, weight=1.2 if ring else 2.4):
                    canvas.circle(x, rim + 5 + radius * (2 * ring + 1), radius - 2, fill=1)
        canvas.translate(across, up)
        canvas.rotate(180)
    drawing.lozenge(canvas, across / 2, up / 2, 7)


def _maw(language: Language) -> Iterator[Flowable]:
    say = language.say
    yield Title(say(phrase("The ranking at Maw")))
    yield paragraph(say(phrase("The best card is on the left. The three best trumps need never be played.")), CENTRED)
    yield Drawn(partial(_rankings, language))


def _rankings(language: Language, canvas: Canvas, across: float, up: float) -> None:
    wide, high = across / (len(cards.RANKS) + 1), up / (2 * len(cards.SUITS) + 1.6)  # with the ace of hearts
    for title, are_trumps in ((phrase("As trumps"), True), (phrase("As plain suits"), False)):
        heading, up = SheetHeading(language.say(title)), up - high * 0.8
        heading.wrapOn(canvas, across, high)
        heading.drawOn(canvas, 0, up + 6)
        for suit in cards.SUITS:
            up -= high
            for place, name in enumerate(maw.ranking(suit, suit if are_trumps else "")):
                x, y = (place + 0.5) * wide, up + high / 2
                drawing.card(canvas, x, y, (wide - 4, min(high - 8, 56)), name, language, are_trumps and place < 3)


BOARDS: dict[str, Callable[[Language], Iterator[Flowable]]] = {
    "gluckhaus": _gluckhaus,
    "dublets": _dublets,
    "maw": _maw,
}
