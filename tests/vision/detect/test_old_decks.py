"""Cards with no indices, drawn here from plain polygons that the reader's own shapes owe nothing to."""

import cv2
import numpy as np
import pytest
from support.helpers import SHARED

from benchmarks.period import outcome
from vision import images
from vision.detect import stills, teaching
from vision.detect.reader import Reader
from vision.detect.taught import Taught
from vision.reading import Request
from vision.watch import Watcher

PERIOD = SHARED / "photos" / "period"
PAPER, RED, BLACK = (185, 210, 220), (50, 60, 190), (40, 40, 45)
FOUR = [(x, y) for x in (-1, 1) for y in (-1, 1)]
SIX = [*FOUR, (-1, 0), (1, 0)]
PLACES = {"A": [(0, 0)], "2": [(0, -1), (0, 1)], "4": FOUR, "5": [*FOUR, (0, 0)], "6": SIX, "7": [*SIX, (0, -0.5)]}
PLACES |= {"8": [*SIX, (0, -0.5), (0, 0.5)]}


def pip(page, suit, x, y):
    """Any other suit is a cup of three colours."""
    t = np.linspace(0, 2 * np.pi, 60)
    heart = np.c_[16 * np.sin(t) ** 3, -13 * np.cos(t) + 5 * np.cos(2 * t) + 2 * np.cos(3 * t) + np.cos(4 * t)] * 1.25
    leaves = [np.c_[np.cos(t), np.sin(t)] * 10 + at for at in ((0, -13), (-11, 4), (11, 4))]
    foot = [(-2, -6), (2, -6), (2, 10), (7, 23), (-7, 23), (-2, 10)]
    parts = {
        "H": [(heart, RED)],
        "D": [([(0, -24), (18, 0), (0, 24), (-18, 0)], RED)],
        "S": [(heart * (0.95, -1) - (0, 1), BLACK), (foot, BLACK)],
        "C": [(part, BLACK) for part in (*leaves, foot)],
    }
    cup = [(foot, RED), (leaves[0] * (2, 1.3) + (0, 10), (40, 110, 30)), (leaves[0] * (2, 0.5) - (0, 8), (0, 200, 230))]
    for outline, colour in parts.get(suit, cup):
        cv2.fillPoly(page, [(np.add(outline, (x, y)) * 16).astype(np.int32)], colour, cv2.LINE_AA, 4)


def face(card):
    page = np.full((300, 190, 3), PAPER, np.uint8)
    for x, y in PLACES[card[:-1]]:
        pip(page, card[-1], 95 + 58 * x, 150 + 108 * y)
    return page


def laid(page, turn=25, x=430, y=330, table=None):
    place = cv2.getRotationMatrix2D((95, 150), turn, 0.8)
    place[:, 2] += x - 95, y - 150
    table = np.full((660, 880, 3), (40, 70, 95), np.uint8) if table is None else table.copy()
    return cv2.warpAffine(page, place, (880, 660), table, borderMode=cv2.BORDER_TRANSPARENT)


def teach(cards):
    taught = Taught()
    for name, drawn in cards.items():
        assert teaching.teach(taught, "cards", name, laid(face(drawn), -8))
    return taught


@pytest.mark.parametrize(("card", "turn"), [("AH", 0), ("2S", 50), ("5D", 100), ("7C", 170), ("8H", 230), ("6S", 300)])
def test_a_french_pip_card_is_read_untaught_at_any_turn(card, turn):
    assert outcome(laid(face(card), turn), card) == "right"


def test_a_covered_corner_may_hide_a_pip_but_a_bare_one_may_not_lack_it():
    covered = cv2.circle(face("7H"), (10, 15), 70, (90, 115, 160), -1)
    assert outcome(laid(covered), "7H") == "right"
    assert outcome(laid(cv2.circle(face("7H"), (10, 15), 70, PAPER, -1)), "7H") == "asked"


def test_a_heart_with_no_colour_is_not_a_spade():
    assert outcome(np.dstack([cv2.cvtColor(laid(face("5H")), cv2.COLOR_BGR2GRAY)] * 3), "5H") == "asked"


@pytest.mark.parametrize("card", ["A?", "2?", "7?"])
def test_a_card_of_another_kind_of_suit_is_asked_about(card):
    assert outcome(laid(face(card)), card) == "asked"


@pytest.mark.parametrize("suit", "H?")
@pytest.mark.parametrize(("turn", "x", "y"), [(0, 490, 330), (30, 470, 390), (-40, 430, 230)])
def test_a_card_that_lies_under_another_is_not_passed_over(suit, turn, x, y):
    top = cv2.rectangle(face(f"5{suit}"), (0, 0), (189, 299), (110, 125, 130), 3)
    assert not stills.read(laid(top, turn, x, y, laid(face(f"4{suit}"), 0)), "cards").sure


def test_a_blank_back_is_no_card():
    assert outcome(laid(np.full((300, 190, 3), PAPER, np.uint8)), "") == "empty"


def test_a_card_is_not_taken_for_the_taught_one_that_has_a_pip_more():
    taught = teach({"8H": "8?", "2H": "2?"})
    assert [outcome(laid(face(f"{rank}?"), 140), f"{rank}H", taught) for rank in "872"] == ["right", "asked", "right"]


def test_a_pip_that_was_once_taught_as_an_index_has_no_say():
    taught = Taught()
    taught.add("cards", "7C", face("7C")[10:82, 13:61][::3, ::3].repeat(2, 0).repeat(2, 1))
    assert not taught.knows("cards") and outcome(laid(face("8C")), "8C", taught) == "right"


def test_one_confirmation_of_a_face_is_a_guess_and_two_are_sure():
    taught, seen = Taught(), []
    for turn in (0, 70, 200):
        seen.append(stills.read(laid(face("5?"), turn), "cards", taught))
        taught.add("cards", "5H", max(seen[-1].detections, key=lambda one: one.presence).crop, "play")
    assert [(one.values, one.sure) for one in seen] == [((), False), (("5H",), False), (("5H",), True)]


@pytest.mark.slow
def test_cards_with_no_indices_are_each_reported_once_on_film():
    watcher, table = Watcher(Request("cards"), Reader(teach({"5H": "5?"}))), laid(face("AH"), x=-999)
    frames = [table] * 8
    for card, turn, x in (("7C", 15, 110), ("2H", 0, 320), ("5?", -20, 540), ("4?", 5, 770)):
        frames += [laid(face(card), turn, x, y, table) for y in (640, 520, 410, *[330] * 30)]
        table = frames[-1]
    seen = [(one.values, one.sure) for n, frame in enumerate(frames) for one in watcher.feed(frame, n / 15)]
    assert seen[:3] == [((card,), True) for card in ("7C", "2H", "5H")] and [sure for _, sure in seen[3:]] == [False]


@pytest.mark.slow
@pytest.mark.skipif(not PERIOD.is_dir(), reason="needs the shared photos")
def test_real_old_cards_are_read_or_asked_about():
    files = ("paris/8C", "paris/9C", "paris/10H", "paris/KH", "neapolitan/AC", "neapolitan/2H")
    seen = [outcome(images.load(PERIOD / f"{file}.jpg"), file.split("/")[1]) for file in files]
    assert seen == ["right"] * 3 + ["asked"] * 3
