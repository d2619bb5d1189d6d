"""The table as a machine: its start, its camera's thread, its guide, its doctor and the ways out of it."""

import signal
import threading
import time
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pygame
import pytest
from support.helpers import BURN, FIXTURES, SPLIT, STICK, TWIST, Bench

from display.screen.painter import paint
from display.screen.window import Window
from hardware import pins, speakers, system
from hardware.source import Focus, Frame
from potboy import cli
from potboy.app.loop import Loop
from potboy.camera import simulated_camera, worker
from potboy.camera.focusing import Focuser
from potboy.checks import Component
from potboy.config import paths
from potboy.config.settings import Settings
from potboy.panel.devices import Leaving
from potboy.panel.dialogs.widgets import Listing
from vision import focus
from vision.detect.pose import CameraPose

CARD, BARE = simulated_camera.compose([("KS", 300, 300, 10)]), simulated_camera.compose([])


def blurred(image, sigma):
    return cv2.GaussianBlur(image, (0, 0), sigma) if sigma else image


@pytest.fixture
def service(monkeypatch):
    """Starts the table as systemd does, with no devices, and returns its loop once the screen has named something."""

    def run(named):
        def until_named(loop):
            for _ in range(1000):
                loop.step()
                if named in loop.panel.page().news:
                    return loops.append(loop)
                threading.Event().wait(0.01)
            pytest.fail(loop.panel.page().news)

        loops = []
        monkeypatch.setattr(Loop, "run", until_named)
        assert cli.main([]) == 0
        return loops[0]

    paths.folder().mkdir()
    monkeypatch.setenv("POTBOY_APPLIANCE", "1")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(worker.CameraWorker, "start", lambda camera: None)
    return run


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('[camera]\nsource = "picam"', "picam: no such file"),
        ("[camera]\nsource = picam", "source = picam"),
        (f'[camera]\nsource = "{"x" * 300}"', "File name too long"),
        (f'[camera]\nsource = "{__file__}"', "camera.source"),
        (f'[voice]\npiper_model = "/home/{"x" * 300}/voice.onnx"', "voice.onnx"),
        ("[rules.poker]\nwild = 2", "[rules.poker]"),
        ("\0\0\0\0", "not a text file"),
    ],
    ids=range(7),
)
def test_the_table_comes_up_and_names_a_wrong_setting(text, named, service):
    paths.settings().write_text(f"{text}\n[screen]\nrotation = 90")
    chosen = service(named).table.settings
    assert (chosen.source, chosen.rotation) == ("auto", 0 if "\0" in text else 90)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["settings.toml", "taught.zip", "journal.db", "games/poker.py"])
@pytest.mark.parametrize(
    "spoil", [Path.mkdir, lambda path: path.write_bytes(b"\0\0\0\0 spoilt" * 99)], ids=["folder", "junk"]
)
def test_the_table_comes_up_and_names_a_spoilt_file(name, spoil, service):
    paths.house_games().mkdir()
    spoil(paths.folder() / name)
    assert service(Path(name).stem).panel.page().title


def test_the_table_comes_up_on_a_board_whose_pins_are_unknown(service, monkeypatch):
    monkeypatch.setattr(pins, "pin_factory", lambda: {}["revision"])
    assert "revision" in service("The buttons cannot be used").devices.faults[Component.BUTTONS]


class Hanging:
    live = True

    def __init__(self, frames):
        self.frames, self.hung, self.freed = frames, threading.Event(), threading.Event()

    def read(self):
        self.frames -= 1
        if self.frames == -1:
            self.hung.set()
            self.freed.wait()
        return Frame(BARE, 0)

    def settle(self):
        pass

    close = settle


@pytest.mark.slow
@pytest.mark.parametrize(
    ("frames", "saved", "crashes", "restarted"),
    [(3, True, 1, True), (0, True, 0, False), (3, False, 0, False), (3, True, 2, False)],
)
def test_a_hung_camera_is_told_and_starves_the_watchdog_when_a_restart_would_help(
    frames, saved, crashes, restarted, tmp_path, monkeypatch
):
    fed, source = [], Hanging(frames)
    monkeypatch.setattr(system, "notify", fed.append)
    monkeypatch.setattr(system, "CRASHES", tmp_path / "crashes")
    system.CRASHES.write_text("-700\n" + f"{time.monotonic():.0f}\n" * crashes)
    with Bench(tmp_path / "journal.db", camera=False) as bench:

        def run(seconds):
            fed.clear()
            for _ in range(seconds):
                bench.now += 1.01
                bench.loop.step()

        monkeypatch.setattr(type(bench.journal), "saving", saved)
        bench.begin("dreidel").camera.open_source = lambda: source
        bench.camera.start()
        assert source.hung.wait(60)
        run(worker.HUNG + 1)
        assert bench.page.camera == "No camera" and "stopped answering" in bench.page.news and fed
        bench.panel.press(SPLIT)
        assert bench.page.pad
        run(worker.LOST)
        run(3)
        assert fed == ([] if restarted else ["WATCHDOG=1"] * 3)
        source.freed.set()


@pytest.mark.parametrize("sigma", [0, 1.5, 3, 5])
def test_blur_is_measured_whatever_the_light(sigma):
    for gain in (1, 0.5):
        assert focus.blur((blurred(CARD, sigma) * gain).astype(np.uint8)) == pytest.approx(sigma, abs=0.9)
    assert focus.blur(blurred(BARE, sigma)) is None


class Module3(simulated_camera.SimulatedCamera):
    """Its picture is as soft as `blur`, until a search leaves it at `best`."""

    def __init__(self, blur=0, best=0):
        super().__init__(Random(1))
        self.focus, self.blur, self.best, self.searches, self._left = Focus.FOLLOWING, blur, best, 0, 0

    def refocus(self):
        self.focus, self.searches, self._left = Focus.SEARCHING, self.searches + 1, 10

    def hold_focus(self):
        self.focus = Focus.LOCKED

    def read(self):
        frame, self._left = super().read(), self._left - 1
        if self._left == 0:
            self.focus, self.blur = Focus.LOCKED, self.best
        return Frame(blurred(frame.image, 9 if self._left > 0 else self.blur), frame.t)


def test_a_lens_is_held_when_sharp_and_searches_again_only_when_that_may_help():
    lens, t = Module3(), iter(range(0, 10**6, 40))
    focuser = Focuser(lens)

    def look(*views):
        for view in views:
            focuser.look(view, next(t))
            lens.focus = Focus.LOCKED if lens.focus is Focus.SEARCHING else lens.focus
        return lens.focus, lens.searches

    soft, softer = blurred(CARD, 3), blurred(CARD, 5)
    assert look(BARE, BARE) == (Focus.FOLLOWING, 0) and look(CARD, soft, CARD, soft, BARE) == (Focus.LOCKED, 0)
    assert look(soft, soft)[1] == look(*[soft] * 5)[1] == 1 and look(softer, softer)[1] == 2
    assert look(CARD, soft, soft)[1] == 3


@pytest.mark.slow
def test_soft_pieces_bring_a_search_which_counts_no_throw_twice():
    with Bench() as bench:
        bench.film = lens = Module3()
        bench.camera.stop()
        bench.begin("dreidel").throw(1)
        bench.wait(2.5)
        assert lens.focus is Focus.LOCKED and not lens.searches
        steps, lens.blur = len(bench.night.steps), 3
        bench.wait(7)
        assert lens.searches == 1 and lens.blur == 0 and len(bench.night.steps) == steps


@pytest.mark.slow
def test_the_guide_focuses_a_lens_with_a_motor_once_a_card_is_there():
    with Bench() as bench:
        bench.film = lens = Module3(blur=3)
        bench.camera.stop()
        bench.panel.menus.guide()
        bench.press(STICK, STICK)
        bench.wait(3)
        assert lens.focus is Focus.FOLLOWING and "turn" not in bench.page.prompt
        lens.lay(["KS"], False)
        bench.wait(4)
        assert lens.searches == 1 and bench.page.prompt == "The focus is set."
        bench.key("Focus")
        assert lens.searches == 2 and bench.page.camera == "Focusing"


@pytest.mark.slow
def test_the_guide_runs_from_aim_to_a_trial_throw():
    with Bench() as bench:
        bench.panel.menus.guide()
        bench.press(STICK, TWIST, STICK)
        assert bench.camera.settings.area == (0.05, 0, 1, 1) and "Sharpness" in bench.page.news
        assert "If the lens turns" in bench.page.prompt
        bench.press(STICK, STICK)
        assert bench.page.news == "The light is good."
        bench.throw(2)
        bench.press(STICK)
        bench.wait(0.2)
        assert "which is enough" in bench.page.news
        bench.press(STICK)
        bench.wait(2)
        assert bench.page.news.startswith("1 throw so far")
        bench.press(STICK)
        assert "Did you hear" in bench.page.prompt and "This is Potboy" in bench.voice.lines[-2]
        bench.press(STICK, BURN, SPLIT, TWIST, STICK)
        assert bench.page.title.endswith("The keeper's code")
        bench.key("Next")
        bench.throw(5)
        assert bench.page.body.items == (5,)
        bench.key("Finish")
        assert bench.journal.note("guided") and isinstance(bench.ui.dialog, Listing)


@pytest.mark.slow
def test_the_guide_notices_a_mirrored_camera_and_mends_it():
    with Bench(settings=Settings(flip="vertical")) as bench:
        bench.film.lay(["KS"], False)
        bench.wait()
        bench.panel.menus.guide()
        bench.press(STICK, STICK, STICK)
        bench.wait(0.3)
        assert "is mirrored" in bench.page.news
        bench.key("Flip it")
        bench.wait(2)
        assert "right way round" in bench.page.news and bench.table.settings.flip == "both"


@pytest.mark.slow
def test_the_cameras_pose_is_learnt_in_play_kept_and_forgotten_with_its_view(tmp_path):
    file = tmp_path / "camera-pose.json"
    file.write_text("spoilt")
    with Bench() as bench:
        bench.camera.keep_pose(file)
        bench.begin("blackjack")
        assert "camera-pose.json" in bench.page.news
        bench.throw(6)
        throws = bench.camera.reader.pose.throws
    with Bench(settings=Settings(v="queen")) as bench:
        bench.camera.keep_pose(file)
        bench.wait(0.1)
        assert bench.camera.reader.pose.throws == throws > 0 and bench.camera.reader.v_means == "Q"
        bench.table.settings = Settings(flip="both")
        bench.wait(0.2)
    assert CameraPose.load(file).throws == 0


def test_flipping_the_picture_moves_no_die_into_the_game():
    with Bench() as bench:
        bench.begin("dreidel").throw(1)
        steps, before = len(bench.night.steps), bench.camera.frame
        bench.table.settings = Settings(flip="horizontal")
        bench.wait(3)
        assert len(bench.night.steps) == steps and bench.ui.at_home
        assert np.abs(bench.camera.frame.astype(int) - before[:, ::-1]).mean() < 5


@pytest.mark.slow
def test_the_doctor_checks_each_part_and_says_how_to_mend_it(potboy, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, out, _ = potboy("doctor", "--camera", FIXTURES / "films" / "hands.mp4")
    found = {line.split()[1]: line for line in out.splitlines()}
    assert status == 1 and list(found) == [part.name.lower() for part in Component]
    assert all(found[part].startswith("ok") for part in ("settings", "camera", "light", "storage", "reader"))
    assert "none of aplay" in found["sound"] and found["screen"].startswith("FAIL")


def test_the_doctor_fails_a_speaker_that_does_not_play(potboy, tmp_path, monkeypatch):
    (tmp_path / "aplay").write_text("#!/bin/sh\necho 'no such device' >&2; exit 1")
    (tmp_path / "aplay").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    [line] = [line for line in potboy("doctor", "--camera", "none")[1].splitlines() if " sound " in line]
    assert line.startswith("FAIL") and "no such device" in line


@pytest.mark.slow
def test_the_doctors_report_is_on_the_buttons_with_its_failures_first(monkeypatch):
    monkeypatch.setattr(speakers, "connected", lambda: [speakers.Speaker("vc4hdmi0", False)])
    with Bench(settings=Settings(speaker="UACDemo")) as bench:
        bench.devices.faults[Component.GAMES] = "Poker is skipped."
        bench.choose("Settings", "Check the table")
        report = bench.page.body.paragraphs
        assert report[:2] == ("Games FAILS: Poker is skipped.", "Sound FAILS: The speaker UACDemo is not connected.")
        assert len(report) == len(Component) and "Reader: a still of a die" in report[-1]


@pytest.mark.slow
@pytest.mark.parametrize("refusal", ["", "Access denied"])
@pytest.mark.parametrize(
    ("path", "call"), [(("Settings", "Login prompt"), "open_console"), (("Shut down",), "power_off")]
)
def test_the_ways_out_are_confirmed_and_a_refusal_is_told(path, call, refusal, monkeypatch):
    asked, pages = [], []
    monkeypatch.setenv("POTBOY_APPLIANCE", "1")
    monkeypatch.setattr(system, call, lambda: asked.append(call) or refusal)

    def between():
        pages.append(bench.page)
        if len(pages) == 2:
            bench.devices.leaving = Leaving.QUIT

    with Bench(camera=False) as bench:
        bench.loop.closable = False
        bench.choose(*path)
        assert bench.devices.leaving is None
        bench.key("Yes")
        bench.loop.run(between)
        assert asked == [call] and len(pages) == 1 + bool(refusal) and refusal in pages[-1].news


def test_a_stop_that_cuts_short_the_request_for_it_still_stops_the_table(monkeypatch):
    with Bench(camera=False) as bench, bench.loop.stopping_on_signals():
        monkeypatch.setattr(system, "open_console", lambda: signal.raise_signal(signal.SIGTERM) or "killed")
        bench.devices.leaving, turns = Leaving.CONSOLE, iter([1])
        bench.loop.run(lambda: next(turns))
        assert bench.devices.leaving is Leaving.QUIT


def test_a_slow_redraw_does_not_turn_a_tap_into_a_hold():
    with Bench(camera=False) as bench:
        bench.begin("dreidel").loop.window = Window()
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.event.Event(kind, key=pygame.K_3))
            bench.loop.step()
            bench.now += 2
        assert bench.page.pad


@pytest.mark.slow
def test_a_night_is_set_up_and_played_by_touch_alone():
    with Bench(camera=False) as bench:
        bench.journal.set_note("names", ["Ann", "Bob"])
        bench.loop.window = Window()
        bench.wait(0.1)

        def touch(start, dx=0.0, dy=0.0):
            written = paint(pygame.Surface((800, 480)), bench.page).written
            x, y = min((len(text), place.center) for text, place, _ in written if text.startswith(start))[1]
            for kind, far in ((pygame.FINGERDOWN, 0), (pygame.FINGERUP, 1)):
                at = {"x": x / 800 + dx * far, "y": y / 480 + dy * far}
                pygame.event.post(pygame.event.Event(kind, touch_id=1, finger_id=1, **at))
            bench.wait(0.1)

        for words in (
            "Next",
            "New night",
            "By name",
            "Ann",
            "By name",
            "Bob",
            "Play",
            "On the slate",
            "hold: Terms",
            "Stake",
            "3",
            "3",
            "Play",
        ):
            touch(words)
        assert bench.night.standing.stake == 3
        touch("Bob")
        assert bench.page.title == "So far"
        touch("Done")
        touch("Menu")
        touch("Players", dy=-0.28)
        assert bench.page.body.cursor == 3
        touch("Back")
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(500, 200)))
        pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONUP, button=1, pos=(500, 200)))
        bench.wait(0.1)
        touch("Gimel")
        assert bench.night.purses == {"Ann": 3, "Bob": -3}
