"""What a game awaits. One check of an answer drives the buttons, the reader's errors and the random player."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from games import cards, words
from games.actions import SIDES, Answer, Call, Cards, Refused, Roll


class WrongCount(Refused):
    """A shown hand has more or fewer cards than the pressed twists explain. `Cards.recount` accepts it."""


@dataclass(frozen=True)
class Question:
    player: str
    prompt: str

    def check(self, answer: Answer) -> None:
        """Raises Refused, with the reason, unless this answers the question."""
        raise NotImplementedError


@dataclass(frozen=True)
class Throw(Question):
    die: str
    count: int
    odds: Callable[[], str] | None = field(default=None, compare=False)

    @property
    def dice(self) -> str:
        return f"a {self.die}" if self.count == 1 else f"{self.count} {self.die}"

    def check(self, answer: Answer) -> None:
        if not isinstance(answer, Roll):
            raise Refused(f"the game awaits a throw of {self.dice} by {self.player}")
        if len(answer.values) != self.count:
            raise Refused(f"a throw of {self.dice} has {words.count(self.count, 'value')}, not {len(answer.values)}")
        for value in answer.values:
            if type(value) is not int or not 1 <= value <= SIDES[self.die]:
                raise Refused(f"a {self.die} has no {value}: it shows 1 to {SIDES[self.die]}")


@dataclass(frozen=True)
class Choice(Question):
    labels: Mapping[str, str]  # each legal call, and what the screen says for it
    why_not: Mapping[str, str]
    odds: Callable[[], str] | None = field(default=None, compare=False)

    def check(self, answer: Answer) -> None:
        legal = words.listed(self.labels, "or")
        if not isinstance(answer, Call):
            raise Refused(f"the game awaits a call from {self.player}: {legal}")
        if answer.name not in self.labels:
            reason = self.why_not.get(answer.name, f"the call is {legal}")
            raise Refused(f"{self.player} cannot {answer.name}: {reason}")


@dataclass(frozen=True)
class Lay(Question):
    """One card played, or a hand shown."""

    count: int
    deck: tuple[str, ...]
    seen: Mapping[str, str]  # each card gone since the shuffle, and when it was seen
    holding: tuple[str, ...] = ()  # cards already seen that this hand must hold
    sizes: range | None = None  # what a recount may make of a hand's size

    @property
    def unseen(self) -> list[str]:
        return [card for card in self.deck if card not in self.seen]

    def check(self, answer: Answer) -> None:
        wanted = words.count(self.count, "card")
        if not isinstance(answer, Cards):
            raise Refused(f"the game awaits {wanted} from {self.player}")
        for place, card in enumerate(answer.values):
            if card not in cards.DECK:
                raise Refused(f"{card} is not a card")
            if card not in self.deck:
                raise Refused(f"the {cards.spoken(card)} ({card}) is not in this game's deck")
            if card in answer.values[:place]:
                raise Refused(f"the {cards.spoken(card)} ({card}) is in this hand twice")
            if card in self.seen and card not in self.holding:
                raise Refused(f"the {cards.spoken(card)} ({card}) was already seen: {self.seen[card]}")
        for card in self.holding:
            if card not in answer.values:
                raise Refused(f"{self.player}'s hand must hold the {cards.spoken(card)} ({card})")
        size = len(answer.values)
        if size != self.count:
            if size not in (self.sizes or ()):
                raise Refused(f"the game awaits {wanted} from {self.player}, not {size}")
            if not answer.recount:
                doubt = "Did a twist go unpressed?" if size > self.count else "Was twist pressed once too often?"
                raise WrongCount(f"{self.player} shows {size} cards, not {self.count}. {doubt}")
