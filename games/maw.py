"""Maw."""

from functools import partial

from games import cards, rulebooks
from games.events import PotMatched, PotStays, Why, WhyNot, Won
from games.game import Game, Play
from games.round import Round
from games.tricks import Hand, TrickBoard, TrickPlayer, turn_up
from games.words import Text, phrase

_RISK = phrase("All five win more. Losing the fifth costs you.")
_NUMBERS = cards.RANKS[1:10]


def ranking(suit: str, trumps: str) -> list[str]:
    """A suit's cards, best first."""
    red = suit in "HD"
    if suit != trumps:
        ranks = ["K", "Q", "J", *((*_NUMBERS[::-1], "A") if red else ("A", *_NUMBERS))]
        return [rank + suit for rank in ranks if rank + suit != "AH"]
    rest = [rank + suit for rank in ("A", "K", "Q", *(_NUMBERS[::-1] if red else _NUMBERS))]
    return list(dict.fromkeys(["5" + suit, "J" + suit, "AH", *rest]))


class _Hand(Hand):
    @staticmethod
    def suit(card: str, trumps: str) -> str:
        return trumps if card == "AH" else cards.suit(card)

    @staticmethod
    def duties(led: str, trumps: str) -> tuple[str, ...]:
        return (led, trumps)

    def hint(self, led: str) -> Text:
        if led in ("", self.trumps):
            return super().hint(led)
        return phrase("Follow with {suit}, or else play a trump.", suit=cards.SUITS[led])

    def power(self, card: str) -> int:
        return -ranking(self.suit(card, self.trumps), self.trumps).index(card)

    def exempt(self, card: str) -> bool:
        return card in ranking(self.trumps, self.trumps)[:3]


def play(table: Round) -> Play:
    table.draw(TrickBoard())
    table.stake_all()
    trumps = yield from turn_up(table)
    table.draw(ranking=tuple(ranking(trumps, trumps)))
    hand, leader = _Hand(table, trumps, cards.RANKS), table.left_of(table.dealer)
    for number in range(1, 6):
        leader, _ = yield from hand.trick(leader)
        if hand.won[leader] == 3:
            prompt = phrase("{player}: take the pot, or play for all five?", player=leader)
            labels = {"stick": phrase("Take pot"), "twist": phrase("Play on")}
            if number == 3 and (yield from table.call(leader, labels, prompt=prompt, hint=_RISK)) == "twist":
                yield from _play_on(table, hand, leader)
            else:
                table.result(Won(leader, table.take(leader), Why.THREE_TRICKS))
            return
    table.result(PotStays(WhyNot.NO_THREE_TRICKS))


def _play_on(table: Round, hand: Hand, player: str) -> Play:
    if (yield from hand.trick(player))[0] != player:
        table.result(Won(player, table.take(player), Why.FOURTH_TRICK_LOST))
    elif (yield from hand.trick(player))[0] != player:
        forfeit = table.pot()
        table.put(player, forfeit)
        table.result(PotMatched(player, forfeit))
    else:
        for other in table.seats_from(player)[1:]:
            table.put(other, table.stake)
        table.result(Won(player, table.take(player), Why.ALL_TRICKS))


GAME = Game(
    key="maw",
    title="Maw",
    seats=(2, 10),
    play=play,
    rulebook=rulebooks.MAW,
    player=partial(TrickPlayer, size=5, rules=_Hand),
)
