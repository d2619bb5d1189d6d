import pygame
import pytest
from support.helpers import Bench

from display.screen import lettering

NAMES = ("王小明", "李小龍")


def forget_fonts():
    del lettering._faces[1:]
    for cached in (lettering.face_for, lettering.width, lettering.rendered):
        cached.cache_clear()


@pytest.fixture(autouse=True)
def fresh_fonts():
    forget_fonts()
    yield
    forget_fonts()


def pixels(text):
    return pygame.image.tostring(lettering.rendered(text, 34, (255, 255, 255)), "RGBA")


def test_chinese_names_are_drawn_from_an_installed_font():
    if not lettering._installed("龍"):
        pytest.skip("no Chinese font is installed")
    with Bench(camera=False) as bench:
        assert "王小明, spin." in bench.begin("dreidel", NAMES).screen() and "cannot be drawn" not in bench.page.news
    assert len({pixels(letter) for letter in "王小明李龍"}) == 5


def test_with_no_such_font_the_table_says_so_and_the_names_still_differ(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with Bench(camera=False) as bench:
        bench.begin("dreidel", ("Zoë\u00a0Żółć", *NAMES))
        assert "The names in seats 2 and 3 cannot be drawn" in bench.page.news
    assert lettering.drawable("A王") == "A[738B]" and pixels(NAMES[0]) != pixels(NAMES[1])
