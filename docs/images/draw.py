"""Redraws the pictures in this folder from the demo. Run `PYTHONPATH=. python docs/images/draw.py` at the root."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

import pygame
from PIL import Image

from display.page import Page
from display.screen.frames import Frames, still
from games.engine.actions import Choose, Open
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.app.loop import Loop
from potboy.camera.simulated_camera import RATE, SimulatedCamera
from potboy.cli.demo import NAMES, Demo
from potboy.config.settings import Settings
from potboy.play.session import Begin, Session
from potboy.play.table import Table
from potboy.store.journal import Journal

FOLDER, SIZE = Path(__file__).parent, (800, 480)
SIGN, PAUSE, WIN = 1.5, 0.5, 3.6  # seconds on the inn sign, after an input, and after the last of a round
CLIPS = (  # a game, its players, the seed, and how many inputs are skipped and then filmed
    ("blackjack", 3, 1, 10, 9),
    ("gluckhaus", 4, 2, 9, 2),
    ("maw", 5, 3, 0, 4),
    ("dublets", 2, 4, 7, 2),
)


def table(seed: int) -> tuple[Loop, Demo]:
    chance = Random(seed)
    film = SimulatedCamera(chance)
    loop = Loop(Table(Session(GAMES, Journal()), Settings()), lambda: film)
    return loop, Demo(loop, film, chance, auto=True, shots=None)


def resting(loop: Loop, seconds: float) -> Iterator[Page]:
    for _ in range(round(seconds * RATE)):
        loop.camera.step()
        loop.step()
        yield loop.controls.page()


def clip(key: str, seats: int, seed: int, skipped: int, filmed: int) -> Iterator[Page]:
    """A page for each of the camera's frames."""
    (loop, demo), players = table(seed), Players(Random(seed))
    session = loop.table.session
    session.take(Begin(Open(NAMES[:seats]), Choose(key)))
    for _ in range(skipped):
        session.take(players.answer(session.night))
    yield from resting(loop, PAUSE)
    for _ in range(filmed):
        version = session.version
        while session.version == version:
            demo.between()
            yield from resting(loop, 1 / RATE)
        yield from resting(loop, WIN if session.night.standing.rounds else PAUSE)
        if session.night.standing.rounds:
            return
    yield from resting(loop, 2 * PAUSE)


def picture(surface: pygame.Surface) -> Image.Image:
    return Image.frombytes("RGB", SIZE, pygame.image.tostring(surface, "RGB"))


def main() -> None:
    clips = {"sign": list(resting(table(0)[0], SIGN))} | {one[0]: list(clip(*one)) for one in CLIPS}
    images, lengths = [], []
    for name, pages in clips.items():
        picture(still(pages[-1], SIZE)).save(FOLDER / f"{name}.png", optimize=True)
        frames = Frames(SIZE)
        for number, page in enumerate(pages):
            if frames.advance(page, number / RATE):
                images.append(picture(frames.image))
                lengths.append(0)
            lengths[-1] += 1000 // RATE
    images[0].save(FOLDER / "demo.webp", save_all=True, append_images=images[1:], duration=lengths, quality=70, kmax=0)
    print(f"demo.webp: {sum(lengths) / 1000:.0f} seconds, {(FOLDER / 'demo.webp').stat().st_size / 1e6:.2f} MB")


if __name__ == "__main__":
    main()
