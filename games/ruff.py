"""Ruff."""

from collections import Counter
from functools import partial

from games import cards, rulebooks
from games.events import AnotherHand, HonourDeclared, HonourScored, Why, Won
from games.game import Game, Play
from games.round import Round
from games.tricks import Hand, TrickBoard, TrickPlayer, sole_best, turn_up
from games.words import Phrase, Text, phrase


class _Hand(Hand):
    def hint(self, led: str) -> Text:
        if any(self.played.values()):
            return super().hint(led)
        return phrase("Who has the ace of trumps? Say so now.")

    def laid(self, player: str, card: str) -> None:
        if card == "A" + self.trumps:
            self.table.say(HonourDeclared(player))


def play(table: Round) -> Play:
    table.draw(TrickBoard())
    table.stake_all()
    points = dict.fromkeys(table.players, 0)
    won: Counter[str] = Counter()

    def note(player: str) -> Phrase:
        return phrase("{tricks} + {points} pts", tricks=won[player], points=points[player])

    while True:
        table.shuffle()
        trumps = yield from turn_up(table)
        hand = _Hand(table, trumps, cards.ACE_HIGH, won, note)
        hand.draw({})
        leader = table.left_of(table.dealer)
        for _ in range(12):
            leader, trick = yield from hand.trick(leader)
        for player, played in hand.played.items():
            honours = sum(rank + trumps in played for rank in "AKQJ") if "A" + trumps in played else 0
            points[player] += won[player] + honours
            if honours:
                table.say(HonourScored(player, honours))
        won.clear()
        hand.draw(trick)
        table.draw(points=dict(points))
        table.dealer = table.next_dealer = table.left_of(table.dealer)
        winner = sole_best(points)
        if winner and points[winner] >= 9:
            table.result(Won(winner, table.take(winner), Why.POINTS, points[winner]))
            return
        table.say(AnotherHand())


GAME = Game(
    key="ruff", title="Ruff", seats=(4, 4), play=play, rulebook=rulebooks.RUFF, player=partial(TrickPlayer, size=12)
)
