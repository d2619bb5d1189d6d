"""The camera's thread: frames go through the watcher, and what it sees goes into the inbox. Every network runs here."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from games.words import phrase
from hardware.source import CameraError, Frame, Source
from potboy.errors import PotboyError
from potboy.inbox import Callback, CameraState, Inbox, Notice, Observation, Order
from vision import rig
from vision.detect.reader import Reader
from vision.detect.taught import Taught
from vision.labels import Array
from vision.watch import Watcher, WatchState

RETRY = 3.0  # seconds between attempts to open a camera
CHECK_EVERY = 2.0  # seconds between looks at the light and the aim, while the table is at rest
NAP = 0.05  # seconds between looks at whether to stop, while there is nothing to do
T = TypeVar("T")
log = logging.getLogger(__name__)


class CameraWorker:
    """Runs on its own thread after `start`, or a frame at a time by `step`. The panel sets `order`, and reads the rest.

    A source that is not `live` is a film. It is never opened twice, and never runs ahead of the game.
    """

    def __init__(
        self, open_source: Callable[[], Source] | None, taught: Taught, inbox: Inbox, live: bool = True
    ) -> None:
        self.open_source, self._taught, self._inbox, self._live = open_source, taught, inbox, live
        self.order = Order()
        self.state: CameraState | WatchState = CameraState.STARTING if open_source else CameraState.ABSENT
        self.frame: Array | None = None
        self.tap: Callable[[Frame, Order, bool], Frame] | None = None  # sees, and may replace, each frame
        self._source: Source | None = None
        self._watcher: Watcher | None = None
        self._obeyed, self._failing = self.order, False
        self._aim, self._checked = rig.Aim(), 0.0
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Waits only briefly: a stalled camera must not hold up the exit."""
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(1.5)
        else:
            self._close()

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
        self._close()

    def _rest(self, seconds: float) -> None:
        for _ in range(round(seconds / NAP)):
            if self._stopping.wait(NAP):
                return
            self._do_jobs()

    def _do_jobs(self) -> None:
        with suppress(Empty):
            while True:
                self._jobs.get_nowait()()

    def step(self) -> bool:
        """Takes one frame. False when there was none to take."""
        self._do_jobs()
        if self.open_source is None:
            return False
        try:
            self._source = self._source or self.open_source()
            frame = self._source.read()
            if frame is None:
                self.open_source, self.state = None, CameraState.ENDED
                return False
            self._failing, self.frame, order = False, frame.image, self.order
            frame = Frame(rig.playing_area(frame.image, order.area), frame.t)
            self._watch(self.tap(frame, order, self._watcher is None) if self.tap else frame, order)
            self._upkeep(self._source, frame.t)
            return True
        except Exception as error:  # nothing that a camera or a frame can do may end the night
            self._fail(error)
            return False

    def _fail(self, error: Exception) -> None:
        if not self._failing:
            log.error("camera: %s", error, exc_info=not isinstance(error, PotboyError))
            why = str(error) if isinstance(error, CameraError) else f"{error}."
            self._inbox.put(Notice(phrase("{why} Enter throws and cards by hand.", why=why)))
        self._failing = True
        self._close()
        if self._live:
            self.state = CameraState.ABSENT
        else:  # from its start again, a film would charge the same throws again
            self.open_source, self.state = None, CameraState.ENDED

    def _watch(self, frame: Frame, order: Order) -> None:
        before, self._obeyed = self._obeyed, order
        if not self._watcher:
            self._watcher = Watcher(order.request, Reader(self._taught))
        elif order != before:
            self._watcher.expect(order.request)
        readings = self._watcher.feed(frame.image, frame.t)
        self.state = self._watcher.state
        for reading in readings:
            self._inbox.put(Observation(reading, order, frame.t))
        if readings and not self._live and self._thread.is_alive():
            self._await_the_game()

    def _await_the_game(self) -> None:
        """Until what was seen has been acted on, so that the next frame gets the next order on any machine."""
        caught_up = threading.Event()
        self._inbox.put(Callback(caught_up.set))
        while not (caught_up.wait(NAP) or self._stopping.is_set()):
            pass

    def _upkeep(self, source: Source, t: float) -> None:
        at_rest = self.state in (WatchState.READY, WatchState.DARK)
        if at_rest and abs(t - self._checked) > CHECK_EVERY and self.frame is not None:
            self._checked = t
            self._taught.prepare(self.order.request.kind)
            source.settle()
            if self._aim.knocked(self.frame):
                self._inbox.put(Notice(phrase("The camera has been knocked. Check its aim: Menu, then Camera.")))

    def _close(self) -> None:
        source, self._source, self._watcher, self.frame = self._source, None, None, None
        if source:
            source.close()
