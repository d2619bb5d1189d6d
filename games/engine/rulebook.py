"""All that a newcomer is told of a game, as data for the screen, the phones and the printed sheets."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from games.engine.words import Text, phrase


@dataclass(frozen=True)
class Term:
    word: Text
    meaning: Text  # a sentence


@dataclass(frozen=True)
class Illustration:
    """Throws by number or cards by name, over a caption. `lit` holds the places of those that decide the matter."""

    caption: Text
    items: tuple[int | str, ...]
    die: str = ""
    lit: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Rulebook:
    """`house_rules` has a sentence for each value of each, the default first."""

    title: Text
    origin: Text = ""
    needs: Text = ""
    length: Text = ""  # of a round
    aim: Text = ""
    deal: Text = ""  # how the cards are got ready
    has_dealer: bool = True
    rules: tuple[Text, ...] = ()
    terms: tuple[Term, ...] = ()
    example: tuple[Illustration, ...] = ()
    house_rules: Mapping[str, Mapping[str, Text]] = field(default_factory=dict)
    credit: Text = ""

    @classmethod
    def plain(cls, title: str, text: str, house_rules: Mapping[str, tuple[str, ...]]) -> "Rulebook":
        """For a house game that has only its text."""
        sentences = {
            name: {value: phrase("House rule {rule}: {value}.", rule=name, value=value) for value in values}
            for name, values in house_rules.items()
        }
        rules = tuple(filter(str.strip, text.splitlines()))
        return cls(title=title, origin=phrase("A house game"), has_dealer=False, rules=rules, house_rules=sentences)

    def in_force(self, rules: Mapping[str, str]) -> list[Text]:
        return [
            values.get(rules.get(name, ""), next(iter(values.values()))) for name, values in self.house_rules.items()
        ]

    @property
    def text(self) -> str:
        """In English, a paragraph a line."""
        return "\n".join(map(str, filter(None, (self.aim, self.deal, *self.rules))))
