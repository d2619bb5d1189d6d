"""One and Thirty, and Bone-ace, which adds a prize for the best face-up card."""

from functools import partial

from games.engine import cards
from games.engine.actions import Answer, Call, Cards
from games.engine.board import FACE_DOWN, Board
from games.engine.events import CardsDone, HandShown, OwnedOut, Why, Won
from games.engine.game import Game, Play
from games.engine.player import Player
from games.engine.question import Advice, Choice, Lay, Question
from games.engine.round import LABELS, Asking, Round
from games.engine.rulebook import Illustration, Rulebook, Term
from games.engine.words import Text, phrase, term
from games.rules import glossary, thirty_one_house
from games.rules.thirty_one_house import Rivals

STICK_AT = 26  # for the simulated player
_WITH_SECOND_STAKES = {
    Why.TOTAL: Why.THIRTY_ONE,
    Why.ELDER_HAND: Why.ELDER_THIRTY_ONE,
    Why.OTHERS_OUT: Why.OTHERS_OUT_AND_THIRTY_ONE,
}
_CALLS = phrase("Aim for 31, and show it if you have it.")
_SHOWING = phrase("Lay the hand face up, with every corner in view.")


def count(hand: tuple[str, ...] | list[str]) -> int:
    return sum(min(cards.RANKS.index(cards.rank(card)) + 1, 10) for card in hand)


def worth(total: int) -> Text:
    return phrase("{total}, out", total=total) if total > 31 else str(total)


class _Hands:
    """The play that both games share. `face_up` is the card of each hand that is already known."""

    def __init__(self, table: Round, face_up: dict[str, str]) -> None:
        self.table, self.face_up = table, face_up
        self.order = table.seats_from(table.left_of(table.dealer))
        self.sizes = dict.fromkeys(self.order, 3)
        self.shown: dict[str, int] = {}
        self._seen: set[str] = set()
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
                return self._pay(player, Why.OTHERS_OUT)
            if player in self.table.house:
                yield from self._face_up(player)
            elif (call := (yield from self._calls(player))) == "show":
                yield from self._show(player)
            elif call == "burn":
                self.shown[player] = 32
                self.table.say(OwnedOut(player))
            if self.shown.get(player) == 31:
                return self._pay(player, Why.TOTAL)
        for player in self.order:
            if player not in self.shown:
                yield from self._show(player)
        if self.others_out:
            return self._pay(self.table.dealer, Why.OTHERS_OUT)
        winner = max((player for player in self.order if self.shown[player] <= 31), key=self.shown.__getitem__)
        tied = list(self.shown.values()).count(self.shown[winner]) > 1
        return self._pay(winner, Why.ELDER_HAND if tied else Why.TOTAL)

    def _known(self, player: str) -> tuple[str, ...]:
        return (self.face_up[player],) if player in self.face_up else ()

    def _hide(self, player: str, note: Text = "") -> None:
        known = self._known(player)
        self.table.show(player, [*[FACE_DOWN] * (self.sizes[player] - len(known)), *known], note)

    def _calls(self, player: str) -> Asking[str]:
        while True:
            labels = {
                "stick": LABELS["stick"],
                "twist": phrase("Have it"),
                "show": LABELS["show"],
                "burn": phrase("I am out"),
            }
            prompt = phrase("{player}: stick, have it or show?", player=player) if self.stock else ""
            hint = phrase("Take a card from the bottom of the deck.") if self.sizes[player] > 3 else _CALLS
            if not self.stock:
                del labels["twist"]
            call = yield from self.table.call(
                player,
                labels,
                prompt=prompt,
                why_not={"twist": phrase("the deck is empty")},
                hint=hint,
                best=partial(self._advice, player),
            )
            self.sizes[player] += call == "twist"
            self._hide(player, {"stick": phrase("sticks"), "burn": phrase("out")}.get(call, ""))
            if call != "twist":
                return call

    def _advice(self, player: str, total: int | None = None) -> Advice:
        place, seen = self.order.index(player), {*self._seen, *self.face_up.values()}
        best = max((self.shown[one] for one in self.order[:place] if self.shown.get(one, 32) <= 31), default=0)
        hidden = sum(one not in self.shown for one in self.order[:place])
        rivals = Rivals(best, hidden, len(self.order) - place - 1, len(self.order))
        return thirty_one_house.advice(total, [count([card]) for card in cards.DECK if card not in seen], rivals)

    def _face_up(self, player: str) -> Asking[None]:
        """The house's turn. People turn its cards for it."""
        table = self.table
        prompt = phrase("Turn up {player}'s three cards, please.", player=player)
        hand = yield from table.hand(player, 3, prompt=prompt, holding=self._known(player), hint=_SHOWING)
        while self._lay_out(player, hand) < 31 and self.stock:
            labels = {"stick": LABELS["stick"], "twist": phrase("Have it")}
            if (yield from table.call(player, labels, best=partial(self._advice, player, count(hand)))) == "stick":
                break
            prompt, when = (
                phrase("Turn up a card for {player}, please.", player=player),
                phrase("{player} showed it", player=player),
            )
            hand += ((yield from table.card(player, prompt=prompt, when=when, dealt=True)),)
        table.say(CardsDone())

    def _lay_out(self, player: str, hand: tuple[str, ...]) -> int:
        self.sizes[player], self.shown[player] = len(hand), count(hand)
        self._seen.update(hand)
        self.table.show(player, hand, worth(count(hand)))
        self.table.say(HandShown(player, count(hand)))
        return count(hand)

    def _show(self, player: str) -> Asking[None]:
        size = self.sizes[player]
        hand = yield from self.table.hand(
            player, size, holding=self._known(player), sizes=range(3, size + self.stock + 1), hint=_SHOWING
        )
        self._lay_out(player, hand)
        self.table.say(CardsDone())

    def _pay(self, winner: str, why: Why) -> None:
        table, total = self.table, self.shown.get(winner, 0)
        coins = table.take(winner)
        if total == 31:
            why = _WITH_SECOND_STAKES[why]
            for player in self.order:
                if player != winner:
                    coins += table.pay(player, winner, table.stake)
        table.result(Won(winner, coins, why, total))


def one_and_thirty(table: Round) -> Play:
    table.stake_all()
    yield from _Hands(table, {}).play()


def bone_ace(table: Round) -> Play:
    table.stake_all("bone")
    table.stake_all()
    face_up = {}
    for player in table.seats_from(table.left_of(table.dealer)):
        face_up[player] = yield from table.card(
            player,
            prompt=phrase("{player}, lay your face-up card.", player=player),
            when=phrase("it is {player}'s face-up card", player=player),
            hint=phrase("The highest takes the bone. Aces are high."),
            dealt=True,
        )
        table.show(player, [FACE_DOWN, FACE_DOWN, face_up[player]])
    best = max(face_up, key=lambda player: (face_up[player] == "AH", cards.ACE_HIGH.index(cards.rank(face_up[player]))))
    table.result(Won(best, table.take(best, pot="bone"), Why.BONE, card=face_up[best]))
    yield from _Hands(table, face_up).play()


class _ThirtyOnePlayer(Player):
    """Has cards up to a fixed total, and shows only 31 or a hand that is out."""

    def answer(self, question: Question, board: Board) -> Answer:
        for held in self.hands.values():
            held += () if held else self.draw(3, cards.DECK)
        hand = self.hands[question.player]
        if isinstance(question, Lay):
            hand += self.draw(1, cards.DECK) if all(card in question.seen for card in hand) else ()  # the house's twist
            shown = [*question.holding, *(card for card in hand if card not in question.seen)]
            shown += self.draw(max(0, question.count - len(shown)), question.unseen)
            return Cards(tuple(shown[: question.count]))
        assert isinstance(question, Choice)
        if count(hand) < STICK_AT and "twist" in question.labels:
            hand += self.draw(1, cards.DECK)
            return Call("twist")
        return Call("show" if count(hand) >= 31 else "stick")


_TO_31 = (
    phrase("Aces count 1, and jacks, queens and kings 10. The dealer's left plays first, and the dealer last."),
    phrase("Have another card as often as you like. Then stick, show if you have 31, or say that you are out."),
    phrase("A shown 31 wins at once. If all the others are out, the dealer wins."),
    phrase("Otherwise every hand is shown, and the best takes the pot. A tie goes to whoever played earlier."),
    phrase("Winning with exactly 31 earns a second stake from everyone."),
)
_TERMS_TO_31 = (
    glossary.STAKE,
    Term(term("glossary", "Have it"), phrase("To take one more card, from the bottom of the deck.")),
    Term(term("glossary", "Stick"), phrase("To end your turn with your hand still hidden.")),
    Term(term("glossary", "Show"), phrase("To lay your hand face up under the camera.")),
    Term(term("glossary", "Out"), phrase("Over 31.")),
)
_EXAMPLE_TO_31 = (
    Illustration(phrase("Ann holds 22, and has another card."), ("KS", "7H", "5D")),
    Illustration(phrase("A nine makes 31. She shows it, and wins at once."), ("KS", "7H", "5D", "9C"), lit=(3,)),
)

_ONE_AND_THIRTY_BOOK = Rulebook(
    title=phrase("One and Thirty"),
    origin=phrase("The 1550s"),
    needs=glossary.PACK,
    length=glossary.minutes(2),
    aim=phrase("Come closest to 31 without going over, and take the pot."),
    deal=phrase("Three cards each, face down."),
    rules=(phrase("Everyone stakes."), *_TO_31),
    terms=_TERMS_TO_31,
    example=_EXAMPLE_TO_31,
    credit=glossary.KERR,
)

_BONE_ACE_BOOK = Rulebook(
    title=phrase("Bone-ace"),
    origin=phrase("From 1611"),
    needs=glossary.PACK,
    length=glossary.minutes(3),
    aim=phrase("Win the bone with the best face-up card, and then the pot by coming closest to 31."),
    deal=phrase("Two cards each face down, and one face up."),
    rules=(
        phrase("Everyone stakes twice: on the bone, and in the pot."),
        phrase("The highest face-up card takes the bone: the ace of hearts, then any ace, then king down to two."),
        *_TO_31,
    ),
    terms=(Term(term("glossary", "Bone"), phrase("The prize for the best face-up card.")), *_TERMS_TO_31),
    example=(
        Illustration(phrase("Of these face-up cards, the ace of hearts takes the bone."), ("AS", "AH", "KD"), lit=(1,)),
        *_EXAMPLE_TO_31,
    ),
    credit=glossary.KERR,
)


ONE_AND_THIRTY = Game(
    key="one-and-thirty",
    title="One and Thirty",
    seats=(2, 10),
    play=one_and_thirty,
    rulebook=_ONE_AND_THIRTY_BOOK,
    player=_ThirtyOnePlayer,
)
BONE_ACE = Game(
    key="bone-ace", title="Bone-ace", seats=(2, 8), play=bone_ace, rulebook=_BONE_ACE_BOOK, player=_ThirtyOnePlayer
)
