"""The camera's side of the table: frames go through the watcher, and readings into a queue."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from queue import SimpleQueue

from hardware.source import CameraError, Frame, Source
from vision import rig
from vision.detect.reader import Reader
from vision.detect.taught import Taught
from vision.labels import Array
from vision.reading import Reading, Request
from vision.watch import Watcher

RETRY = 3.0  # seconds between attempts to open a camera
CHECK_EVERY = 2.0  # seconds between looks at the light and the aim, while the table is at rest
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Seen:
    reading: Reading
    tag: int  # of the question that stood when its frame arrived


@dataclass(frozen=True)
class Orders:
    want: Request = field(default_factory=lambda: Request("d6", 0))
    tag: int = 0
    area: rig.Area = (0, 0, 1, 1)


class Eye:
    """Runs on its own thread after `start`, or a frame at a time by `step`. The table only sets `orders`."""

    def __init__(self, open_source: Callable[[], Source] | None, taught: Taught) -> None:
        self._open, self._taught = open_source, taught
        self.events: SimpleQueue[Seen | str] = SimpleQueue()  # readings, and things to tell the players
        self.orders = Orders()
        self.state = "starting" if open_source else "no camera"
        self.frame: Array | None = None
        self.tap: Callable[[Frame, Orders, bool], Frame] | None = None  # sees, and may replace, each frame
        self._source: Source | None = None
        self._watcher: Watcher | None = None
        self._obeyed, self._fault = self.orders, ""
        self._aim, self._checked = rig.Aim(), 0.0
        self._stopping, self._thread = threading.Event(), threading.Thread(target=self._run, name="eye", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Waits only briefly: a stalled camera must not hold up the exit."""
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join(1.5)
        else:
            self._close()

    def _run(self) -> None:
        while self._open and not self._stopping.is_set():
            if not self.step():
                self._stopping.wait(RETRY)
        self._close()

    def step(self) -> bool:
        """Takes one frame. False when there was none to take."""
        if self._open is None:
            return False
        try:
            self._source = self._source or self._open()
            frame = self._source.read()
            if frame is None:
                self._open, self.state = None, "film ended"
                return False
            self._fault, self.frame, orders = "", frame.image, self.orders
            frame = Frame(rig.playing_area(frame.image, orders.area), frame.t)
            self.watch(self.tap(frame, orders, self._watcher is None) if self.tap else frame, orders)
            self._upkeep(self._source, frame.t)
            return True
        except Exception as error:  # nothing that a camera or a frame can do may end the night
            if str(error) != self._fault:
                log.error("camera: %s", error, exc_info=not isinstance(error, CameraError))
                self.events.put(f"{error} Enter throws and cards by hand.")
            self._fault, self.state = str(error), "no camera"
            self._close()
            return False

    def watch(self, frame: Frame, orders: Orders, afresh: bool = False) -> None:
        before, self._obeyed = self._obeyed, orders
        if afresh or not self._watcher:
            self._watcher = Watcher(orders.want, Reader(self._taught))
        elif orders != before:
            self._watcher.expect(orders.want)
        readings = self._watcher.feed(frame.image, frame.t)
        self.state = self._watcher.state.value
        for reading in readings:
            self.events.put(Seen(reading, orders.tag))

    def _upkeep(self, source: Source, t: float) -> None:
        if self.state in ("ready", "too dark") and abs(t - self._checked) > CHECK_EVERY and self.frame is not None:
            self._checked = t
            self._taught.prepare(self.orders.want.kind)
            source.settle()
            if self._aim.knocked(self.frame):
                self.events.put("The camera has been knocked. Check its aim: Menu, then Camera.")

    def _close(self) -> None:
        source, self._source, self._watcher, self.frame = self._source, None, None, None
        if source:
            source.close()
