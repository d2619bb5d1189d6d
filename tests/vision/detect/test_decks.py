"""Other people's decks."""

import math

import cv2
import numpy as np
import pytest
from support.helpers import ROOT

from potboy.camera.simulated_camera import compose
from vision import rig
from vision.detect import cards, indices, lettering, stills
from vision.detect.finder import Spot
from vision.detect.reader import Reader
from vision.detect.taught import Taught
from vision.labels import SIGNS

HAND = ("AS", "JH", "QD", "KC")


def hand(deck):
    return cv2.imread(str(ROOT / "fixtures" / "stills" / f"{deck}.webp"))


def alone(deck, name):
    left = 240 * HAND.index(name)
    return cv2.copyMakeBorder(hand(deck)[:, left : left + 240], 60, 60, 200, 200, cv2.BORDER_REPLICATE)


def at_table(reader, image, span=None):
    reading = cards.summarise(reader.read_cards(image, span))
    return reading.values if reading.sure else "asked"


@pytest.mark.slow
@pytest.mark.parametrize("deck", ["french", "dutch", "german", "swedish", "russian", "four-colour", "beside"])
def test_a_hand_reads(deck):
    reading = stills.read(hand(deck), "cards")
    assert (reading.values, reading.sure) == (HAND, True)


@pytest.mark.slow
@pytest.mark.parametrize("name", HAND)
def test_an_unknown_letter_or_suit_is_asked_about(name):
    assert not stills.read(alone("strange", name), "cards").sure


def test_a_v_alone_is_asked_about_unless_a_setting_says():
    queen = alone("dutch", "QD")
    assert not stills.read(queen, "cards").sure and at_table(Reader(), queen) == "asked"
    assert at_table(Reader(v_means="Q"), queen) == ("QD",) and at_table(Reader(v_means="J"), queen) == ("JD",)


def test_a_table_settles_v_from_the_cards_it_saw_last():
    reader = Reader()
    for deck, v in (("dutch", "QD"), ("french", "JH")):
        assert at_table(reader, alone(deck, "KC")) == ("KC",)
        assert at_table(reader, alone(deck, v)) == (v,)


def test_known_indices_are_not_read_again_and_leave_no_card_unread(monkeypatch):
    image, looked_at, glance = hand("german"), [], indices._glance
    monkeypatch.setattr(indices, "_glance", lambda image, spots: looked_at.extend(spots) or glance(image, spots))

    def looks_at(one):
        return sum(math.hypot(spot.x - one.x, spot.y - one.y) < one.size / 4 for spot in looked_at)

    known = [one for one in Reader().read_cards(image, None) if one.value != "KC"]
    assert known and min(map(looks_at, known)) >= 2
    looked_at.clear()
    assert {(one.value, one.doubt) for one in Reader().read_cards(image, None, known)} == {("KC", None)}
    assert list(map(looks_at, known)) == [0] * len(known)


def test_v_is_asked_about_once():
    taught = Taught()
    taught.add(
        "cards", "JH", max(Reader().read_cards(alone("french", "JH"), None), key=lambda d: d.presence).crop, "play"
    )
    assert at_table(Reader(taught), alone("french", "JH")) == ("JH",)
    assert at_table(Reader(taught), alone("dutch", "QD")) == ("JD",)


@pytest.mark.slow
@pytest.mark.parametrize("deck", ["four-colour", "german", "beside"])
def test_a_mirrored_hand_is_never_sure(deck):
    assert not stills.read(cv2.flip(hand(deck), 1), "cards").sure


@pytest.mark.slow
@pytest.mark.parametrize("deck", ["four-colour", "german"])
def test_the_guide_notices_a_mirrored_corner_index(deck):
    assert rig.mirrored(cv2.flip(hand(deck), 1)) is True and rig.mirrored(hand(deck)) is False


def test_an_index_is_less_likely_mirrored_beside_others_that_read_forwards():
    def index(**chances):
        signs = np.array([chances.get(sign, 0.0) for sign in SIGNS])
        return indices.Index(Spot(0, 0, 30, 0, 1), signs, np.eye(4)[0], None, None)

    def queen(*others):
        return lettering.right_way_round([index(Q=0.5, mirrored=0.5), *others])[0].signs[SIGNS.index("Q")]

    assert queen(index(K=1), index(J=1)) == pytest.approx(1 / 1.1)
    assert queen(index(A=1), index(A=1)) == queen(index(K=1), index(mirrored=1)) == pytest.approx(0.5)


def test_a_one_on_a_picture_card_is_asked_about():
    """Some fonts' J is very like a 1. Here the French ace is given the middle of the jack."""
    ace, jack = alone("french", "AS"), alone("french", "JH")
    ace[135:325, 280:360] = jack[135:325, 280:360]
    assert not stills.read(ace, "cards").sure


@pytest.mark.slow
@pytest.mark.parametrize("card", ["8H", "QS", "10D", "9C", "6S", "3D"])
def test_an_index_under_a_fingertip_is_never_surely_another_card(card):
    for tip in ((380, 262), (386, 252), (396, 246), (408, 258), (396, 298), (410, 284), (382, 284)):
        corner = cv2.circle(compose([(card, 440, 330, 0)]), tip, 14, (120, 150, 205), -1, cv2.LINE_AA)[200:330, 330:450]
        assert at_table(Reader(), corner, 40) in ((card,), (), "asked")
