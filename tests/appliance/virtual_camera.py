"""Our adapter against the real Picamera2: open, capture, busy, stall and reopen. check-camera.sh runs this."""

import mmap
import os
import sys
import time
from pathlib import Path
from unittest.mock import MagicMock

import cv2
import numpy as np

FRAMES = Path("/tmp/frames")
FRAMES.mkdir(exist_ok=True)
cv2.imwrite(str(FRAMES / "0.jpg"), np.full((480, 640, 3), (20, 20, 220), np.uint8))
CONFIG = Path("/usr/share/libcamera/pipeline/virtual/virtual.yaml")
CONFIG.parent.mkdir(parents=True, exist_ok=True)
CONFIG.write_text(f"""%YAML 1.1
---
"Virtual0":
  supported_formats:
  - width: 640
    height: 480
    frame_rates:
    - 30
  frames:
    path: "{FRAMES}/"
""")
for name in (
    "kms",
    "pykms",
    "prctl",
    "simplejpeg",
    "pidng",
    "pidng.camdefs",
    "pidng.core",
):  # previews and saving files, unused here
    sys.modules[name] = MagicMock()

import libcamera  # noqa: E402
import picamera2  # noqa: E402
from picamera2.allocators.allocator import Allocator  # noqa: E402

from hardware.picamera import PiCamera  # noqa: E402
from hardware.source import CameraError  # noqa: E402


class Mapped:
    def __init__(self, allocator, buffer, write):
        self.planes = buffer.planes

    def __enter__(self):
        return mmap.mmap(self.planes[0].fd, sum(plane.length for plane in self.planes))

    def __exit__(self, *error):
        pass


class InMemory(Allocator):
    """There is no DMA heap here, and the virtual camera fills two planes."""

    def __init__(self):
        self.sync, self.made = Mapped, {}

    def allocate(self, configuration, use):
        for stream in configuration:
            luma = stream.size.width * stream.size.height
            self.made[stream.stream] = [self.buffer(luma) for _ in range(stream.buffer_count)]

    def buffer(self, luma):
        file, planes = os.memfd_create("frame"), [libcamera.FrameBuffer.Plane(), libcamera.FrameBuffer.Plane()]
        os.ftruncate(file, luma * 3 // 2)
        for plane, offset, length in zip(planes, (0, luma), (luma, luma // 2), strict=True):
            plane.fd, plane.offset, plane.length = file, offset, length
        return libcamera.FrameBuffer(planes)

    def buffers(self, stream):
        return self.made[stream]


class AlwaysSuccess:
    """The virtual camera leaves a buffer's status unset."""

    def __init__(self, metadata):
        self.planes, self.status = metadata.planes, libcamera.FrameMetadata.Status.Success
        self.sequence, self.timestamp = metadata.sequence, metadata.timestamp


real_metadata = libcamera.FrameBuffer.metadata
libcamera.FrameBuffer.metadata = property(lambda buffer: AlwaysSuccess(real_metadata.__get__(buffer)))
picamera2.picamera2.DmaAllocator = InMemory
picamera2.Picamera2._get_raw_modes = lambda self: [{"format": "NV12", "size": (640, 480)}]
picamera2.Picamera2.sensor_modes = [{"format": "NV12"}]  # it has no raw stream to ask


def refused(action):
    try:
        action()
    except CameraError as error:
        return str(error)
    raise AssertionError("it was not refused")


camera = PiCamera(640, 50)
frames = [camera.read() for _ in range(30)]
blue, green, red = frames[-1].image.mean((0, 1))
assert frames[-1].image.shape == (480, 640, 3) and red > 180 > 60 > blue, (blue, green, red)
print("captures, and red stays red")

assert "busy" in refused(lambda: PiCamera(640, 50))
assert camera.read().t > frames[-1].t
print("a second opening is told that the camera is busy")

camera._camera.camera.__class__.queue_request, queue = (
    lambda *request: None,
    camera._camera.camera.__class__.queue_request,
)
assert "stopped" in refused(lambda: [camera.read() for _ in range(10)])
started = time.monotonic()
camera.close()
assert time.monotonic() - started < 1
print("a stall is reported, and closing does not hang")

libcamera.Camera.queue_request = queue
camera = PiCamera(640, 50)
assert camera.read().image.shape == (480, 640, 3)
camera.close()
print("The camera opens again. All passed.")
