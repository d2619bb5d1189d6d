import json
import shlex
import subprocess
import sys
from dataclasses import replace

import cv2
import numpy as np
import pytest
from support.helpers import POTBOY, ROOT, SHARED, environment, needs_shared

from potboy.camera.simulated_camera import compose
from vision.detect import cards, dice, nets, pointing, stills
from vision.detect.finder import Spot
from vision.detect.indices import Index
from vision.detect.pose import CameraPose
from vision.labels import CARDS, DICE, SHAPES, SIGNS
from vision.reading import Doubt


def read(kind, *pieces):
    reading = stills.read(compose(pieces), kind)
    return reading.values, reading.sure


@pytest.mark.slow
@pytest.mark.parametrize("kind", [kind for kind in DICE if kind not in ("d14", "d20")])
def test_every_face_in_the_pack_reads(kind):
    for value in range(1, DICE[kind] + 1):
        assert read(kind, (f"{kind}-{value}", 400, 300, value * 47)) == ((value,), True)


OVERHEAD = pytest.mark.xfail(
    raises=pytest.fail.Exception,
    strict=True,
    reason="at this turn, an overhead d20 looks as it would from a tilted camera with the next face on top",
)


@pytest.mark.slow
@pytest.mark.parametrize("value", [*range(1, 19), pytest.param(19, marks=OVERHEAD), 20])
def test_every_face_of_a_d20_reads(value):
    values, sure = read("d20", (f"d20-{value}", 400, 300, value * 47))
    if not sure:
        pytest.fail("it is asked about")
    assert values == (value,)


@pytest.mark.slow
def test_every_card_in_the_pack_reads_once_at_any_turn():
    for start in range(0, 52, 4):
        hand = CARDS[start : start + 4]
        assert read("cards", *((card, 130 + 200 * i, 330, start * 29 + i * 70) for i, card in enumerate(hand))) == (
            hand,
            True,
        )


def test_a_fan_reads():
    hand = ("7H", "QS", "10D", "2C", "AH")
    assert read("cards", *((card, 330 + 30 * i, 330 + 3 * i, -5 * i) for i, card in enumerate(hand))) == (hand, True)


@pytest.mark.parametrize("margin", [55, 120, 330])
def test_a_die_reads_at_any_scale(margin):
    assert stills.read(
        compose([("d20-17", 440, 330, 70)])[330 - margin : 330 + margin, 440 - margin : 440 + margin], "d20"
    ).values == (17,)


def test_a_die_that_the_finder_misses_is_read_when_it_fills_the_picture(monkeypatch):
    monkeypatch.setattr(pointing, "search", lambda *args, **options: [])
    reading = stills.read(compose([("d8-7", 440, 330, 30)])[280:380, 390:490], "d8")
    assert reading.values == (7,) and not reading.sure


def test_idle_dice_cards_and_an_empty_table_add_nothing():
    assert read("d13", ("d13-12", 440, 300, 0), ("d8-3", 200, 200, 0), ("6C", 600, 400, 0), ("AD", 300, 480, 0)) == (
        (12,),
        True,
    )
    assert read("d6") == read("cards") == ((), True) and read("cards", ("d6-5", 300, 300, 0))[0] == ()


@pytest.mark.slow
def test_the_wrong_kind_and_a_cut_off_die_are_never_sure():
    assert stills.read(compose([("d20-4", 300, 300, 0)]), "d8").doubt is Doubt.WRONG_KIND
    assert stills.read(compose([("d6-6", 12, 300, 0)]), "d6").doubt is Doubt.CUT_OFF
    for x, y in ((0, 300), (880, 300), (400, 4), (400, 650)):
        assert not stills.read(compose([("d6-6", x, y, 20)]), "d6").sure


def test_a_face_up_card_that_will_not_read_makes_the_reading_unsure():
    image = compose([("KS", 250, 300, 0), ("8H", 550, 300, 0)])
    for x in (505, 595):
        for y in (235, 365):
            cv2.rectangle(image, (x - 12, y - 22), (x + 12, y + 22), image[300, 503].tolist(), -1)
    reading = stills.read(image, "cards")
    assert "KS" in reading.values and not reading.sure


def test_an_index_unlike_all_the_others_in_size_is_asked_about():
    def sure(*sizes):
        signs, suits = np.eye(len(SIGNS)), np.eye(4)[0]
        read = [Index(Spot(300 * n, 0, size, 0, 1), signs[n], suits, None, None) for n, size in enumerate(sizes)]
        return cards.summarise(cards.detect(cards.corners(read, [], None))).sure

    assert sure(20, 26, 33, 42) and not sure(29, 30, 28, 56)


@pytest.mark.parametrize("own_end_shows", [True, False])
def test_a_neighbour_in_a_fan_is_named_or_asked_about_but_never_taken_for_the_other_end(own_end_shows):
    def index(sign, x, y, turn):
        return Index(Spot(x, y, 60, turn, 1), np.eye(len(SIGNS))[SIGNS.index(sign)], np.eye(4)[0], None, None)

    read = [index("K", 380, 410, np.pi), index("7", 200, 190, 0), *[index("K", 222, 190, 0)] * own_end_shows]
    reading = cards.summarise(cards.detect(cards.corners(read, [Spot(300, 300, 300, 0, 0.9)], None)))
    assert (reading.sure and len(reading.values) == 2) if own_end_shows else not reading.sure


def test_noise_holds_no_sure_die():
    noise = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
    assert stills.read(noise, "d6").values == stills.read(noise // 12, "d6").values == ()


@pytest.mark.parametrize("kind", ["d6", "cards"])
def test_a_dark_picture_is_never_surely_empty(kind):
    reading = stills.read(compose([]) // 3, kind)
    assert (reading.values, reading.sure, reading.doubt) == ((), False, Doubt.TOO_DIM)


def test_a_dreidel_is_known_by_its_letter_when_its_handle_is_out_of_sight():
    image = compose([("dreidel-3", 400, 300, 0)])
    cube = replace(dice.sight_dice(image)[0], shapes=np.eye(len(SHAPES))[SHAPES.index("d6")])
    assert dice.detection(dice.read_die(cube, "dreidel", image.shape, CameraPose()), image.shape).doubt is None
    assert stills.read(compose([("d6-3", 400, 300, 0)]), "dreidel").doubt is Doubt.WRONG_KIND


def test_the_weights_are_under_15_mb():
    assert 1e6 < sum(path.stat().st_size for path in nets.WEIGHTS.iterdir()) < 15e6


@pytest.mark.slow
def test_read_needs_only_numpy_and_opencv():
    code = (
        "import sys; sys.modules.update(pygame=None, gpiozero=None, torch=None); from potboy import cli; "
        "cli.main(['read', '--expect', 'd6', 'potboy/camera/pack/d6-3.webp'])"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True).stdout.endswith(
        ": 3\n"
    )


FLOORS = {"d4": 0.85, "d6": 0.93, "d8 d12 d20": 0.93, "cards apart": 0.95, "cards overlapping": 0.88}


@pytest.fixture(scope="module")
def scores():
    """For each group of photos, the shares that are right and sure, asked, sure and wrong, and guessed right."""
    scorer = [sys.executable, SHARED / "tools" / "score-photos", SHARED / "photos" / "check"]
    table = subprocess.run(scorer, env=environment(POTBOY=shlex.join(POTBOY)), capture_output=True, text=True).stdout
    return {
        line[:18].strip(): [float(cell.rstrip("%")) / 100 for cell in line[25:].split()[:4]]
        for line in table.splitlines()[1:]
    }


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("group", FLOORS)
def test_real_photos_are_right_and_sure(scores, group):
    assert scores[group][0] >= FLOORS[group]


@pytest.mark.slow
@needs_shared
@pytest.mark.parametrize("group", FLOORS)
def test_real_photos_are_guessed_right_and_never_surely_wrong(scores, group):
    _, _, wrong, guessed = scores[group]
    assert wrong == 0 and guessed >= FLOORS[group]


@pytest.mark.slow
@needs_shared
def test_gluckhaus_plays_from_real_photos(potboy, tmp_path):
    folder = SHARED / "photos" / "check"
    pairs = [
        p
        for p in map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
        if p["expect"] == "d6" and len(p["values"]) == 2 and p["view"] == "overhead"
    ]
    right = 0
    for pair in pairs:
        (tmp_path / "night.txt").write_text(f"photo {folder / pair['file']}")
        status, out, _ = potboy("play", "gluckhaus", "--players", "A,B,C", "--script", tmp_path / "night.txt")
        a, b = pair["values"]
        assert status == 2 or out.startswith((f"A: {a} and {b}.", f"A: {b} and {a}."))
        right += status == 0
    assert right >= 0.75 * len(pairs) > 0
