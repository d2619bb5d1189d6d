"""Format 1 recordings hold bare button numbers. This knows the menus of that release, and says what the presses meant.

It is a copy of those menus' paths, and must not follow later changes to the panel.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import takewhile

from games.engine import cards, mending, standing
from games.engine.actions import SIDES, Answer, Call, Cards, Choose, Close, Open, Refused, Roll, Seat, Void
from games.engine.game import Game, check_seats, settle_rules
from games.engine.question import Choice, Lay, Question, Throw, WrongCount
from potboy.play.session import Begin, Input, Session, Undo
from potboy.recording.entries import Entry, Pressed, RecordingLog, Seen, Shot
from vision.reading import Reading, Value

TEN = "blackjack dreidel gluckhaus dublets one-and-thirty bone-ace alouette maw ruff beast".split()
AMOUNTS = (1, 2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50, 75, 100, 200, 500, 1000)
LETTERS = "abcdefghijklmnopqrstuvwxyz '-áàâäåæçčðéèêëíîïłñóôöøřšßþúüýž23456789"
MOST_PURSES = 16
Do = Callable[[], object]
Key = tuple[Do | None, Do | None]  # a tap and a hold
Done = Callable[[Answer], object]
NOTHING: Key = (None, None)


@dataclass
class Screen:
    keys: Callable[[], Sequence[Key]]
    see: Callable[[Seen], object] = lambda seen: None


@dataclass
class Cursor:
    at: int = 0

    def keys(self, size: int) -> list[Key]:
        def turn(steps: int) -> None:
            self.at = (self.at + steps) % size

        return [(partial(turn, way), partial(turn, 5 * way) if size > 6 else None) for way in (1, -1)]


def translate(
    log: RecordingLog,
    session: Session,
    rules: Mapping[str, Mapping[str, str]],
    taught: set[str],
    today: Mapping[Seen, Reading],
) -> Iterator[Entry]:
    """Plays the recording in `session`, which is then of no other use. `taught` is the kinds that had been taught."""
    table, tag = _Released(session, rules, taught, today, log.tag), log.tag
    for place, entry in enumerate(log.entries):
        with suppress(Refused):
            if isinstance(entry, Pressed):
                tap, hold = table.screens[-1].keys()[entry.button]
                (hold if entry.held and hold else tap or (lambda: None))()
            else:
                yield entry
                tag = entry.tag if isinstance(entry, Shot) else tag
                if isinstance(entry, Seen) and tag == table.asked:
                    table.moved_on = _moved_on(log, place, tag)
                    table.screens[-1].see(entry)
        yield from table.inputs
        table.inputs.clear()


def _moved_on(log: RecordingLog, place: int, tag: int) -> bool | None:
    """Whether the frames that come straight after a reading show that it changed the night. None if none do."""
    later = (log.entries[number] for number in range(place + 1, len(log.entries)))
    tags = [entry.tag for entry in takewhile(lambda entry: isinstance(entry, Shot), later) if isinstance(entry, Shot)]
    return tags[-1] > tag if tags else None


class _Released:
    def __init__(
        self,
        session: Session,
        rules: Mapping[str, Mapping[str, str]],
        taught: set[str],
        today: Mapping[Seen, Reading],
        asked: int,
    ) -> None:
        self.session, self.rules, self.taught, self.today, self.asked = session, rules, list(taught), today, asked
        self.games = [session.games[key] for key in dict.fromkeys([*TEN, *session.games])]
        self.names, self.party = session.journal.note("names", []), session.journal.note("party")
        self.moved_on: bool | None = None  # of the reading in hand
        self.inputs: list[Input] = []
        self.back_key: Key = (self.back, self.home)
        self.home()

    def home(self) -> None:
        self.screens: list[Screen] = []
        if not self.session.has_night:
            self.start()
        elif self.session.night.standing.closed:
            self.open(lambda: [(self.start, partial(self.play, Undo())), NOTHING, NOTHING, (self.shut_down, None)])
        else:
            self.screens.append(Screen(self.playing, self.offer))

    def open(self, keys: Callable[[], Sequence[Key]]) -> None:
        self.screens.append(Screen(keys))

    def back(self) -> None:
        del self.screens[max(1, len(self.screens) - 1) :]

    def play(self, *inputs: Input) -> None:
        for given in inputs:
            self.session.take(given)
            self.inputs.append(given)
        if len(inputs) == 1 and not isinstance(inputs[0], Answer | Undo):
            now = self.session.night.standing
            self.names = list(dict.fromkeys([*now.seats, *self.names]))[:40]
            self.party = {
                "players": now.players,
                "buy_in": now.buy_in,
                "game": now.game,
                "stake": now.stake,
                "rules": now.rules,
            }
        self.asked += 1
        self.home()

    # The plain screens

    def listing(self, items: Callable[[], Sequence[Do | None]], last: Key | None = None) -> None:
        cursor = Cursor()
        self.open(
            lambda: [(items()[cursor.at % len(items())], None), *cursor.keys(len(items())), last or self.back_key]
        )

    def pages(self) -> None:
        self.open(lambda: [(self.back, None), NOTHING, NOTHING, self.back_key])

    def confirm(self, yes: Do) -> None:
        self.open(lambda: [(self.back, None), NOTHING, (yes, None), self.back_key])

    def number(self, values: Sequence[int], value: int, done: Callable[[int], object]) -> None:
        values = sorted({*values, value})
        cursor = Cursor(values.index(value))

        def accept() -> None:
            self.back()
            done(values[cursor.at])

        self.open(lambda: [(accept, None), *cursor.keys(len(values)), self.back_key])

    # Menus

    def start(self) -> None:
        party, again = self.party, []
        if party and party["game"] in self.session.games:
            choice = Choose(party["game"], party["stake"], party["rules"])
            again = [partial(self.play, Begin(Open(tuple(party["players"]), party["buy_in"]), choice))]
        self.listing(
            lambda: [*again, self.new_night, *self.shared_items()], None if self.session.has_night else NOTHING
        )

    def shared_items(self) -> list[Do | None]:
        rules = partial(self.listing, lambda: [self.pages] * len(self.games))
        return [rules, self.dice_menu, self.guide, None, None, self.shut_down]

    def shut_down(self) -> None:
        self.confirm(self.back)

    def menu(self) -> None:
        night = self.session.night
        now, game = night.standing, self.session.games.get(night.standing.game)
        between: list[Do | None] = [
            partial(self.choose_game, now.players, False),
            self.seats,
            partial(self.terms, game, ()) if game else None,
        ]
        void = partial(self.confirm, partial(self.play, Void())) if night.in_round or now.before else None
        close = partial(self.confirm, partial(self.play, Close()))
        self.listing(
            lambda: [self.pages, *([None] * 3 if night.in_round else between), void, close, *self.shared_items()]
        )

    def dice_menu(self) -> None:
        def forget(kind: str) -> None:
            self.taught.remove(kind)
            self.back()

        test_throw = partial(self.by_hand, Throw("", "", "d6", 1), lambda answer: self.back())
        audit = partial(self.open, lambda: [NOTHING, (self.shut_down, None), (test_throw, None), self.back_key])
        teach = partial(self.open, lambda: [NOTHING, NOTHING, NOTHING, self.back_key])
        taught = partial(
            self.listing,
            lambda: [partial(self.confirm, partial(forget, kind)) for kind in self.taught] or [partial(self.back)],
        )
        self.listing(lambda: [partial(self.listing, lambda: [audit]), partial(self.listing, lambda: [teach]), taught])

    def guide(self, step: int = 0) -> None:
        pressed = set()

        def go(steps: int) -> None:
            self.back()
            if 0 <= step + steps < 7:
                self.guide(step + steps)

        def press(button: int) -> None:
            pressed.add(button)
            if len(pressed) == 4:
                go(1)

        if step == 5:
            self.open(lambda: [(partial(press, button), partial(go, 1)) for button in range(4)])
        else:
            self.open(lambda: [(partial(go, 1), None), NOTHING, NOTHING, (partial(go, -1), self.back)])

    # Players, games and terms

    def spelling(self, done: Callable[[str], object]) -> None:
        cursor, name = Cursor(), list[str]()

        def add() -> None:
            letter, capital = LETTERS[cursor.at], name[-1:] in ([], [" "], ["-"])
            if len(name) < 40:
                name.append(letter.upper() if capital and letter != "ß" else letter)

        def finish() -> None:
            if words := "".join(name).split():
                done(" ".join(words))

        self.open(lambda: [(add, finish), *cursor.keys(len(LETTERS)), (name.pop, self.back) if name else self.back_key])

    def new_night(self) -> None:
        known, seated = list(self.names), list[str]()

        def toggle(name: str) -> None:
            if name in seated:
                seated.remove(name)
            else:
                standing.opened(Open((*seated, name)))
                seated.append(name)

        def spelled(name: str) -> None:
            name = next((other for other in known if standing.same_name(name, other)), name)
            if name not in seated:
                toggle(name)
            known[:] = dict.fromkeys([*known, name])
            self.back()

        def done() -> None:
            if any(game.fits(len(seated)) for game in self.games):
                self.choose_game(tuple(seated), True)

        self.listing(lambda: [partial(self.spelling, spelled), *(partial(toggle, name) for name in known), done])

    def choose_game(self, players: tuple[str, ...], fresh: bool) -> None:
        def chosen(game: Game) -> None:
            check_seats(game, len(players))
            self.terms(game, players if fresh else ())

        games = sorted(self.games, key=lambda game: not game.fits(len(players)))
        self.listing(lambda: [partial(chosen, game) for game in games])

    def terms(self, game: Game, players: tuple[str, ...]) -> None:
        now = None if players else self.session.night.standing
        amounts, rules = [now.stake if now else 1, 0], settle_rules(game, self.rules.get(game.key, {}))
        if now and now.game == game.key:
            rules |= {name: value for name, value in now.rules.items() if value in game.house_rules.get(name, ())}

        def play() -> None:
            choice = Choose(game.key, amounts[0], dict(rules))
            self.play(Begin(Open(players, amounts[1]), choice) if players else choice)

        def amount(which: int) -> None:
            self.number((0, *AMOUNTS) if which else AMOUNTS, amounts[which], partial(amounts.__setitem__, which))

        def next_value(rule: str) -> None:
            values = game.house_rules[rule]
            rules[rule] = values[(values.index(rules[rule]) + 1) % len(values)]

        numbers = [partial(amount, which) for which in range(2 if players else 1)]
        self.listing(lambda: [play, *numbers, *(partial(next_value, rule) for rule in rules), self.pages])

    def seats(self) -> None:
        seats = self.session.night.standing.seats

        def seat(name: str, state: str = "in") -> None:
            name = next((other for other in seats if standing.same_name(name, other)), name)
            if name in seats or len(seats) < MOST_PURSES:
                self.play(Seat(name, state))

        def player(name: str) -> None:
            self.listing(
                lambda: [partial(seat, name, state) for state in ("in", "out", "gone") if state != seats[name]]
            )

        known = [partial(seat, name) for name in self.names if name not in seats]
        newcomer = partial(self.listing, lambda: [partial(self.spelling, seat), *known])
        self.listing(lambda: [newcomer, *(partial(player, name) for name in seats)])

    # Play

    def playing(self) -> list[Key]:
        question = self.session.question
        taps: list[Do | None] = [
            None,
            None,
            partial(self.by_hand, question, self.play) if question else None,
            self.menu,
        ]
        if isinstance(question, Choice):
            calls = ("stick", "twist", "show" if "show" in question.labels else "split", "burn")
            taps = [partial(self.play, Call(call)) if call in _calls(question) else None for call in calls]
        rules = self.pages if self.session.night.standing.game in self.session.games else lambda: None
        return list(zip(taps, (partial(self.play, Undo()), self.mend, rules, self.menu), strict=True))

    def offer(self, seen: Seen) -> None:
        question, values = self.session.question, seen.values
        if not isinstance(question, Throw | Lay) or any(
            isinstance(v, str) != isinstance(question, Lay) for v in values
        ):
            return None
        answer = Roll(tuple(map(int, values))) if isinstance(question, Throw) else Cards(tuple(map(str, values)))
        if seen.sure and isinstance(question, Lay) and question.count == 1 < len(values):
            return self.whose(seen)
        if (
            seen.sure
            and isinstance(question, Throw)
            and question.die == "d13"
            and max(map(int, values), default=0) > 13
        ):
            return None
        if seen.sure:
            with suppress(Refused):
                return self.play(answer)
        try:
            question.check(answer)
        except WrongCount:
            answer = Cards(tuple(map(str, values)), recount=True)
        except Refused:
            pass

        def another(later: Seen) -> None:
            """The log does not say whether a throw was spoilt, and so open to being thrown again."""
            today = self.today.get(seen)
            spoilt = len(values) != question.count and not seen.sure and isinstance(question, Throw)
            if later.sure and self.moved_on is not None:
                spoilt = spoilt or self.moved_on
            else:
                spoilt = spoilt or (not seen.sure and today is not None and today.spoilt)
            if spoilt or (isinstance(question, Lay) and question.count > 1):
                self.back()
                self.offer(later)

        by_hand = partial(self.by_hand, question, self.play, values)
        keys = [(partial(self.play, answer), None), NOTHING, (by_hand, None), (self.back, None)]
        return self.screens.append(Screen(lambda: keys, another))

    def whose(self, seen: Seen) -> None:
        cursor = Cursor()

        def choose() -> None:
            card = str(seen.values[cursor.at])
            self.play(Cards((card,)))
            question = self.session.question
            if self.session.night.in_round and isinstance(question, Lay) and question.count == 1:
                self.offer(replace(seen, values=tuple(value for value in seen.values if value != card)))

        self.open(lambda: [(choose, None), *cursor.keys(len(seen.values)), (self.back, None)])

    def mend(self) -> None:
        steps = [(back, row.step) for back, row in enumerate(self.session.recent(30), 1) if row.step.player]
        cursor = Cursor()

        def amend(answer: Answer | None, insert: bool = False) -> None:
            """That release's mend: the later inputs are played again, up to the first that is refused."""
            back = steps[cursor.at][0]
            night, later = (
                self.session.night_before(back),
                [row.step for row in self.session.recent(back if insert else back - 1)],
            )
            played = [night.apply(answer).action] if answer else []
            with suppress(Refused):
                for step in reversed(later):
                    if night.in_round and isinstance(step.action, Seat):
                        break
                    if not (mending.again(night, step) if step.player else night.apply(step.action)):
                        break
                    played.append(step.action)
            self.play(*[Undo()] * back, *played)

        def enter(insert: bool) -> None:
            back, step = steps[cursor.at]
            if question := self.session.night_before(back).question:
                guess = step.action.values if isinstance(step.action, Roll | Cards) and not insert else ()
                self.by_hand(question, partial(amend, insert=insert), guess)

        if steps:
            (earlier, _), (later, _) = cursor.keys(len(steps))
            change, add = (partial(enter, False), partial(amend, None)), (partial(enter, True), None)
            self.open(lambda: [change, (earlier, later), add, self.back_key])

    # Entry by hand

    def by_hand(self, question: Question, done: Done, guess: tuple[Value, ...] = ()) -> None:
        if isinstance(question, Throw):
            self.throw_entry(question, done, guess)
        elif isinstance(question, Choice):
            self.listing(lambda: [partial(done, Call(call)) for call in _calls(question)])
        elif isinstance(question, Lay) and question.sizes:
            self.number(question.sizes[:12], question.count, partial(self.card_entry, question, done, guess))
        elif isinstance(question, Lay):
            self.card_entry(question, done, guess, question.count)

    def throw_entry(self, question: Throw, done: Done, guess: tuple[Value, ...]) -> None:
        sides, place = SIDES[question.die], Cursor()
        dice = [Cursor(min(int(value), sides) - 1) for value in (*guess, *[1] * question.count)[: question.count]]

        def move(steps: int) -> None:
            if place.at + steps < 0:
                self.back()
            elif place.at + steps == len(dice):
                done(Roll(tuple(die.at + 1 for die in dice)))
            else:
                place.at += steps

        self.open(lambda: [(partial(move, 1), None), *dice[place.at].keys(sides), (partial(move, -1), self.home)])

    def card_entry(self, question: Lay, done: Done, guess: tuple[Value, ...], count: int) -> None:
        guesses = [*question.holding, *(str(card) for card in guess if card not in question.holding)]
        chosen, rank = list(question.holding), Cursor()

        def next_card() -> None:
            rank.at = cards.RANKS.index(cards.rank(guesses[len(chosen)])) if len(chosen) < len(guesses) else 0

        def suit(letter: str) -> None:
            self.back()
            card = cards.RANKS[rank.at] + letter
            if card not in chosen:
                replace(question, count=1, holding=()).check(Cards((card,)))
                if len(chosen) + 1 == count:
                    done(Cards((*chosen, card), count != question.count))
                else:
                    chosen.append(card)
                    next_card()

        def back() -> None:
            if len(chosen) == len(question.holding):
                self.back()
            else:
                chosen.pop()
                next_card()

        next_card()
        suits = partial(self.open, lambda: [(partial(suit, letter), self.back) for letter in "SHDC"])
        self.open(lambda: [(suits, None), *rank.keys(13), (back, self.home)])


def _calls(question: Choice) -> list[str]:
    """In that release, nobody could be out without showing."""
    return [call for call in question.labels if call != "burn" or "show" not in question.labels]
