"""Beast."""

from collections import Counter
from functools import partial

from games.engine import cards
from games.engine.events import Dealt, PotStays, Why, WhyNot, Won
from games.engine.game import Game, Play
from games.engine.round import Round
from games.engine.rulebook import Illustration, Rulebook, Term
from games.engine.words import phrase, term
from games.rules import glossary
from games.rules.tricks import Hand, TrickBoard, TrickPlayer, sole_best, turn_up


def _triolet(held: list[str]) -> int:
    """The height of the best three of a kind, or -1."""
    counts = Counter(map(cards.rank, held))
    return max((cards.RANKS.index(rank) for rank, count in counts.items() if count >= 3), default=-1)


def play(table: Round) -> Play:
    table.draw(TrickBoard())
    for pile in ("king", "play", "triolet"):
        table.stake_all(pile)
    trumps = cards.suit((yield from turn_up(table)))
    won = Counter(dict.fromkeys(table.players, 0))
    taken: dict[str, list[str]] = {player: [] for player in table.players}
    triolets = dict.fromkeys(table.players, -1)
    leader, king = table.left_of(table.dealer), None
    for deal in range(51 // (5 * len(table.players))):
        if deal:
            table.say(Dealt(table.dealer))
        hand = Hand(table, trumps, cards.RANKS, won)
        for _ in range(5):
            leader, trick = yield from hand.trick(leader)
            taken[leader] += trick.values()
        for player, played in hand.played.items():
            king = player if "K" + trumps in played else king
            triolets[player] = max(
                triolets[player], _triolet(played if table.rules["triolet"] == "dealt" else taken[player])
            )
    for pile, taker, why, number, card in (
        ("play", sole_best(won), Why.MOST_TRICKS, max(won.values()), ""),
        ("king", king, Why.KING_OF_TRUMPS, 0, "K" + trumps),
        ("triolet", sole_best(triolets), Why.TRIOLET, max(triolets.values()) + 1, ""),
    ):
        if taker:
            table.result(Won(taker, table.take(taker, pot=pile), why, number, card))
        else:
            table.result(PotStays(WhyNot.PILE_UNWON, pile))


_BOOK = Rulebook(
    title=phrase("Beast"),
    origin=phrase("Germany, 1600"),
    needs=glossary.PACK,
    length=glossary.minutes(7),
    aim=phrase("Win three piles: for most tricks, for the king of trumps, and for the best three of a kind."),
    deal=phrase("Five cards each."),
    rules=(
        phrase("Everyone stakes on all three piles. Kings are high, and aces low."),
        glossary.TURNING,
        glossary.LEADING,
        glossary.FOLLOWING,
        phrase("When the hand is played out, deal five more each, while the deck lasts. Trumps stay the same."),
        phrase("Most tricks takes play. Whoever played the king of trumps takes king. The best triolet takes triolet."),
        phrase("A pile that nobody wins stays."),
    ),
    terms=(
        glossary.STAKE,
        glossary.TRICK,
        glossary.LEAD,
        glossary.TRUMPS,
        glossary.FOLLOW,
        Term(term("glossary", "Triolet"), phrase("Three cards of the same rank.")),
        glossary.RENEGE,
    ),
    example=(
        Illustration(phrase("Clubs are trumps, so the two beats the king of hearts."), ("KH", "5H", "2C"), lit=(2,)),
        Illustration(phrase("Three nines are a triolet. Three jacks would beat them."), ("9S", "9H", "9D")),
    ),
    house_rules={
        "triolet": {
            "won": phrase("A triolet is made of cards that you won."),
            "dealt": phrase("A triolet must be dealt in one hand."),
        }
    },
    credit=glossary.KERR,
)

GAME = Game(
    key="beast",
    title="Beast",
    seats=(2, 8),
    play=play,
    rulebook=_BOOK,
    has_house=False,
    player=partial(TrickPlayer, size=5),
)
