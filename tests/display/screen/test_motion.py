"""What moves on the screen, and what is heard with it."""

from dataclasses import replace

import numpy as np
import pygame
import pytest
from support.helpers import Bench, answer

from display import timeline
from display.art.palette import GOLD
from display.audio import sounds
from display.page import Hold
from display.screen import overlays
from display.screen.frames import Frames, still
from display.screen.painter import button_places
from games.engine.actions import Seat
from games.engine.events import Pot, Purse
from potboy.camera.preview import Previewer, preview
from vision.reading import Detection, Doubt, WatchState

SIZE = (800, 480)


def pixels(surface):
    return pygame.surfarray.array3d(surface)


@pytest.fixture(scope="module")
def spins():
    """The pages of Dreidel at its start, after Ann's shin, and after Bob's gimel."""
    with Bench(camera=False) as bench:
        pages = [bench.begin("dreidel").page]
        for spin in ("3", "4"):
            bench.session.take(answer(spin))
            pages.append(bench.page)
    return pages


def test_a_win_is_acted_out_on_the_cloth_and_then_nothing_more_is_drawn(spins):
    frames = Frames(SIZE)
    frames.advance(spins[1], 0)
    frames.advance(spins[2], 1)
    changes = [frames.advance(spins[2], 1 + tick / 20) for tick in range(1, 200)]
    moving = list(filter(None, changes))
    assert 40 < len(moving) < 80 and not any(changes[80:])
    assert all(frames.canvas.pixels(frames.canvas.cloth).contains(change) for change in moving)
    assert np.array_equal(pixels(frames.image), pixels(still(spins[2], SIZE)))


def test_the_next_input_is_shown_at_once_in_the_middle_of_a_fanfare(spins):
    frames = Frames(SIZE)
    for page, now in ((spins[1], 0), (spins[2], 1), (spins[2], 2)):
        frames.advance(page, now)
    assert frames.advance(spins[0], 2.001) == frames.image.get_rect()
    assert "Ann, spin." in [text for text, _, _ in frames.canvas.written]


def test_a_coin_flies_from_the_purse_to_the_pot_and_clinks_as_it_lands(spins):
    frames, events = Frames(SIZE), spins[1].body.events
    flight = timeline.flights(events)[-1]
    assert (flight.source, flight.target) == (Purse("Ann"), Pot("dreidel", "pot"))
    frames.advance(spins[0], 0)
    frames.advance(spins[1], 0)
    landing, rest = flight.start + timeline.FLIGHT, pixels(still(spins[1], SIZE))
    frames.advance(spins[1], landing - 0.005)
    coin = np.argwhere((pixels(frames.image) != rest).any(2)).mean(0)
    assert np.hypot(*(coin - frames.canvas.accounts[flight.target])) < 15
    heard = np.abs(sounds.of(events).samples[round(landing * sounds.RATE) :])
    assert heard.max() > 5000 and heard.argmax() < 0.06 * sounds.RATE


def test_the_winner_is_lit_and_not_the_next_player(spins):
    frames = Frames(SIZE)
    frames.advance(spins[2], 0)

    def ground(name):
        place = next(place for text, place, _ in frames.canvas.written if text == name)
        return np.median(pixels(frames.image.subsurface(place)).reshape(-1, 3), 0)

    assert np.abs(ground("Bob") - GOLD).max() < 16 and max(*ground("Ann"), *ground("Cat")) < 60
    assert not spins[2].urgent


def test_a_winner_who_has_asked_to_leave_is_still_shown_with_the_result():
    with Bench(camera=False) as bench:
        bench.begin("one-and-thirty")
        for given in (answer("twist"), Seat("Bob", "gone"), answer("show"), answer("KS QH AD 10C")):
            bench.session.take(given)
        scene = bench.page.body
    assert scene.winners == ("Bob",) and [name for name, _ in scene.purses] == ["Ann", "Bob", "Cat"]


def test_a_hold_fills_its_button_and_leaves_no_trace(spins):
    frames, place, filled = Frames(SIZE), button_places(pygame.Rect((0, 0), SIZE))[0], []
    frames.advance(spins[0], 0)
    before = pixels(frames.image)
    for progress in (0.25, 0.75):
        assert place.contains(frames.advance(replace(spins[0], hold=Hold(0, progress)), progress))
        filled.append((pixels(frames.image) != before).any((1, 2)).sum() / place.width)
    assert filled == pytest.approx([0.25, 0.75], abs=0.05)
    frames.advance(spins[0], 1)
    assert np.array_equal(pixels(frames.image), before)


def test_the_live_picture_names_each_die_that_was_counted():
    with Bench() as bench:
        bench.begin("gluckhaus").throw(3, 5)
        seen = bench.camera.preview
    assert sorted(mark.value for mark in seen.marks) == [3, 5] and all(mark.sure for mark in seen.marks)
    width, height = seen.picture.size
    image = np.frombuffer(seen.picture.bgr, np.uint8).reshape(height, width, 3).mean(2)
    for mark in seen.marks:  # which are on the dice, and those are lighter than the table
        x, y = round(mark.x * width), round(mark.y * height)
        assert image[y - 6 : y + 6, x - 6 : x + 6].max() > np.median(image) + 50


def test_four_cards_are_each_tagged_in_the_live_picture(spins, monkeypatch):
    tagged, tag_them = [], overlays._tagged
    monkeypatch.setattr(overlays, "_tagged", lambda *given: tagged.append(tag_them(*given)) or tagged[-1])
    cards = [Detection(card, 100 + 70 * n, 200, 30, 1) for n, card in enumerate(("10D", "10D", "QH", "10S", "KC"))]
    still(replace(spins[0], preview=preview(np.zeros((480, 640, 3), np.uint8), cards, "cards")), SIZE)
    places = [place for _, _, place in tagged[-1]]
    assert len(places) == 4 and all(len(place.collidelistall(places)) == 1 for place in places)


def test_a_piece_at_the_edge_stays_in_the_live_picture():
    seen = preview(np.zeros((480, 640, 3), np.uint8), [Detection("AS", 636, 3, 30, 0.5, Doubt.CUT_OFF)], "cards")
    [mark] = seen.marks
    assert 0.9 < mark.x < 1 and 0 < mark.y < 0.1 and not mark.sure


@pytest.mark.parametrize(("state", "pictures"), [(WatchState.READY, 1), (WatchState.MOVING, 4)])
def test_the_live_picture_changes_with_movement_and_not_with_noise(state, pictures):
    previewer, noise = Previewer(), np.random.default_rng(0).integers(0, 9, (16, 48, 64, 3), np.uint8)
    assert len({previewer.look(image, tick / 16, state, (), "d6") for tick, image in enumerate(noise)}) == pictures
