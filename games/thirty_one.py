"""One and Thirty, and Bone-ace, which adds a prize for the best face-up card."""

from games import cards, words
from games.game import Game, Play
from games.round import Asking, Round
from games.view import FACE_DOWN

_PLAY = """\
Aces count 1 and court cards 10. From the dealer's left, have a card from the bottom of the deck as often as you like.
Stick to keep your hand hidden. Show it to claim 31, or to own that you are out.
A shown 31 wins at once. If all the others are out, the dealer wins.
Otherwise every hand is shown, and the best up to 31 takes the pot. A tie goes to the one nearer the dealer's left.
Winning with exactly 31 earns a second stake from everyone."""
ONE_AND_THIRTY_TEXT = "You need 52 cards. Everyone stakes and is dealt three cards face down.\n" + _PLAY
BONE_ACE_TEXT = (
    """\
You need 52 cards. Everyone stakes on the bone and on the game, and is dealt two cards face down and one face up.
The highest face-up card takes the bone. The ace of hearts is best, then the other aces, then king down to two.
"""
    + _PLAY
)


def count(hand: tuple[str, ...]) -> int:
    return sum(min(cards.RANKS.index(cards.rank(card)) + 1, 10) for card in hand)


class _Hands:
    """The play that both games share. `face_up` is the card of each hand that is already known."""

    def __init__(self, table: Round, face_up: dict[str, str]) -> None:
        self.table, self.face_up = table, face_up
        self.order = table.seats_from(table.left_of(table.dealer))
        self.sizes = dict.fromkeys(self.order, 3)
        self.shown: dict[str, int] = {}
        for player in self.order:
            self._hide(player)

    @property
    def stock(self) -> int:
        return len(cards.DECK) - sum(self.sizes.values())

    @property
    def others_out(self) -> bool:
        return all(self.shown.get(player, 0) > 31 for player in self.order[:-1])

    def play(self) -> Play:
        for player in self.order:
            if player == self.table.dealer and self.others_out:
                return self._pay(player, "as all the others are out")
            if (yield from self._calls(player)) == "show":
                yield from self._show(player)
                if self.shown[player] == 31:
                    return self._pay(player, "with 31")
        for player in self.order:
            if player not in self.shown:
                yield from self._show(player)
        if self.others_out:
            return self._pay(self.table.dealer, "as all the others are out")
        winner = max((player for player in self.order if self.shown[player] <= 31), key=self.shown.__getitem__)
        tied = list(self.shown.values()).count(self.shown[winner]) > 1
        return self._pay(winner, f"with {self.shown[winner]}" + ", as the elder hand" * tied)

    def _known(self, player: str) -> tuple[str, ...]:
        return (self.face_up[player],) if player in self.face_up else ()

    def _hide(self, player: str, note: str = "") -> None:
        known = self._known(player)
        self.table.show(player, [*[FACE_DOWN] * (self.sizes[player] - len(known)), *known], note)

    def _calls(self, player: str) -> Asking[str]:
        while True:
            labels = {"stick": "Stick", "twist": "Have it", "show": "Show"}
            if not self.stock:
                del labels["twist"]
            call = yield from self.table.call(player, labels, why_not={"twist": "the deck is empty"})
            self.sizes[player] += call == "twist"
            self._hide(player, "sticks" if call == "stick" else "")
            if call != "twist":
                return call

    def _show(self, player: str) -> Asking[None]:
        size = self.sizes[player]
        hand = yield from self.table.hand(
            player, size, holding=self._known(player), sizes=range(3, size + self.stock + 1)
        )
        self.sizes[player], self.shown[player] = len(hand), count(hand)
        worth = f"{count(hand)}, out" if count(hand) > 31 else str(count(hand))
        self.table.show(player, hand, worth)
        self.table.say(f"{player} has {worth}.")
        self.table._view.may_sweep = True

    def _pay(self, winner: str, reason: str) -> None:
        table, bonus = self.table, self.shown.get(winner) == 31
        coins = table.take(winner)
        for player in self.order if bonus else ():
            if player != winner:
                table.pay(player, winner, table.stake)
                coins += table.stake
        table.result(f"{winner} wins {words.count(coins, 'coin')} {reason}" + ", second stakes included" * bonus + ".")


def one_and_thirty(table: Round) -> Play:
    table.stake_all()
    yield from _Hands(table, {}).play()


def bone_ace(table: Round) -> Play:
    table.stake_all("bone")
    table.stake_all()
    face_up = {}
    for player in table.seats_from(table.left_of(table.dealer)):
        face_up[player] = yield from table.card(
            player, prompt=f"{player}, lay your face-up card.", when=f"it is {player}'s face-up card"
        )
        table.show(player, [FACE_DOWN, FACE_DOWN, face_up[player]])
    best = max(face_up, key=lambda player: (face_up[player] == "AH", cards.ACE_HIGH.index(cards.rank(face_up[player]))))
    coins = words.count(table.take(best, pot="bone"), "coin")
    table.result(f"{best} takes the bone, {coins}, with the {cards.spoken(face_up[best])}.")
    yield from _Hands(table, face_up).play()


ONE_AND_THIRTY = Game(
    key="one-and-thirty", title="One and Thirty", seats=(2, 10), play=one_and_thirty, text=ONE_AND_THIRTY_TEXT
)
BONE_ACE = Game(key="bone-ace", title="Bone-ace", seats=(2, 8), play=bone_ace, text=BONE_ACE_TEXT)
