"""The rules, for print."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from threading import Lock

from reportlab.lib import pagesizes
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, PageBreak, PageTemplate

from games.engine.game import Game
from games.engine.words import Language, phrase
from potboy.config.settings import Settings
from potboy.sheets import boards, buttons, drawing, rules, styles
from potboy.sheets.blocks import Drawn, SheetHeading, SheetPieces, Title
from potboy.sheets.styles import MEDIUM, RED, SMALL, paragraph
from potboy.views.rules import RulesView

PAPERS = {"a4": pagesizes.A4, "letter": pagesizes.LETTER}
BORDER, MARGIN = 26, 50  # points from the paper's edge
CONTENTS_HEAD, INDENT, LISTED = 210, 50, 20  # the room above the contents, their margin and their type
_ONE_AT_A_TIME = Lock()  # ReportLab's fonts are shared by all its documents


def pdf(games: Sequence[Game], settings: Settings, language: str = "", paper: str = "") -> bytes:
    """A sheet for each game, with this table's house rules. Several get a page of contents."""
    words, file = settings.wording_in(language or settings.language), BytesIO()
    title = words.say(games[0].name if len(games) == 1 else phrase("Tavern games"))
    across, up = size = PAPERS[paper or settings.paper]
    room = across - 2 * MARGIN, up - 2 * MARGIN
    with _ONE_AT_A_TIME:
        sheets = [rules.sheet(RulesView.of(game, settings, words), words, room) for game in games]
        sheets += [list(boards.BOARDS[game.key](words)) for game in games if game.key in boards.BOARDS]
        if len(games) > 1:
            sheets.append(list(buttons.card(words)))
            sheets.insert(0, list(_contents(title, [sheet[0] for sheet in sheets], words, room)))
        for number, sheet in enumerate(sheets):
            sheet[0].anchor = f"sheet{number}"
        story = [block for sheet in sheets for block in (PageBreak(), *sheet)][1:]
        _Document(file, size, title, words.code).build(story)
    return file.getvalue()


def _contents(name: str, titles: list[Title], language: Language, room: drawing.Point) -> Iterator[Flowable]:
    line = min(2 * LISTED, (room[1] - CONTENTS_HEAD) / len(titles))

    def entry(title: Title) -> Flowable:
        def paint(canvas: Canvas, across: float, up: float) -> None:
            text.drawOn(canvas, INDENT, up - height)
            canvas.linkRect("", title.anchor, (0, 0, across, up), relative=1)
            drawing.rule(canvas, INDENT, across - INDENT, up - height - 4)
            canvas.translate(across - INDENT, up - LISTED)
            canvas.doForm(title.anchor)  # its page's number, which is drawn once it is known

        text = paragraph(title.words, styles.sized(styles.BODY, LISTED))
        height = text.wrap(room[0] - 3 * INDENT, 0)[1]
        return Drawn(paint, max(line, height + 5))

    yield Title(name)
    yield SheetPieces((5, "AH", "JS", "KD", 3), "d6", language, scale=1.4)
    yield SheetHeading(language.say(phrase("Contents")))
    yield from map(entry, titles)


class _Document(BaseDocTemplate):
    def __init__(self, file: BytesIO, size: tuple[float, float], title: str, language: str) -> None:
        frame = Frame(MARGIN, MARGIN, size[0] - 2 * MARGIN, size[1] - 2 * MARGIN, 0, 0, 0, 0)
        super().__init__(
            file,
            pagesize=size,
            pageTemplates=[PageTemplate(frames=[frame], onPage=self._border, onPageEnd=self._foot)],
            title=title,
            author="",
            subject="",
            creator="Potboy",
            lang=language,
            invariant=True,  # no date, since a Pi's clock may be wrong
            pageCompression=True,
            initialFontName=styles.FACE,
            initialFontSize=SMALL,
        )
        self._sheet = ""

    def afterFlowable(self, flowable: Flowable) -> None:
        if isinstance(flowable, Title):
            canvas, anchor, self._sheet = self.canv, flowable.anchor, flowable.words
            canvas.bookmarkPage(anchor)
            canvas.addOutlineEntry(flowable.words, anchor)
            canvas.beginForm(anchor, -3 * MEDIUM, -SMALL, 0, MEDIUM)
            canvas.setFont(styles.FACE, LISTED)
            canvas.setFillColor(RED)
            canvas.drawRightString(0, 0, str(self.page))
            canvas.endForm()

    def _border(self, canvas: Canvas, _: object) -> None:
        drawing.border(canvas, self.pagesize, BORDER)

    def _foot(self, canvas: Canvas, _: object) -> None:
        """The sheet's name, where it is short enough, and the page's number, set into the border."""
        foot, middle = f"{self._sheet} · {self.page}", self.pagesize[0] / 2
        if styles.width(foot, SMALL) > middle * 1.2:
            foot = str(self.page)
        text = paragraph(foot, styles.CENTRED)
        text.wrap(2 * middle, 0)
        half = max(text.getActualLineWidths0()) / 2 + 12
        with drawing.pen(canvas, styles.WHITE):
            canvas.rect(middle - half, BORDER - 4, 2 * half, 14, fill=1)
        text.drawOn(canvas, 0, BORDER - 8)
