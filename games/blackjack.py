"""Black Jack with dice."""

from fractions import Fraction
from functools import partial

from games import words
from games.game import Game, Play
from games.round import Asking, Round

TEXT = """\
You need a d8 and a d13. The first player deals, and everyone stakes, the dealer too.
All but the dealer throw the d8. The highest is dealt to first, and ties throw again.
The dealer throws the d13 twice for each player. An 11 is the ace, worth 1 or 11. A 12 or a 13 is worth 10.
Twist for another throw, or stick. Over 21 is bust.
Two opening throws of the same face may be split into two hands. The better one counts.
Two opening throws that make 14 may be burnt and thrown afresh.
The dealer goes last, may only stick or twist, and the others throw for the dealer in turn.
The best hand up to 21 takes the pot. Among 21s the most throws wins. Any other tie leaves the pot for the next round.
House rules: ace=1 makes the 1 the ace, and the 11 worth 10. dealer=rotate passes the deal left each round."""


def totals(hand: list[int], ace: int) -> tuple[int, int]:
    """A hand's lowest total, and its worth: the highest that is not over 21, if any is."""
    low = sum(1 if throw == ace else min(throw, 10) for throw in hand)
    return low, low + 10 if ace in hand and low <= 11 else low


def bust_chance(hand: list[int], ace: int) -> Fraction:
    return Fraction(sum(totals([*hand, throw], ace)[0] > 21 for throw in range(1, 14)), 13)


def _odds(hand: list[int], ace: int) -> str:
    chance = bust_chance(hand, ace)
    return f"A twist busts {chance * 13} times in 13." if chance else "A twist cannot bust."


def _worth(hand: list[int], ace: int) -> str:
    low, high = totals(hand, ace)
    return f"{low}, bust" if low > 21 else f"{low} or {high}" if low != high else str(low)


def _order(table: Round, players: list[str], again: str = "") -> Asking[list[str]]:
    if len(players) == 1:
        return players
    thrown = {}
    for player in players:
        (thrown[player],) = yield from table.throw(player, "d8", prompt=f"{player}, throw the d8{again}.")
        table.show(player, [thrown[player]], "for the order")
    order = []
    for value in sorted(set(thrown.values()), reverse=True):
        tied = [player for player in players if thrown[player] == value]
        if len(tied) > 1:
            table.say(f"{words.listed(tied)} tie on {value}.")
        order += yield from _order(table, tied, " again")
    return order


class _Turn:
    """One person's hand, or two halves."""

    def __init__(self, table: Round, player: str, throwers: list[str]) -> None:
        self.table, self.player, self._throwers = table, player, throwers
        self.ace, self._thrown = int(table.rules["ace"]), 0
        self.hands: list[list[int]] = [[]]

    def play(self) -> Asking[None]:
        self.table._view.focus = self.player
        while (call := (yield from self._hand(self.hands[0]))) == "burn":
            self.hands = [[]]
            self._show()
        if call == "split":
            self.hands = [[throw] for throw in self.hands[0]]
            self._show()
            for half in self.hands:
                yield from self._hand(half)

    def _show(self) -> None:
        items: list[int | str] = [*self.hands[0]]
        for half in self.hands[1:]:
            items += ["|", *half]
        self.table.show(self.player, items, " / ".join(_worth(hand, self.ace) for hand in self.hands if hand))

    def _hand(self, hand: list[int]) -> Asking[str]:
        call = "twist"
        while call == "twist":
            thrower = self._throwers[self._thrown % len(self._throwers)]
            hand += yield from self.table.throw(thrower, "d13", prompt=f"{thrower}, throw the d13 for {self.player}.")
            self._thrown += 1
            self._show()
            if len(hand) > 1:
                self.table.say(f"{self.player} has {_worth(hand, self.ace)}.")
                if totals(hand, self.ace)[0] >= 21:
                    return "stick"
                barred = self._barred(hand)
                calls = [call for call in ("stick", "twist", "split", "burn") if call not in barred]
                call = yield from self.table.call(
                    self.player, calls, why_not=barred, odds=partial(_odds, hand, self.ace)
                )
        return call

    def _barred(self, hand: list[int]) -> dict[str, str]:
        if self.player == self.table.dealer:
            return dict.fromkeys(("split", "burn"), "the dealer may only stick or twist")
        if len(self.hands) > 1:
            return dict.fromkeys(("split", "burn"), "this hand is already split")
        if len(hand) > 2:
            return dict.fromkeys(("split", "burn"), "that is only for the two opening throws")
        barred = {} if hand[0] == hand[1] else {"split": "the two throws are not the same face"}
        return barred if 14 in totals(hand, self.ace) else barred | {"burn": "the two throws do not make 14"}

    def strength(self) -> tuple[int, int]:
        """The best hand's worth, 0 when bust, and for a 21 its throws."""
        worths = [(totals(hand, self.ace)[1], len(hand)) for hand in self.hands]
        return max(((worth, throws * (worth == 21)) for worth, throws in worths if worth <= 21), default=(0, 0))


def play(table: Round) -> Play:
    if table.rules["dealer"] == "stay":
        table.next_dealer = table.dealer
    table.stake_all()
    order = yield from _order(table, list(table.seats_from(table.dealer)[1:]))
    table.say(f"The order is {words.listed(order)}.")
    table._view.rows.clear()
    turns = [*(_Turn(table, player, [table.dealer]) for player in order), _Turn(table, table.dealer, order)]
    for turn in turns:
        table.show(turn.player, note="deals" if turn.player == table.dealer else "")
    for turn in turns:
        yield from turn.play()
    table._view.focus = ""
    worth, throws = best = max(turn.strength() for turn in turns)
    winners = [turn.player for turn in turns if turn.strength() == best]
    if not worth:
        table.result("Everyone is bust. The pot rolls over.")
    elif len(winners) > 1:
        table.result(f"{words.listed(winners)} draw on {worth}. The pot rolls over.")
    else:
        reason = f"21 in {throws} throws" if throws else str(worth)
        table._view.focus = winners[0]
        table.result(f"{winners[0]} wins {words.count(table.take(winners[0]), 'coin')} with {reason}.")


GAME = Game(
    key="blackjack",
    title="Black Jack",
    seats=(3, 8),
    play=play,
    text=TEXT,
    house_rules={"ace": ("11", "1"), "dealer": ("stay", "rotate")},
)
