"""Fingers, the mouse and large screens."""

import pygame
import pytest

from display.page import Label, Menu, Page, Wheel
from display.screen import frames
from display.screen.painter import paint
from display.screen.touch import Part, Swipe, TouchSpot
from display.screen.window import Tap, Touch, Window

WHITE = (255, 255, 255)
LABELS = tuple(Label(f"Tap{i}", f"Hold{i}") for i in range(4))
LIST = Page("Title", Menu(tuple(f"Item{i}" for i in range(20)), 10), LABELS)


class Panel:
    """Touches words wherever they have really been drawn on the turned screen."""

    def __init__(self, rotation, page=LIST):
        self.window, self.rotation = Window(rotation), rotation
        self.window.show(page, 0, 7)
        self.size = pygame.display.get_surface().get_size()
        self.places = {text: place for text, place, _ in paint(pygame.Surface((800, 480)), page).written}

    def at(self, text):
        marked = pygame.Surface((800, 480))
        marked.set_at(self.places[text].center, WHITE)
        turned = pygame.transform.rotate(marked, -self.rotation)
        return pygame.mask.from_threshold(turned, WHITE, (1, 1, 1)).centroid()

    def finger(self, kind, text, finger=1):
        x, y = self.at(text)
        pygame.event.post(
            pygame.event.Event(kind, touch_id=3, finger_id=finger, x=x / self.size[0], y=y / self.size[1])
        )

    def mouse(self, kind, text, touch):
        pygame.event.post(pygame.event.Event(kind, button=1, pos=self.at(text), touch=touch))

    def press(self, how, text, lift_at=None):
        for finger, mouse, where in (
            (pygame.FINGERDOWN, pygame.MOUSEBUTTONDOWN, text),
            (pygame.FINGERUP, pygame.MOUSEBUTTONUP, lift_at or text),
        ):
            if how != "console":
                self.mouse(mouse, where, touch=how == "desktop")
            if how != "mouse":
                self.finger(finger, where)
        return list(self.window.touches())


@pytest.fixture(autouse=True)
def closed():
    yield
    pygame.display.quit()


@pytest.mark.slow
@pytest.mark.parametrize("how", ["console", "desktop", "mouse"])
@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_touch_counts_once_at_every_rotation(rotation, how):
    panel = Panel(rotation)
    for button in range(4):
        assert panel.press(how, f"Tap{button}") == [Touch(button, True), Touch(button, False)]
        assert panel.press(how, f"hold: Hold{button}") == [Touch(button, held=True)]
    assert panel.press(how, "Item9") == [Tap(TouchSpot(Part.ITEM, 9), 7)]
    assert panel.press(how, "Item12", lift_at="Item9") == [Tap(Swipe(3), 7)]
    assert panel.press(how, "Title") == []


def test_a_wheel_can_be_touched():
    panel = Panel(0, Page("Title", Wheel(tuple("abcdefghij"), 0), LABELS))
    assert panel.press("console", "j") == [Tap(TouchSpot(Part.ITEM, 9), 7)]


def test_two_fingers_on_one_label_are_one_press():
    panel = Panel(0)
    for kind, finger in ((pygame.FINGERDOWN, 1), (pygame.FINGERDOWN, 2), (pygame.FINGERUP, 1), (pygame.FINGERUP, 2)):
        panel.finger(kind, "Tap2", finger)
    assert list(panel.window.touches()) == [Touch(2, True), Touch(2, False)]


def test_a_touch_belongs_to_the_page_on_which_it_landed():
    panel = Panel(0)
    panel.finger(pygame.FINGERDOWN, "Item9")
    assert not list(panel.window.touches())
    panel.window.show(Page("Another", LIST.body, LABELS), 1, 8)
    panel.finger(pygame.FINGERUP, "Item9")
    assert list(panel.window.touches()) == [Tap(TouchSpot(Part.ITEM, 9), 7)]


@pytest.mark.parametrize(
    ("screen", "drawn"),
    [
        ((3840, 2160), (1920, 1080)),
        ((2160, 3840), (1080, 1920)),
        ((2560, 1600), (1728, 1080)),
        ((800, 480), (800, 480)),
    ],
)
def test_the_console_is_drawn_at_1080p_at_most(screen, drawn, monkeypatch):
    asked = []
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "KMSDRM")
    monkeypatch.setattr(pygame.display, "get_desktop_sizes", lambda: [screen])
    monkeypatch.setattr(pygame.display, "set_mode", lambda *mode: asked.append(mode))
    Window()
    assert asked == [(drawn, pygame.FULLSCREEN | pygame.SCALED * (screen != drawn))]


def test_a_huge_window_is_drawn_at_1080p_and_filled(monkeypatch):
    sizes = []
    monkeypatch.setattr(
        frames, "paint", lambda surface, *page: sizes.append(surface.get_size()) or paint(surface, *page)
    )
    screen = Window()
    pygame.display.set_mode((3840, 2160))
    screen.show(LIST, 0)
    pygame.event.post(pygame.event.Event(pygame.MOUSEBUTTONDOWN, button=1, pos=(3400, 1900)))
    assert sizes == [(1920, 1080)] and list(screen.touches()) == [Touch(3, True)]
    assert pygame.display.get_surface().get_at((3839, 2159))[:3] != (0, 0, 0)
