"""Films and stills that are damaged, huge or not what they seem."""

import json
import subprocess
import threading
import time
from random import Random

import cv2
import numpy as np
import pytest
from support.helpers import POTBOY, environment

from hardware import recordings
from hardware.recordings import VideoFile
from hardware.source import CameraError
from potboy.camera import worker
from potboy.camera.simulated_camera import SimulatedCamera
from potboy.panel.panel import Panel
from vision import images


def film(path, codec="mp4v", frames=60, size=(64, 48)):
    video, random = cv2.VideoWriter(str(path), cv2.VideoWriter_fourcc(*codec), 10, size), np.random.default_rng(0)
    for _ in range(frames):
        video.write(random.integers(0, 255, (*size[::-1], 3), np.uint8))
    video.release()
    return path


def frames_in(path):
    source = VideoFile(path)
    return sum(1 for _ in iter(source.read, None))


def folder_of_throws(folder, die, values):
    camera = SimulatedCamera(Random(1))
    camera.rest(0.3)
    for value in values:
        camera.throw(die if isinstance(die, str) else die.pop(0), [value])
    folder.mkdir()
    while not camera.idle:
        frame = camera.read()
        (last := folder / f"{round(frame.t * 15)}.jpg").write_bytes(images.encode(frame.image))
    return last


@pytest.mark.slow
def test_a_folder_with_a_truncated_last_frame_charges_each_throw_once(potboy, tmp_path, monkeypatch, caplog):
    last = folder_of_throws(tmp_path / "film", "dreidel", [3])
    (tmp_path / "film" / "99.jpg").write_bytes(last.read_bytes()[:3000])
    monkeypatch.setattr(worker, "RETRY", 0.05)
    out = potboy("play", "dreidel", "--players", "A,B", "--camera", tmp_path / "film", "--json")[1]
    assert json.loads(out)["purses"] == {"A": -3, "B": -1} and "99.jpg: the image is truncated" in caplog.text


@pytest.mark.slow
def test_a_film_waits_for_a_slow_game(potboy, tmp_path, monkeypatch):
    """Were it to run on, the d13 would be thrown while the camera was still looking for a d8."""
    folder_of_throws(tmp_path / "film", ["d8", "d8", "d13", "d13"], [7, 2, 12, 9])
    receive = Panel.receive
    monkeypatch.setattr("hardware.cameras.time.sleep", lambda seconds, sleep=time.sleep: sleep(min(seconds, 0.005)))
    monkeypatch.setattr(Panel, "receive", lambda *message: (threading.Event().wait(0.4), receive(*message)))
    out = potboy("play", "blackjack", "--players", "A,B,C", "--camera", tmp_path / "film")[1]
    assert out.splitlines()[-1] == "Next: B: stick or twist?"


@pytest.mark.parametrize(("name", "codec"), [("a.avi", "MJPG"), ("a.mkv", "mp4v"), ("a.mp4", "mp4v")])
def test_a_film_cut_anywhere_is_an_error_and_a_whole_one_is_not(tmp_path, name, codec):
    whole = film(tmp_path / name, codec).read_bytes()
    assert frames_in(tmp_path / name) == 60
    for kept in (0.1, 0.5, 0.95):
        (tmp_path / name).write_bytes(whole[: int(len(whole) * kept)])
        with pytest.raises(CameraError, match="cut short|no frame"):
            frames_in(tmp_path / name)
    (tmp_path / name).write_bytes(whole + b"\xf0\x01\x02 a phone's own trailer")
    assert frames_in(tmp_path / name) == 60


@pytest.mark.parametrize("name", ["a.ts", "a.m2ts", "streamed.mkv"])
def test_a_film_that_states_no_length_is_cut_short_if_its_last_packet_is(tmp_path, name):
    whole = film(tmp_path / name).read_bytes()
    if name == "streamed.mkv":
        length = whole.index(b"\x18\x53\x80\x67\x01") + 5
        whole = whole[:length] + b"\xff" * 7 + whole[length + 7 :]
        (tmp_path / name).write_bytes(whole)
    assert frames_in(tmp_path / name) == 60
    for kept in (0.3, 0.5, 0.9):
        (tmp_path / name).write_bytes(whole[: int(len(whole) * kept) | 1])
        with pytest.raises(CameraError, match="cut short"):
            frames_in(tmp_path / name)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "cause"), [("notes.txt", "not a video"), ("notes.nfo", "not a video"), ("a.avi", "cut short after")]
)
def test_watch_names_a_text_file_or_a_truncated_film(tmp_path, name, cause):
    content = film(tmp_path / name, "MJPG").read_bytes()[:60_000] if name == "a.avi" else b"Some notes.\n" * 2000
    (tmp_path / name).write_bytes(content)
    done = subprocess.run(
        [*POTBOY, "watch", "--expect", "d6", tmp_path / name], env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and name in done.stderr and cause in done.stderr


def test_a_huge_video_is_refused_before_it_is_opened_in_earnest(refused, monkeypatch, tmp_path):
    opened, capture = [], recordings._capture
    monkeypatch.setattr(recordings, "MOST_PIXELS", 3000)
    monkeypatch.setattr(recordings, "_capture", lambda path: opened.append(path) or capture(path))
    assert "over a video's limit" in refused("watch", "--expect", "d6", film(tmp_path / "a.avi", "MJPG"))
    assert len(opened) == 1


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".png", ".jpg", ".webp"])
def test_running_out_of_memory_on_a_still_is_not_called_damage(tmp_path, suffix):
    how = {".jpg": [cv2.IMWRITE_JPEG_PROGRESSIVE, 1], ".png": [], ".webp": [cv2.IMWRITE_WEBP_QUALITY, 10]}[suffix]
    cv2.imwrite(str(tmp_path / f"a{suffix}"), np.zeros((6000, 6000, 3), np.uint8), how)
    code = (
        "import pathlib, resource, sys; from vision import images; images.Image.init(); "
        "used = int(open('/proc/self/statm').read().split()[0]) * resource.getpagesize(); "
        "resource.setrlimit(resource.RLIMIT_AS, (used + 70_000_000, -1)); images.load(pathlib.Path(sys.argv[1]))"
    )
    done = subprocess.run(
        [POTBOY[0], "-c", code, tmp_path / f"a{suffix}"], env=environment(), capture_output=True, text=True
    )
    assert f"a{suffix}: there is not enough memory to open this picture" in done.stderr.splitlines()[-1]
