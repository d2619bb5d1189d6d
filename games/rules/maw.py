"""Maw."""

from functools import partial

from games.engine import cards
from games.engine.events import PlaysOn, PotMatched, PotStays, Why, WhyNot, Won
from games.engine.game import Game, Play
from games.engine.round import Round
from games.engine.rulebook import Illustration, Rulebook
from games.engine.words import Text, phrase
from games.rules import glossary
from games.rules.tricks import Hand, TrickBoard, TrickPlayer, turn_up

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


class _MawHand(Hand):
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
    trumps = cards.suit((yield from turn_up(table)))
    table.draw(ranking=tuple(ranking(trumps, trumps)))
    hand, leader = _MawHand(table, trumps, cards.RANKS), table.left_of(table.dealer)
    for number in range(1, 6):
        leader, _ = yield from hand.trick(leader)
        if hand.won[leader] == 3:
            prompt = phrase("{player}: take the pot, or play for all five?", player=leader)
            labels = {"stick": phrase("Take pot"), "twist": phrase("Play on")}
            call = table.call(leader, labels, prompt=prompt, hint=_RISK, by_a_lead="twist")
            if number == 3 and (yield from call) == "twist":
                yield from _play_on(table, hand, leader)
            else:
                table.result(Won(leader, table.take(leader), Why.THREE_TRICKS))
            return
    table.result(PotStays(WhyNot.NO_THREE_TRICKS))


def _play_on(table: Round, hand: Hand, player: str) -> Play:
    table.say(PlaysOn(player))
    if (yield from hand.trick(player))[0] != player:
        table.result(Won(player, table.take(player), Why.FOURTH_TRICK_LOST))
    elif (yield from hand.trick(player))[0] != player:
        table.result(PotMatched(player, table.put(player, table.pot())))
    else:
        for other in table.seats_from(player)[1:]:
            table.put(other, table.stake)
        table.result(Won(player, table.take(player), Why.ALL_TRICKS))


_BOOK = Rulebook(
    title=phrase("Maw"),
    origin=phrase("Scotland, 1576"),
    needs=glossary.PACK,
    length=glossary.minutes(4),
    aim=phrase("Take three of the five tricks, and so the pot."),
    deal=phrase("Five cards each."),
    rules=(
        phrase("Everyone stakes."),
        glossary.TURNING,
        glossary.LEADING,
        phrase("Follow suit if you can. If you cannot, you must play a trump if you have one."),
        phrase("The best trumps are the five, the jack and the ace of hearts. You are never forced to play these."),
        phrase("The ace of hearts is always a trump. After it come the ace, king and queen of trumps."),
        phrase("In other suits, king, queen and jack are best. A black ace comes next, but a red ace is lowest."),
        phrase("Among the number cards, high wins in a red suit, and low wins in a black one."),
        phrase("If nobody takes three tricks, the pot stays."),
        phrase("Take the first three, and you may play on. All five earn a second stake from everyone."),
        phrase("Play on and lose the fourth, and you still take the pot. Lose the fifth, and you must double it."),
    ),
    terms=(glossary.STAKE, glossary.TRICK, glossary.LEAD, glossary.TRUMPS, glossary.FOLLOW, glossary.RENEGE),
    example=(
        Illustration(phrase("With spades as trumps, these are the best cards."), ("5S", "JS", "AH", "AS", "KS", "QS")),
        Illustration(
            phrase("The king of diamonds is led, but the two of spades is a trump."), ("KD", "9D", "2S"), lit=(2,)
        ),
        Illustration(phrase("Clubs are black, so the three beats the ten."), ("10C", "3C", "8C"), lit=(1,)),
    ),
    credit=glossary.KERR,
)


GAME = Game(
    key="maw",
    title="Maw",
    seats=(2, 10),
    play=play,
    rulebook=_BOOK,
    has_house=False,
    player=partial(TrickPlayer, size=5, rules=_MawHand),
)
