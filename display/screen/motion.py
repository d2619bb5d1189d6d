"""Acts out what has just happened, over a page that already shows how it ended."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from math import cos, pi, sin
from random import Random

import pygame
from pygame import Rect, Vector2

from display import timeline
from display.art import tavern
from display.page import Podium, Scene
from display.screen.boards import podium
from display.screen.canvas import Arrival, Canvas
from display.screen.sprites import rasterised, sprite
from display.timeline import FLIGHT, MOST_COINS, THROW

FANFARE = 2.2  # seconds
TURNS = 8  # pictures of a spinning coin
Pose = tuple[pygame.Surface, Vector2]


@dataclass(frozen=True)
class _Move:
    start: float
    length: float
    pose: Callable[[float], Pose]  # from 0 to 1
    stays: bool = False  # in sight once it is over


def _eased(part: float) -> float:
    return 1 - (1 - part) ** 3


def _landing(arrival: Arrival, part: float) -> Pose:
    image, at = arrival.image, Vector2(arrival.origin).lerp(arrival.place.center, _eased(part))
    if part < 1 and arrival.tumbles:
        at.y -= abs(sin(2 * pi * part)) * (1 - part) * image.get_height() / 2
        image = pygame.transform.rotate(image, 400 * (1 - _eased(part)))
    return image, at


@lru_cache(maxsize=2 * TURNS)
def _coin(size: int, turn: int) -> pygame.Surface:
    return rasterised(tavern.coin(), (max(size // 6, round(size * abs(cos(pi * turn / TURNS)))), size))


def _flying(source: Vector2, target: Vector2, lift: float, size: int, part: float) -> Pose:
    at = source.lerp(target, part * part * (3 - 2 * part))
    return _coin(size, int(part * 2 * TURNS) % TURNS), at - (0, lift * sin(pi * part))


def _tossed(origin: Vector2, speed: Vector2, fall: float, size: int, sparkles: bool, part: float) -> Pose:
    image = sprite(tavern.spark(), (size, size)) if sparkles else _coin(size, int(part * 4 * TURNS) % TURNS)
    return image, origin + speed * part + (0, fall * part * part)


def _swelling(image: pygame.Surface, middle: Vector2, part: float) -> Pose:
    scale = min(_eased(min(1, part / 0.15)), _eased(min(1, (1 - part) / 0.12)))
    size = [max(1, round(side * scale)) for side in image.get_size()]
    return image if scale == 1 else pygame.transform.scale(image, size), middle


def _payments(canvas: Canvas, scene: Scene) -> Iterator[_Move]:
    """An account that is out of sight is at the cloth's top edge."""
    for number, flight in enumerate(timeline.flights(scene.events)):
        source, target = (
            Vector2(canvas.accounts.get(account, canvas.pixels(canvas.cloth).midtop))
            for account in (flight.source, flight.target)
        )
        lift = (20 + number * 7 % 30) * canvas.unit
        yield _Move(flight.start, FLIGHT, partial(_flying, source, target, lift, round(34 * canvas.unit)))


def _fanfare(canvas: Canvas, scene: Scene, names: list[str]) -> Iterator[_Move]:
    cloth, chance, start = canvas.pixels(canvas.cloth), Random(scene.serial), timeline.hailed_at(scene.events)
    trophies = list(podium.trophies(canvas, scene, names))
    for number in range(MOST_COINS):
        speed = Vector2(chance.uniform(-0.55, 0.55) * cloth.width, -chance.uniform(1, 1.8) * cloth.height)
        fall, origin = cloth.height * 0.65 - speed.y, Vector2(trophies[number % len(trophies)][1].center)
        pose = partial(_tossed, origin, speed, fall, round(34 * canvas.unit), number % 3 == 0)
        yield _Move(start + 0.15 + number * 0.03, 1.2, pose)
    for trophy, place in () if isinstance(scene.board, Podium) else trophies:  # where they stand already
        yield _Move(start, FANFARE, partial(_swelling, trophy, Vector2(place.center)))


class Motion:
    """It keeps to the cloth, so the words and the buttons are never hidden."""

    def __init__(self, canvas: Canvas, scene: Scene) -> None:
        self._cloth = canvas.pixels(canvas.cloth)
        self._moves = [
            _Move(min(0.06 * number, THROW), THROW, partial(_landing, arrival), stays=True)
            for number, arrival in enumerate(canvas.arrivals)
        ]
        self._moves += _payments(canvas, scene)
        if winners := [name for name in timeline.winners(scene.events) if name in scene.winners]:
            self._moves += _fanfare(canvas, scene, winners)

    @property
    def length(self) -> float:
        return max((move.start + move.length for move in self._moves), default=0)

    def draw(self, surface: pygame.Surface, t: float) -> list[Rect]:
        """As it stands `t` seconds in. Returns the pixels that it touched."""
        touched = []
        surface.set_clip(self._cloth)
        for move in self._moves:
            part = (t - move.start) / move.length
            if part >= 0 and (part < 1 or move.stays):
                image, middle = move.pose(min(part, 1))
                touched.append(surface.blit(image, image.get_rect(center=(round(middle.x), round(middle.y)))))
        surface.set_clip(None)
        return touched
