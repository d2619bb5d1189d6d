"""Stands in for Raspberry Pi's library, which Debian lacks: a camera that shows a film, as far as boot.py lets it.

/srv/reel holds a film's name and the frame at which to pause. The film is chosen when the camera is opened.
While /run/camera-hangs exists, a capture never returns.
"""

import time
from pathlib import Path
from types import SimpleNamespace

import cv2

REEL, HANG = Path("/srv/reel"), Path("/run/camera-hangs")
PAUSED = 0.5  # seconds between copies of the last frame, to spare the emulator


class Picamera2:
    sensor_modes, camera_controls = [], {}

    @staticmethod
    def global_camera_info():
        return [{"Id": "/base/film"}]

    def __init__(self, number):
        self._film = cv2.VideoCapture(f"/src/fixtures/films/{REEL.read_text().split()[0]}.mp4", cv2.CAP_FFMPEG)
        self._image, self._shown, self._sent = self._film.read()[1], 0, 0

    def create_video_configuration(self, **configuration):
        return configuration

    def configure(self, configuration):
        self.camera_configuration = lambda: configuration

    def capture_request(self, wait):
        while HANG.exists():
            time.sleep(1000)
        if self._shown < int(REEL.read_text().split()[1]):
            self._image, self._shown = self._film.read()[1], self._shown + 1
        else:
            time.sleep(PAUSED)
        self._sent += 1
        metadata = {"SensorTimestamp": round(self._sent / self._film.get(cv2.CAP_PROP_FPS) * 1e9)}
        return SimpleNamespace(
            make_array=lambda stream: self._image.copy(), get_metadata=lambda: metadata, release=lambda: None
        )

    def set_controls(self, controls):
        assert not controls

    def start(self, show_preview):
        assert not show_preview

    def cancel_all_and_flush(self):
        pass

    def close(self):
        self._film.release()
