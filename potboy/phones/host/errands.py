"""Everything that a phone can ask of the table. It runs on the main thread, in the inbox's order."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from games.engine.actions import Refused
from games.engine.night import Step
from games.engine.question import Question
from games.engine.words import Text, phrase
from hardware.source import Focus
from potboy.config import paths
from potboy.phones.ipc import Later
from potboy.play.commands import Command, TakeBack
from potboy.play.table import Table
from potboy.text import device_wording, wording
from vision import crops, images, rig

if TYPE_CHECKING:  # the server imports this module to name its methods, and must not load the reader
    from potboy.camera.worker import CameraWorker

WIDEST = 1280  # pixels of the camera's picture


@dataclass(frozen=True)
class PastInput:
    step: Step
    question: Question
    picture: bytes | None
    swappable: bool


@dataclass(frozen=True)
class CameraPicture:
    jpeg: bytes = b""  # empty with no camera
    notes: tuple[Text, ...] = ()
    can_focus: bool = False


class Errands:
    """A script has no `camera`, and no file of `taught` pictures."""

    def __init__(self, table: Table, camera: "CameraWorker | None", taught: Path | None) -> None:
        self._table, self._session, self._camera, self._taught = table, table.session, camera, taught

    # A guest's

    def ask_for_seat(self, phone: str, name: str) -> None:
        self._table.requests.add(phone, name)

    def stop_asking(self, phone: str) -> None:
        self._table.requests.withdraw(phone)

    # The keeper's

    def preview(self, command: Command, language: str) -> tuple[list[Text], int]:
        """And the session's version, which `act` can be held to."""
        return command.preview(self._table, self._table.words_in(language)), self._session.version

    def act(self, command: Command, version: int | None = None) -> None:
        command.act(self._table, version)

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
