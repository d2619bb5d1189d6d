"""A game's rules in one language, for the screen, the phones, the printed sheets and the terminal."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from display.page import Example
from games.engine.game import Game, seat_range
from games.engine.standing import Standing
from games.engine.words import Language, Text, phrase
from potboy.config.settings import Settings
from potboy.text import money_wording

T = TypeVar("T")


@dataclass(frozen=True)
class Section(Generic[T]):
    """A surface leaves out one that has no items."""

    heading: str
    items: tuple[T, ...]


@dataclass(frozen=True)
class Definition:
    word: str
    meaning: str
    line: str  # the two together


@dataclass(frozen=True)
class RulesView:
    title: str
    origin: str
    seats: str
    needs: str
    length: str
    aim: Section[str]
    play: Section[str]
    house_rules: Section[str]  # those in force
    example: Section[Example]
    terms: Section[Definition]
    credit: Section[str]

    @classmethod
    def of(
        cls, game: Game, settings: Settings, words: Language, now: Standing | None = None, rules: Mapping[str, str] = {}
    ) -> "RulesView":
        """As the game is played on the night that stands at `now`, or else as the settings have it, but for `rules`."""
        book, house_rules = game.book, {**settings.house_rules(game, now), **rules}
        money = money_wording.MEANINGS.get(now.money if now else settings.money, "")

        def say(text: Text) -> str:
            return words.in_coin(words.say(text))

        def section(heading: Text, texts: Iterable[Text]) -> Section[str]:
            return Section(say(heading), tuple(say(text) for text in texts if text))

        examples = (Example(say(one.caption), one.items, one.die, one.lit) for one in book.example)
        terms = (
            Definition(
                say(one.word), say(one.meaning), say(phrase("{word}: {meaning}", word=one.word, meaning=one.meaning))
            )
            for one in book.terms
        )
        return cls(
            words.say(book.title),
            say(book.origin),
            say(seat_range(game)),
            say(book.needs),
            say(book.length),
            section(phrase("The aim"), [book.aim]),
            section(phrase("How to play"), [book.deal, *book.rules]),
            section(phrase("At this table"), [*book.in_force(house_rules), money]),
            Section(say(phrase("For example")), tuple(examples)),
            Section(say(phrase("What the words mean")), tuple(terms)),
            section(phrase("The source"), [book.credit]),
        )
