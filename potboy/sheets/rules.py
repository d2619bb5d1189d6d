"""One game's rules, as a sheet: how to play on the front, and the words, an example and the source on the back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Flowable, KeepTogether, PageBreak, Paragraph, Spacer

from games.engine.game import Game, seat_range
from games.engine.words import Language, Text, phrase
from potboy.sheets import styles
from potboy.sheets.blocks import SheetHeading, SheetPieces, Title
from potboy.sheets.drawing import Point
from potboy.sheets.styles import CENTRED, ITEM, SMALL, TERM, paragraph

SIZES = range(22, SMALL - 1, -1)
MOST_AIR = 22  # points added above a heading, on a page with room to spare
Block = list[Flowable]  # never parted across pages


def sheet(game: Game, house_rules: Mapping[str, str], language: Language, room: Point) -> list[Flowable]:
    """In the largest type at which each side fills no more than a page. Longer rules simply run on."""
    for size in SIZES:
        setter = _Setter(game, language, size)
        front, back = list(setter.front(house_rules)), list(setter.back())
        spare = [room[1] - _height(side, room) for side in (front, back)]
        if min(spare) >= 0:
            return [*_aired(front, spare[0]), *[PageBreak()] * bool(back), *_aired(back, spare[1])]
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
    game: Game
    language: Language
    size: int

    def _text(self, words: Text, style: ParagraphStyle, bullet: str | None = None, larger: int = 0) -> Block:
        return [paragraph(self.language.say(words), styles.sized(style, self.size + larger), bullet)]

    def _section(self, heading: Text, blocks: list[Block]) -> Iterator[Block]:
        if blocks:
            yield [SheetHeading(self.language.say(heading)), *blocks[0]]
            yield from blocks[1:]

    def front(self, house_rules: Mapping[str, str]) -> Iterator[Block]:
        book, say = self.game.book, self.language.say
        facts = [styles.markup(say(fact)) for fact in (seat_range(self.game), book.needs, book.length) if fact]
        unbroken = (fact.replace(" ", "&nbsp;") for fact in facts)
        yield [Title(say(book.title))]
        yield self._text(book.origin, CENTRED)
        yield [Paragraph(styles.in_red("&nbsp;◆ ").join(unbroken), CENTRED)]
        yield from self._section(phrase("The aim"), [self._text(book.aim, CENTRED, larger=2)] * bool(book.aim))
        rules = enumerate(filter(None, (book.deal, *book.rules)), 1)
        yield from self._section(phrase("The rules"), [self._text(rule, ITEM, f"{number}.") for number, rule in rules])
        ours = [self._text(rule, ITEM, "☞") for rule in book.in_force(house_rules)]
        yield from self._section(phrase("At this table"), ours)

    def back(self) -> Iterator[Block]:
        book, say, terms = self.game.book, self.language.say, []
        for term in book.terms:
            word, meaning = (styles.markup(say(part)) for part in (term.word, term.meaning))
            terms.append([Paragraph(f"{styles.in_red(word)}&nbsp; {meaning}", styles.sized(TERM, self.size))])
        yield from self._section(phrase("The words"), terms)
        pictures = [
            [
                SheetPieces(one.items, one.die, self.language, one.lit, self.size / SMALL),
                *self._text(one.caption, CENTRED),
            ]
            for one in book.example
        ]
        yield from self._section(phrase("An example"), pictures)
        yield from self._section(phrase("The source"), [[paragraph(say(book.credit), CENTRED)]] * bool(book.credit))
