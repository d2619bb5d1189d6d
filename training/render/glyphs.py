"""Numerals, letters and suit signs as ink masks, from Debian's fonts."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from vision.labels import Array

FOLDERS = ("/usr/share/fonts", "/usr/share/texmf/fonts/opentype")
# Families that no network trains on, so that renders can measure unseen type.
HELD_OUT = ("karla", "caladea", "quattrocento", "tuffy", "charis", "nachlieli", "hadasim", "shofar")
NOT_TEXT = (
    "d050000l",
    "standardsymbols",
    "math",
    "initials",
    "keyboard",
    "linlibertine_i",
    "linbiolinum_k",
    "hairline",
    "thin",
    "extralight",
    "z003",
    "chorus",
    "ktavyad",
    "stam",
    "cmunssdc",
    "cmunu",
)
HEIGHT = 56


@cache
def _coverage() -> dict[str, frozenset[int]]:
    paths = sorted(p for folder in FOLDERS for p in Path(folder).rglob("*.[ot]tf"))
    return {
        str(p): frozenset(c for c in TTFont(p, lazy=True).getBestCmap() or () if c < 0x2700)
        for p in paths
        if not any(word in p.name.lower() for word in NOT_TEXT)
    }


@cache
def _fonts(text: str, held_out: bool) -> tuple[list[str], Array]:
    paths = [
        path
        for path, has in _coverage().items()
        if all(ord(c) in has for c in text) and any(name in path.lower() for name in HELD_OUT) == held_out
    ]
    if not paths:
        raise SystemExit(f"no font holds {text!r}: install the packages in training/fonts.txt")
    # A family with forty files must not outweigh one with two, and few dice or decks are italic.
    folders = [str(Path(path).parent) for path in paths]
    slanted = [any(word in path.lower() for word in ("italic", "oblique", "it.", "_i.")) for path in paths]
    weights = np.array([folders.count(f) ** -0.6 * (0.12 if s else 1) for f, s in zip(folders, slanted, strict=True)])
    return paths, np.cumsum(weights) / weights.sum()


def pick_font(rng: Generator, text: str = "0123456789AJQK", held_out: bool = False) -> str:
    paths, chances = _fonts(text, held_out)
    while True:  # a few fonts list characters that they leave blank
        font = paths[min(int(np.searchsorted(chances, rng.random())), len(paths) - 1)]
        if all(glyph(font, char).max() > 128 for char in text):
            return font


def trim(mask: Array) -> Array:
    x, y, w, h = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + h, x : x + w] if w else mask


@cache
def glyph(font: str, char: str) -> Array:
    """One character, trimmed and HEIGHT tall."""
    page = Image.new("L", (200, 200))
    ImageDraw.Draw(page).text((40, 20), char, 255, ImageFont.truetype(font, 90, layout_engine=ImageFont.Layout.BASIC))
    mask = trim(np.array(page))
    return cv2.resize(mask, (max(2, mask.shape[1] * HEIGHT // mask.shape[0]), HEIGHT), interpolation=cv2.INTER_AREA)


def word(font: str, text: str, gap: int, bare_one: bool = False) -> Array:
    """Characters side by side. Many dice and decks draw a 1 as a bare stroke."""
    parts: list[Array] = []
    for char in text:
        parts += [glyph(font, "I" if bare_one and char == "1" else char), np.zeros((HEIGHT, gap), np.uint8)]
    return np.hstack(parts[:-1])


def weigh(mask: Array, weight: int) -> Array:
    """Thickens strokes by `weight` pixels, or thins them when it is negative and they can bear it."""
    mask = cv2.copyMakeBorder(mask, 4, 4, 4, 4, cv2.BORDER_CONSTANT)
    if weight:
        brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (abs(weight) + 1,) * 2)
        changed = cv2.dilate(mask, brush) if weight > 0 else cv2.erode(mask, brush)
        if 0.65 * cv2.mean(mask)[0] < cv2.mean(changed)[0] < 165:
            mask = changed
    return trim(mask)


def bend(rng: Generator, mask: Array, amount: float) -> Array:
    """A smooth random distortion: another designer's hand."""
    mask = cv2.copyMakeBorder(mask, 6, 6, 6, 6, cv2.BORDER_CONSTANT)
    h, w = mask.shape
    flow = cv2.resize(rng.normal(0, amount, (4, 3, 2)).astype(np.float32), (w, h), interpolation=cv2.INTER_CUBIC)
    flow[..., 0] += np.arange(w)
    flow[..., 1] += np.arange(h)[:, None]
    return trim(cv2.remap(mask, flow[..., 0], flow[..., 1], cv2.INTER_LINEAR))


def rune(rng: Generator) -> Array:
    """A sign that is no numeral."""
    if rng.random() < 0.5:
        char = str(rng.choice(list("&@#%*¥§¤ΨΩЖФЯΞЩ")))
        return glyph(pick_font(rng, char), char)
    mask = np.zeros((HEIGHT, HEIGHT), np.uint8)
    for _ in range(rng.integers(5, 9)):
        a, b = rng.integers(4, HEIGHT - 4, (2, 2)).tolist()
        cv2.line(mask, a, b, 255, 4, cv2.LINE_AA)
    return mask


def stamp(page: Array, mask: Array, x: float, y: float, w: float, h: float, turn: float = 0) -> None:
    """Inks `mask` onto a one-channel page, w by h about (x, y), turned clockwise by `turn` radians."""
    small = cv2.resize(mask, (max(1, round(w)), max(1, round(h))), interpolation=cv2.INTER_AREA)
    place = cv2.getRotationMatrix2D(((small.shape[1] - 1) / 2, (small.shape[0] - 1) / 2), -np.degrees(turn), 1)
    place[:, 2] += x - (small.shape[1] - 1) / 2, y - (small.shape[0] - 1) / 2
    cv2.max(page, cv2.warpAffine(small, place, page.shape[::-1]), dst=page)
