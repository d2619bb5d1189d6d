"""Everything that a phone can ask of the table. It runs on the main thread, in the inbox's order."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from games.engine.actions import Call, Refused
from games.engine.night import Step, standing_of
from games.engine.question import Question
from games.engine.words import Text, phrase
from hardware.source import Focus
from potboy.config import paths
from potboy.phones.ipc import Later
from potboy.play.commands import ChangeSettings, Command, TakeBack
from potboy.play.table import Table
from potboy.store import league
from potboy.store.league import League
from potboy.store.ledger import Ledger
from potboy.store.tally import Tally
from potboy.text import device_wording, wording
from vision import crops, images, rig

if TYPE_CHECKING:  # the server imports this module to name its methods, and must not load the reader
    from potboy.camera.worker import CameraWorker

NIGHTS = 30  # that the keeper's page lists
WIDEST = 1280  # pixels of the camera's picture


@dataclass(frozen=True)
class PastInput:
    step: Step
    question: Question
    picture: bytes | None
    swappable: bool


@dataclass(frozen=True)
class ListedNight:
    tally: Tally
    struck: bool
    owed: list[tuple[str, str, int]]  # if it was put by, and never closed


@dataclass(frozen=True)
class CameraPicture:
    jpeg: bytes = b""  # empty with no camera
    notes: tuple[Text, ...] = ()
    can_focus: bool = False


class Errands:
    """A script has no `camera`, and no file of `taught` pictures."""

    def __init__(self, table: Table, camera: "CameraWorker | None", taught: Path | None) -> None:
        self._table, self._session, self._camera, self._taught = table, table.session, camera, taught
        self.restart: Callable[[], object] | None = None  # set if the table would come back with a restored backup

    # A guest's

    def call(self, phone: str, call: str, version: int) -> None:
        """For the seat that this phone owns, and only in answer to the question that it was shown."""
        question = self._session.question
        if version != self._session.version or self._table.result_up:
            raise Refused(phrase("the game has moved on"))
        if question is None or self._table.requests.owned.get(question.player) != phone:
            raise Refused(phrase("it is not your turn"))
        self._session.take(Call(call), version)

    def ask_for_seat(self, phone: str, name: str, claim: bool) -> None:
        self._table.requests.add(phone, name, claim)

    def stop_asking(self, phone: str) -> None:
        self._table.requests.withdraw(phone)

    # The keeper's

    def preview(self, command: Command, language: str) -> tuple[list[Text], int]:
        """And the session's version, which `act` can be held to."""
        return command.preview(self._table, self._table.words_in(language)), self._session.version

    def act(self, command: Command, version: int | None = None) -> None:
        command.act(self._table, version)

    def arrange(self, command: Command, arranged: int) -> None:
        """For a form that showed the seats and the terms, which a throw leaves as they were."""
        if arranged != self._table.arranged:
            raise Refused(phrase("that is done already, or the table has changed: look again"))
        command.act(self._table)

    def change_settings(self, changes: list[dict[str, Any]]) -> list[Text]:
        """Makes each change that it can, and returns what went wrong."""
        good: dict[str, Any] = {}
        faults = []
        for change in changes:
            try:
                ChangeSettings(change).check(self._table)
                good |= change
            except Refused as refusal:
                faults.append(refusal.reason)
        ChangeSettings(good).act(self._table)
        return [*faults, *filter(None, [self._table.unsaved])]

    def nights(self) -> list[ListedNight]:
        """The latest, newest first."""
        journal = self._session.journal
        found = League.of(journal, range(journal.last_night() - NIGHTS + 1, sys.maxsize))
        nights = []
        for night in sorted((*found.nights, *found.struck), key=lambda night: -night["night"]):
            put_by = not night["closed"] and night["night"] != self._session.number
            owed = Ledger((tail := journal.tail(night["night"]))[-1], standing_of(tail)).payments if put_by else []
            nights.append(ListedNight(night, night in found.struck, owed))
        return nights

    def strike(self, night: int, struck: bool) -> None:
        league.strike(self._session.journal, night, struck)

    def start_season(self) -> None:
        league.start_season(self._session.journal)

    def data_folder(self, arranged: int) -> Path:
        """For a backup to be unpacked in."""
        if self.restart is None:
            raise Refused(phrase("only a table that keeps its journal in the data folder can be restored"))
        if arranged != self._table.arranged:
            raise Refused(phrase("that is done already, or the table has changed: look again"))
        return paths.folder()

    def take_up_backup(self) -> None:
        assert self.restart
        self.restart()

    def list_name(self, mark: str, name: str) -> None:
        """For the night that is yet to begin."""
        self._table.requests.note(mark, name)

    def decline(self, name: str) -> None:
        self._table.requests.decline(name)

    def inputs(self, language: str) -> tuple[dict[int, Step], list[Text], int]:
        """What can be mended, what an undo would take back if anything, and the session's version."""
        try:
            last = self.preview(TakeBack(), language)[0]
        except Refused:
            last = []
        return self._session.mendable(), last, self._session.version

    def past(self, origin: int) -> PastInput:
        session = self._session
        question = session.question_before(origin)  # first, since it refuses an input that is not there
        swappable = bool(session.swappable(session.inputs_ago(origin)))
        return PastInput(session.mendable()[origin], question, session.journal.picture(origin), swappable)

    def picture(self) -> Later[CameraPicture]:
        camera, area = self._own_camera(), self._table.settings.area
        frame, note = camera.frame, camera.fault or wording.CAMERA[camera.state]
        can_focus = camera.focus is not Focus.BY_HAND

        def work() -> CameraPicture:
            if frame is None:
                return CameraPicture(notes=(note,))
            small = crops.shrink(frame, min(1, WIDEST / max(frame.shape)))
            light = device_wording.LIGHT[rig.light(rig.playing_area(small, area))]
            return CameraPicture(images.encode(small, quality=75), (note, light), can_focus)

        return Later(work)

    def refocus(self) -> None:
        self._own_camera().refocus()

    def _own_camera(self) -> "CameraWorker":
        if self._camera is None:
            raise Refused(phrase("a script is being played, with no camera, screen or voice"))
        return self._camera

    def journal(self, spare: Path) -> Path:
        """Where the journal can be read. If some of it is not on disk, the whole is first copied to `spare`."""
        journal = self._session.journal
        if journal.path and journal.saving:
            return journal.path
        journal.copy_to(spare)
        return spare

    def files(self) -> dict[str, Path]:
        return paths.with_a_backup(self._table.settings_file, self._taught)
