"""One game's rules, as a sheet: how to play on the front, and the words, an example and the source on the back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, KeepTogether, PageBreak, Paragraph, Spacer

from display.page import Example
from games.engine.words import Language
from potboy.sheets import styles
from potboy.sheets.blocks import SheetHeading, SheetPieces, Title
from potboy.sheets.drawing import Point
from potboy.sheets.styles import CENTRED, ITEM, SMALL, TERM, paragraph
from potboy.views.rules import Definition, RulesView, Section, T

SIZES = range(22, SMALL - 1, -1)
MOST_AIR = 22  # points added above a heading, on a page with room to spare
Block = list[Flowable]  # never parted across pages


def sheet(view: RulesView, language: Language, room: Point) -> list[Flowable]:
    """In the largest type at which each side fills no more than a page. Longer rules simply run on."""
    for size in SIZES:
        setter = _Setter(view, language, size)
        front, back = list(setter.front()), list(setter.back())
        spare = [room[1] - _height(side, room) for side in (front, back)]
        if min(spare) >= 0:
            return [*_aired(front, spare[0]), *([PageBreak()] if back else []), *_aired(back, spare[1])]
    return [block[0] if len(block) == 1 else KeepTogether(block) for block in (*front, *back)]


def _height(blocks: list[Block], room: Point) -> float:
    parts = (part for block in blocks for part in block)
    return sum(part.wrap(*room)[1] + part.getSpaceBefore() + part.getSpaceAfter() for part in parts)


def _aired(blocks: list[Block], spare: float) -> Iterator[Flowable]:
    headed = [type(block[0]) is SheetHeading for block in blocks]
    for block, has_heading in zip(blocks, headed, strict=True):
        if has_heading:
            yield Spacer(0, min(MOST_AIR, spare / sum(headed)))
        yield from block


@dataclass(frozen=True)
class _Setter:
    view: RulesView
    language: Language
    size: int

    def _text(self, words: str, style: ParagraphStyle, bullet: str | None = None, larger: int = 0) -> Block:
        return [paragraph(words, styles.sized(style, self.size + larger), bullet)]

    def front(self) -> Iterator[Block]:
        view = self.view
        facts = (styles.markup(fact).replace(" ", "&nbsp;") for fact in (view.seats, view.needs, view.length) if fact)
        yield [Title(view.title)]
        yield self._text(view.origin, CENTRED)
        yield [Paragraph(styles.in_red("&nbsp;◆ ").join(facts), CENTRED)]
        yield from _section(view.aim, lambda _, aim: self._text(aim, CENTRED, larger=2))
        yield from _section(view.play, lambda number, rule: self._text(rule, ITEM, f"{number}."))
        yield from _section(view.house_rules, lambda _, rule: self._text(rule, ITEM, "☞"))

    def back(self) -> Iterator[Block]:
        yield from _section(self.view.terms, self._term)
        yield from _section(self.view.example, self._example)
        yield from _section(self.view.credit, lambda _, credit: [paragraph(credit, CENTRED)])

    def _term(self, number: int, term: Definition) -> Block:
        word, meaning = styles.markup(term.word), styles.markup(term.meaning)
        return [Paragraph(f"{styles.in_red(word)}&nbsp; {meaning}", styles.sized(TERM, self.size))]

    def _example(self, number: int, one: Example) -> Block:
        pieces = SheetPieces(one.items, one.die, self.language, one.lit, self.size / SMALL)
        return [pieces, *self._text(one.caption, CENTRED)]


def _section(section: Section[T], block: Callable[[int, T], Block]) -> Iterator[Block]:
    """The heading stays with the first item."""
    for number, item in enumerate(section.items, 1):
        yield [SheetHeading(section.heading), *block(number, item)] if number == 1 else block(number, item)
