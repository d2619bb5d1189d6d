"""Black Jack with dice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from games.engine.actions import Answer, Call
from games.engine.board import Board
from games.engine.events import HandBegun, OrderSettled, PotStays, Tied, Totalled, Why, WhyNot, Won
from games.engine.game import Game, Play
from games.engine.player import Player
from games.engine.question import Advice, Choice, Question
from games.engine.round import Asking, Round
from games.engine.rulebook import Illustration, Rulebook, Term
from games.engine.words import Phrase, Text, phrase, plural, term
from games.rules import blackjack_house, glossary
from games.rules.blackjack_house import BUST, Race, Strength

Halves = tuple[tuple[int, ...], ...]  # one hand, or two after a split
STICK_AT = 17  # for the simulated player


@dataclass(frozen=True)
class BlackJackBoard(Board):
    hands: Mapping[str, Halves] = field(default_factory=dict)
    focus: str = ""  # whose hand is in play, though another throws for it; at the end, the winner's
    half: int = 0  # which of their hands
    ace: int = 11
    dealer: str = ""
    to_beat: int = 0  # the best of the hands that are finished
    leaders: tuple[str, ...] = ()  # who have it


def totals(hand: Sequence[int], ace: int) -> tuple[int, int]:
    """A hand's lowest total, and its worth: the highest that is not over 21, if any is."""
    low = sum(1 if throw == ace else min(throw, 10) for throw in hand)
    return low, low + 10 if ace in hand and low <= 11 else low


def _strength(hand: Sequence[int], ace: int) -> Strength:
    total = totals(hand, ace)[1]
    return BUST if total > 21 else (total, len(hand) if total == 21 else 0)


def bust_chance(hand: list[int], ace: int) -> Fraction:
    return Fraction(sum(totals([*hand, throw], ace)[0] > 21 for throw in range(1, 14)), 13)


def _odds(hand: list[int], ace: int) -> Phrase:
    if busts := int(bust_chance(hand, ace) * 13):
        return plural("A twist busts {count} time in 13.", "A twist busts {count} times in 13.", busts)
    return phrase("A twist cannot bust.")


def worth(low: int, high: int) -> Text:
    if low > 21:
        return phrase("{total}, bust", total=low)
    return phrase("{low} or {high}", low=low, high=high) if low != high else str(low)


def _call_hint(calls: list[str]) -> Phrase:
    if "split" in calls:
        return phrase("A pair! Split plays it as two hands.")
    if "burn" in calls:
        return phrase("14! Burn swaps it for two fresh throws.")
    return phrase("Twist throws again. Over 21 is bust.")


def _order(table: Round, players: list[str], again: bool = False) -> Asking[list[str]]:
    if len(players) == 1:
        return players
    thrown = {}
    for player in players:
        prompt = phrase("{player}, throw the d8 again.", player=player) if again else ""
        (thrown[player],) = yield from table.throw(
            player, "d8", prompt=prompt, hint=phrase("The highest d8 plays first.")
        )
        table.show(player, [thrown[player]], phrase("for the order"))
    order = []
    for value in sorted(set(thrown.values()), reverse=True):
        tied = [player for player in players if thrown[player] == value]
        if len(tied) > 1:
            table.say(Tied(tuple(tied), value))
        order += yield from _order(table, tied, again=True)
    return order


class _Turn:
    """One person's hand, or two halves."""

    def __init__(self, table: Round, player: str, throwers: list[str], drawn: dict[str, Halves]) -> None:
        self._race = Race(BUST, True, 0, 1)
        self.table, self.player, self._throwers, self._drawn = table, player, throwers, drawn
        self.ace, self._thrown = int(table.rules["ace"]), 0
        self.hands: list[list[int]] = [[]]

    def play(self, race: Race) -> Asking[None]:
        self._race = race
        self.table.draw(focus=self.player, half=0)
        while (call := (yield from self._hand(self.hands[0]))) == "burn":
            self.hands = [[]]
            self._show()
        if call == "split":
            self.hands = [[throw] for throw in self.hands[0]]
            self._show()
            for number, half in enumerate(self.hands):
                self.table.draw(half=number)
                yield from self._hand(half)

    def _show(self) -> None:
        items: list[int | str] = [*self.hands[0]]
        for half in self.hands[1:]:
            items += ["|", *half]
        first, *second = [worth(*totals(hand, self.ace)) for hand in self.hands if hand] or [""]
        self.table.show(
            self.player, items, phrase("{first} / {second}", first=first, second=second[0]) if second else first
        )
        self._drawn[self.player] = tuple(map(tuple, self.hands))
        self.table.draw(hands=dict(self._drawn))

    def _hand(self, hand: list[int]) -> Asking[str]:
        call = "twist"
        while call == "twist":
            thrower = self._throwers[self._thrown % len(self._throwers)]
            prompt = phrase("{thrower}, throw the d13 for {player}.", thrower=thrower, player=self.player)
            hand += yield from self.table.throw(
                thrower, "d13", prompt=prompt, hint=self._throw_hint(hand), pair=not hand, hand=self.player
            )
            self._thrown += 1
            self._show()
            if len(hand) > 1:
                self.table.say(Totalled(self.player, *totals(hand, self.ace)))
                if totals(hand, self.ace)[0] >= 21:
                    return "stick"
                barred = self._barred(hand)
                calls = [call for call in ("stick", "twist", "split", "burn") if call not in barred]
                call = yield from self.table.call(
                    self.player,
                    calls,
                    why_not=barred,
                    odds=partial(_odds, hand, self.ace),
                    hint=_call_hint(calls),
                    best=partial(self._advice, hand, calls),
                )
        return call

    def _advice(self, hand: list[int], calls: list[str]) -> Advice:
        played = _strength(self.hands[0], self.ace) if hand is not self.hands[0] else BUST
        return blackjack_house.advice(hand, played, calls, self._race, self.ace)

    def _throw_hint(self, hand: list[int]) -> Phrase:
        if len(self.hands) > 1:
            return phrase("Each half is a hand. The better one counts.")
        if self.player == self.table.dealer:
            return phrase("The dealer plays last. The others throw.")
        if hand:
            return phrase("The {ace} counts 1 or 11. A 12 or 13 counts 10.", ace=self.ace)
        return phrase("Two throws open a hand. Aim for 21.")

    def _barred(self, hand: list[int]) -> dict[str, Phrase]:
        if self.player == self.table.dealer:
            return dict.fromkeys(("split", "burn"), phrase("the dealer may only stick or twist"))
        if len(self.hands) > 1:
            return dict.fromkeys(("split", "burn"), phrase("this hand is already split"))
        if len(hand) > 2:
            return dict.fromkeys(("split", "burn"), phrase("that is only for the two opening throws"))
        barred = {} if hand[0] == hand[1] else {"split": phrase("the two throws are not the same face")}
        return barred if 14 in totals(hand, self.ace) else barred | {"burn": phrase("the two throws do not make 14")}

    def strength(self) -> Strength:
        return max(_strength(hand, self.ace) for hand in self.hands)


def play(table: Round) -> Play:
    bare = BlackJackBoard(ace=int(table.rules["ace"]), dealer=table.dealer)
    table.draw(bare)
    if table.rules["dealer"] == "stay":
        table.next_dealer = table.dealer
    table.stake_all()
    order = yield from _order(table, list(table.seats_from(table.dealer)[1:]))
    table.say(OrderSettled(tuple(order)))
    table.draw(bare)
    drawn: dict[str, Halves] = {}
    turns = [
        *(_Turn(table, player, [table.dealer], drawn) for player in order),
        _Turn(table, table.dealer, order, drawn),
    ]
    for turn in turns:
        table.show(turn.player, note=phrase("deals") if turn.player == table.dealer else "")
    for place, turn in enumerate(turns):
        so_far = [earlier.strength() for earlier in turns[:place]]
        best = max(so_far, default=BUST)
        leaders = tuple(earlier.player for earlier in turns[:place] if BUST != earlier.strength() == best)
        table.draw(to_beat=best[0], leaders=leaders)
        table.say(HandBegun(turn.player, best[0], leaders))
        yield from turn.play(Race(best, len(leaders) != 1, len(turns) - place - 1, len(turns)))
    total, throws = best = max(turn.strength() for turn in turns)
    winners = tuple(turn.player for turn in turns if turn.strength() == best)
    table.draw(focus=winners[0] if len(winners) == 1 else "", to_beat=0, leaders=())
    if not total:
        table.result(PotStays(WhyNot.ALL_BUST))
    elif len(winners) > 1:
        table.result(PotStays(WhyNot.DRAW, players=winners, number=total))
    else:
        table.result(Won(winners[0], table.take(winners[0]), Why.MOST_THROWS if throws else Why.TOTAL, throws or total))


class _BlackJackPlayer(Player):
    """Burns when it may, never splits, and sticks at a fixed total."""

    def answer(self, question: Question, board: Board) -> Answer:
        if not (isinstance(question, Choice) and isinstance(board, BlackJackBoard)):
            return super().answer(question, board)
        total = totals(board.hands[question.player][board.half], int(self.terms.rules["ace"]))[1]
        return Call("burn" if "burn" in question.labels else "stick" if total >= STICK_AT else "twist")


_BOOK = Rulebook(
    title=phrase("Black Jack"),
    origin=phrase("The Thieves Guild"),
    needs=phrase("A d8 and a d13"),
    length=glossary.minutes(3),
    aim=phrase("Come closest to 21 without going over, and take the pot."),
    rules=(
        phrase(
            "Everyone stakes, the dealer too. The others throw the d8, and the highest plays first. Ties throw again."
        ),
        phrase(
            "The dealer throws the d13 twice for you. The ace counts 1 or 11, and any other throw over 10 counts 10."
        ),
        phrase("Then twist as often as you dare, or stick."),
        phrase("If your first two throws show the same face, you may split. If they make 14, you may burn."),
        phrase("The dealer plays last, and may only stick or twist. The others throw for the dealer in turn."),
        phrase("The best hand takes the pot. Among 21s, the one with most throws wins. Any other tie leaves the pot."),
    ),
    terms=(
        Term(term("glossary", "d8, d13"), phrase("Dice with 8 and 13 faces.")),
        glossary.STAKE,
        Term(term("glossary", "Stick"), phrase("To keep your hand as it is.")),
        Term(term("glossary", "Twist"), phrase("To take one more throw.")),
        Term(term("glossary", "Split"), phrase("To play your two throws as two hands. The better one counts.")),
        Term(term("glossary", "Burn"), phrase("To give up your two throws, and take two fresh ones.")),
        Term(term("glossary", "Bust"), phrase("Over 21, and out of the round.")),
    ),
    example=(
        Illustration(phrase("A 13 counts 10, so Ann has 15. She twists."), (13, 5), "d13"),
        Illustration(phrase("A 4 makes 19, and she sticks."), (13, 5, 4), "d13", (2,)),
        Illustration(phrase("Bob twists on 16, and is bust with 24."), (9, 7, 8), "d13", (2,)),
    ),
    house_rules={
        "ace": {"11": phrase("A throw of 11 is the ace."), "1": phrase("A throw of 1 is the ace.")},
        "dealer": {"stay": phrase("The dealer keeps the deal."), "rotate": phrase("The deal moves left each round.")},
    },
    credit=phrase("From the games page of the Thieves Guild."),
)


GAME = Game(
    key="blackjack",
    title="Black Jack",
    seats=(3, 8),
    play=play,
    rulebook=_BOOK,
    player=_BlackJackPlayer,
    house_deals=True,
)
