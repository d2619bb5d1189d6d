"""Pictures and grounds, made once for each size."""

import io
from functools import lru_cache

import cv2
import numpy as np
import pygame
from numpy.typing import NDArray

from display.art import svg
from display.art.palette import BAIZE, WOOD, Colour

Size = tuple[int, int]
Field = NDArray[np.float32]
PARCHMENT, OLD_GOLD = (246, 232, 196), (78, 56, 8)


def rasterised(picture: str, size: Size) -> pygame.Surface:
    sized = picture.replace("<svg ", f'<svg width="{max(1, size[0])}" height="{max(1, size[1])}" ', 1)
    drawn = pygame.image.load(io.BytesIO(sized.encode()), "picture.svg")
    image = pygame.Surface(drawn.get_size(), pygame.SRCALPHA)  # which has the order of bytes that is quick to blit
    image.blit(drawn, (0, 0))
    return image


sprite = lru_cache(maxsize=192)(rasterised)


def _noise(size: Size, cell: tuple[float, float], seed: int) -> Field:
    """Smooth, from 0 to 1, in blotches of about `cell` pixels."""
    coarse = np.random.default_rng(seed).random((int(size[1] / cell[1]) + 2, int(size[0] / cell[0]) + 2), np.float32)
    return np.asarray(cv2.resize(coarse, size, interpolation=cv2.INTER_LINEAR))


def _light(size: Size, x: float, y: float, fall: float) -> Field:
    """From 1 at a place, given in fractions, down by `fall` at a distance of half the picture each way."""
    across, down = (
        np.linspace(-at, 1 - at, side, dtype=np.float32) ** 2 for at, side in zip((x, y), size, strict=True)
    )
    return np.asarray(np.maximum(1 - 2 * fall * (across + down[:, None]), 0.3))


def _tinted(shade: Field, colour: Colour) -> pygame.Surface:
    """Never lighter than `colour`, so that what holds for its contrast holds everywhere."""
    rgb = cv2.merge([cv2.convertScaleAbs(np.minimum(shade, 1), alpha=part) for part in colour])
    image = pygame.Surface(shade.shape[::-1])
    image.blit(pygame.image.frombuffer(rgb.tobytes(), image.get_size(), "RGB"), (0, 0))
    return image


@lru_cache(maxsize=2)
def oak(size: Size, unit: float) -> pygame.Surface:
    """Planks by candlelight."""
    rings = _noise(size, (420 * unit, 30 * unit), 1) * 5 % 1
    shade = 0.62 + 0.2 * rings + 0.25 * _noise(size, (70 * unit, 1.5 * unit), 2)
    for seam in np.arange(60 * unit, size[1], 96 * unit).astype(int):
        shade[seam : seam + round(2 * unit)] *= 0.5
    return _tinted(shade * _light(size, 0.5, 0.55, 0.55), WOOD)


@lru_cache(maxsize=4)
def baize(size: Size, unit: float) -> pygame.Surface:
    shade = 0.9 + 0.12 * _noise(size, (1.2 * unit, 1.2 * unit), 3) + 0.05 * _noise(size, (40 * unit, 40 * unit), 4)
    return _tinted(shade * _light(size, 0.5, 0.45, 0.55), BAIZE)


@lru_cache(maxsize=1)
def sunburst(size: Size, unit: float) -> pygame.Surface:
    """The baize at a win."""
    cloth, (width, height) = baize(size, unit).copy(), size
    tips = svg.ring(40, width, 4.5, width / 2, height / 2)
    beams = "".join(svg.polygon([(width / 2, height / 2), *ends]) for ends in zip(tips[::2], tips[1::2], strict=True))
    cloth.blit(rasterised(svg.picture(*size, svg.shape(beams, svg.hexed(OLD_GOLD))), size), (0, 0))
    return cloth


@lru_cache(maxsize=3)
def parchment(size: Size, unit: float) -> pygame.Surface:
    shade = 0.965 + 0.025 * _noise(size, (50 * unit, 36 * unit), 5) + 0.015 * _noise(size, (3 * unit, 2 * unit), 6)
    across, down = (np.minimum(np.arange(side), np.arange(side)[::-1]).astype(np.float32) for side in size)
    inset = np.minimum(across, down[:, None]) / unit - 3 * _noise(size, (9 * unit, 9 * unit), 7)
    return _tinted(shade * np.clip(0.7 + inset / 24, 0.2, 1), PARCHMENT)
