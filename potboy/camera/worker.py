"""The camera's thread: frames go through the watcher, and what it sees goes into the inbox. Every network runs here."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import TypeVar

from display.page import Preview
from games.engine.words import Text, phrase
from hardware import cameras
from hardware.source import Focus, Frame, Lens, Source
from potboy.camera.focusing import Focuser
from potboy.camera.orders import CameraState, Observation, Order
from potboy.camera.preview import Previewer
from potboy.config.settings import V_MEANS, Settings
from potboy.errors import EXPECTED
from potboy.inbox import Callback, Inbox, Notice
from potboy.store.atomic import replace_whole
from potboy.text import device_wording
from vision import rig
from vision.detect.pose import BadPose, CameraPose
from vision.detect.reader import Reader
from vision.detect.taught import Taught
from vision.labels import Array
from vision.reading import Reading, Value
from vision.watch import Watcher, WatchState

RETRY = 3.0  # seconds between attempts to open a camera
CHECK_EVERY = 2.0  # seconds between looks at the light and the aim, while the table is at rest
DOZE = 0.4  # seconds between frames while the table rests
NAP = 0.05  # seconds between looks at whether to stop, while there is nothing to do
SAVE_EVERY = 60.0  # seconds between savings of the camera's pose, at least
HUNG, LOST = 15, 40  # seconds without a pulse, after which the players are told, and the thread is given up
T = TypeVar("T")
log = logging.getLogger(__name__)


class CameraWorker:
    """Runs on its own thread after `start`, or a frame at a time by `step`. Others set `order` and `settings`.

    A film is never opened twice, and never runs ahead of the game.
    """

    def __init__(
        self, open_source: Callable[[], Source] | None, taught: Taught, inbox: Inbox, is_film: bool = False
    ) -> None:
        self.open_source, self._taught, self._inbox, self.is_film = open_source, taught, inbox, is_film
        self.order, self.settings = Order(), Settings()
        self.resting = False  # nobody is playing, so a frame now and then will do
        self.fault: Text = ""  # why there are no frames
        self.state: CameraState | WatchState = CameraState.STARTING if open_source else CameraState.ABSENT
        self.frame: Array | None = None
        self.preview: Preview | None = None
        self.tap: Callable[[Frame, Order, bool], Frame] | None = None  # sees, and may replace, each frame
        self._source: Source | None = None
        self._watcher: Watcher | None = None
        self._previewer = Previewer()
        self._focuser: Focuser | None = None
        self.reader = Reader(taught)  # one for the whole night, since it learns
        self._pose_file: Path | None = None
        self._pose_saved, self._pose_saved_at = 0, 0.0
        self._obeyed, self._t = self.order, 0.0
        self._view: tuple[str, rig.Area] | None = None  # the flip and the playing area of the last frame
        self._moves = 0  # of the camera
        self._pulse, self._silent_for = False, 0
        self._aim, self._checked, self._focus_checked = rig.Aim(), 0.0, 0.0
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def keep_pose(self, path: Path) -> None:
        """What is learnt of where the camera stands comes from this file, and goes back to it."""

        def load() -> None:
            self._pose_file = path
            try:
                self.reader.pose = CameraPose.load(path)
            except BadPose as error:
                self._pose_trouble(str(error))
            self._pose_saved = self.reader.pose.learnt

        self._jobs.put(load)

    def answered(self, reading: Reading, values: tuple[Value, ...]) -> None:
        """The players have said what one die showed, which tells of the pose. No `values` takes that back."""
        if len(reading.detections) == 1 and len(values) < 2 and reading.detections[0].place and not reading.spoilt:
            value = int(values[0]) if values else None
            self._jobs.put(partial(self.reader.answer, reading.detections[0], reading.request.kind, value))

    def _save_pose(self) -> None:
        pose = self.reader.pose
        if self._pose_file and pose.learnt != self._pose_saved:
            self._pose_saved, self._pose_saved_at = pose.learnt, self._t
            try:
                replace_whole(self._pose_file, pose.to_json())
            except OSError as error:
                self._pose_trouble(f"{self._pose_file}: cannot be saved: {error.strerror}")
                self._pose_file = None

    def _pose_trouble(self, why: str) -> None:
        log.warning("%s", why)
        self._inbox.put(Notice(phrase("{why}. The camera's place is learnt afresh from play.", why=why)))

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Waits only briefly: a stalled camera must not hold up the exit."""
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(1.5)
        else:
            self._close()

    def check_pulse(self) -> None:
        """For the main thread to call once a second. A driver can hang this thread where no timeout reaches."""
        beaten, self._pulse = self._pulse or self._thread.ident is None, False
        self._silent_for = 0 if beaten else self._silent_for + 1
        if self._silent_for == HUNG and self.open_source:
            log.error("camera: its thread has not answered for %d seconds", HUNG)
            self.state, self.frame, self.preview = CameraState.ABSENT, None, None
            self._tell(device_wording.HUNG)

    @property
    def needs_restart(self) -> bool:
        """A camera that has never given a frame would only hang the next process too."""
        return self._silent_for >= LOST and self._view is not None and not self.is_film

    @property
    def focus(self) -> Focus:
        focuser = self._focuser
        return focuser.lens.focus if focuser else Focus.BY_HAND

    def refocus(self) -> None:
        self._jobs.put(lambda: self._focuser.search(self._t) if self._focuser else None)

    def submit(self, work: Callable[[], T], done: Callable[[T], object]) -> None:
        """Runs `work` here between two frames, and then `done` on the main thread, where any error is raised."""

        def fail(error: Exception) -> None:
            raise error

        def job() -> None:
            try:
                self._inbox.put(Callback(partial(done, work())))
            except Exception as error:
                self._inbox.put(Callback(partial(fail, error)))

        self._jobs.put(job)

    def _run(self) -> None:
        while not self._stopping.is_set():
            if not self.step():
                self._rest(RETRY)
            elif self.resting and self.state is not WatchState.MOVING:
                self._rest(DOZE)
        self._close()

    def _rest(self, seconds: float) -> None:
        for _ in range(round(seconds / NAP)):
            if self._stopping.wait(NAP):
                return
            self._do_jobs()

    def _do_jobs(self) -> None:
        with suppress(Empty):
            while True:
                self._pulse = True
                self._jobs.get_nowait()()

    def step(self) -> bool:
        """Takes one frame. False when there was none to take."""
        self._do_jobs()
        if self.open_source is None:
            return False
        try:
            if self._source is None:
                self._source = self.open_source()
                self._focuser = Focuser(self._source) if isinstance(self._source, Lens) else None
            frame = self._source.read()
            if frame is None:
                for reading in self._watcher.finish() if self._watcher else ():
                    self._inbox.put(Observation(reading, self._obeyed, self._t, self._moves))
                self.open_source, self.state = None, CameraState.ENDED
                return False
            order, flip, area, self._t = self.order, self.settings.flip, self.settings.area, frame.t
            self._follow_view((flip, area))
            self.fault, self.frame = "", cameras.flipped(frame.image, flip)
            if self.focus is Focus.SEARCHING:  # pieces that blur and come back must not count as a new throw
                self.state, self._watcher = CameraState.FOCUSING, None
                return True
            frame = Frame(rig.playing_area(self.frame, area), frame.t)
            self._watch(self.tap(frame, order, self._watcher is None) if self.tap else frame, order)
            self._upkeep(self._source, frame)
            return True
        except Exception as error:  # nothing that a camera or a frame can do may end the night
            self._fail(error)
            return False

    def _fail(self, error: Exception) -> None:
        if not self.fault:
            log.error("camera: %s", error, exc_info=not isinstance(error, EXPECTED))
            self._tell(device_wording.camera_fault(error))
        self._close()
        if not self.is_film:
            self.state = CameraState.ABSENT
        else:  # from its start again, a film would charge the same throws again
            self.open_source, self.state = None, CameraState.ENDED

    def _tell(self, fault: Text) -> None:
        self.fault = fault
        self._inbox.put(Notice(phrase("{why} Enter throws and cards by hand.", why=fault)))

    def _follow_view(self, view: tuple[str, rig.Area]) -> None:
        """In a picture that is flipped or cropped anew, everything seems to have moved."""
        if self._view not in (None, view):
            self._watcher, self._aim = None, rig.Aim()
            self._moved()
        self._view = view

    def _moved(self) -> None:
        self.reader.pose.forget()
        self._moves += 1

    def _watch(self, frame: Frame, order: Order) -> None:
        before, self._obeyed = self._obeyed, order
        if not self._watcher:
            self._watcher, self._previewer = Watcher(order.request, self.reader), Previewer()
        elif order != before:
            self._watcher.expect(order.request)
        self.reader.v_means = V_MEANS[self.settings.v]
        readings = self._watcher.feed(frame.image, frame.t)
        self.state = self._watcher.state
        self.preview = self._previewer.look(frame.image, frame.t, self.state, self._watcher.taken, order.request.kind)
        for reading in readings:
            self._inbox.put(Observation(reading, order, frame.t, self._moves))
        if readings and self.is_film and self._thread.is_alive():
            self._await_the_game()

    def _await_the_game(self) -> None:
        """Until what was seen has been acted on, so that the next frame gets the next order on any machine."""
        caught_up = threading.Event()
        self._inbox.put(Callback(caught_up.set))
        while not (caught_up.wait(NAP) or self._stopping.is_set()):
            self._pulse = True

    def _upkeep(self, source: Source, frame: Frame) -> None:
        t, in_play = frame.t, self.order.request.count and self.state is not WatchState.MOVING
        if self._focuser and in_play and abs(t - self._focus_checked) > CHECK_EVERY:
            self._focus_checked = t
            self._focuser.look(frame.image, t)
            if self.focus is Focus.SEARCHING:
                self._inbox.put(Notice(phrase("The camera is focusing. Wait for Ready, then throw or lay.")))
        at_rest = self.state in (WatchState.READY, WatchState.DARK)
        if at_rest and abs(t - self._checked) > CHECK_EVERY and self.frame is not None:
            self._checked = t
            self._taught.prepare(self.order.request.kind)
            source.settle()
            if abs(t - self._pose_saved_at) > SAVE_EVERY:
                self._save_pose()
            if self._aim.knocked(self.frame):
                self._moved()
                self._inbox.put(Notice(phrase("The camera has been knocked. Check its aim: Menu, then Camera.")))

    def _close(self) -> None:
        source, self._source, self._watcher, self.frame = self._source, None, None, None
        self._focuser = self.preview = None
        self._save_pose()
        if source:
            source.close()
