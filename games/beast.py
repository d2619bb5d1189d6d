"""Beast."""

from collections import Counter
from functools import partial

from games import cards, rulebooks
from games.events import Dealt, PotStays, Why, WhyNot, Won
from games.game import Game, Play
from games.round import Round
from games.tricks import Hand, TrickBoard, TrickPlayer, sole_best, turn_up


def _triolet(held: list[str]) -> int:
    """The height of the best three of a kind, or -1."""
    counts = Counter(map(cards.rank, held))
    return max((cards.RANKS.index(rank) for rank, count in counts.items() if count >= 3), default=-1)


def play(table: Round) -> Play:
    table.draw(TrickBoard())
    for pile in ("king", "play", "triolet"):
        table.stake_all(pile)
    trumps = yield from turn_up(table)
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


GAME = Game(
    key="beast",
    title="Beast",
    seats=(2, 8),
    play=play,
    rulebook=rulebooks.BEAST,
    house_rules={"triolet": ("won", "dealt")},
    player=partial(TrickPlayer, size=5),
)
