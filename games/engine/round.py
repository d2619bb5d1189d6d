"""One round in play: what a game's rules ask, pay and say through, and what runs those rules."""

from collections.abc import Callable, Generator, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Protocol, TypeVar

from games.engine import cards
from games.engine.actions import CALLS, SIDES, Answer, Call, Cards, Refused, Roll, kind_name
from games.engine.board import Board, Place
from games.engine.events import Account, Called, Event, Laid, Pot, Purse, Said, Thrown, Transfer
from games.engine.question import Advice, Choice, Lay, Question, Throw
from games.engine.words import Text, as_text, listed, phrase, plural

T = TypeVar("T")
Asking = Generator[Question, Answer, T]
Rules = Callable[["Round"], Asking[None]]
Odds = Callable[[], Text]
LABELS = {
    "stick": phrase("Stick"),
    "twist": phrase("Twist"),
    "split": phrase("Split"),
    "burn": phrase("Burn"),
    "show": phrase("Show"),
}


class GameFault(Refused):
    """A game's own code went wrong."""

    @classmethod
    def of(cls, title: str, cause: str) -> "GameFault":
        return cls(phrase("{game} is broken: {cause}", game=title, cause=cause))


@dataclass(frozen=True)
class Terms:
    """All that a round starts from."""

    game: str
    players: tuple[str, ...]
    dealer: str
    stake: int
    rules: Mapping[str, str]
    purses: Mapping[str, int]
    pots: Mapping[str, int]
    chips: bool = False  # no purse may go below zero
    house: tuple[str, ...] = ()  # the players who are the table itself


@dataclass(frozen=True)
class Moment:
    """A round between two answers. With no `question` it is over."""

    question: Question | None
    board: Board
    purses: dict[str, int]
    pots: dict[str, int]
    events: tuple[Event, ...]  # that the last answer led to
    results: tuple[Event, ...]  # of the whole round so far
    next_dealer: str
    bookmark: Rules | None = None  # takes the round up from here
    short: tuple[str, ...] = ()  # who had too few chips for a payment since the last answer


class Round:
    """A game is handed one of these. Each asking method is used as `yield from`."""

    def __init__(self, terms: Terms) -> None:
        self.players, self.dealer, self.stake, self.rules = terms.players, terms.dealer, terms.stake, dict(terms.rules)
        self.next_dealer = self.left_of(terms.dealer)
        self._board = Board()
        self._game, self._purses, self._pots = terms.game, dict(terms.purses), dict(terms.pots)
        self._seen: dict[str, Text] = {}
        self._events: list[Event] = []
        self._results: list[Event] = []
        self.house = terms.house
        self._odds: Odds | None = None
        self._best: Callable[[], Advice | str] | None = None
        self._bookmark: Rules | None = None
        self._chips, self._short = terms.chips, dict[str, None]()

    def left_of(self, player: str) -> str:
        return self.players[(self.players.index(player) + 1) % len(self.players)]

    def seats_from(self, first: str) -> tuple[str, ...]:
        """Everyone, clockwise from `first`."""
        start = self.players.index(first)
        return self.players[start:] + self.players[:start]

    def pot(self, name: str = "pot") -> int:
        return self._pots.get(name, 0)

    def put(self, player: str, coins: int, pot: str = "pot") -> int:
        """Returns how much. With chips, whoever has too few pays what they have."""
        return self._move(Purse(player), Pot(self._game, str(pot)), coins)

    def stake_all(self, pot: str = "pot") -> None:
        for player in self.players:
            self.put(player, self.stake, pot)

    def take(self, player: str, coins: int | None = None, pot: str = "pot") -> int:
        """Pays a player from a pot, all of it by default. Returns how much."""
        coins = self.pot(pot) if coins is None else coins
        if coins > self.pot(pot) and not self._chips:  # with chips, a stake may have been paid short
            raise ValueError(f"the {pot} holds {self.pot(pot)}, not {coins}")
        return self._move(Pot(self._game, str(pot)), Purse(player), min(coins, self.pot(pot)))

    def pay(self, payer: str, payee: str, coins: int) -> int:
        return self._move(Purse(payer), Purse(payee), coins)

    def _move(self, source: Account, target: Account, coins: int) -> int:
        if type(coins) is not int or coins < 0:
            raise ValueError(f"a payment is whole coins, 0 or more, not {coins!r}")
        for account in (source, target):
            if isinstance(account, Purse) and account.player not in self.players:
                raise ValueError(f"{account.player!r} is not playing")
        if self._chips and isinstance(source, Purse) and coins > self._purses[source.player]:
            coins, self._short[source.player] = self._purses[source.player], None
        for account, change in ((source, -coins), (target, coins)):
            if isinstance(account, Purse):
                self._purses[account.player] += change
            else:
                self._pots[account.name] = self.pot(account.name) + change
        if coins:
            self._events.append(Transfer(source, target, coins))
        return coins

    def say(self, text: str | Event) -> None:
        self._events.append(text if isinstance(text, Event) else Said(str(text)))

    def result(self, text: str | Event) -> None:
        """Says who won and why, and keeps it for the ledger."""
        self.say(text)
        self._results.append(self._events[-1])

    def show(self, player: str, items: Iterable[int | str] = (), note: Text = "") -> None:
        """Sets what the screen draws at a player's place: cards by name, throws by number, and a few words."""
        place = Place(tuple(item if type(item) is int else str(item) for item in items), as_text(note))
        if self._board.places.get(player) != place:
            self.draw(places={**self._board.places, player: place})

    def draw(self, board: Board | None = None, **changes: Any) -> None:
        """Puts up a board of the game's own, or changes some fields of the one that is up."""
        self._board = replace(board or self._board, **changes)

    def bookmark(self, rest: Rules) -> None:
        """Says that `rest` would play this round on from the next question, given only its coins.

        After an undo, a long round is then taken up from there, and not run again from its start.
        """
        self._bookmark = rest

    def shuffle(self) -> None:
        """Every card may be seen again."""
        self._seen = {}

    def throw(
        self,
        player: str,
        die: str,
        count: int = 1,
        *,
        prompt: Text = "",
        odds: Odds | None = None,
        hint: Text = "",
        pair: bool = False,
        hand: str = "",
    ) -> Asking[tuple[int, ...]]:
        if die not in SIDES or not 1 <= count <= 10:
            raise ValueError(f"a throw is 1 to 10 of one of {', '.join(SIDES)}, not {count} of {die!r}")
        prompt = prompt or plural(
            "{player}, throw the {die}.", "{player}, throw {count} dice.", count, player=player, die=kind_name(die)
        )
        answer = yield from self._ask(Throw(player, as_text(prompt), die, count, pair, hand, hint=as_text(hint)), odds)
        assert isinstance(answer, Roll)
        self.say(Thrown(player, die, answer.values, hand))
        return answer.values

    def call(
        self,
        player: str,
        calls: Iterable[str],
        *,
        prompt: Text = "",
        why_not: Mapping[str, Text] | None = None,
        odds: Odds | None = None,
        hint: Text = "",
        by_a_lead: str = "",
        best: Callable[[], Advice | str] | None = None,
    ) -> Asking[str]:
        """`calls` may be a mapping from each call to its button's label. `best` gives the house's call."""
        labels = {call: as_text(calls[call] if isinstance(calls, Mapping) else LABELS.get(call)) for call in calls}
        if not labels or not set(labels) <= set(CALLS) or {"split", "show"} <= set(labels):
            raise ValueError(f"calls are some of {', '.join(CALLS)}, and split shares a button with show")
        spoken = (label.lower() if isinstance(label, str) else CALLS[call] for call, label in labels.items())
        prompt = prompt or phrase("{player}: {calls}?", player=player, calls=listed(spoken, "or"))
        reasons = {call: as_text(reason) for call, reason in (why_not or {}).items()}
        question = Choice(player, as_text(prompt), labels, reasons, by_a_lead, hint=as_text(hint))
        self._best = best
        answer = yield from self._ask(question, odds)
        assert isinstance(answer, Call)
        self.say(Called(player, answer.name))
        return answer.name

    def card(
        self,
        player: str,
        *,
        prompt: Text = "",
        when: Text = "",
        deck: tuple[str, ...] = cards.DECK,
        hint: Text = "",
        dealt: bool = False,
    ) -> Asking[str]:
        """One card laid face up. `when` is how a second sighting of it will be told of this one."""
        prompt = as_text(prompt or phrase("{player}, play a card.", player=player))
        when = as_text(when or phrase("{player} played it", player=player))
        question = Lay(player, prompt, 1, tuple(deck), self._seen, dealt=dealt, hint=as_text(hint))
        return (yield from self._lay(question, when))[0]

    def hand(
        self,
        player: str,
        count: int,
        *,
        prompt: Text = "",
        holding: tuple[str, ...] = (),
        sizes: range | None = None,
        hint: Text = "",
    ) -> Asking[tuple[str, ...]]:
        """A hand laid face up, which must include `holding`. The table may correct its size to any of `sizes`."""
        prompt = prompt or plural(
            "{player}, show your {count} card.", "{player}, show your {count} cards.", count, player=player
        )
        question = Lay(
            player,
            as_text(prompt),
            count,
            cards.DECK,
            self._seen,
            tuple(holding),
            sizes,
            player in self.house,
            hint=as_text(hint),
        )
        return (yield from self._lay(question, phrase("{player} showed it", player=player)))

    def _lay(self, question: Lay, when: Text) -> Asking[tuple[str, ...]]:
        answer = yield from self._ask(question)
        assert isinstance(answer, Cards)
        self._seen = dict.fromkeys(answer.values, when) | self._seen
        self.say(Laid(question.player, answer.values))
        return answer.values

    def _ask(self, question: Question, odds: Odds | None = None) -> Asking[Answer]:
        self._odds = odds
        return (yield question)


class Running(Protocol):
    """A round's rules, run as far as their next question. After a GameFault it is of no more use."""

    moment: Moment

    def send(self, answer: Answer) -> None: ...

    def odds(self) -> Text:
        """A line for learners about the open question, or ""."""

    def advice(self) -> Advice:
        """On the open call."""


class LocalRun:
    """Runs a round in this process."""

    def __init__(self, title: str, play: Rules, terms: Terms) -> None:
        self._title, self._round = title, Round(terms)

        def steps() -> Asking[None]:
            yield from play(self._round)

        self._steps = steps()
        self._advance(None)
        # Nothing is staked until the first answer, so what comes before it is told with it, or not at all.
        self._round._events = [event for event in self.moment.events if isinstance(event, Transfer)]

    def send(self, answer: Answer) -> None:
        self._advance(answer)

    def _advance(self, answer: Answer | None) -> None:
        table, question = self._round, None
        try:
            question = next(self._steps) if answer is None else self._steps.send(answer)
            if not isinstance(question, Question) or question.player not in table.players:
                raise TypeError("each question is asked of a player, with `yield from`")
        except StopIteration:
            if answer is None or table.next_dealer not in table.players:
                raise GameFault.of(self._title, "a round must ask something and name a dealer") from None
        except (Exception, SystemExit) as error:  # a house game is somebody else's code
            raise GameFault.of(self._title, f"{type(error).__name__}: {error}") from error
        events, table._events = tuple(table._events), []
        bookmark, table._bookmark = table._bookmark, None
        short, table._short = tuple(table._short), {}
        purses, pots = dict(table._purses), dict(table._pots)
        self.moment = Moment(
            question, table._board, purses, pots, events, tuple(table._results), table.next_dealer, bookmark, short
        )

    def odds(self) -> Text:
        try:
            return as_text(self._round._odds()) if self._round._odds else ""
        except Exception:  # a house game's faulty odds are not worth stopping for
            return ""

    def advice(self) -> Advice:
        try:
            best = self._round._best() if self._round._best else Advice()
        except Exception:  # the house then calls at random
            return Advice()
        return Advice(best.call, as_text(best.why)) if isinstance(best, Advice) else Advice(str(best))
