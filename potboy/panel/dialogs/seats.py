"""The bench: who sits where, and under what name, before a night and during one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from display.page import Guest, Menu, Seating
from games.engine import seating, standing
from games.engine.actions import SLATE, Join, Open, Rename, Reorder, Seat
from games.engine.standing import Standing
from games.engine.words import Text, phrase, plural, term
from potboy.panel.dialogs.spelling import Spelling
from potboy.panel.dialogs.widgets import NEXT, PREVIOUS, Item, Listing, Turning, choose_from
from potboy.panel.ui import Dialog, Key, Ui
from potboy.play import guest_names, regulars
from potboy.play.commands import FreeSeat, GetUp, GrantSeat, MoveSeat, RenameSeat, SeatCommand, SitDown
from potboy.views.seats import guests

RECENT_LEAVERS = 10  # who are offered their purse back by name


class Bench(Dialog):
    """Tonight's seats. One press seats a stranger."""

    title = phrase("Players")

    def __init__(self, ui: Ui) -> None:
        super().__init__(ui)
        self.prompt = phrase("Press Sit down for each newcomer.")

    @property
    def standing(self) -> Standing:
        return self.ui.table.session.night.standing

    @property
    def coming(self) -> Standing:
        """As it will be when the round ends."""
        return seating.granted(self.standing, self.ui.table.session.night.game)[0]

    @property
    def purses(self) -> dict[str, int]:
        return self.ui.table.session.night.purses

    def take(self, command: SeatCommand) -> None:
        """Acts on it and comes back to this screen, unless somebody is getting up."""
        events = self.ui.do(command)
        if not isinstance(command, GetUp):
            self.news = " ".join(self.ui.words.events(events))
            self.ui.open(self)

    def guests(self) -> tuple[Guest, ...]:
        coming, present = self.coming, self.standing.present
        shown = guests(coming, self.purses, [*present, *coming.present], self.ui.words)
        joining = self.ui.words.say(term("seat", "next round"))
        return tuple(one if one.name in present else replace(one, note=joining, away=True) for one in shown)

    def body(self) -> Seating:
        return Seating(self.guests())

    def keys(self) -> list[Key]:
        return [
            Key(phrase("Sit down"), partial(self.take, SitDown())),
            Key(phrase("By name"), partial(self._name, phrase("Who joins?"), lambda name: self.take(SitDown(name)))),
            Key(phrase("Change"), self._change if self.standing.seats else None, why=phrase("nobody is seated yet")),
            self.back_key(),
        ]

    def _name(self, title: Text, done: Callable[[str], object], leavers: bool = True) -> None:
        ui, now, known = self.ui, self.coming, regulars.names(self.ui.table.session.journal)
        gone = (
            [name for name, state in now.seats.items() if state == "gone" and name not in now.house][-RECENT_LEAVERS:]
            if leavers
            else []
        )
        free = [name for name in known if name not in (now.present if leavers else now.seats)]

        def spelled(name: str) -> None:
            done(next((other for other in known if standing.same_name(name, other)), name))

        items: list[Item] = [(phrase("A new name…"), lambda: ui.open(Spelling(ui, spelled)))]
        items += [(name, partial(done, name)) for name in dict.fromkeys([*gone, *free])]
        ui.open(Listing(ui, title, lambda: items) if items[1:] else Spelling(ui, spelled))

    def _change(self) -> None:
        self.ui.open(Picking(self, phrase("Whose seat?"), self.seat_menu))

    def leaving_items(self, name: str) -> list[Item]:
        state = self.coming.seats[name]
        items: list[Item] = [
            (
                phrase("Leave and settle up") if self.standing.money == SLATE else phrase("Leave the table"),
                partial(self.take, GetUp(name)),
            ),
            (phrase("Sit out"), partial(self.take, GetUp(name, for_good=False))),
            (phrase("Play again"), partial(self.take, SitDown(name))),
        ]
        person = name not in self.standing.house
        offered = (state != "gone", person and state in ("in", "watching"), person and state in ("out", "gone"))
        return [item for item, offer in zip(items, offered, strict=True) if offer]

    def seat_menu(self, name: str) -> None:
        ui = self.ui
        rename = partial(self._name, phrase("A new name"), lambda new: self.take(RenameSeat(name, new)), leavers=False)
        items: list[Item] = [
            (phrase("Move to another seat"), lambda: ui.open(Moving(self, name))),
            (phrase("Use a real name"), rename),
            (phrase("Another tavern name"), partial(self._tavern_name, name)),
            (phrase("Another emblem"), partial(self._emblem, name)),
            *self.leaving_items(name),
        ]
        if name in ui.table.requests.owned and not isinstance(self, Gathering):
            items.append((phrase("Free it from its phone"), partial(ui.do, FreeSeat(name))))
        choose_from(ui, name, items)

    def _tavern_name(self, name: str) -> None:
        offers = list(islice(guest_names.strangers(self.standing, self.ui.words), 12))
        choices = [
            (one.player, one.emblem, RenameSeat(name, one.player, one.emblem, ready_made=True)) for one in offers
        ]
        self.ui.open(Emblazoned(self, name, choices))

    def _emblem(self, name: str) -> None:
        worn = {emblem.charge for other, emblem in guest_names.emblems(self.standing).items() if other != name}
        free = [
            (text, emblem)
            for emblem, text in guest_names.NAMES.items()
            if guest_names.parsed(emblem).charge not in worn
        ]
        self.ui.open(Emblazoned(self, name, [(text, emblem, RenameSeat(name, name, emblem)) for text, emblem in free]))


class Gathering(Bench):
    """The seats of a night that has not begun. `done` is given its opening."""

    title = phrase("Who is playing?")
    slow_holds = True  # Home would empty the bench

    def __init__(self, ui: Ui, done: Callable[[Open], object]) -> None:
        super().__init__(ui)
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

    def take(self, command: SeatCommand) -> None:
        move = command.move(self._standing, self.ui.words)
        if isinstance(move, Join):
            self._standing = seating.moved(self._standing, move, None)[0]
            self.ui.say([move.player])
        elif isinstance(move, Rename):
            self._standing = seating.renamed(self._standing, move)[0]
        elif isinstance(move, Reorder):
            self._standing = seating.reordered(self._standing, move)[0]
        names = [name for name in self._standing.seats if move != Seat(name, "gone")]
        self._standing = standing.opened(self._opening(names)) if names else Standing()
        self.ui.back_to(self)

    def guests(self) -> tuple[Guest, ...]:
        first = self.ui.words.say(term("seat", "begins"))
        return tuple(replace(one, note="" if seat else first) for seat, one in enumerate(super().guests()))

    def body(self) -> Seating:
        room = len(self._standing.seats) < standing.MOST_SEATS
        return Seating(self.guests(), vacant=self.ui.words.say(phrase("Your seat")) if room else "")

    def leaving_items(self, name: str) -> list[Item]:
        return [(phrase("Get up again"), partial(self.take, GetUp(name)))]

    def keys(self) -> list[Key]:
        *keys, back = super().keys()
        seated = self._standing.players
        if seated:
            back = replace(back, label=phrase("Play"), tap=partial(self._done, self._opening(seated)))
        return [*keys, back]


class Picking(Listing):
    ways = NEXT, PREVIOUS

    def __init__(self, bench: Bench, title: Text, done: Callable[[str], object]) -> None:
        self._guests = tuple(one for one in bench.guests() if not one.away)
        super().__init__(bench.ui, title, lambda: [(one.name, partial(done, one.name)) for one in self._guests])

    def body(self) -> Seating:
        return Seating(self._guests, self.cursor)


class Emblazoned(Listing):
    def __init__(self, bench: Bench, title: Text, choices: Sequence[tuple[Text, str, RenameSeat]]) -> None:
        super().__init__(bench.ui, title, lambda: [(text, partial(bench.take, move)) for text, _, move in choices])
        self._emblems = tuple(guest_names.parsed(emblem) for _, emblem, _ in choices)

    def body(self) -> Menu:
        return Menu(self.labels(), self.cursor, self._emblems)


class Moving(Turning):
    """The cursor is the seat that a player would move to."""

    def __init__(self, bench: Bench, name: str) -> None:
        super().__init__(bench.ui)
        self._bench, self._others = bench, [one for one in bench.guests() if not one.away]
        self.cursor = [one.name for one in self._others].index(name)
        self._moved = replace(self._others.pop(self.cursor), chosen=True)
        self.title, self.prompt = name, phrase("Match the bench, going clockwise.")

    def size(self) -> int:
        return len(self._others) + 1

    def body(self) -> Seating:
        return Seating((*self._others[: self.cursor], self._moved, *self._others[self.cursor :]), self.cursor)

    def keys(self) -> list[Key]:
        order = MoveSeat(self._moved.name, self.cursor)
        moves = self.turning_keys(phrase("Move on"), phrase("Move back"))
        return [Key(phrase("Sit here"), partial(self._bench.take, order)), *moves, self.back_key()]


def show(ui: Ui) -> None:
    ui.open(Bench(ui))


def someone_leaves(ui: Ui) -> None:
    ui.open(Picking(Bench(ui), phrase("Who is leaving?"), lambda name: ui.do(GetUp(name))))


def requests(ui: Ui) -> list[Item]:
    """For the head of a night's menu, while any guest asks for a seat from a phone."""
    asking = ui.table.requests

    def answer(name: str) -> None:
        def decline() -> None:
            asking.decline(name)
            ui.go_home()

        returns = guest_names.returns(ui.table.session.night.standing, name)
        grant = phrase("Give back the purse of that name") if returns else phrase("Give a seat")
        if name in asking.claims:
            grant = phrase("Yes, that phone is {player}'s", player=name)
        choose_from(ui, name, [(grant, partial(ui.do, GrantSeat(name))), (phrase("Turn away"), decline)])

    if not (names := asking.names):
        return []
    everyone: list[Item] = [(name, partial(answer, name)) for name in names]
    choose = partial(choose_from, ui, phrase("Asking for a seat"), everyone) if names[1:] else partial(answer, names[0])
    return [(plural("{count} guest asks for a seat", "{count} guests ask for a seat", len(names)), choose)]
