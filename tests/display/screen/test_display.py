import shutil
import subprocess
from dataclasses import replace
from itertools import combinations, product
from math import hypot
from random import Random

import numpy as np
import pygame
import pytest
from support import gallery
from support.helpers import POTBOY, Bench, environment

from display.art import palette
from display.page import Label, Menu, Page, Pieces, Text
from display.screen import sprites, window
from display.screen.canvas import Canvas
from display.screen.frames import still
from display.screen.painter import paint
from display.screen.window import NoScreen, Touch, Window
from games.engine.events import Purse
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.config.settings import Settings
from potboy.panel.dialogs.widgets import picture

LONG = (
    "Æthelflæd of Mercia",
    "Bartholomew the Elder",
    "Bartholomew the Younger",
    "Françoise-Hélène",
    "Łukasz Żółć",
    "Guðríður Þorbjarnardóttir",
    "Nguyễn Thị Minh",
    "Ярослава",
    "Zoë 🎲",
    "W" * 40,
)
PAGE = Page("Title", Text(("Words",)), (Label("Tap", "Hold"),) * 4)


def assert_legible(page, size):
    assert_legible_on(replace(page, large_type=True), size, least=34 * min(size) / 480 - 1)
    if min(size) == 1080:
        assert_legible_on(page, size, least=18 / 72 * hypot(*size) / 10.1)  # 18 points on a 10.1-inch panel


def assert_legible_on(page, size, least):
    surface = pygame.Surface(size)
    drawn = paint(surface, page)
    for text, place, pixels in drawn.written:
        assert pixels >= least and surface.get_rect().contains(place), (text, page)
    overlap = round(3 * drawn.unit) if page.large_type else 3 * drawn.unit
    for (a, here, _), (b, there, _) in combinations(drawn.written, 2):
        assert min(here.clip(there).size) <= overlap, (a, b, page)
    assert not drawn.cut, page.title


@pytest.mark.slow
@pytest.mark.parametrize("size", [(800, 480), (1920, 1080), (480, 800)])
@pytest.mark.parametrize("key", GAMES)
def test_every_game_is_legible_with_a_full_table_of_long_names(key, size):
    with Bench(camera=False) as bench:
        players = Players(Random(0))
        bench.begin(key, LONG[: GAMES[key].seats[1]])
        while not bench.night.standing.rounds:
            bench.session.take(players.answer(bench.night))
            if len(bench.night.steps) % 9 == 0 or bench.night.standing.rounds:
                assert_legible(bench.page, size)


@pytest.fixture(scope="module")
def scenes():
    return dict(gallery.pages(Settings()))


def words(page, size=(800, 480), beat=0):
    return [text for text, _, _ in paint(pygame.Surface(size), page, beat).written]


@pytest.mark.slow
@pytest.mark.parametrize("size", gallery.SIZES.values())
def test_every_scene_is_legible(scenes, size):
    for page in scenes.values():
        assert_legible(page, size)


@pytest.mark.slow
@pytest.mark.parametrize("size", gallery.SIZES.values())
def test_everyone_at_a_full_table_is_in_sight_at_once(scenes, size):
    for name, page in scenes.items():
        if name.endswith("-middle"):
            accounts = paint(pygame.Surface(size), page).accounts
            assert all(Purse(player) in accounts for player, _ in page.body.purses), name
            shown = " ".join([*words(page, size), *words(page, size, beat=1)])
            assert all(player[:3] in shown for player, _ in page.body.purses), name


@pytest.mark.parametrize("size", gallery.SIZES.values())
def test_a_split_shows_every_throw_and_ruff_its_points(scenes, size):
    assert "2 3 1 1 4 2 1 3 " in " ".join(words(scenes["blackjack-split"], size))
    points = scenes["ruff-4-middle"].body.board.points
    assert {f"{count} pts" for count in points.values() if count > 1} <= set(words(scenes["ruff-4-middle"], size))


def test_the_total_in_play_is_three_times_the_size_of_the_type(scenes):
    written = paint(pygame.Surface((800, 480)), scenes["blackjack-8-middle"]).written
    assert max(pixels for text, _, pixels in written if text == "22") >= 3 * 34


def test_long_words_wrap_or_take_turns_and_are_never_lost():
    item, label = " ".join(f"item{n}" for n in range(20)), "one two three four five six seven"
    page = Page("", Menu(("First", item, "Last"), 1), (Label(label, "Hold"),) * 4)
    assert item in " ".join(words(page))
    assert set(label.split()) <= set(
        " ".join(sum((words(page, beat=n) for n in range(3)), [])).replace("…", "").split()
    )


@pytest.mark.slow
@pytest.mark.parametrize("size", [(800, 480), (480, 800)])
def test_every_menu_is_legible(size):
    random, seen = Random(1), set()
    with Bench(camera=False) as bench:
        bench.begin("maw", LONG[:4])
        for _ in range(12000):
            bench.panel.press(random.choices(range(4), (4, 3, 3, 2))[0], random.random() < 0.08)
            page = bench.page
            if (page.title, page.labels) not in seen:
                seen.add((page.title, page.labels))
                assert_legible(page, size)
    assert len(seen) > 40


def test_every_purse_comes_round_when_they_do_not_all_fit():
    with Bench(camera=False) as bench:
        page = bench.begin("dreidel", "ABCDEFGHIJ").page
    assert {text for beat in range(3) for text, _, _ in paint(pygame.Surface((800, 480)), page, beat).written} >= set(
        "ABCDEFGHIJ"
    )


def luminance(colour):
    return sum(
        weight * (c / 255 / 12.92 if c < 11 else ((c / 255 + 0.055) / 1.055) ** 2.4)
        for weight, c in zip((0.2126, 0.7152, 0.0722), colour, strict=True)
    )


def test_all_type_has_seven_to_one_contrast():
    inks = palette.INK, palette.GOLD, palette.FADED, palette.COACH
    grounds = palette.GROUND, palette.WOOD, palette.BAIZE, palette.WINE, palette.SHADE, sprites.OLD_GOLD
    on_paper = product((palette.PAPER, sprites.PARCHMENT), (palette.BLACK, palette.RED))
    for light, dark in [*product(inks, grounds), *on_paper, (palette.GOLD, palette.BLACK)]:
        assert (luminance(light) + 0.05) / (luminance(dark) + 0.05) >= 7


@pytest.mark.slow
@pytest.mark.parametrize("size", [(800, 480), (480, 800)])
def test_all_type_has_that_contrast_on_what_is_really_behind_it(scenes, size, monkeypatch):
    write, faint = Canvas.text, set()

    def checked(canvas, text, box, colour=palette.INK, *more, **options):
        ground, count = canvas.surface.copy(), len(canvas.written)
        write(canvas, text, box, colour, *more, **options)
        for _, place, _ in canvas.written[count:]:
            behind = np.median(pygame.surfarray.array3d(ground.subsurface(place)).reshape(-1, 3), 0)
            dark, light = sorted(map(luminance, (colour, behind)))
            if (light + 0.05) / (dark + 0.05) < 7:
                faint.add(text)

    monkeypatch.setattr(Canvas, "text", checked)
    for page in scenes.values():
        paint(pygame.Surface(size), page)
    assert not faint


def test_a_red_picture_is_red_on_the_screen():
    surface = pygame.Surface((800, 480))
    paint(surface, Page("", Pieces(picture=picture(np.full((30, 40, 3), (0, 0, 255), np.uint8))), PAGE.labels))
    red, _, blue, _ = surface.get_at((400, 200))
    assert red > 240 and blue < 10


def test_an_unchanged_screen_is_not_redrawn():
    screen = Window()
    assert [
        screen.show(page, now) for page, now in ((PAGE, 0), (PAGE, 100), (Page("New", PAGE.body, PAGE.labels), 101))
    ] == [True, False, True]
    screen.close()


@pytest.mark.parametrize(
    ("rotation", "tap", "hold"),
    [
        (0, (300, 420), (300, 465)),
        (90, (60, 300), (15, 300)),
        (180, (500, 60), (500, 15)),
        (270, (420, 500), (465, 500)),
    ],
)
def test_keys_and_touches_on_a_rotated_screen(rotation, tap, hold):
    screen = Window(rotation)
    screen.show(PAGE, 0)
    upright = pygame.transform.rotate(pygame.display.get_surface(), rotation)
    assert pygame.image.tostring(upright, "RGB") == pygame.image.tostring(still(PAGE, upright.get_size()), "RGB")
    for position in (tap, hold):
        for kind in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
            pygame.event.post(pygame.event.Event(kind, button=1, pos=position))
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_4))
    assert list(screen.touches()) == [Touch(1, True), Touch(1, False), Touch(1, held=True), Touch(3, True)]
    screen.close()


def test_an_invisible_driver_or_a_failing_mode_is_no_screen(monkeypatch):
    def fail(*arguments):
        raise pygame.error("no monitor")

    monkeypatch.setattr(pygame.display, "set_mode", fail)
    with pytest.raises(NoScreen, match="no monitor"):
        Window()
    monkeypatch.delenv("SDL_VIDEODRIVER")
    monkeypatch.setattr(pygame.display, "init", lambda: None)
    monkeypatch.setattr(pygame.display, "get_driver", lambda: "offscreen")
    with pytest.raises(NoScreen, match="no display"):
        window._start_video()


def test_a_missing_screen_is_reported_once_and_retried(caplog):
    tries = []

    def plugged_in_late():
        tries.append("tried")
        if len(tries) < 3:
            raise NoScreen("no display was found")
        return Window()

    with Bench(camera=False, open_window=plugged_in_late) as bench:
        bench.wait(12)
        assert len(tries) == 3 and bench.loop.window and caplog.text.count("No screen") == 1


@pytest.mark.slow
@pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")
def test_the_table_runs_in_a_real_window(tmp_path):
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "800x480x24", "-nolisten", "tcp"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as server:
        env = environment(DISPLAY=":" + server.stdout.readline().strip(), SDL_VIDEODRIVER="x11")
        table = subprocess.Popen(
            [*POTBOY, "play", "dreidel", "--players", "Ann,Bob", "--camera", "none", "--json"],
            env=env,
            stdout=subprocess.PIPE,
            text=True,
        )
        try:
            # A click on By hand, then the fourth key: a gimel.
            subprocess.run(
                "xdotool search --sync --onlyvisible --class . sleep 1 "
                "mousemove --window %1 500 420 sleep 0.5 click 1 sleep 1".split(),
                env=env,
                check=True,
                timeout=60,
            )
            subprocess.run("xdotool key 4 sleep 0.5 key Escape".split(), env=env, check=True, timeout=60)
            assert '"purses": {"Ann": 1, "Bob": -1}' in table.communicate(timeout=30)[0]
        finally:
            table.kill()
            server.terminate()
