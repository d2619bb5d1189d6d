"""Maw."""

from functools import partial

from games import cards
from games.events import PotMatched, PotStays, Why, WhyNot, Won
from games.game import Game, Play
from games.round import Round
from games.tricks import Hand, TrickBoard, TrickPlayer, turn_up
from games.words import phrase

TEXT = """\
You need 52 cards. Everyone stakes and is dealt five. The next card is turned up for trumps.
The best trumps are the five, the jack, the ace of hearts, then ace, king and queen.
The ace of hearts is always a trump.
Below the court cards, red suits run from 10 down, and black suits from 2 up. A plain red ace is lowest; \
a plain black ace comes just under the jack.
Follow suit if you can, and if you cannot, trump if you can. The three best trumps need never be played.
Three tricks take the pot. If nobody takes three, it stays.
Take the first three, and you may stick with the pot or twist for all five.
Lose the fourth and you still take the pot. Lose the fifth and you must match it.
Take all five for a second stake from everyone."""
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
            if number == 3 and (yield from table.call(leader, labels, prompt=prompt)) == "twist":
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
    key="maw", title="Maw", seats=(2, 10), play=play, text=TEXT, player=partial(TrickPlayer, size=5, rules=_Hand)
)
