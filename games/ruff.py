"""Ruff."""

from collections import Counter

from games import cards, words
from games.game import Game, Play
from games.round import Round
from games.tricks import Hand, sole_best, turn_up

TEXT = """\
You need 52 cards. Everyone stakes once, for a game to nine points.
Deal twelve each and turn up the next card for trumps. Aces are high. Follow suit if you can.
Each trick is a point.
Whoever was dealt the ace of trumps has the honour, and scores a point for each of the ace, king, queen and jack of \
trumps in their hand.
After each hand, a sole leader on nine or more takes the pot. Otherwise the deal passes left and the points stand."""


class _Hand(Hand):
    def laid(self, player: str, card: str) -> None:
        if card == "A" + self.trumps:
            self.table.say(f'{player}: "I have the honour."')


def play(table: Round) -> Play:
    table.stake_all()
    points = dict.fromkeys(table.players, 0)
    won: Counter[str] = Counter()
    while True:
        table.shuffle()
        trumps = yield from turn_up(table)
        hand = _Hand(table, trumps, cards.ACE_HIGH, won, lambda player: f"{won[player]} + {points[player]} pts")
        hand.draw({})
        leader = table.left_of(table.dealer)
        for _ in range(12):
            leader, trick = yield from hand.trick(leader)
        for player, played in hand.played.items():
            honours = sum(rank + trumps in played for rank in "AKQJ") if "A" + trumps in played else 0
            points[player] += won[player] + honours
            if honours:
                table.say(f"{player} scores {honours} for the honour.")
        won.clear()
        hand.draw(trick)
        table.dealer = table.next_dealer = table.left_of(table.dealer)
        winner = sole_best(points)
        if winner and points[winner] >= 9:
            table.result(f"{winner} wins {words.count(table.take(winner), 'coin')} with {points[winner]} points.")
            return
        table.say("Another hand.")


GAME = Game(key="ruff", title="Ruff", seats=(4, 4), play=play, text=TEXT)
