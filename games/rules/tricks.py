"""Trick-taking: its board, turning up trumps, playing a trick, catching a renege, and a simulated player."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from random import Random

from games.engine import cards
from games.engine.actions import Answer, Cards
from games.engine.board import Board, Place
from games.engine.events import CardsDone, Reneged, TrickWhy, TrickWon, TrumpsTurned
from games.engine.player import Player
from games.engine.question import Lay, Question
from games.engine.round import Asking, Round, Terms
from games.engine.words import Text, phrase, plural

Trick = dict[str, str]  # each player's card, in the order played


@dataclass(frozen=True)
class TrickBoard(Board):
    winning: str = ""  # the trick so far
    turning_up: bool = False  # the card awaited is the one for trumps
    trump: str = ""  # the card turned up
    ranking: tuple[str, ...] = ()  # the trumps, best first, where their order is odd
    led: str = ""  # the first card of a trick that is not yet complete
    won: Mapping[str, int] = field(default_factory=dict)  # tricks
    points: Mapping[str, int] = field(default_factory=dict)  # from earlier hands, where the game keeps them


def turn_up(table: Round) -> Asking[str]:
    """Returns the card, whose suit is trumps."""
    table.draw(turning_up=True)
    card = yield from table.card(
        table.dealer,
        prompt=phrase("{dealer}, deal and turn up trumps.", dealer=table.dealer),
        when=phrase("it was turned up for trumps"),
        hint=phrase("Lay the next card face up. Its suit is trumps."),
        dealt=True,
    )
    table.draw(turning_up=False, trump=card, places=dict.fromkeys(table.players, Place()))
    table.say(TrumpsTurned(card))
    return card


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
        note: Callable[[str], Text] | None = None,
        deck: tuple[str, ...] = cards.DECK,
    ) -> None:
        self.table, self.trumps, self._ranks, self._deck = table, trumps, ranks, deck
        self.won: Counter[str] = Counter() if won is None else won
        self.played: dict[str, list[str]] = {player: [] for player in table.players}
        self._note = note or (lambda player: plural("{count} trick", "{count} tricks", self.won[player]))
        self._denied: dict[str, dict[str, str]] = {player: {} for player in table.players}

    @staticmethod
    def suit(card: str, trumps: str) -> str:
        return cards.suit(card)

    @staticmethod
    def duties(led: str, trumps: str) -> tuple[str, ...]:
        """The suits that a player must play from if they can, in order."""
        return (led,)

    def power(self, card: str) -> int:
        """A card's height within its suit."""
        return self._ranks.index(cards.rank(card))

    def exempt(self, card: str) -> bool:
        """Whether a card may be kept back whatever is led."""
        return False

    def hint(self, led: str) -> Text:
        """`led` is a suit, or "" for whoever leads."""
        if not led:
            return phrase("Lead any card. The others must follow suit.")
        return phrase("Follow with {suit} if you can.", suit=cards.SUITS[led])

    def laid(self, player: str, card: str) -> None:
        """Called as each card is played."""

    def _suits(self, trick: Trick) -> dict[str, str]:
        return {player: self.suit(card, self.trumps) for player, card in trick.items()}

    def winner(self, trick: Trick) -> str | None:
        suits = self._suits(trick)
        led = next(iter(suits.values()))
        return max(trick, key=lambda p: (suits[p] == self.trumps, suits[p] == led, self.power(trick[p])))

    def cards_from(self, leader: str) -> Asking[Trick]:
        trick: Trick = {}
        for player in self.table.seats_from(leader):
            card = yield from self.table.card(
                player,
                prompt="" if trick else phrase("{player}, lead a card.", player=player),
                when=phrase("{player} played it to trick {number}", player=player, number=len(self.played[player]) + 1),
                deck=self._deck,
                hint=self.hint(self.suit(trick[leader], self.trumps) if trick else ""),
            )
            trick[player] = card
            self.played[player].append(card)
            self._watch(player, card, self.suit(trick[leader], self.trumps))
            self.laid(player, card)
            self.draw(trick)
        self.table.say(CardsDone())
        return trick

    def trick(self, leader: str) -> Asking[tuple[str, Trick]]:
        trick = yield from self.cards_from(leader)
        winner = self.winner(trick)
        assert winner is not None
        trumps = list(self._suits(trick).values()).count(self.trumps)
        why = TrickWhy.HIGHEST_TRUMP if trumps > 1 else TrickWhy.ONLY_TRUMP if trumps else TrickWhy.HIGHEST_LED
        self.award(winner, trick, why)
        return winner, trick

    def award(self, winner: str, last: Trick, why: TrickWhy, tricks: int = 1) -> None:
        self.won[winner] += tricks
        self.table.say(TrickWon(winner, last[winner], why, tricks))
        self.draw(last)

    def draw(self, trick: Trick) -> None:
        players = self.table.players
        places = {player: Place((trick[player],) if player in trick else (), self._note(player)) for player in players}
        led = next(iter(trick.values())) if 0 < len(trick) < len(players) else ""
        self.table.draw(places=places, led=led, winning=(self.winner(trick) or "") if led else "", won=dict(self.won))

    def _watch(self, player: str, card: str, led: str) -> None:
        """Passing over a suit is a claim to hold none of it, which a later card can disprove."""
        denied, suit = self._denied[player], self.suit(card, self.trumps)
        if suit in denied and not self.exempt(card):
            self.table.say(Reneged(player, denied.pop(suit), card))
        for duty in self.duties(led, self.trumps):
            if suit == duty:
                break
            denied.setdefault(duty, card)


class TrickPlayer(Player):
    """Holds hands of `size`, and plays at random from the cards that `rules` allow."""

    def __init__(self, terms: Terms, chance: Random, size: int, rules: type[Hand] = Hand) -> None:
        super().__init__(terms, chance)
        self._size, self._rules = size, rules

    def answer(self, question: Question, board: Board) -> Answer:
        if not (isinstance(question, Lay) and isinstance(board, TrickBoard)) or board.turning_up:
            return super().answer(question, board)
        hand, rules, trumps = self.hands[question.player], self._rules, board.trump[-1:]
        hand[:] = [card for card in hand if card not in question.seen]
        for held in () if hand else self.hands.values():
            held += () if held else self.draw(self._size, question.unseen)
        duties = rules.duties(rules.suit(board.led, trumps), trumps) if board.led else ()
        due = ([card for card in hand if rules.suit(card, trumps) == duty] for duty in duties)
        card = self.chance.choice(next(filter(None, due), hand))
        hand.remove(card)
        return Cards((card,))
