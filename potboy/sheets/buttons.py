"""A card to lie beside the four buttons."""

from collections.abc import Iterator
from functools import partial

from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, Spacer

from games.engine.round import LABELS
from games.engine.words import Language, phrase
from potboy.sheets import drawing
from potboy.sheets.blocks import Drawn, Title
from potboy.sheets.styles import ITEM, RED, TINT, paragraph, sized

BUTTONS = (
    (LABELS["stick"], phrase("Keep your hand."), phrase("Undo")),
    (LABELS["twist"], phrase("Take one more."), phrase("Mend")),
    (LABELS["split"], phrase("Split a pair, or show your cards."), phrase("Rules")),
    (LABELS["burn"], phrase("Burn a 14, or say that you are out."), phrase("Menu")),
)
NOTES = (
    phrase("The foot of the screen always says what each button does now."),
    phrase("Throw dice and lay cards under the camera. They need no press."),
    phrase("If the table reads something wrongly, hold the first button."),
)


def card(language: Language) -> Iterator[Flowable]:
    yield Title(language.say(phrase("The four buttons")))
    yield Drawn(partial(_row, language), 320)
    yield Spacer(0, 20)
    yield from (paragraph(language.say(note), sized(ITEM, 22), "☞") for note in NOTES)


def _row(language: Language, canvas: Canvas, across: float, up: float) -> None:
    wide = across / len(BUTTONS)
    for place, (name, meaning, hold) in enumerate(BUTTONS):
        x = (place + 0.5) * wide
        with drawing.pen(canvas, RED, TINT, 3):
            canvas.circle(x, up - 75, wide / 2 - 6, fill=1)
        for y, words in ((75, name), (190, meaning), (280, phrase("hold: {action}", action=hold))):
            drawing.words(canvas, x, up - y, wide - 8, language.say(words))
