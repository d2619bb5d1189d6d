"""Trick-taking: turning up trumps, playing a trick, and catching a renege."""

from collections import Counter
from collections.abc import Callable, Mapping

from games import cards, words
from games.round import Asking, Round

Trick = dict[str, str]  # each player's card, in the order played


def turn_up(table: Round) -> Asking[str]:
    """The suit of trumps."""
    table._view.layout = "trick"
    card = yield from table.card(
        table.dealer, prompt=f"{table.dealer}, deal and turn up trumps.", when="it was turned up for trumps"
    )
    table._view.trump = card
    for player in table.players:
        table.show(player)
    table.say(f"{cards.SUITS[cards.suit(card)].capitalize()} are trumps.")
    return cards.suit(card)


def sole_best(scores: Mapping[str, int]) -> str | None:
    leaders = [player for player, score in scores.items() if score == max(scores.values())]
    return leaders[0] if len(leaders) == 1 else None


class Hand:
    """One deal's tricks. As it stands: follow suit if you can, and the highest trump or card of the suit led wins."""

    def __init__(
        self,
        table: Round,
        trumps: str,
        ranks: tuple[str, ...],
        won: Counter[str] | None = None,
        note: Callable[[str], str] | None = None,
        deck: tuple[str, ...] = cards.DECK,
    ) -> None:
        self.table, self.trumps, self._ranks, self._deck = table, trumps, ranks, deck
        self.won: Counter[str] = Counter() if won is None else won
        self.played: dict[str, list[str]] = {player: [] for player in table.players}
        self._note = note or (lambda player: words.count(self.won[player], "trick"))
        self._denied: dict[str, dict[str, str]] = {player: {} for player in table.players}
        table._view.layout = "trick"

    def suit(self, card: str) -> str:
        return cards.suit(card)

    def power(self, card: str) -> int:
        """A card's height within its suit."""
        return self._ranks.index(cards.rank(card))

    def duties(self, led: str) -> tuple[str, ...]:
        """The suits that a player must play from if they can, in order."""
        return (led,)

    def exempt(self, card: str) -> bool:
        """Whether a card may be kept back whatever is led."""
        return False

    def laid(self, player: str, card: str) -> None:
        """Called as each card is played."""

    def winner(self, trick: Trick) -> str | None:
        led = self.suit(next(iter(trick.values())))
        return max(
            trick, key=lambda p: (self.suit(trick[p]) == self.trumps, self.suit(trick[p]) == led, self.power(trick[p]))
        )

    def cards_from(self, leader: str) -> Asking[Trick]:
        trick: Trick = {}
        for player in self.table.seats_from(leader):
            number = len(self.played[player]) + 1
            card = yield from self.table.card(
                player,
                prompt=f"{player}, {'play' if trick else 'lead'} a card.",
                when=f"{player} played it to trick {number}",
                deck=self._deck,
            )
            trick[player] = card
            self.played[player].append(card)
            self._watch(player, card, self.suit(trick[leader]))
            self.laid(player, card)
            self.draw(trick)
        self.table._view.may_sweep = True
        return trick

    def trick(self, leader: str) -> Asking[tuple[str, Trick]]:
        trick = yield from self.cards_from(leader)
        winner = self.winner(trick)
        assert winner is not None
        self.award(winner, 1, trick)
        return winner, trick

    def award(self, winner: str, tricks: int, last: Trick) -> None:
        self.won[winner] += tricks
        self.table.say(f"{winner} takes {'the trick' if tricks == 1 else words.count(tricks, 'trick')}.")
        self.draw(last)

    def draw(self, trick: Trick) -> None:
        for player in self.table.players:
            self.table.show(player, [trick[player]] if player in trick else [], self._note(player))

    def _watch(self, player: str, card: str, led: str) -> None:
        """Passing over a suit is a claim to hold none of it, which a later card can disprove."""
        denied = self._denied[player]
        if self.suit(card) in denied and not self.exempt(card):
            earlier = denied.pop(self.suit(card))
            self.table._reneges.append(player)
            self.table._view.renege = (player, earlier, card)
            self.table.say(
                f"Renege! {player} played the {cards.spoken(earlier)} while holding the {cards.spoken(card)}."
            )
        for duty in self.duties(led):
            if self.suit(card) == duty:
                break
            denied.setdefault(duty, card)
