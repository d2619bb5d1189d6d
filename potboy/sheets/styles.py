"""The sheets' type and inks. SMALL is the least that can be read by candlelight."""

from functools import cache
from itertools import groupby
from pathlib import Path
from xml.sax.saxutils import escape

from reportlab.lib.colors import Color
from reportlab.lib.enums import TA_CENTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFError, TTFont
from reportlab.platypus import Paragraph

from display.art import palette
from display.screen import lettering

FACE = "PotboyPrint"
SMALL, MEDIUM, LARGE, HUGE = 18, 24, 32, 46
BLACK, RED, BRASS, TIMBER, TINT = (
    Color(*(part / 255 for part in colour))
    for colour in (palette.BLACK, palette.RED, palette.BRASS, palette.EDGE, palette.PAPER)
)
WHITE = Color(1, 1, 1)

_OURS = TTFont(FACE, str(lettering.FONT.with_name(f"{FACE}.ttf")))
pdfmetrics.registerFont(_OURS)

BODY = ParagraphStyle(
    "body", fontName=FACE, fontSize=SMALL, leading=22.5, textColor=BLACK, spaceAfter=5, allowWidows=0, allowOrphans=0
)
ITEM = ParagraphStyle("item", BODY, leftIndent=31, bulletFontName=FACE, bulletFontSize=SMALL, bulletColor=RED)
TERM = ParagraphStyle("term", BODY, leftIndent=27, firstLineIndent=-27)
CENTRED = ParagraphStyle("centred", BODY, alignment=TA_CENTER, spaceAfter=0)
HEADING = ParagraphStyle("heading", CENTRED, fontSize=MEDIUM, leading=28, textColor=RED)
TITLE = ParagraphStyle("title", HEADING, fontSize=HUGE, leading=54)


def sized(style: ParagraphStyle, size: int) -> ParagraphStyle:
    leading = style.leading * size / style.fontSize
    return ParagraphStyle(style.name, style, fontSize=size, leading=leading, bulletFontSize=size)


@cache
def _registered(file: Path) -> str | None:
    name = f"fallback{len(pdfmetrics.getRegisteredFontNames())}"
    try:
        pdfmetrics.registerFont(TTFont(name, str(file)))
    except TTFError:  # its outlines are not TrueType, or it may not be embedded
        return None
    return name


def _face_for(letter: str) -> str | None:
    if ord(letter) in _OURS.face.charToGlyph or letter.isspace():
        return FACE
    file = lettering.face_for(letter) if letter <= "\uffff" else None
    return _registered(file) if file else None


def markup(words: str) -> str:
    """Anyone's words, as text. A letter that no font has is spelt by its number, as on the screen."""
    runs = []
    for face, letters in groupby(words, _face_for):
        run = "".join(letter if face else (f"[{ord(letter):X}]" if letter.isprintable() else "") for letter in letters)
        runs.append(escape(run) if face in (FACE, None) else f'<font face="{face}">{escape(run)}</font>')
    return "".join(runs)


def in_red(marked_up: str) -> str:
    return f'<font color="{RED.hexval()}">{marked_up}</font>'


class _Balanced(Paragraph):
    """As narrow as it can be without taking another line, so that no word is left alone on the last."""

    def wrap(self, across: float, up: float) -> tuple[float, float]:
        def height(inset: int) -> float:
            self.style: ParagraphStyle = ParagraphStyle("inset", self.style, leftIndent=inset, rightIndent=inset)
            return float(Paragraph.wrap(self, across, up)[1])

        least, inset = height(0), 0
        while least > self.style.leading and inset < across / 4 and height(inset + 8) == least:
            inset += 8
        return across, height(inset)


def paragraph(words: str, style: ParagraphStyle = BODY, bullet: str | None = None) -> Paragraph:
    return (_Balanced if style.alignment == TA_CENTER else Paragraph)(markup(words), style, bullet)


def width(words: str, size: float) -> float:
    return float(pdfmetrics.stringWidth(words, FACE, size))
