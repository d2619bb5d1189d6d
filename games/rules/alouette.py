"""Alouette."""

from functools import partial

from games.engine import cards
from games.engine.events import PotStays, TrickTied, TrickWhy, Why, WhyNot, Won
from games.engine.game import Game, Play
from games.engine.round import Round
from games.engine.rulebook import Illustration, Rulebook
from games.engine.words import Text, phrase
from games.rules import glossary
from games.rules.tricks import Hand, Trick, TrickBoard, TrickPlayer, sole_best

DECK = tuple(card for card in cards.DECK if cards.rank(card) != "10")


class _AlouetteHand(Hand):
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
    hand, leader = _AlouetteHand(table, "", cards.RANKS, deck=DECK), table.left_of(table.dealer)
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


_BOOK = Rulebook(
    title=phrase("Alouette"),
    origin=glossary.UNDATED,
    needs=phrase("48 cards, no tens"),
    length=glossary.minutes(5),
    aim=phrase("Take the most tricks, and catch the three of diamonds in one of them."),
    deal=phrase("Nine cards each, with the tens taken out."),
    rules=(
        phrase("Everyone stakes on each pot."),
        glossary.LEADING,
        phrase("Play any card. Suits do not matter: the highest rank wins, kings high and aces low."),
        phrase("If the highest is tied, the same player leads again, and the next trick's winner takes both."),
        phrase("If the last trick is tied, it goes to whoever took the first."),
        phrase("Most tricks takes one pot, and the three of diamonds the other. A pot that nobody wins stays."),
    ),
    terms=(glossary.STAKE, glossary.TRICK, glossary.LEAD),
    example=(
        Illustration(phrase("Two queens tie, so this trick is set aside."), ("QS", "3D", "QH", "7C"), lit=(0, 2)),
        Illustration(
            phrase("The nine takes both tricks, and so the three of diamonds."), ("AS", "9C", "4H", "8D"), lit=(1,)
        ),
    ),
    house_rules={
        "prize": {
            "both": phrase("Play for both pots."),
            "tricks": phrase("Play only for most tricks."),
            "three": phrase("Play only for the three of diamonds."),
        }
    },
    credit=glossary.KERR,
)


GAME = Game(
    key="alouette",
    title="Alouette",
    seats=(4, 4),
    play=play,
    rulebook=_BOOK,
    has_house=False,
    player=partial(TrickPlayer, size=9, rules=_AlouetteHand),
)
