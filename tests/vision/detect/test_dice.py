"""Dice as they fall, what is no die, and the top face of a round die."""

import json

import cv2
import numpy as np
import pytest
from support.helpers import ROOT, Bench

from potboy.camera.simulated_camera import compose
from vision import rig
from vision.detect import stills
from vision.detect.reader import Reader
from vision.reading import Doubt

STILLS = ROOT / "fixtures" / "stills"


def still(name):
    return cv2.imread(str(STILLS / f"{name}.webp"))


@pytest.mark.parametrize("name", ["touching", "period"])
def test_six_dice_read(name):
    reading = stills.read(still(name), "d6")
    assert sorted(reading.values) == [1, 2, 3, 4, 5, 6] and reading.sure


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["d6", "d13", "dreidel", "cards"])
def test_dominoes_coins_keys_pens_and_printed_felt_are_never_a_sure_value(kind):
    reading = stills.read(still("oddments"), kind)
    assert not (reading.sure and reading.values)


@pytest.mark.parametrize("value", range(1, 7))
@pytest.mark.parametrize("turn", [0, 20, 45])
def test_a_sharp_edged_die_seen_from_straight_above_is_never_passed_over(value, turn):
    """An ace is then only a dot on a square, which may be asked about."""
    frame = compose([(f"d6-{value}", 300, 300, turn)])
    seen = Reader().read_die(frame, Reader().find_dice(frame, 70)[0], "d6")
    assert seen.value == value and seen.presence > 0.5 and (seen.doubt is None or value == 1)


@pytest.mark.parametrize("fade", [0.5, 0.3, 0.2, 0.12])
def test_a_faint_die_is_read_with_its_neighbour(fade):
    one, two = compose([("d6-5", 300, 300, 20)]), compose([("d6-5", 300, 300, 20), ("d6-3", 520, 340, 50)])
    reading = stills.read(cv2.addWeighted(two, fade, one, 1 - fade, 0), "d6")
    assert (reading.values, reading.sure) == ((5, 3), True)


@pytest.mark.parametrize(("blur", "doubt"), [(3, None), (5, None), (7, Doubt.MAYBE_PIECE)])
def test_a_blurred_die_is_read_and_a_badly_blurred_one_is_asked_about(blur, doubt):
    reading = stills.read(cv2.GaussianBlur(compose([("d6-4", 300, 300, 20)]), (0, 0), blur), "d6")
    assert (reading.values, reading.doubt) == ((4,), doubt)


@pytest.mark.slow
@pytest.mark.parametrize("value", range(1, 13))
def test_a_mirrored_numeral_is_asked_about_unless_it_can_be_no_other(value):
    reading = stills.read(cv2.flip(compose([(f"d12-{value}", 440, 330, value * 31)]), 1), "d12")
    if value in (1, 3, 8, 10, 11):
        assert (reading.values, reading.sure) == ((value,), True)
    else:
        assert reading.doubt is Doubt.UNCLEAR


@pytest.mark.slow
def test_the_guide_notices_a_mirrored_die_and_does_not_guess_from_pips():
    seven = compose([("d8-7", 440, 330, 20)])
    assert rig.mirrored(seven) is False and rig.mirrored(cv2.flip(seven, 1)) is True
    assert rig.mirrored(compose([("d6-5", 440, 330, 20)])) is None


def prism_throws():
    windows, rows = still("prism-throws"), json.loads((STILLS / "prism-throws.json").read_text())
    for window, row in zip(np.hsplit(windows, len(rows)), rows, strict=True):
        borders = row["top"], 960 - 256 - row["top"], row["left"], 1280 - 256 - row["left"]
        yield cv2.copyMakeBorder(window, *borders, cv2.BORDER_CONSTANT, value=cv2.mean(window[:8])), row["value"]


@pytest.mark.slow
def test_a_prism_mostly_reads_all_over_a_tilted_view_once_the_pose_is_learnt():
    reader, throws = Reader(), list(prism_throws())
    for frame, _ in throws[:16]:
        reader.survey(frame)
    assert reader.pose.known
    seen = [(reader.read_die(frame, reader.find_dice(frame, 120)[0], "d13"), value) for frame, value in throws[16:]]
    sure = [one.value == value for one, value in seen if not one.doubt]
    assert all(sure) and len(sure) > len(seen) / 2


@pytest.mark.slow
def test_with_no_pose_a_prism_is_asked_about_rather_than_misread():
    for frame, value in prism_throws():
        seen = Reader().read_die(frame, Reader().find_dice(frame, 120)[0], "d13")
        assert seen.doubt or seen.value == value
        assert seen.crop is None or seen.value == value  # so a confirmation cannot teach the wrong face


@pytest.mark.slow
def test_most_answers_about_a_prism_tell_the_pose_which_face_was_on_top():
    reader = Reader()
    for frame, value in list(prism_throws())[:5]:
        reader.answer(reader.read_die(frame, reader.find_dice(frame, 120)[0], "d13"), "d13", value)
    assert sum(len(row["normals"]) == 1 for row in json.loads(reader.pose.to_json())["throws"]) >= 3


@pytest.mark.slow
def test_an_answer_at_the_table_reaches_the_pose_and_an_undo_takes_it_back():
    def changes():
        bench.wait(0.2)
        return bench.camera.reader.pose.learnt

    with Bench() as bench:
        bench.begin("blackjack").throw(3)
        bench.key("Mend")
        bench.key("Change")
        before = changes()
        bench.enter(4)
        bench.agree()
        assert changes() == before + 1
        bench.key("Undo")
        assert changes() == before + 2


@pytest.mark.parametrize("value", [10, 11, 12, 18])
def test_a_numeral_half_under_a_lamps_reflection_is_asked_about(value):
    frame = compose([(f"d20-{value}", 440, 330, 0)])
    assert stills.read(frame, "d20").sure
    assert not stills.read(cv2.ellipse(frame, (449, 330), (9, 18), 0, 0, 360, (255, 255, 255), -1), "d20").sure
