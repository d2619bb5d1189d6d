"""The bench: who sits where, and under what name, before a night and during one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from display.page import Guest, Menu, Seating
from games.engine import seating, standing
from games.engine.actions import Join, Open, Rename, Reorder, Seat
from games.engine.standing import Standing
from games.engine.words import Text, phrase, term
from potboy.panel.dialogs.spelling import Spelling
from potboy.panel.dialogs.widgets import NEXT, PREVIOUS, Item, Listing, Turning
from potboy.panel.panel import Dialog, Key, Panel
from potboy.play import guest_names, regulars

Move = Join | Seat | Rename | Reorder
RECENT_LEAVERS = 10  # who are offered their purse back by name
_NOTES = {"out": term("seat", "sits out"), "watching": term("seat", "watches"), "gone": term("seat", "leaving")}


def guests(panel: Panel, now: Standing, purses: dict[str, int], names: Sequence[str]) -> tuple[Guest, ...]:
    emblems = guest_names.emblems(now, names)
    return tuple(
        Guest(name, emblems[name], purses.get(name), panel.words.say(_NOTES.get(now.seats[name], ""))) for name in names
    )


class Bench(Dialog):
    """Tonight's seats. One press seats a stranger."""

    title = phrase("Players")

    def __init__(self, panel: Panel) -> None:
        super().__init__(panel)
        self.prompt = phrase("Press Sit down for each newcomer.")

    @property
    def standing(self) -> Standing:
        return self.panel.session.night.standing

    @property
    def coming(self) -> Standing:
        """As it will be when the round ends."""
        return seating.granted(self.standing, self.panel.session.night.game)[0]

    @property
    def purses(self) -> dict[str, int]:
        return self.panel.session.night.purses

    def take(self, move: Move) -> None:
        """And comes back to this screen, unless somebody is leaving."""
        self.panel.play(move)
        if not isinstance(move, Seat):
            self.news = self.panel.news
            self.panel.open(self)

    def guests(self) -> tuple[Guest, ...]:
        coming, present = self.coming, self.standing.present
        shown = guests(self.panel, coming, self.purses, list(dict.fromkeys([*present, *coming.present])))
        joining = self.panel.words.say(term("seat", "next round"))
        return tuple(one if one.name in present else replace(one, note=joining, away=True) for one in shown)

    def body(self) -> Seating:
        return Seating(self.guests())

    def keys(self) -> list[Key]:
        return [
            Key(phrase("Sit down"), lambda: self.take(guest_names.stranger(self.standing, self.panel.words))),
            Key(phrase("By name"), partial(self._name, phrase("Who joins?"), lambda name: self.take(Join(name)))),
            Key(phrase("Change"), self._change if self.standing.seats else None, why=phrase("nobody is seated yet")),
            self.back_key(),
        ]

    def _name(self, title: Text, done: Callable[[str], object], leavers: bool = True) -> None:
        panel, now, known = self.panel, self.coming, regulars.names(self.panel.session.journal)
        gone = [name for name, state in now.seats.items() if state == "gone"][-RECENT_LEAVERS:] if leavers else []
        free = [name for name in known if name not in (now.present if leavers else now.seats)]

        def spelled(name: str) -> None:
            done(next((other for other in known if standing.same_name(name, other)), name))

        items: list[Item] = [(phrase("A new name…"), lambda: panel.open(Spelling(panel, spelled)))]
        items += [(name, partial(done, name)) for name in dict.fromkeys([*gone, *free])]
        panel.open(Listing(panel, title, lambda: items) if items[1:] else Spelling(panel, spelled))

    def _change(self) -> None:
        self.panel.open(Picking(self, phrase("Whose seat?"), self.seat_menu))

    def leaving_items(self, name: str) -> list[Item]:
        state = self.coming.seats[name]
        items: list[Item] = [
            (phrase("Leave and settle up"), partial(self.take, Seat(name, "gone"))),
            (phrase("Sit out"), partial(self.take, Seat(name, "out"))),
            (phrase("Play again"), partial(self.take, Join(name))),
        ]
        offered = (state != "gone", state in ("in", "watching"), state in ("out", "gone"))
        return [item for item, offer in zip(items, offered, strict=True) if offer]

    def seat_menu(self, name: str) -> None:
        panel = self.panel
        rename = partial(self._name, phrase("A new name"), lambda new: self.take(Rename(name, new)), leavers=False)
        items: list[Item] = [
            (phrase("Move to another seat"), lambda: panel.open(Moving(self, name))),
            (phrase("Use a real name"), rename),
            (phrase("Another tavern name"), partial(self._tavern_name, name)),
            (phrase("Another emblem"), partial(self._emblem, name)),
            *self.leaving_items(name),
        ]
        panel.open(Listing(panel, name, lambda: items))

    def _tavern_name(self, name: str) -> None:
        offers = list(islice(guest_names.strangers(self.standing, self.panel.words), 12))
        choices = [(one.player, one.emblem, Rename(name, one.player, one.emblem, ready_made=True)) for one in offers]
        self.panel.open(Emblazoned(self, name, choices))

    def _emblem(self, name: str) -> None:
        worn = {emblem.charge for other, emblem in guest_names.emblems(self.standing).items() if other != name}
        free = [
            (text, emblem)
            for emblem, text in guest_names.NAMES.items()
            if guest_names.parsed(emblem).charge not in worn
        ]
        self.panel.open(Emblazoned(self, name, [(text, emblem, Rename(name, name, emblem)) for text, emblem in free]))


class Gathering(Bench):
    """The seats of a night that has not begun. `done` is given its opening."""

    title = phrase("Who is playing?")
    slow_holds = True  # Home would empty the bench

    def __init__(self, panel: Panel, done: Callable[[Open], object]) -> None:
        super().__init__(panel)
        self._done, self._standing = done, Standing()
        self.prompt = phrase("Press Sit down for each player, clockwise.")

    @property
    def standing(self) -> Standing:
        return self._standing

    @property
    def coming(self) -> Standing:
        return self._standing

    @property
    def purses(self) -> dict[str, int]:
        return {}

    def _opening(self, names: Sequence[str]) -> Open:
        now = self._standing
        emblems = {name: now.emblems[name] for name in names if name in now.emblems}
        return Open(tuple(names), 0, emblems, tuple(name for name in names if name in now.ready_made))

    def take(self, move: Move) -> None:
        if isinstance(move, Join):
            self._standing = seating.moved(self._standing, move, None)[0]
            self.panel.say([move.player])
        elif isinstance(move, Rename):
            self._standing = seating.renamed(self._standing, move)[0]
        elif isinstance(move, Reorder):
            self._standing = seating.reordered(self._standing, move)[0]
        names = [name for name in self._standing.seats if move != Seat(name, "gone")]
        self._standing = standing.opened(self._opening(names)) if names else Standing()
        self.panel.back_to(self)

    def guests(self) -> tuple[Guest, ...]:
        first = self.panel.words.say(term("seat", "begins"))
        return tuple(replace(one, note="" if seat else first) for seat, one in enumerate(super().guests()))

    def body(self) -> Seating:
        room = len(self._standing.seats) < standing.MOST_SEATS
        return Seating(self.guests(), vacant=self.panel.words.say(phrase("Your seat")) * room)

    def leaving_items(self, name: str) -> list[Item]:
        return [(phrase("Get up again"), partial(self.take, Seat(name, "gone")))]

    def keys(self) -> list[Key]:
        *keys, back = super().keys()
        seated = self._standing.players
        if any(game.seats[0] <= len(seated) for game in self.panel.session.games.values()):
            back = replace(back, label=phrase("Play"), tap=partial(self._done, self._opening(seated)))
        return [*keys, back]


class Picking(Listing):
    ways = NEXT, PREVIOUS

    def __init__(self, bench: Bench, title: Text, done: Callable[[str], object]) -> None:
        self._guests = tuple(one for one in bench.guests() if not one.away)
        super().__init__(bench.panel, title, lambda: [(one.name, partial(done, one.name)) for one in self._guests])

    def body(self) -> Seating:
        return Seating(self._guests, self.cursor)


class Emblazoned(Listing):
    def __init__(self, bench: Bench, title: Text, choices: Sequence[tuple[Text, str, Rename]]) -> None:
        super().__init__(bench.panel, title, lambda: [(text, partial(bench.take, move)) for text, _, move in choices])
        self._emblems = tuple(guest_names.parsed(emblem) for _, emblem, _ in choices)

    def body(self) -> Menu:
        return Menu(self.labels(), self.cursor, self._emblems)


class Moving(Turning):
    """The cursor is the seat that a player would move to."""

    def __init__(self, bench: Bench, name: str) -> None:
        super().__init__(bench.panel)
        self._bench, self._others = bench, [one for one in bench.guests() if not one.away]
        self.cursor = [one.name for one in self._others].index(name)
        self._moved = replace(self._others.pop(self.cursor), chosen=True)
        self.title, self.prompt = name, phrase("Match the bench, going clockwise.")

    def size(self) -> int:
        return len(self._others) + 1

    def body(self) -> Seating:
        return Seating((*self._others[: self.cursor], self._moved, *self._others[self.cursor :]), self.cursor)

    def keys(self) -> list[Key]:
        order = Reorder(tuple(one.name for one in self.body().guests))
        moves = self.turning_keys(phrase("Move on"), phrase("Move back"))
        return [Key(phrase("Sit here"), partial(self._bench.take, order)), *moves, self.back_key()]


def show(panel: Panel) -> None:
    panel.open(Bench(panel))


def seat_a_stranger(panel: Panel) -> None:
    panel.play(guest_names.stranger(panel.session.night.standing, panel.words))


def someone_leaves(panel: Panel) -> None:
    panel.open(Picking(Bench(panel), phrase("Who is leaving?"), lambda name: panel.play(Seat(name, "gone"))))
