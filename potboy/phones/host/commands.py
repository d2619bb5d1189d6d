"""Everything that a phone can have done at the table. It runs on the main thread, in the inbox's order."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from games.engine.actions import Answer, Choose, Personal, Refused
from games.engine.events import Event, Mended
from games.engine.night import Step
from games.engine.question import Question
from games.engine.words import Text, phrase
from potboy.phones.controls import Area, Controls, Option, Sight
from potboy.phones.ipc import Later
from potboy.phones.view import Tonight, View
from potboy.play import guest_names
from potboy.play.seat_requests import Asks
from potboy.play.session import Begin, Change, Mend, Session, Undo
from potboy.store.rows import Row
from potboy.text import device_wording
from vision import crops, images, rig

TOLD = 6  # changes that a page lists
REACH = 30  # inputs that can be mended
WIDEST = 1280  # pixels of the camera's picture


@dataclass(frozen=True)
class Past:
    """An input that can be mended."""

    step: Step
    question: Question | None
    picture: bytes | None


@dataclass(frozen=True)
class Mending:
    """Names its input by origin, which stays the same while play goes on."""

    origin: int
    answer: Answer | None
    insert: bool


class Desk:
    def __init__(self, session: Session, controls: Controls) -> None:
        self.session, self.controls, self.asks = session, controls, Asks(session, controls.tell)
        self._told: deque[tuple[Event, ...]] = deque(maxlen=TOLD)
        if session.has_night:
            self._told.append(session.night.last.events)
        session.listeners += [self._hear, self.asks.follow]

    def _hear(self, change: Change) -> None:
        if isinstance(change.input, Begin):
            self._told.clear()
        self._told.appendleft(change.events)

    @property
    def stamp(self) -> object:
        """Differs whenever the view would."""
        return self.session.version, self.controls.settings(), self.asks.by_phone

    def view(self) -> View:
        tonight = Tonight.of(self.session.night) if self.session.has_night else None
        return View(self.controls.settings(), self.session.number, tonight, tuple(self._told), self.asks.by_phone)

    # A guest's errands

    def ask_for_seat(self, phone: str, name: str) -> None:
        self.asks.add(phone, name)

    def stop_asking(self, phone: str) -> None:
        self.asks.withdraw(phone)

    # The keeper's

    def take(self, given: Personal) -> None:
        self.session.take(given)

    def list_name(self, mark: str, name: str) -> None:
        """For the night that is yet to begin."""
        self.asks.note(mark, name)

    def seat(self, name: str) -> None:
        self.asks.seat(name)

    def grant(self, name: str) -> None:
        self.asks.grant(name)

    def decline(self, name: str) -> None:
        self.asks.decline(name)

    def seat_stranger(self) -> None:
        self.session.take(guest_names.stranger(self.session.night.standing, self.controls.settings().wording))

    def choose(self, game: str, stake: int) -> None:
        """With no night open, it begins one."""
        choice = Choose(game, stake, dict(self.controls.settings().rules.get(game, {})))
        if not self.asks.night_open:
            self.asks.begin(choice)
            return
        now = self.session.night.standing
        self.session.take(replace(choice, rules=now.rules) if game == now.game else choice)

    def _inputs(self) -> list[tuple[int, Row]]:
        rows = self.session.recent(REACH) if self.session.has_night else []
        return [(back, row) for back, row in enumerate(rows, 1) if row.step.player]

    def _find(self, origin: int) -> tuple[int, Row]:
        for back, row in self._inputs():
            if row.origin == origin:
                return back, row
        raise Refused(phrase("that input has been taken back, or lies too far back to mend"))

    def inputs(self) -> tuple[dict[int, Step], int]:
        """By origin, newest first, and the session's version."""
        return {row.origin: row.step for _, row in self._inputs()}, self.session.version

    def past(self, origin: int) -> Past:
        back, row = self._find(origin)
        return Past(row.step, self.session.night_before(back).question, self.session.journal.picture(origin))

    def _mend(self, mending: Mending) -> Mend:
        return Mend(self._find(mending.origin)[0], mending.answer, mending.insert)

    def preview(self, mending: Mending) -> tuple[Mended, int]:
        return self.session.preview(self._mend(mending)), self.session.version

    def mend(self, mending: Mending, version: int) -> None:
        self.session.take(self._mend(mending), version)

    def undo(self, version: int) -> None:
        self.session.take(Undo(), version)

    def options(self) -> list[Option]:
        return self.controls.options()

    def change(self, changes: Mapping[str, Any]) -> None:
        self.controls.change(changes)

    def aim(self) -> Sight:
        return replace(self.controls.sight(), frame=None)

    def picture(self) -> Later[tuple[bytes, tuple[Text, ...]]]:
        """A JPEG, which is empty with no camera, and what there is to say of it."""
        sight = self.controls.sight()

        def work() -> tuple[bytes, tuple[Text, ...]]:
            if sight.frame is None:
                return b"", (sight.note,)
            small = crops.shrink(sight.frame, min(1, WIDEST / max(sight.frame.shape)))
            light = device_wording.LIGHT[rig.light(rig.playing_area(small, sight.area))]
            return images.encode(small, quality=75), (sight.note, light)

        return Later(work)

    def crop(self, area: Area) -> None:
        self.controls.crop(area)

    def refocus(self) -> None:
        self.controls.refocus()

    def journal(self, spare: Path) -> Path:
        """Where the journal can be read. Only one that is not all on disk costs the table a copy, made at `spare`."""
        journal = self.session.journal
        if journal.path and journal.saving:
            return journal.path
        journal.copy_to(spare)
        return spare

    def files(self) -> dict[str, Path]:
        return self.controls.files()
