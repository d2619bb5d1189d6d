"""A USB webcam."""

import os
import sys
import threading
import time
from collections.abc import Callable

import cv2

from hardware.source import CameraError, Frame

STALL = 2.0
BUSY = "If the potboy service is running, it has the camera: stop it with `sudo systemctl stop potboy`."


class Webcam:
    """A thread drains the driver's queue, so that a slow reader gets the newest frame and never an old throw."""

    live = True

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
            raise CameraError(f"{self._name} is unplugged or busy. {BUSY}")
        self._capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        self._capture.set(cv2.CAP_PROP_FRAME_WIDTH, size[0])
        self._capture.set(cv2.CAP_PROP_FRAME_HEIGHT, size[1])
        self._newest: Frame | None = None
        self._arrived, self._stopped, self._frames = threading.Condition(), False, 0
        self._thread = threading.Thread(target=self._drain, name="webcam", daemon=True)
        self._thread.start()

    def _drain(self) -> None:
        started = time.monotonic()
        try:
            while not self._stopped:
                ok, image = self._capture.read()
                if not ok:
                    break
                self._frames += 1
                if self._frames == 45:  # by now they have settled, and left alone they would hunt at every hand
                    self._capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
                    self._capture.set(cv2.CAP_PROP_AUTO_WB, 0)
                with self._arrived:
                    self._newest = Frame(image, time.monotonic() - started)
                    self._arrived.notify()
        finally:
            self._capture.release()
            with self._arrived:
                self._stopped = True
                self._arrived.notify()

    def read(self) -> Frame:
        with self._arrived:
            self._arrived.wait_for(lambda: self._newest or self._stopped, STALL if self._frames else 3 * STALL)
            frame, self._newest = self._newest, None
        if frame is None:
            raise CameraError(f"{self._name} has stopped sending pictures: check its cable.")
        return frame

    def settle(self) -> None:
        """Exposure stays automatic, since webcams do not report the value that they chose."""

    def close(self) -> None:
        self._stopped = True
        self._thread.join(0.5)
