"""What a game awaits. One check of an answer drives the buttons, the reader's errors and the random player."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from games.engine import cards
from games.engine.actions import CALLS, SIDES, Answer, Call, Cards, Refused, Roll, kind_name
from games.engine.words import Phrase, Text, listed, phrase, plural


@dataclass(frozen=True)
class Advice:
    """The call that the house would make, and why. Where it cannot see the hand there is only the `why`."""

    call: str = ""
    why: Text = ""


class WrongCount(Refused):
    """A shown hand has more or fewer cards than the pressed twists explain. `Cards.recount` accepts it."""


@dataclass(frozen=True)
class Question:
    player: str
    prompt: Text
    hint: Text = field(default="", kw_only=True)  # the coach's line

    def check(self, answer: Answer) -> None:
        """Raises Refused, with the reason, unless this answers the question."""
        raise NotImplementedError


@dataclass(frozen=True)
class Throw(Question):
    die: str
    count: int
    pair: bool = False  # the next throw is due whatever this one shows, so the two dice may be thrown together
    hand: str = ""  # whose, if it is thrown for someone else

    @property
    def dice(self) -> Phrase:
        return plural("a {die}", "{count} {die}", self.count, die=kind_name(self.die))

    def check(self, answer: Answer) -> None:
        if not isinstance(answer, Roll):
            raise Refused(phrase("the game awaits a throw of {dice} by {player}", dice=self.dice, player=self.player))
        if len(answer.values) != self.count:
            raise Refused(
                plural(
                    "a throw of {dice} has {count} value, not {given}",
                    "a throw of {dice} has {count} values, not {given}",
                    self.count,
                    dice=self.dice,
                    given=len(answer.values),
                )
            )
        for value in answer.values:
            check_face(self.die, value)


def check_face(die: str, value: int) -> None:
    if type(value) is not int or not 1 <= value <= SIDES[die]:
        raise Refused(
            phrase("a {die} has no {value}: it shows 1 to {sides}", die=kind_name(die), value=value, sides=SIDES[die])
        )


@dataclass(frozen=True)
class Choice(Question):
    labels: Mapping[str, Text]  # each legal call, and what the screen says for it
    why_not: Mapping[str, Text]
    by_a_lead: str = ""  # the call that the player makes, at the table, by leading a card

    def check(self, answer: Answer) -> None:
        if isinstance(answer, Call) and answer.name in self.labels:
            return
        legal = listed((CALLS[call] for call in self.labels), "or")
        if not isinstance(answer, Call):
            raise Refused(phrase("the game awaits a call from {player}: {calls}", player=self.player, calls=legal))
        raise Refused(
            phrase(
                "{player} cannot {call}: {reason}",
                player=self.player,
                call=CALLS.get(answer.name, answer.name),
                reason=self.why_not.get(answer.name, phrase("the call is {calls}", calls=legal)),
            )
        )


def _named(card: str) -> Phrase:
    return phrase("the {card}", card=cards.spoken(card))


@dataclass(frozen=True)
class Lay(Question):
    """One card played, or a hand shown."""

    count: int
    deck: tuple[str, ...]
    seen: Mapping[str, Text]  # each card gone since the shuffle, and when it was seen
    holding: tuple[str, ...] = ()  # cards already seen that this hand must hold
    sizes: range | None = None  # what a recount may make of a hand's size
    dealt: bool = False  # it is turned up from the deck, so anyone may lay it

    @property
    def unseen(self) -> list[str]:
        return [card for card in self.deck if card not in self.seen]

    def check(self, answer: Answer) -> None:
        player, wanted = self.player, plural("{count} card", "{count} cards", self.count)
        if not isinstance(answer, Cards):
            raise Refused(phrase("the game awaits {cards} from {player}", cards=wanted, player=player))
        for place, card in enumerate(answer.values):
            if card not in cards.DECK:
                raise Refused(phrase("{code} is not a card", code=card))
            if card not in self.deck:
                raise Refused(phrase("{card} is not in this game's deck", card=_named(card)))
            if card in answer.values[:place]:
                raise Refused(phrase("{card} is in this hand twice", card=_named(card)))
            if card in self.seen and card not in self.holding:
                raise Refused(phrase("{card} was already seen: {when}", card=_named(card), when=self.seen[card]))
        for card in self.holding:
            if card not in answer.values:
                raise Refused(phrase("{player}'s hand must hold {card}", player=player, card=_named(card)))
        size = len(answer.values)
        if size == self.count:
            return
        if size not in (self.sizes or ()):
            raise Refused(
                phrase("the game awaits {cards} from {player}, not {size}", cards=wanted, player=player, size=size)
            )
        if not answer.recount:
            shown = phrase("{player} shows {size} cards, not {due}.", player=player, size=size, due=self.count)
            if size > self.count:
                raise WrongCount(phrase("{shown} Did a twist go unpressed?", shown=shown))
            raise WrongCount(phrase("{shown} Was twist pressed once too often?", shown=shown))
