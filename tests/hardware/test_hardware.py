"""The faults that Pi projects meet, against fakes that behave as the real libraries do."""

import os
import queue
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from support.helpers import BURN, ROOT, SPLIT, STICK, TWIST, Bench, environment

from hardware import cameras, picamera, pins, speakers, system, webcam
from hardware.buttons import Presses
from hardware.picamera import PiCamera
from hardware.source import CameraError, CameraFault, Focus
from hardware.webcam import Webcam
from potboy.camera import simulated_camera
from vision import images, rig

AF_SCANNING, AF_FOCUSED, AF_FAILED = 1, 2, 3
RED = np.full((48, 64, 3), (0, 0, 255), np.uint8)


def modes(*rows):
    return [{"size": size, "bit_depth": depth, "crop_limits": (0, 0, *seen)} for size, depth, seen in rows]


V2 = modes(
    ((640, 480), 10, (1280, 960)),
    ((1640, 1232), 8, (3280, 2464)),
    ((1640, 1232), 10, (3280, 2464)),
    ((1920, 1080), 10, (1920, 1080)),
    ((3280, 2464), 10, (3280, 2464)),
)
V3 = modes(((1536, 864), 10, (3072, 1728)), ((2304, 1296), 10, (4608, 2592)), ((4608, 2592), 10, (4608, 2592)))
HQ = modes(
    ((1332, 990), 10, (2664, 1980)),
    ((2028, 1080), 12, (4056, 2160)),
    ((2028, 1520), 12, (4056, 3040)),
    ((4056, 3040), 12, (4056, 3040)),
)


class FakePicamera2:
    def __init__(self, sensor_modes=V2, cameras=({"Id": "/base/soc/i2c0/imx219"},), busy=False):
        self.sensor_modes, self.cameras, self.busy = sensor_modes, cameras, busy
        names = [
            "AeEnable",
            "AwbEnable",
            "ExposureTime",
            "AnalogueGain",
            "ColourGains",
            "AeFlickerMode",
            "AeFlickerPeriod",
        ]
        self.camera_controls = dict.fromkeys(names + ["AfMode", "AfTrigger", "LensPosition"] * (sensor_modes is V3))
        self.controls, self.calls, self.stalled, self.unreleased, self.image = {}, [], False, 0, RED
        self.Picamera2, self.exposure, self.lens = self, 27000, []

    def __call__(self, number=None):
        if number is not None and self.busy:
            raise RuntimeError("Camera __init__ sequence did not complete.")
        return self

    def global_camera_info(self):
        return self.cameras

    def create_video_configuration(self, **configuration):
        return configuration

    def configure(self, configuration):
        self.configuration = configuration

    def camera_configuration(self):
        return self.configuration

    def set_controls(self, controls):
        if set(controls) - set(self.camera_controls):
            raise RuntimeError("Control is not advertised by libcamera")
        self.controls |= controls

    def start(self, show_preview):
        assert not show_preview

    def capture_request(self, wait):
        if self.stalled:
            raise TimeoutError
        self.unreleased += 1
        image = self.image if self.configuration["main"]["format"] == "RGB888" else self.image[..., ::-1]
        metadata = {"ExposureTime": self.exposure, "AnalogueGain": 2.0, "ColourGains": (1.5, 2.5)}
        metadata["AfState"], metadata["LensPosition"] = self.lens.pop(0) if self.lens else (AF_FOCUSED, 1.0)
        return SimpleNamespace(make_array=lambda name: image, get_metadata=lambda: metadata, release=self.release)

    def release(self):
        self.unreleased -= 1

    def cancel_all_and_flush(self):
        self.calls.append("flush")

    def close(self):
        self.calls.append("close")


@pytest.mark.parametrize(
    ("listed", "sensor", "main"),
    [
        (V2, ((1640, 1232), 10), (1280, 962)),
        (V3, ((2304, 1296), 10), (1280, 720)),
        (HQ, ((2028, 1520), 12), (1280, 960)),
    ],
)
def test_each_camera_module_gets_its_full_view_and_red_stays_red(listed, sensor, main):
    fake = FakePicamera2(listed)
    assert tuple(PiCamera(1280, 50, fake).read().image[0, 0]) == (0, 0, 255) and fake.unreleased == 0
    assert tuple(fake.configuration["sensor"].values()) == sensor and fake.configuration["main"]["size"] == main


@pytest.mark.parametrize(("listed", "mains", "exposure"), [(V2, 50, 20000), (V3, 60, 24999)])
def test_exposure_locks_to_whole_flickers_and_settles_again_when_the_light_changes(listed, mains, exposure):
    fake = FakePicamera2(listed)
    camera = PiCamera(1280, mains, fake)
    for _ in range(25):
        camera.read()
    camera.settle()
    assert fake.controls["ExposureTime"] == exposure and fake.controls["AnalogueGain"] == pytest.approx(
        54000 / exposure
    )
    assert fake.controls["AwbEnable"] is False
    fake.image = RED // 4
    camera.read()
    assert fake.controls["ExposureTime"] == exposure
    camera.settle()
    assert fake.controls["ExposureTime"] == 0 and fake.controls["AwbEnable"]


def read(camera, frames):
    return [camera.read() for _ in range(frames)]


@pytest.mark.parametrize(
    ("mains", "chosen", "locked"),
    [(50, 19994, 20000), (50, 9981, 10000), (60, 16651, 16666), (50, 19500, 10000), (50, 4000, 4000)],
)
def test_an_exposure_rounded_down_to_sensor_lines_keeps_its_flickers(mains, chosen, locked):
    fake = FakePicamera2()
    fake.exposure = chosen
    read(PiCamera(1280, mains, fake), 25)
    assert fake.controls["ExposureTime"] == locked
    assert fake.controls["AnalogueGain"] == pytest.approx(2 * chosen / locked)


def test_module_3_locks_its_focus_only_when_asked_and_only_where_it_found_it():
    fake = FakePicamera2(V3)
    camera = PiCamera(1280, 50, fake)
    read(camera, 200)
    assert camera.focus is Focus.FOLLOWING and fake.controls["AfMode"] == picamera.CONTINUOUS

    def search(outcome, position):
        camera.refocus()
        assert fake.controls["AfMode"] == picamera.ON_TRIGGER and fake.controls.pop("AfTrigger") == picamera.START
        fake.lens = [(AF_FOCUSED, 1.0)] * 4 + [(AF_SCANNING, 9.0)] * 20 + [(outcome, position)] * 99
        read(camera, 99)
        return camera.focus, fake.controls["AfMode"], fake.controls.get("LensPosition")

    assert search(AF_FAILED, 0.0) == (Focus.FAILED, picamera.CONTINUOUS, None)
    assert search(AF_FOCUSED, 2.5) == (Focus.LOCKED, picamera.MANUAL, 2.5)
    assert search(AF_FAILED, 0.0) == search(AF_SCANNING, 7.0) == (Focus.FAILED, picamera.MANUAL, 2.5)
    fake.image = RED // 4
    camera.read()
    camera.settle()
    assert fake.controls["ExposureTime"] == 0 and fake.controls["AfMode"] == picamera.MANUAL


def test_a_lens_with_no_motor_says_so():
    camera = PiCamera(1280, 50, FakePicamera2(V2))
    camera.refocus()
    assert camera.focus is Focus.BY_HAND


@pytest.mark.parametrize(("busy", "fault"), [(True, CameraFault.BUSY), (False, None)])
def test_a_webcam_stands_in_for_a_missing_pi_camera_but_not_for_a_busy_one(busy, fault, monkeypatch):
    fake = FakePicamera2(busy=True) if busy else FakePicamera2(cameras=[])
    monkeypatch.setattr(cameras, "PiCamera", lambda width, mains: PiCamera(width, mains, fake))
    monkeypatch.setattr(cameras.Path, "glob", lambda *pattern: ["usb-video-index0"])
    monkeypatch.setattr(cameras, "Webcam", lambda device, size: None)
    try:
        assert cameras.open_source("auto", images.load) is fault
    except CameraError as error:
        assert error.fault is fault


@pytest.mark.parametrize(
    ("fake", "cause"),
    [
        (FakePicamera2(cameras=[]), "No Pi camera"),
        (FakePicamera2(cameras=[{"Id": "/base/usb@0"}]), "No Pi camera"),
        (FakePicamera2(busy=True), "systemctl stop potboy"),
    ],
)
def test_a_missing_or_busy_camera_is_explained(fake, cause):
    with pytest.raises(CameraError, match=cause):
        PiCamera(1280, 50, fake)


def test_a_camera_that_fails_to_start_is_closed():
    fake = FakePicamera2()
    fake.configure = None
    with pytest.raises(CameraError, match="would not start"):
        PiCamera(1280, 50, fake)
    assert fake.calls == ["flush", "close"]


def test_the_numpy_clash_is_named(tmp_path, monkeypatch):
    (tmp_path / "picamera2.py").write_text("raise ValueError('numpy.dtype size changed')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CameraError, match="clashes with this numpy"):
        picamera.library()


def test_a_stalled_camera_shows_play_goes_on_and_it_returns_by_itself():
    fake = FakePicamera2()
    with Bench() as bench:
        bench.begin("dreidel").camera.stop()
        bench.camera.open_source = lambda: PiCamera(1280, 50, fake)
        fake.stalled = True
        bench.wait(0.1)
        assert (
            "stopped sending" in bench.screen()
            and bench.page.camera == "No camera"
            and fake.calls[:2] == ["flush", "close"]
        )
        bench.press(SPLIT, STICK)
        assert bench.night.in_round
        fake.stalled = False
        bench.wait(0.5)
        assert bench.page.camera in ("Moving", "Ready")


@pytest.mark.slow
def test_systemd_hears_from_the_main_loop_and_sigterm_ends_it_during_a_stall():
    code = (
        "import sys, time; from hardware import cameras; from potboy import cli; "
        "cameras.open_source = lambda *a: time.sleep(600); sys.exit(cli.main([]))"
    )
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"{folder}/notify")
        systemd.settimeout(60)
        with subprocess.Popen(
            [sys.executable, "-c", code], cwd="/", env=environment(NOTIFY_SOCKET=f"{folder}/notify")
        ) as table:
            try:
                assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
                table.send_signal(signal.SIGTERM)
                assert table.wait(60) == 0
            finally:
                table.kill()


@pytest.mark.parametrize(
    ("ask", "request_"), [(system.power_off, "poweroff"), (system.open_console, "start potboy-console.service")]
)
def test_only_the_appliance_powers_off_or_opens_the_console(ask, request_, tmp_path, monkeypatch):
    (tmp_path / "systemctl").write_text(f'#!/bin/sh\necho "$@" > {tmp_path}/called')
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "installed service" in ask() and not (tmp_path / "called").exists()
    monkeypatch.setenv("POTBOY_APPLIANCE", "1")
    assert ask() == "" and request_ in (tmp_path / "called").read_text()


class FakeCapture:
    """`asked` outlives the opening, as a webcam's controls do."""

    def __init__(self, asked=None, motor=True):
        self.frames, self.asked, self.released = queue.Queue(), asked or {}, threading.Event()
        self.unplugged, self.motor = False, motor

    def isOpened(self):
        return True

    def set(self, name, value):
        self.asked[name] = value
        return self.motor or name != cv2.CAP_PROP_AUTOFOCUS

    def read(self):
        image = None if self.unplugged and self.frames.empty() else self.frames.get()
        if isinstance(image, Exception):
            raise image
        return image is not None, image

    def unplug(self):
        self.unplugged = True
        self.frames.put(None)

    def release(self):
        self.released.set()


@pytest.mark.slow
def test_a_slow_reader_gets_the_webcams_newest_frame_and_hears_of_an_unplugging():
    fake = FakeCapture()
    camera = Webcam(0, (1280, 960), lambda *how: fake)
    for image in (RED // 8, RED // 4, RED // 2, RED):
        fake.frames.put(image)
    fake.unplug()
    assert fake.released.wait(30) and tuple(camera.read().image[0, 0]) == (0, 0, 255)
    assert fake.asked[cv2.CAP_PROP_FOURCC] == cv2.VideoWriter_fourcc(*"MJPG")
    with pytest.raises(CameraError, match="check its cable"):
        camera.read()


def test_a_webcam_outlives_failed_reads(monkeypatch):
    monkeypatch.setattr(webcam, "STALL", 60)
    fake = FakeCapture()
    camera = Webcam(0, (640, 480), lambda *how: fake)
    for image in (None, cv2.error("torn"), None, RED):
        fake.frames.put(image)
    assert camera.read().image is RED and not fake.released.is_set()
    fake.unplug()
    camera.close()


def test_a_webcams_focus_and_white_balance_are_switched_on_again(monkeypatch):
    monkeypatch.setattr(webcam, "STALL", 60)
    fake = FakeCapture({cv2.CAP_PROP_AUTOFOCUS: 0, cv2.CAP_PROP_AUTO_WB: 0})
    camera = Webcam(0, (640, 480), lambda *how: fake)

    def after(frames):
        for _ in range(frames):
            fake.frames.put(RED)
            camera.read()
        return camera.focus, fake.asked[cv2.CAP_PROP_AUTOFOCUS], fake.asked[cv2.CAP_PROP_AUTO_WB]

    assert after(1) == (Focus.FOLLOWING, 1, 1) and after(50) == (Focus.FOLLOWING, 1, 0)
    camera.refocus()
    assert after(1) == (Focus.SEARCHING, 1, 1) and after(50) == (Focus.LOCKED, 0, 0)
    fake.unplug()
    camera.close()
    assert fake.released.wait(30) and after(0)[1:] == (1, 1)
    fixed = FakeCapture(motor=False)
    with closing(Webcam(0, (640, 480), lambda *how: fixed)) as camera:
        assert camera.focus is Focus.BY_HAND
        fixed.unplug()


def test_a_stalled_webcam_is_reported(monkeypatch):
    monkeypatch.setattr(webcam, "STALL", 0.01)
    fake = FakeCapture()
    with pytest.raises(CameraError, match="stopped sending"):
        Webcam(0, (640, 480), lambda *how: fake).read()
    fake.unplug()


def test_a_video_and_a_folder_keep_their_colour_order_and_time(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "film.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, (64, 48))
    for name, image in (("2.png", RED), ("10.png", RED * 0)):
        video.write(image)
        cv2.imwrite(str(tmp_path / name), image)
    video.release()
    for name, second in ((tmp_path / "film.avi", 0.1), (tmp_path, 1 / 15)):
        source = cameras.open_source(str(name), images.load)
        assert source.read().image[9, 9, 2] > 240 and source.read().t == pytest.approx(second) and source.read() is None


@pytest.mark.parametrize("header", [0, 4, 15])
def test_the_header_is_found_by_label(header):
    opened = []
    lgpio = SimpleNamespace(
        error=OSError,
        gpiochip_open=lambda n: opened.append(n) or n,
        gpiochip_close=opened.remove,
        gpio_get_chip_info=lambda n: [0, 54, f"gpiochip{n}", "pinctrl-rp1" if n == header else "gpio-brcmstb"],
    )
    assert pins.header_chip(lgpio, range(16)) == header and not opened


def test_lgpio_is_imported_somewhere_writable(tmp_path, monkeypatch):
    (tmp_path / "lgpio.py").write_text("import os\nwhere = os.getcwd()")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir("/")
    monkeypatch.setattr(os, "access", lambda path, mode: False)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    assert pins.import_lgpio().where.startswith(str(tmp_path)) and os.getcwd() == "/"
    del sys.modules["lgpio"]


def test_lgpio_is_imported_from_a_folder_that_may_not_be_entered(tmp_path):
    (tmp_path / "home").mkdir()
    code = (
        "import os, sys; from hardware import pins; sys.modules['lgpio'] = sys; os.chmod('.', 0); "
        "os.getuid() or os.setuid(65534); folder = pins.import_lgpio() and os.getcwd(); os.rmdir(folder)"
    )
    try:
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path / "home", env=environment(), check=True)
    finally:
        (tmp_path / "home").chmod(0o700)


def test_a_usb_speaker_comes_first_and_the_owner_may_choose_another(tmp_path, monkeypatch):
    monkeypatch.setattr(speakers, "CARDS", tmp_path)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    assert speakers.device("auto") == ""
    for number, (name, *files) in enumerate(
        [("vc4hdmi0", "pcm0p"), ("Webcam", "usbid", "pcm0c"), ("Headphones", "pcm0p"), ("UACDemo", "usbid", "pcm0p")]
    ):
        (tmp_path / f"card{number}").mkdir()
        for file in ("id", *files):
            (tmp_path / f"card{number}" / file).write_text(name + "\n")
    assert [speaker.name for speaker in speakers.connected()] == ["UACDemo", "vc4hdmi0", "Headphones"]
    assert speakers.device("auto") == speakers.device("Unplugged") == "sysdefault:CARD=UACDemo"
    assert speakers.device("Headphones") == "sysdefault:CARD=Headphones"
    (tmp_path / "pulse" / "native").mkdir(parents=True)
    assert speakers.device("auto") == "" and speakers.device("Headphones")


@pytest.mark.parametrize(
    ("edges", "taps"),
    [
        ([(0, True), (0.1, False), (0.11, True), (0.12, False)], 1),  # chatter
        ([(0, True), (0.001, False), (0.002, True), (0.1, False)], 1),
        ([(0, True), (0.03, False), (0.15, True), (0.18, False)], 2),  # quick taps
        ([(0, True), (0.4, True), (0.5, False)], 1),  # a lost release
        ([(0, False)], 0),
    ],
)
def test_bounces_neither_double_nor_lose_a_press(edges, taps):
    presses = Presses()
    made = [press for t, down in edges if (press := presses.edge(0, down, t, None))]
    assert len(made) == taps and not any(press.held for press in made)


def test_a_lost_release_is_a_tap_and_not_a_hold():
    presses = Presses()
    presses.edge(0, True, 0, None)
    assert [press.held for press in presses.holds(1, lambda button: False)] == [False]


@pytest.mark.slow
def test_a_stuck_button_is_reported_and_the_others_still_work():
    with Bench(camera=False) as bench:
        bench.begin("one-and-thirty").pin(SPLIT).drive_low()
        bench.wait(11)
        assert "Split button is stuck" in bench.screen()
        bench.press(BURN, TWIST)
        assert bench.night.steps[-1].action.name == "twist"


def test_a_knocked_camera_is_noticed_once_and_moved_pieces_are_not():
    aim, view = rig.Aim(), simulated_camera.compose([("KS", 300, 300, 0)])
    assert not any(aim.knocked(frame) for frame in (view, *[simulated_camera.compose([("KS", 420, 340, 0)])] * 3))
    assert [aim.knocked(np.roll(view, (60, 40), (0, 1))) for _ in range(4)] == [False, True, False, False]


def test_no_window_is_ever_opened_through_opencv_or_qt():
    source = "".join(
        path.read_text() for name in ("vision", "hardware", "display", "potboy") for path in (ROOT / name).rglob("*.py")
    )
    assert not any(call in source for call in ("imshow", "namedWindow", "start_preview", "QtGl"))
