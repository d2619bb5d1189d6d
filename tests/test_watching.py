import json
import subprocess

import cv2
import numpy as np
import pytest
from helpers import FIXTURES, POTBOY, environment

from potboy.simulated_camera import compose
from vision.detect.reader import Reader
from vision.reading import Request
from vision.watch import Watcher, WatchState

NOTES = {"short": "Only 1 of the 2", "cocked": "cocked", "cut off": "partly out of view", "wrong kind": "not a d6"}


@pytest.mark.parametrize("film", sorted(FIXTURES.glob("films/*.mp4")), ids=lambda path: path.stem)
def test_a_film_reports_each_throw_or_card_once(potboy, film):
    truth = json.loads(film.with_suffix(".json").read_text())
    seen = map(
        json.loads,
        potboy("watch", "--expect", truth["expect"], "--count", truth["count"], "--json", film)[1].splitlines(),
    )
    for event in truth["events"]:
        lines = [next(seen) for _ in (event["values"] if truth["expect"] == "cards" else [0])]
        if event["fault"]:
            assert not lines[0]["sure"] and NOTES[event["fault"]] in lines[0]["note"]
        else:
            assert sorted(value for line in lines for value in line["values"]) == event["values"]
            assert all(line["sure"] and line["t"] <= event["t"] + 0.35 for line in lines)
    assert not list(seen)


def watched(want, frames):
    watcher = Watcher(want, Reader())
    return [
        (r.values, r.sure) for number, frame in enumerate(frames) for r in watcher.feed(frame, number / 15)
    ], watcher


def test_the_very_same_picture_counts_again_after_an_empty_tray():
    empty, thrown = [compose([])] * 6, [compose([("d8-5", 400, 300, 10)])] * 6
    assert watched(Request("d8"), empty + thrown + empty + thrown)[0] == [((5,), True)] * 2


def test_a_die_thrown_back_beside_its_place_on_a_patterned_cloth_counts_again():
    stripes = abs(np.indices((660, 880))[1, ..., None] % 400 - 20) < 20
    cloth, bare = np.where(stripes, (40, 130, 40), (150, 60, 110)).astype(np.uint8), compose([])

    def on_cloth(x, y):
        image = compose([("d8-5", x, y, 10)])
        return np.where((cv2.absdiff(image, bare).max(2) > 45)[..., None], image, cloth)

    rolling = [on_cloth(100 + 60 * step, 540) for step in range(3)]  # too quick for a look at the empty tray
    frames = [cloth] + [on_cloth(420, 200)] * 6 + rolling + [on_cloth(460, 200)] * 6
    assert [values for values, _ in watched(Request("d8"), frames)[0]] == [(5,), (5,)]


def test_a_flame_in_view_does_not_hold_up_a_throw():
    random, frames = np.random.default_rng(0), []
    for number in range(70):
        frames.append(compose([("d6-2", 500, 400, 0)] * (number > 60)))
        cv2.ellipse(
            frames[-1],
            (150, 150),
            (10, int(random.integers(10, 30))),
            random.uniform(-40, 40),
            0,
            360,
            (150, 230, 255),
            -1,
        )
    assert watched(Request("d6"), frames)[0] == [((2,), True)]


def test_too_many_dice_are_asked_about_and_the_tray_wants_clearing():
    seen, watcher = watched(
        Request("d6"), [compose([])] + [compose([("d6-1", 300, 300, 0), ("d6-4", 500, 300, 0)])] * 30
    )
    assert seen == [((1, 4), False)] and watcher.state is WatchState.CLUTTERED


def test_darkness_is_shown_and_the_lights_coming_on_count_nothing():
    lit = compose([("d6-3", 400, 300, 0)])
    assert watched(Request("d6"), [lit // 30] * 5)[1].state is WatchState.DARK
    assert watched(Request("d6"), [lit // 30] * 5 + [lit] * 9)[0] == []


def test_a_hand_is_taken_only_when_complete():
    cards = [(card, 200 + 150 * place, 300, 0) for place, card in enumerate(("2S", "9H", "KD"))]
    frames = [compose(cards[:count]) for count in range(4) for _ in range(20)]
    assert watched(Request("cards", 3), frames)[0] == [(("2S", "9H", "KD"), True)]


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.mp4", "no such file"), ("words.mp4", "not a video"), ("bare", "no pictures")]
)
def test_a_bad_source_gets_one_line(tmp_path, name, cause):
    (tmp_path / "words.mp4").write_text("not a film")
    (tmp_path / "bare").mkdir()
    # In a process of its own, since OpenCV's log can be silenced only before it is imported.
    command = [*POTBOY, "watch", "--expect", "d6", tmp_path / name]
    done = subprocess.run(command, env=environment(), capture_output=True, text=True)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and cause in done.stderr, done.stderr
