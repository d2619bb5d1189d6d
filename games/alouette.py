"""Alouette."""

from functools import partial

from games import cards, rulebooks
from games.events import PotStays, TrickTied, TrickWhy, Why, WhyNot, Won
from games.game import Game, Play
from games.round import Round
from games.tricks import Hand, Trick, TrickBoard, TrickPlayer, sole_best
from games.words import Text, phrase

DECK = tuple(card for card in cards.DECK if cards.rank(card) != "10")


class _Hand(Hand):
    @staticmethod
    def duties(led: str, trumps: str) -> tuple[str, ...]:
        return ()

    def hint(self, led: str) -> Text:
        return phrase("Any card will do. Kings are high, aces low.")

    def winner(self, trick: Trick) -> str | None:
        return sole_best({player: self.power(card) for player, card in trick.items()})


def play(table: Round) -> Play:
    table.draw(TrickBoard())
    prizes = ("tricks", "three") if table.rules["prize"] == "both" else (table.rules["prize"],)
    for prize in prizes:
        table.stake_all(prize)
    hand, leader = _Hand(table, "", cards.RANKS, deck=DECK), table.left_of(table.dealer)
    aside: list[Trick] = []
    first = three = None
    for number in range(1, 10):
        trick = yield from hand.cards_from(leader)
        aside.append(trick)
        highest = hand.winner(trick)
        winner = highest or (first if number == 9 else None)
        if winner is None:
            table.say(TrickTied())
            continue
        hand.award(winner, trick, TrickWhy.HIGHEST_RANK if highest else TrickWhy.FIRST_TRICK, len(aside))
        if any("3D" in taken.values() for taken in aside):
            three = winner
        leader, first, aside = winner, first or winner, []
    most = sole_best({player: hand.won[player] for player in table.players})
    for prize in prizes:
        taker = most if prize == "tricks" else three
        if taker is None:
            table.result(PotStays(WhyNot.PRIZE_UNWON, prize))
        elif prize == "tricks":
            table.result(Won(taker, table.take(taker, pot=prize), Why.MOST_TRICKS, hand.won[taker]))
        else:
            table.result(Won(taker, table.take(taker, pot=prize), Why.CARD_TAKEN, card="3D"))


GAME = Game(
    key="alouette",
    title="Alouette",
    seats=(4, 4),
    play=play,
    rulebook=rulebooks.ALOUETTE,
    house_rules={"prize": ("both", "tricks", "three")},
    player=partial(TrickPlayer, size=9, rules=_Hand),
)
