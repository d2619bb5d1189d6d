"""Numerals, letters and suit signs as ink masks, from Debian's fonts."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np
from fontTools.ttLib import TTFont
from numpy.random import Generator
from PIL import Image, ImageDraw, ImageFont

from vision.labels import FOREIGN_MARKS, Array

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
# Signs that look like no numeral, pip or dreidel's letter at any turn. Made-up runes follow them.
FOREIGN = "AFKRXYfkx&@#%*+¥§¤£€?ΨΩЖФЯΞЩДλπΔ♠♥♦♣★☀☂☘☠☢☯☸☺♀♂♔♕♖♘♞♫⚐⚒⚓⚔⚖⚙⚜⚡✂✈✚✠✿❄"
# Neither is trained on. Likeness is calibrated on the first, and teaching is measured on the second.
SMALL_LETTERS = "αβγδεζηθκμξστφχψωбгджлцчъюя"
FUTHARK = "ᚠᚢᚦᚨᚱᚲᚷᚹᚺᚾᛁᛃᛇᛈᛉᛊᛏᛒᛖᛗᛚᛜᛞᛟ"


@cache
def _coverage() -> dict[str, frozenset[int]]:
    paths = sorted(p for folder in FOLDERS for p in Path(folder).rglob("*.[ot]tf"))
    return {
        str(p): frozenset(c for c in TTFont(p, lazy=True).getBestCmap() or () if c < 0x2800)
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
    while True:  # a few fonts list characters that they leave blank, or draw all as one placeholder
        font = paths[min(int(np.searchsorted(chances, rng.random())), len(paths) - 1)]
        drawn = [glyph(font, char) for char in text]
        if all(one.max() > 128 for one in drawn) and len({one.tobytes() for one in drawn}) > len(text) / 2:
            return font


def trim(mask: Array) -> Array:
    x, y, w, h = cv2.boundingRect((mask > 40).astype(np.uint8))
    return mask[y : y + h, x : x + w] if w else mask


@cache
def _opened(font: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font, 90, layout_engine=ImageFont.Layout.BASIC)


@cache
def glyph(font: str, char: str) -> Array:
    """One character, trimmed and HEIGHT tall."""
    page = Image.new("L", (200, 200))
    ImageDraw.Draw(page).text((40, 20), char, 255, _opened(font))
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


def foreign(rng: Generator, number: int | None = None) -> Array:
    """One of FOREIGN_MARKS signs that are no numeral."""
    number = int(rng.integers(FOREIGN_MARKS)) if number is None else number
    if number < len(FOREIGN):
        return glyph(pick_font(rng, FOREIGN[number]), FOREIGN[number])
    design, mask = np.random.default_rng(number), np.zeros((HEIGHT, HEIGHT), np.uint8)
    width, knots = int(rng.integers(3, 7)), np.mgrid[12:45:16, 4:53:12].reshape(2, -1).T
    for _ in range(design.integers(4, 7)):
        a, b = design.choice(knots, 2, replace=False).tolist()
        if design.random() < 0.2:
            cv2.ellipse(mask, (28, a[1] // 2 + 14), (14, 11), a[0] * 20, 0, b[1] * 4 + 150, 255, width, cv2.LINE_AA)
        else:
            cv2.line(mask, a, b, 255, width, cv2.LINE_AA)
    return trim(mask)


def phrase(rng: Generator, length: int) -> Array:
    """Random lettering, as on felt, coins and banknotes."""
    letters = "AAEEJQKBDRHVTGWLNOPSYC" + ("0123456789" if rng.random() < 0.5 else "") + "aekno" * (rng.random() < 0.3)
    text = "".join(rng.choice(list(letters), length))
    return weigh(word(pick_font(rng), text, int(rng.integers(5, 18))), int(rng.integers(0, 5)))


def stamp(page: Array, mask: Array, x: float, y: float, w: float, h: float, turn: float = 0) -> None:
    """Inks `mask` onto a one-channel page, w by h about (x, y), turned clockwise by `turn` radians."""
    small = cv2.resize(mask, (max(1, round(w)), max(1, round(h))), interpolation=cv2.INTER_AREA)
    place = cv2.getRotationMatrix2D(((small.shape[1] - 1) / 2, (small.shape[0] - 1) / 2), -np.degrees(turn), 1)
    place[:, 2] += x - (small.shape[1] - 1) / 2, y - (small.shape[0] - 1) / 2
    cv2.max(page, cv2.warpAffine(small, place, page.shape[::-1]), dst=page)
