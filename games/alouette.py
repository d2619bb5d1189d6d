"""Alouette."""

from games import cards, words
from games.game import Game, Play
from games.round import Round
from games.tricks import Hand, Trick, sole_best

DECK = tuple(card for card in cards.DECK if cards.rank(card) != "10")
TEXT = """\
You need 48 cards: take out the tens. Everyone stakes on two pots, tricks and three, and is dealt nine cards.
The dealer's left leads. There are no trumps, and you may play any card. Only rank counts: king high, ace low.
The highest card takes the trick and leads. If the highest is tied, the trick goes to whoever wins the next.
If the last trick is tied, it goes to whoever took the first.
Most tricks takes one pot. Whoever took the three of diamonds takes the other. A pot that nobody wins stays.
House rule: prize=tricks or prize=three plays for that pot alone."""


class _Hand(Hand):
    def duties(self, led: str) -> tuple[str, ...]:
        return ()

    def winner(self, trick: Trick) -> str | None:
        return sole_best({player: self.power(card) for player, card in trick.items()})


def play(table: Round) -> Play:
    prizes = ("tricks", "three") if table.rules["prize"] == "both" else (table.rules["prize"],)
    for prize in prizes:
        table.stake_all(prize)
    hand, leader = _Hand(table, "", cards.RANKS, deck=DECK), table.left_of(table.dealer)
    aside: list[Trick] = []
    first = three = None
    for number in range(1, 10):
        trick = yield from hand.cards_from(leader)
        aside.append(trick)
        winner = hand.winner(trick) or (first if number == 9 else None)
        if winner is None:
            table.say("A tie. The trick is set aside.")
            continue
        hand.award(winner, len(aside), trick)
        if any("3D" in taken.values() for taken in aside):
            three = winner
        leader, first, aside = winner, first or winner, []
    most = sole_best({player: hand.won[player] for player in table.players})
    for prize in prizes:
        taker = most if prize == "tricks" else three
        if taker is None:
            table.result(f"Nobody wins the {prize} pot, and it stays.")
        else:
            reason = words.count(hand.won[taker], "trick") if prize == "tricks" else "the three of diamonds"
            table.result(f"{taker} wins {words.count(table.take(taker, pot=prize), 'coin')} with {reason}.")


GAME = Game(
    key="alouette",
    title="Alouette",
    seats=(4, 4),
    play=play,
    text=TEXT,
    house_rules={"prize": ("both", "tricks", "three")},
)
