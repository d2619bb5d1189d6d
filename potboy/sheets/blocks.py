"""What a sheet is set from, as ReportLab's flowables."""

from collections.abc import Callable, Sequence

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable

from games.engine import cards
from games.engine.board import FACE_DOWN
from games.engine.words import Language
from potboy.sheets import drawing, styles
from potboy.sheets.styles import HEADING, MEDIUM, TITLE

CARD, DIE, GAP = (40, 56), 50, 6


class Drawn(Flowable):
    """As wide as the text. `paint` is given the canvas, the width and the height. With no height, it fills the page."""

    def __init__(self, paint: Callable[[Canvas, float, float], object], height: float | None = None) -> None:
        super().__init__()
        self._paint, self._height = paint, height

    def wrap(self, across: float, up: float) -> tuple[float, float]:
        self.width, self.height = across, up if self._height is None else self._height
        return self.width, self.height

    def draw(self) -> None:
        self._paint(self.canv, self.width, self.height)


class SheetHeading(Flowable):
    """Between two ruled lines, where there is room for them."""

    spaceBefore, spaceAfter = 7, 5

    def __init__(self, words: str, style: ParagraphStyle = HEADING) -> None:
        super().__init__()
        self.words, self._text = words, styles.paragraph(words, style)

    def wrap(self, across: float, up: float) -> tuple[float, float]:
        self.width, self.height = self._text.wrap(across, up)
        return self.width, self.height

    def draw(self) -> None:
        self._text.drawOn(self.canv, 0, 0)
        room = (self.width - max(self._text.getActualLineWidths0(), default=0)) / 2 - 14
        if room > 30:
            self._flank(room)

    def _flank(self, room: float) -> None:
        y = self.height / 2 - 3
        for outer, inner in ((0, room), (self.width, self.width - room)):
            drawing.rule(self.canv, outer, inner, y)
            drawing.lozenge(self.canv, inner, y)


class Title(SheetHeading):
    """It begins a sheet, and names it in the PDF's outline. A long one is set smaller."""

    spaceBefore, spaceAfter = 0, 6
    anchor = ""  # what links to it are called

    def __init__(self, words: str) -> None:
        super().__init__(words, TITLE)

    def wrap(self, across: float, up: float) -> tuple[float, float]:
        size = max(MEDIUM, min(TITLE.fontSize, int(across / max(styles.width(self.words, 1), 1))))
        self._text = styles.paragraph(self.words, styles.sized(TITLE, size))
        return super().wrap(across, up)

    def _flank(self, room: float) -> None:
        for x, leaf in ((room - 18, "☙"), (self.width - room + 18, "❧")):
            drawing.sign(self.canv, x, self.height / 2 - 5, leaf, styles.LARGE, styles.BRASS)


class SheetPieces(Flowable):
    """Dice, cards and signs such as "+", in as many centred rows as they need."""

    spaceBefore, spaceAfter = 7, 0

    def __init__(
        self, items: Sequence[int | str], die: str, language: Language, lit: Sequence[int] = (), scale: float = 1
    ) -> None:
        super().__init__()
        self._scale = scale  # 1 or more, since it enlarges the type too
        self._items, self._die, self._language, self._lit = items, die, language, lit

    def _room(self, place: int) -> float:
        item = self._items[place]
        return GAP + (DIE if isinstance(item, int) else CARD[0] if _is_card(item) else styles.width(item, MEDIUM) + GAP)

    def wrap(self, across: float, up: float) -> tuple[float, float]:
        self._rows: list[list[int]] = [[]]
        for place in range(len(self._items)):
            if sum(map(self._room, [*self._rows[-1], place])) * self._scale > across:
                self._rows.append([])
            self._rows[-1].append(place)
        self.width, self.height = across, len(self._rows) * (CARD[1] + GAP) * self._scale
        return self.width, self.height

    def draw(self) -> None:
        self.canv.translate(self.width / 2, self.height)
        self.canv.scale(self._scale, self._scale)
        for number, row in enumerate(self._rows):
            left, y = -sum(map(self._room, row)) / 2, -(number + 0.5) * (CARD[1] + GAP)
            for place in row:
                item, x, lit = self._items[place], left + self._room(place) / 2, place in self._lit
                if isinstance(item, int):
                    drawing.die(self.canv, x, y, DIE, item, self._die, lit)
                elif _is_card(item):
                    drawing.card(self.canv, x, y, CARD, item, self._language, lit)
                else:
                    drawing.sign(self.canv, x, y, item, MEDIUM)
                left += self._room(place)


def _is_card(item: str) -> bool:
    return item == FACE_DOWN or item in cards.DECK
