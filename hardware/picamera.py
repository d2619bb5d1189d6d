"""The Raspberry Pi's own camera, through picamera2."""

import importlib
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import cv2

from hardware.source import STALL, STOP_THE_SERVICE, CameraError, CameraFault, Focus, Frame

FRAME_RATE = 20
SETTLING = 20  # frames of automatic exposure before it is locked
FOCUSING = 80  # frames that autofocus may take
CONTROL_LAG = 10  # frames within which a control has taken effect
SENSOR_LINE = 100  # µs, at most. libcamera rounds an exposure down to whole lines
DRIFT = 1.6  # the change in brightness after which exposure is set afresh
MANUAL, ON_TRIGGER, CONTINUOUS = range(3)  # libcamera's AfMode
SCANNING, FOCUSED = 1, 2  # its AfState
START = 0  # its AfTrigger
Mode = dict[str, Any]


def library() -> Any:
    try:
        return importlib.import_module("picamera2")
    except ValueError as error:
        raise CameraError(
            "picamera2 clashes with this numpy: pip has put numpy 2 over the system's. "
            "Run Potboy's installer again, which uses only apt's libraries.",
            CameraFault.CLASH,
        ) from error
    except ImportError as error:
        raise CameraError(
            "picamera2 is not installed: `sudo apt install python3-picamera2`.", CameraFault.NO_LIBRARY
        ) from error


def full_view_mode(modes: list[Mode], width: int) -> Mode:
    """The smallest mode that sees the whole sensor and is at least this wide."""

    def seen(mode: Mode) -> int:
        return int(mode["crop_limits"][2] * mode["crop_limits"][3])

    whole = [mode for mode in modes if seen(mode) >= 0.97 * max(map(seen, modes))]
    wide = [mode for mode in whole if mode["size"][0] >= width] or [max(whole, key=lambda mode: mode["size"][0])]
    return min(wide, key=lambda mode: (mode["size"][0], -mode["bit_depth"]))


class PiCamera:
    def __init__(self, width: int, mains: int, picamera2: Callable[[], Any] = library) -> None:
        opener = picamera2().Picamera2
        own = [number for number, info in enumerate(opener.global_camera_info()) if "/usb" not in info["Id"]]
        if not own:
            raise CameraError("No Pi camera is connected: switch off and reseat its ribbon cable.", CameraFault.MISSING)
        try:
            self._camera = opener(own[0])
        except (RuntimeError, IndexError) as error:
            raise CameraError(f"The camera is busy. {STOP_THE_SERVICE}", CameraFault.BUSY) from error
        self._period = round(1e6 / (2 * mains))
        self._started: float | None = None
        self._brightness = self._locked_at = 0.0
        self.focus = Focus.FOLLOWING if "AfMode" in self._camera.camera_controls else Focus.BY_HAND
        self._sharp_at: float | None = None  # the lens's position at the last focusing that worked
        self._lens_at: float | None = None
        self._searched, self._scanned = 0, False
        try:
            self._start(width)
        except Exception as error:  # whatever libcamera raises, the camera must not stay held
            self.close()
            raise CameraError(f"The camera would not start: {error}", CameraFault.WOULD_NOT_START) from error

    def _start(self, width: int) -> None:
        camera = self._camera
        modes = [mode for mode in camera.sensor_modes if "crop_limits" in mode]  # first: reading them reconfigures it
        shape, sensor = (4, 3), {}
        if modes:
            mode = full_view_mode(modes, width)
            shape, sensor = mode["size"], {"output_size": mode["size"], "bit_depth": mode["bit_depth"]}
        main = {"size": (width, round(width * shape[1] / shape[0] / 2) * 2), "format": "RGB888"}  # B, G, R in memory
        camera.configure(camera.create_video_configuration(main=main, sensor=sensor, buffer_count=3))
        self._main = camera.camera_configuration()["main"]
        self._set(FrameDurationLimits=(10**6 // FRAME_RATE,) * 2, AfMode=CONTINUOUS)
        self._unlock()
        camera.start(show_preview=False)

    def _set(self, **controls: Any) -> None:
        self._camera.set_controls(
            {name: value for name, value in controls.items() if name in self._camera.camera_controls}
        )

    def _unlock(self) -> None:
        self._settling = 1
        # picamera2 takes a zero exposure or gain to mean automatic.
        self._set(
            AeEnable=True,
            AwbEnable=True,
            ExposureTime=0,
            AnalogueGain=0,
            AeFlickerMode=1,
            AeFlickerPeriod=self._period,
        )

    def _lock(self, metadata: dict[str, Any]) -> None:
        self._settling, self._locked_at = 0, self._brightness
        if "ExposureTime" in metadata:
            chosen = metadata["ExposureTime"]
            # A whole number of flickers, unless the light is so bright that one would overexpose.
            exposure = (chosen + SENSOR_LINE) // self._period * self._period or chosen
            self._set(ExposureTime=exposure, AnalogueGain=metadata["AnalogueGain"] * chosen / exposure)
        if "ColourGains" in metadata:
            self._set(AwbEnable=False, ColourGains=metadata["ColourGains"])

    def refocus(self) -> None:
        if self.focus not in (Focus.BY_HAND, Focus.SEARCHING):
            self.focus, self._searched, self._scanned = Focus.SEARCHING, 0, False
            self._set(AfMode=ON_TRIGGER, AfTrigger=START)

    def hold_focus(self) -> None:
        if self.focus in (Focus.FOLLOWING, Focus.FAILED) and self._lens_at is not None:
            self.focus, self._sharp_at = Focus.LOCKED, self._lens_at
            self._set(AfMode=MANUAL, LensPosition=self._sharp_at)

    def _follow_search(self, metadata: dict[str, Any]) -> None:
        state = metadata.get("AfState")
        self._searched += 1
        self._scanned |= state == SCANNING
        # Until the scan shows, frames still carry the state from before it.
        if self._searched < (FOCUSING if state == SCANNING else 0 if self._scanned else CONTROL_LAG):
            return
        if state == FOCUSED:
            self.focus, self._sharp_at = Focus.LOCKED, self._lens_at
        else:
            self.focus = Focus.FAILED
        if self._sharp_at is None:
            self._set(AfMode=CONTINUOUS)
        else:
            self._set(AfMode=MANUAL, LensPosition=self._sharp_at)

    def read(self) -> Frame:
        try:
            request = self._camera.capture_request(wait=STALL)
        except Exception as error:  # its TimeoutError is not the built-in one in every version
            raise CameraError(
                "The camera has stopped sending pictures: check its ribbon cable.", CameraFault.STALLED
            ) from error
        try:
            image, metadata = request.make_array("main"), request.get_metadata()
        finally:
            request.release()
        if image.ndim == 2:  # the format was adjusted to YUV
            code = cv2.COLOR_YUV2BGR_NV12 if self._main["format"] == "NV12" else cv2.COLOR_YUV2BGR_I420
            image = cv2.cvtColor(image, code)[:, : self._main["size"][0]]
        self._brightness = float(image[::16, ::16].mean()) + 2
        if self._settling:
            self._settling += 1
            if self._settling > SETTLING:
                self._lock(metadata)
        self._lens_at = metadata.get("LensPosition")
        if self.focus is Focus.SEARCHING:
            self._follow_search(metadata)
        # The time of the exposure, which a busy reader does not blur.
        t = metadata["SensorTimestamp"] / 1e9 if "SensorTimestamp" in metadata else time.monotonic()
        self._started = t if self._started is None else self._started
        return Frame(image, t - self._started)

    def settle(self) -> None:
        if not self._settling and not 1 / DRIFT < self._brightness / self._locked_at < DRIFT:
            self._unlock()

    def close(self) -> None:
        # After a stall, stopping waits for ever on the queued capture unless that is cancelled first.
        with suppress(Exception):
            self._camera.cancel_all_and_flush()
        with suppress(Exception):
            self._camera.close()
