import json
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest
from support.tracking import RENDERED_FILMS, ROOT, SHARED_FILMS, needs_films

from hardware.recordings import VideoFile
from potboy.camera.simulated_camera import SimulatedCamera, compose
from vision.detect.reader import Reader
from vision.reading import Doubt, Request
from vision.watch import Watcher, WatchState
from vision.watch.changes import Changes

NOTES = {"short": "Only 1 of the 2", "cocked": "cocked", "cut off": "partly out of view", "wrong kind": "not a d6"}


@pytest.mark.parametrize("film", sorted(RENDERED_FILMS.glob("*.mp4")), ids=lambda path: path.stem)
@pytest.mark.slow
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


def lump(frame, corners, colour=(40, 40, 200)):
    return cv2.fillPoly(frame.copy(), [np.array(corners, np.int32)], colour, cv2.LINE_AA)


@pytest.mark.slow
def test_something_of_a_dies_size_that_will_not_read_raises_one_question_and_a_coin_none():
    empty, thrown = compose([]), compose([("d6-3", 300, 300, 0)])
    start = [empty] * 5 + [thrown] * 8 + [empty] * 15
    blank = lump(empty, [(470, 370), (545, 380), (535, 450), (465, 440)])
    coin = cv2.circle(empty.copy(), (500, 400), 40, (60, 170, 210), -1, cv2.LINE_AA)
    assert [sure for _, sure in watched(Request("d6"), start + [blank] * 90)[0]] == [True, False]
    assert watched(Request("d6"), start + [coin] * 40)[0] == [((3,), True)]


@pytest.mark.parametrize("stop", [120, 114, 108])
def test_a_die_that_rolls_half_out_of_view_raises_one_question(stop):
    empty = [compose([])[:, 120:]] * 15
    rolling = [compose([("d6-5", x, 300, x)])[:, 120:] for x in (500, 400, 310, 230, 170, 130, stop)]
    start = empty + [compose([("d6-3", 500, 400, 0)])[:, 120:]] * 8 + empty
    assert [sure for _, sure in watched(Request("d6"), start + rolling + rolling[-1:] * 45)[0]] == [True, False]


def test_the_pieces_that_were_taken_leave_out_what_lay_there_before():
    idle, thrown = ("d6-1", 200, 200, 0), ("d6-4", 600, 400, 0)
    _, watcher = watched(Request("d6"), [compose([idle])] * 5 + [compose([idle, thrown])] * 10)
    assert [(one.value, round(one.x, -2), round(one.y, -2)) for one in watcher.taken] == [(4, 600, 400)]


def test_a_blank_card_raises_one_question():
    empty = compose([])
    blank = lump(empty, [(400, 200), (530, 210), (515, 400), (385, 390)], (235, 240, 240))
    assert [sure for _, sure in watched(Request("cards"), [empty] * 5 + [blank] * 90)[0]] == [False]


def test_a_card_swept_at_once_counts_and_counts_again_when_it_is_laid_again():
    empty, laid = [compose([])] * 15, [compose([("QH", 400, 300, 5)])] * 3
    assert watched(Request("cards"), empty + laid + empty + laid + empty)[0] == [(("QH",), True)] * 2


@pytest.mark.parametrize("trouble", ["wobble", "drift", "focus", "shadow", "slide"])
@pytest.mark.slow
def test_a_die_counts_once_through(trouble):
    random, frames = np.random.default_rng(0), []
    for number in range(60):
        late = max(0, number - 15)
        slid = min(late, 12) * 25 * (trouble == "slide")
        frame = compose([("d8-5", 300 + slid, 300, slid / 10)] * (number > 5))
        shift = (
            random.uniform(-4, 4, 2) if trouble == "wobble" else np.array([1.0, 0.6]) * number * (trouble == "drift")
        )
        frame = cv2.getRectSubPix(frame, (880, 660), (np.array([439.5, 329.5]) + shift).tolist())
        if trouble == "focus" and 0 < late < 25:
            frame = cv2.GaussianBlur(frame, (0, 0), 13 - abs(late - 12))
        if trouble == "shadow":
            frame[:, : 20 * number] //= 3
        frames.append(frame)
    assert watched(Request("d8"), frames)[0] == [((5,), True)]


@pytest.mark.slow
def test_a_pale_die_counts_on_a_busy_cloth_under_a_drifting_camera():
    grain = cv2.resize(np.random.default_rng(0).integers(40, 230, (50, 66), np.uint8), (1000, 760))
    cloth, bare = cv2.merge([grain // 2, grain, grain // 2 + 40]), compose([])
    die = compose([("d6-5", 400, 300, 20)])
    thrown = cloth.copy()
    np.copyto(thrown[:660, :880], die, where=(cv2.absdiff(die, bare).max(2) > 45)[..., None])
    frames = [cv2.getRectSubPix(thrown if n > 20 else cloth, (880, 660), (450 + n, 340 + n * 0.7)) for n in range(40)]
    assert watched(Request("d6"), frames)[0] == [((5,), True)]


def test_a_short_throw_at_the_very_end_of_a_film_is_told(potboy, tmp_path):
    (tmp_path / "film").mkdir()
    for number in range(10):
        cv2.imwrite(str(tmp_path / "film" / f"{number}.png"), compose([("d6-4", 400, 300, 0)] * (number > 3)))
    line = json.loads(potboy("watch", "--expect", "d6", "--count", 2, "--json", tmp_path / "film")[1])
    assert (line["values"], line["sure"]) == ([4], False) and "Only 1 of the 2" in line["note"]


def test_a_film_is_timed_by_its_own_stamps():
    with closing(VideoFile(RENDERED_FILMS / "variable-rate.mkv")) as film:
        assert [round(frame.t, 2) for frame in iter(film.read, None)][:5] == [0, 0.04, 0.16, 0.36, 0.64]


@needs_films
@pytest.mark.slow
def test_five_real_throws_on_film_move_the_same_coins_as_when_typed(potboy, tmp_path):
    (tmp_path / "typed.txt").write_text("roll 3 5\nroll 1 5\nroll 1 2\nroll 2 4\nroll 1 1\n")
    game = ("play", "gluckhaus", "--players", "A,B,C", "--json")
    typed = json.loads(potboy(*game, "--script", tmp_path / "typed.txt")[1])
    assert typed == {"purses": {"A": -1, "B": 0, "C": -2}, "pot": 3, "rounds": 0, "reneges": []}
    assert json.loads(potboy(*game, "--camera", SHARED_FILMS / "wetzler" / "popper.mp4")[1]) == typed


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


def test_a_plain_card_counts_though_its_coming_made_no_change_that_could_be_told(monkeypatch):
    monkeypatch.setattr(Changes, "is_news", lambda *_: False)
    monkeypatch.setattr(Changes, "settled", lambda _: [])
    before, after = [("8H", 200, 300, 0)], [("8H", 200, 300, 0), ("3D", 600, 300, 20)]
    assert watched(Request("cards"), [compose(before)] * 8 + [compose(after)] * 12)[0] == [(("3D",), True)]


def test_a_look_at_a_shadow_that_strays_onto_its_die_does_not_count_that_die_again(monkeypatch):
    """A second die stands in for the shadow, which borrows the first one's mark and draws each look nearer to it."""
    read_die = Reader.read_die

    def straying(reader, frame, spot, kind):
        if spot.x < 320:
            return read_die(reader, frame, spot, kind)
        found = read_die(reader, frame, replace(spot, x=300, y=300), kind)
        return replace(found, x=335) if spot.heat == 1 else replace(found, x=360, doubt=Doubt.UNCLEAR, confidence=0.5)

    monkeypatch.setattr(Reader, "read_die", straying)
    die, shadow = ("d6-3", 300, 300, 0), ("d6-5", 380, 300, 0)
    seen, _ = watched(Request("d6"), [compose([])] * 5 + [compose([die])] * 8 + [compose([die, shadow])] * 20)
    assert [values for values, sure in seen if sure] == [(3,)]


def test_darkness_is_shown_and_the_lights_coming_on_count_nothing():
    lit = compose([("d6-3", 400, 300, 0)])
    assert watched(Request("d6"), [lit // 30] * 5)[1].state is WatchState.DARK
    assert watched(Request("d6"), [lit // 30] * 5 + [lit] * 9)[0] == []


@pytest.mark.slow
def test_a_hand_is_taken_only_when_complete():
    cards = [(card, 200 + 150 * place, 300, 0) for place, card in enumerate(("2S", "9H", "KD"))]
    frames = [compose(cards[:count]) for count in range(4) for _ in range(20)]
    assert watched(Request("cards", 3), frames)[0] == [(("2S", "9H", "KD"), True)]


@pytest.mark.parametrize(
    ("name", "cause"), [("gone.mp4", "no such file"), ("words.mp4", "not a video"), ("bare", "no pictures")]
)
@pytest.mark.slow
def test_a_bad_source_gets_one_line(tmp_path, name, cause):
    (tmp_path / "words.mp4").write_text("not a film")
    (tmp_path / "bare").mkdir()
    # In a process of its own, since OpenCV's log can be silenced only before it is imported.
    command = [sys.executable, "-m", "potboy", "watch", "--expect", "d6", tmp_path / name]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2 and len(done.stderr.splitlines()) == 1 and cause in done.stderr, done.stderr


def test_a_die_that_a_hand_hides_as_the_lights_come_back_is_not_counted_again():
    empty, thrown = compose([]), compose([("d6-3", 400, 300, 0)])
    hidden = lump(thrown, [(300, 200), (500, 200), (520, 660), (280, 660)], (110, 140, 200))
    frames = [empty] * 5 + [thrown] * 10 + [thrown // 30] * 10 + [hidden] * 5 + [thrown] * 15
    assert watched(Request("d6"), frames)[0] == [((3,), True)]


@pytest.mark.slow
def test_a_top_that_wanders_as_it_spins_is_read_only_when_it_stops():
    spinning = [cv2.GaussianBlur(compose([("d8-3", 300 + 5 * n, 300, 47 * n)]), (0, 0), 7) for n in range(45)]
    frames = [compose([])] * 5 + spinning + [compose([("d8-5", 530, 300, 0)])] * 10
    assert watched(Request("d8"), frames)[0] == [((5,), True)]


def test_a_slow_drift_is_rest_however_many_frames_are_dropped():
    watcher, frames = Watcher(Request("d6"), Reader()), [compose([("d6-4", 400 + 15 * n, 300, 0)]) for n in range(4)]
    readings = [one for n, frame in enumerate([compose([])] * 3 + frames) for one in watcher.feed(frame, n / 4)]
    assert [(one.values, one.sure) for one in readings] == [((4,), True)]


def test_one_misreading_does_not_change_what_a_counted_die_shows(monkeypatch):
    read_die, thrown = Reader.read_die, compose([("d6-2", 400, 300, 0)])
    _, watcher = watched(Request("d6"), [compose([])] * 5 + [thrown] * 10)
    misread = []

    def once_wrong(reader, frame, spot, kind):
        found = read_die(reader, frame, spot, kind)
        misread.append(found)
        return replace(found, value=1, mark=None, confidence=0.95) if len(misread) == 1 else found

    monkeypatch.setattr(Reader, "read_die", once_wrong)
    nudged = compose([("d6-2", 430, 300, 0)])
    assert not [one for n in range(15, 45) for one in watcher.feed(nudged, n / 15)]
    assert misread and [one.value for one in watcher.taken] == [2]


def test_a_card_beside_which_a_like_one_is_laid_is_not_new_when_it_is_uncovered():
    first, both = compose([("8H", 300, 300, 0)]), compose([("8H", 300, 300, 0), ("8D", 335, 300, 0)])
    covered = lump(both, [(200, 150), (285, 150), (285, 660), (200, 660)], (110, 140, 200))
    frames = [compose([])] * 5 + [first] * 10 + [covered] * 10 + [both] * 15
    assert watched(Request("cards"), frames)[0] == [(("8H",), True), (("8D",), True)]


@pytest.mark.parametrize("towards", [0, 90, 200, 315])
def test_a_card_that_slides_in_bears_back_along_its_way(towards):
    dx, dy = np.sin(np.radians(towards)), -np.cos(np.radians(towards))
    sliding = [compose([("QH", 440 + dx * away, 330 + dy * away, 5)]) for away in (210, 150, 95, 45, *[0] * 8)]
    watcher = Watcher(Request("cards"), Reader())
    (laid,) = (one for n, frame in enumerate([compose([])] * 5 + sliding) for one in watcher.feed(frame, n / 15))
    assert abs((laid.detections[0].bearing - towards + 180) % 360 - 180) < 25


def test_cards_that_come_to_fill_a_row_all_bear_the_same_way():
    film, watcher, laid = SimulatedCamera(Random(1)), Watcher(Request("cards"), Reader()), []
    film.rest(0.4)
    for card in ("9S", "KD", "2S", "4D", "9D"):
        film.lay([card], trump=card == "9S")
    while not film.idle:
        frame = film.read()
        laid += watcher.feed(frame.image, frame.t)
    assert [one.detections[0].bearing for one in laid] == pytest.approx([180] * 5, abs=15)


def test_a_card_that_is_just_there_has_no_bearing():
    watcher, frames = Watcher(Request("cards"), Reader()), [compose([])] * 9 + [compose([("QH", 440, 330, 5)])] * 9
    (laid,) = (one for n, frame in enumerate(frames) for one in watcher.feed(frame, n / 15))
    assert laid.detections[0].bearing is None
