"""A USB webcam."""

import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

import cv2

from hardware.source import STALL, STOP_THE_SERVICE, CameraError, CameraFault, Focus, Frame

SETTLING = 45  # frames that automatic focus and white balance are given. Left alone, they would hunt at every hand
AFTER_FAILURE = 0.02  # seconds between failed reads


class Webcam:
    """A thread drains the driver's queue, so that a slow reader gets the newest frame and never an old throw."""

    def __init__(
        self,
        device: int | str,
        size: tuple[int, int],
        capture: Callable[[int | str, int], cv2.VideoCapture] = cv2.VideoCapture,
    ) -> None:
        os.environ.setdefault("OPENCV_VIDEOIO_V4L_SELECT_TIMEOUT", "2")
        self._name = f"webcam {device}"
        self._capture = capture(device, cv2.CAP_V4L2 if sys.platform == "linux" else cv2.CAP_ANY)
        if not self._capture.isOpened():
            self._capture.release()
            raise CameraError(f"{self._name} is unplugged or busy. {STOP_THE_SERVICE}", CameraFault.MISSING)
        self._capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        self.focus = Focus.FOLLOWING if self._switch_to_automatic() else Focus.BY_HAND
        self._asked_to_focus, self._unsettled = False, SETTLING
        self._newest: Frame | None = None
        self._arrived, self._stopped, self._frames = threading.Condition(), False, 0
        self._thread = threading.Thread(target=self._drain, name="webcam", daemon=True)
        self._thread.start()

    def _switch_to_automatic(self) -> bool:
        """A webcam keeps its controls after it is closed, even by a crash. Returns whether it can focus itself."""
        self._capture.set(cv2.CAP_PROP_AUTO_WB, 1)
        self._hunting = bool(self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 1))
        return self._hunting

    def _steer(self) -> None:
        """Called once a frame, on the thread that owns the device."""
        if self._asked_to_focus:
            self._asked_to_focus, self._unsettled = False, SETTLING
            self._switch_to_automatic()
        elif self._unsettled:
            self._unsettled -= 1
            if not self._unsettled:
                self._capture.set(cv2.CAP_PROP_AUTO_WB, 0)
                if self.focus is Focus.SEARCHING:
                    self.focus = Focus.LOCKED
        if self.focus is Focus.LOCKED and self._hunting:
            self._hunting = False
            self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)

    def _drain(self) -> None:
        started = last = time.monotonic()
        try:
            while not self._stopped:
                image = None
                with suppress(cv2.error):  # a torn MJPG frame can raise
                    image = self._capture.read()[1]
                if image is None:
                    if time.monotonic() - last > self._patience:
                        break
                    time.sleep(AFTER_FAILURE)
                    continue
                last = time.monotonic()
                self._frames += 1
                self._steer()
                with self._arrived:
                    self._newest = Frame(image, last - started)
                    self._arrived.notify()
        finally:
            self._switch_to_automatic()
            self._capture.release()
            with self._arrived:
                self._stopped = True
                self._arrived.notify()

    @property
    def _patience(self) -> float:
        return STALL if self._frames else 3 * STALL

    def read(self) -> Frame:
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest or self._stopped, self._patience)
            frame, self._newest = self._newest, None
        if frame is None:
            raise CameraError(f"{self._name} has stopped sending pictures: check its cable.", CameraFault.STALLED)
        return frame

    def refocus(self) -> None:
        if self.focus not in (Focus.BY_HAND, Focus.SEARCHING):
            self.focus, self._asked_to_focus = Focus.SEARCHING, True

    def hold_focus(self) -> None:
        if self.focus is Focus.FOLLOWING:
            self.focus = Focus.LOCKED

    def settle(self) -> None:
        """Exposure stays automatic, since webcams do not report the value that they chose."""

    def close(self) -> None:
        self._stopped = True
        self._thread.join(0.5)
