"""Ruff."""

from collections import Counter
from functools import partial

from games.engine import cards
from games.engine.events import AnotherHand, HonourBidden, HonourDeclared, HonourScored, Why, Won
from games.engine.game import Game, Play
from games.engine.round import Round
from games.engine.rulebook import Illustration, Rulebook, Term
from games.engine.words import Phrase, phrase, term
from games.rules import glossary
from games.rules.tricks import Hand, TrickBoard, TrickPlayer, sole_best, turn_up


class _RuffHand(Hand):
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
        turned = yield from turn_up(table)
        trumps = cards.suit(turned)
        if cards.rank(turned) != "A":
            table.say(HonourBidden())
        hand = _RuffHand(table, trumps, cards.ACE_HIGH, won, note)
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


_BOOK = Rulebook(
    title=phrase("Ruff"),
    origin=phrase("Italy, 1522"),
    needs=glossary.PACK,
    length=glossary.minutes(15),
    aim=phrase("Be first to nine points, by taking tricks."),
    deal=phrase("Twelve cards each."),
    rules=(
        phrase("Everyone stakes once for the whole game. Aces are high."),
        glossary.TURNING,
        glossary.LEADING,
        glossary.FOLLOWING,
        phrase("Each trick is a point. The honour adds one for each ace, king, queen and jack of trumps in that hand."),
        phrase("After each hand, a sole leader on nine or more takes the pot. Otherwise the deal passes left."),
    ),
    terms=(
        glossary.STAKE,
        glossary.TRICK,
        glossary.LEAD,
        glossary.TRUMPS,
        glossary.FOLLOW,
        Term(term("glossary", "The honour"), phrase("Whoever was dealt the ace of trumps has it, and says so.")),
        glossary.RENEGE,
    ),
    example=(
        Illustration(
            phrase("Hearts are trumps, so the four beats the ace of clubs."), ("KC", "AC", "4H", "9C"), lit=(2,)
        ),
        Illustration(
            phrase("Ann was dealt these. She has the honour, for two points."), ("AH", "QH", "7H"), lit=(0, 1)
        ),
    ),
    credit=glossary.KERR,
)


GAME = Game(
    key="ruff",
    title="Ruff",
    seats=(4, 4),
    play=play,
    rulebook=_BOOK,
    has_house=False,
    player=partial(TrickPlayer, size=12),
)
