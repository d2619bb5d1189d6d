import cv2
import numpy as np
import pytest
from support.helpers import SHARED
from support.old_cards import PAPER, edged, face, in_rows, laid

from benchmarks.period import outcome
from vision import images
from vision.detect import stills, teaching
from vision.detect.reader import Reader
from vision.detect.taught import Taught
from vision.reading import Request
from vision.watch import Watcher

PERIOD = SHARED / "photos" / "period"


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
    reading = stills.read(laid(top, turn, x, y, laid(face(f"4{suit}"), 0)), "cards")
    assert not reading.sure or sorted(reading.values) == ["4H", "5H"]
    assert suit == "?" or [one.doubt for one in reading.detections if one.value == "5H"] == [None]


def test_a_card_that_only_peeps_out_keeps_a_still_unsure():
    assert not stills.read(laid(edged(face("5H")), 9, 445, 340, laid(face("4S"), 0)), "cards").sure


def test_taught_cards_are_read_under_one_another_but_not_while_an_untaught_one_could_look_the_same():
    suit = {rank + "H": rank + "?" for rank in "A234567JQK"}
    trick = laid(edged(face("K?")), -50, 560, 440, laid(face("6?"), 0))
    assert (stills.read(trick, "cards", teach(suit)).values, stills.read(trick, "cards", teach(suit)).sure) == (
        ("6H", "KH"),
        True,
    )
    assert not stills.read(trick, "cards", teach({"6H": "6?", "KH": "K?"})).sure


@pytest.mark.parametrize(("card", "turn"), [("JH", 10), ("QS", 100), ("KD", 200), ("KC", 300)])
def test_a_court_gives_its_suit_and_is_asked_about_until_it_is_taught(card, turn):
    reading = stills.read(laid(face(card), turn), "cards")
    assert (reading.sure, reading.values, [one.suit for one in reading.detections]) == (False, (), [card[-1]])
    assert outcome(laid(face(card), turn), card, teach({card: card})) == "right"


@pytest.mark.parametrize("turns", range(4))
def test_cards_that_are_laid_out_are_found_in_order_from_any_side(turns):
    suit = [rank + "S" for rank in "A234567JQK"]
    seen = [card.seen for card in teaching.laid_out(np.ascontiguousarray(np.rot90(in_rows(suit, 6), turns)))]
    assert [*suit[:7], "S", "S", "S"] in (seen, seen[::-1])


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
    row = (("7C", 15, 110), ("2H", 0, 320), ("5?", -20, 540), ("4?", 5, 770))
    seen = filmed(Reader(teach({"5H": "5?"})), [(face(card), turn, x, 330) for card, turn, x in row])
    assert seen[:3] == [((card,), True) for card in ("7C", "2H", "5H")] and [sure for _, sure in seen[3:]] == [False]


def filmed(reader, cards):
    """Each is a page, a turn and a place. It slides up there, and then lies for two seconds."""
    watcher, table = Watcher(Request("cards"), reader), laid(face("AH"), x=-999)
    frames = [table] * 8
    for page, turn, x, y in cards:
        frames += [laid(page, turn, x, y + away, table) for away in (310, 190, 80, *[0] * 30)]
        table = frames[-1]
    return [(one.values, one.sure) for n, frame in enumerate(frames) for one in watcher.feed(frame, n / 15)]


@pytest.mark.slow
def test_each_card_of_a_trick_is_read_as_it_is_laid_on_the_others():
    trick = (("7C", 15, 400, 300), ("5?", 70, 470, 340), ("KS", -35, 390, 380), ("2H", 5, 450, 290))
    seen = filmed(Reader(teach({"5H": "5?", "KS": "KS"})), [(edged(face(card)), *at) for card, *at in trick])
    assert seen == [((card,), True) for card in ("7C", "5H", "KS", "2H")]


@pytest.mark.slow
def test_untaught_cards_that_are_stacked_neatly_are_each_asked_about():
    stack = [(edged(face(card)), 10, 400 + n, 300 + n) for n, card in enumerate(("4?", "K?", "3?"))]
    assert filmed(Reader(), stack) == [((), False)] * 3


@pytest.mark.slow
@pytest.mark.skipif(not PERIOD.is_dir(), reason="needs the shared photos")
def test_real_old_cards_are_read_or_asked_about():
    files = ("paris/8C", "paris/9C", "paris/10H", "paris/KH", "neapolitan/AC", "neapolitan/2H")
    seen = [outcome(images.load(PERIOD / f"{file}.jpg"), file.split("/")[1]) for file in files]
    assert seen == ["right"] * 3 + ["asked"] * 3
