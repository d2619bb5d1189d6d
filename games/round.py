"""One round in play: what a game's rules ask, pay and say through."""

from collections.abc import Callable, Generator, Iterable, Mapping
from typing import TypeVar

from games import cards, words
from games.actions import CALLS, SIDES, Answer, Call, Cards, Roll
from games.question import Choice, Lay, Question, Throw
from games.view import Row, View

T = TypeVar("T")
Asking = Generator[Question, Answer, T]


class Round:
    """A game is handed one of these. Each asking method is used as `yield from`.

    Names with an underscore are shared within this package, and are no part of a house game's interface.
    """

    def __init__(
        self,
        players: tuple[str, ...],
        dealer: str,
        stake: int,
        rules: Mapping[str, str],
        purses: dict[str, int],
        pots: dict[str, int],
    ) -> None:
        self.players, self.dealer, self.stake, self.rules = players, dealer, stake, rules
        self.next_dealer = self.left_of(dealer)
        self._purses, self._pots = purses, pots
        self._seen: dict[str, str] = {}
        self._said: list[str] = []
        self._results: list[str] = []
        self._reneges: list[str] = []
        self._view = View()

    def left_of(self, player: str) -> str:
        return self.players[(self.players.index(player) + 1) % len(self.players)]

    def seats_from(self, first: str) -> tuple[str, ...]:
        """Everyone, clockwise from `first`."""
        start = self.players.index(first)
        return self.players[start:] + self.players[:start]

    def pot(self, name: str = "pot") -> int:
        return self._pots.get(name, 0)

    def put(self, player: str, coins: int, pot: str = "pot") -> None:
        self._move(self._purses, player, self._pots, str(pot), coins)

    def stake_all(self, pot: str = "pot") -> None:
        for player in self.players:
            self.put(player, self.stake, pot)

    def take(self, player: str, coins: int | None = None, pot: str = "pot") -> int:
        """Pays a player from a pot, all of it by default. Returns how much."""
        coins = self.pot(pot) if coins is None else coins
        if coins > self.pot(pot):
            raise ValueError(f"the {pot} holds {self.pot(pot)}, not {coins}")
        self._move(self._pots, str(pot), self._purses, player, coins)
        return coins

    def pay(self, payer: str, payee: str, coins: int) -> None:
        self._move(self._purses, payer, self._purses, payee, coins)

    def _move(self, source: dict[str, int], payer: str, target: dict[str, int], payee: str, coins: int) -> None:
        if type(coins) is not int or coins < 0:
            raise ValueError(f"a payment is whole coins, 0 or more, not {coins!r}")
        for accounts, name in ((source, payer), (target, payee)):
            if accounts is self._purses and name not in self.players:
                raise ValueError(f"{name!r} is not playing")
        source[payer] = source.get(payer, 0) - coins
        target[payee] = target.get(payee, 0) + coins

    def say(self, text: str) -> None:
        self._said.append(str(text))

    def result(self, text: str) -> None:
        """Says who won and why, and keeps it for the ledger."""
        self.say(text)
        self._results.append(str(text))

    def show(self, player: str, items: Iterable[int | str] = (), note: str = "") -> None:
        """Sets what the screen draws at a player's place: cards by name, throws by number, and a few words."""
        self._view.rows[player] = Row(tuple(item if type(item) is int else str(item) for item in items), str(note))

    def shuffle(self) -> None:
        """Every card may be seen again."""
        self._seen = {}

    def throw(
        self, player: str, die: str, count: int = 1, *, prompt: str = "", odds: Callable[[], str] | None = None
    ) -> Asking[tuple[int, ...]]:
        if die not in SIDES or not 1 <= count <= 10:
            raise ValueError(f"a throw is 1 to 10 of one of {', '.join(SIDES)}, not {count} of {die!r}")
        dice = f"the {die}" if count == 1 else f"{count} dice"
        answer = yield Throw(player, str(prompt) or f"{player}, throw {dice}.", die, count, odds)
        assert isinstance(answer, Roll)
        return answer.values

    def call(
        self,
        player: str,
        calls: Iterable[str],
        *,
        prompt: str = "",
        why_not: Mapping[str, str] | None = None,
        odds: Callable[[], str] | None = None,
    ) -> Asking[str]:
        """`calls` may be a mapping from each call to its button's label."""
        labels = {call: str(calls[call]) if isinstance(calls, Mapping) else call.capitalize() for call in calls}
        if not labels or not set(labels) <= set(CALLS) or {"split", "show"} <= set(labels):
            raise ValueError(f"calls are some of {', '.join(CALLS)}, and split shares a button with show")
        prompt = prompt or f"{player}: {words.listed((label.lower() for label in labels.values()), 'or')}?"
        answer = yield Choice(player, str(prompt), labels, why_not or {}, odds)
        assert isinstance(answer, Call)
        return answer.name

    def card(self, player: str, *, prompt: str = "", when: str = "", deck: tuple[str, ...] = cards.DECK) -> Asking[str]:
        """One card laid face up. `when` is how a second sighting of it will be told of this one."""
        question = Lay(player, str(prompt) or f"{player}, play a card.", 1, deck, dict(self._seen))
        return (yield from self._lay(question, when or f"{player} played it"))[0]

    def hand(
        self, player: str, count: int, *, prompt: str = "", holding: tuple[str, ...] = (), sizes: range | None = None
    ) -> Asking[tuple[str, ...]]:
        """A hand laid face up, which must include `holding`. The table may correct its size to any of `sizes`."""
        question = Lay(
            player,
            str(prompt) or f"{player}, show your {count} cards.",
            count,
            cards.DECK,
            dict(self._seen),
            holding,
            sizes,
        )
        return (yield from self._lay(question, f"{player} showed it"))

    def _lay(self, question: Lay, when: str) -> Asking[tuple[str, ...]]:
        answer = yield question
        assert isinstance(answer, Cards)
        self._seen = dict.fromkeys(answer.values, when) | self._seen
        return answer.values
