import numpy as np
import pytest
from support.helpers import Bench
from support.old_cards import face, in_rows, laid

from benchmarks.period import outcome
from games.engine.actions import Cards
from hardware.source import Frame
from vision.reading import Detection

COURTS = [rank + suit for suit in "SHDC" for rank in "JQK"]


def take(bench, image):
    bench.film.read = lambda: Frame(np.ascontiguousarray(image), bench.now)
    bench.wait(0.2)
    bench.key("Take it")


def taught(bench):
    return [sample.value for sample in bench.devices.taught.taught.samples if sample.part == "face"]


@pytest.fixture
def bench(tmp_path):
    with Bench(taught=tmp_path / "taught.zip") as bench:
        bench.choose("Dice and cards", "Teach", "cards")
        yield bench


@pytest.mark.parametrize("turns", [0, 2])
def test_the_twelve_courts_are_taught_from_one_picture_whichever_way_the_camera_faces(bench, turns):
    bench.choose("Only the twelve courts")
    take(bench, np.rot90(in_rows(COURTS, 6), turns))
    assert bench.page.body.items == tuple(COURTS) and not bench.page.labels[1].live and not taught(bench)
    bench.key("Yes")
    assert taught(bench) == COURTS and bench.page.news == "Every face is taught."
    assert {outcome(laid(face(card), 130), card, bench.devices.taught.taught) for card in COURTS} == {"right"}
    bench.key("Undo")
    assert not taught(bench)


def test_a_suit_that_the_reader_cannot_check_may_be_reversed_by_the_keeper(bench):
    bench.choose("A suit at a time, with no 8")
    found = []
    for reverse in (False, True):
        take(bench, in_rows([rank + "?" for rank in "A234567JQK"], 5))
        if reverse:
            bench.key("Reverse")
        bench.key("Yes")
        found.append(outcome(laid(face("A?")), "AS", bench.devices.taught.taught) == "right")
        assert bench.page.body.items[0] == "AH"
        bench.key("Undo")
    assert sorted(found) == [False, True]


@pytest.mark.parametrize(
    ("ranks", "refusal"),
    [("A23456JQK", "9 cards can be found, and not 10"), ("A235467JQK", "Another card lies where the four of spades")],
)
def test_a_suit_that_is_short_or_out_of_order_teaches_nothing(bench, ranks, refusal):
    bench.choose("A suit at a time, with no 8")
    take(bench, in_rows([rank + "S" for rank in ranks], 5))
    assert bench.page.news.startswith(refusal) and not taught(bench)


def test_an_untaught_court_is_named_with_one_press():
    with Bench(camera=False) as bench:
        bench.begin("maw")
        bench.see(sure=False, detections=(Detection("", 0, 0, 30, 0, suit="C"),))
        assert bench.page.prompt == "Which court of clubs is it?"
        bench.key("Q")
        assert bench.night.last.action == Cards(("QC",))
