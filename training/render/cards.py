"""Decks of our own design: indices from fonts, pips, court-like art, backs and jokers."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from training.render import glyphs, textures
from training.render.suits import suit_signs
from vision.labels import RANKS, Array

TALL = 280
_SIDES = [(x, y) for x in (-1, 1) for y in (-1, 1)]
_SIX, _EIGHT = [*_SIDES, (-1, 0), (1, 0)], [(x, y) for x in (-1, 1) for y in (-1, -1 / 3, 1 / 3, 1)]
LAYOUTS: dict[str, Sequence[tuple[float, float]]] = {
    "A": [(0, 0)],
    "2": [(0, -1), (0, 1)],
    "3": [(0, -1), (0, 0), (0, 1)],
    "4": _SIDES,
    "5": [*_SIDES, (0, 0)],
    "6": _SIX,
    "7": [*_SIX, (0, -0.5)],
    "8": [*_SIX, (0, -0.5), (0, 0.5)],
    "9": [*_EIGHT, (0, 0)],
    "10": [*_EIGHT, (0, -2 / 3), (0, 2 / 3)],
}


@dataclass
class Card:
    """`pixels` is BGRA bytes. `indices` is rows of (x, y, width, height, upright: 1 or -1)."""

    pixels: Array
    indices: Array
    name: str  # such as "10H"; "back", "joker", or "bare" for a face with no index


def _ink(image: Array, mask: Array, colour: Array, x: float, y: float, w: float, h: float, flip: bool = False) -> None:
    small = cv2.resize(mask, (max(1, round(w)), max(1, round(h))), interpolation=cv2.INTER_AREA)
    left, top = max(0, round(x - w / 2)), max(0, round(y - h / 2))
    part = image[top : top + small.shape[0], left : left + small.shape[1]]
    share = (small[::-1, ::-1] if flip else small)[: part.shape[0], : part.shape[1], None] / np.float32(255)
    part[:] = part + (colour - part) * share


class Deck:
    def __init__(self, rng: Generator, held_out: bool = False, plain: bool = False, bare: bool = False) -> None:
        self.bare = bare
        self.wide = int(TALL * rng.uniform(0.62, 0.73))
        self._signs, self._font = suit_signs(rng), glyphs.pick_font(rng, "0123456789AJQKI", held_out)
        self._paper = textures.hsv(rng.normal(0.12, 0.04), rng.uniform(0, 0.45) ** 2, rng.uniform(0.88, 1)) * 255
        black = textures.hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.02, 0.28)) * 255
        red = textures.hsv(rng.normal(0, 0.018), rng.uniform(0.65, 1), rng.uniform(0.55, 0.98)) * 255
        self._colours = {"S": black, "H": red, "D": red, "C": black}
        if not plain and rng.random() < 0.03:
            self._colours |= {"D": textures.hsv(0.6, 0.9, 0.7) * 255, "C": textures.hsv(0.36, 0.9, 0.5) * 255}
        self._jumbo, self._four = rng.random() < 0.2, rng.random() < 0.3
        self._rank = TALL * (rng.uniform(0.13, 0.2) if self._jumbo else rng.uniform(0.075, 0.125))
        self._narrow, self._weight = rng.uniform(0.55, 1.05), int(rng.integers(-1, 5))
        self._sign = self._rank * rng.uniform(0.55, 1.0 - 0.2 * self._jumbo)
        self._sign_shape, self._gap = rng.uniform(0.72, 1.0), self._rank * rng.uniform(0.06, 0.3)
        self._column = min(self._rank * rng.uniform(0.75, 1.0), self.wide * (0.24 if self._jumbo else 0.135))
        self._x = self._column / 2 + TALL * rng.uniform(0.012, 0.04)
        self._top, self._corner = TALL * rng.uniform(0.025, 0.06), int(TALL * rng.uniform(0.025, 0.06))
        self._pip = TALL * (rng.uniform(0.1, 0.14) if self._jumbo else rng.uniform(0.14, 0.21))
        self._bare_one, self._framed = rng.random() < 0.55, rng.random() < (0.6 if self._jumbo else 0.06)
        self._inset = self._x + self._column / 2 + rng.uniform(1, 7)
        self._back = textures.hsv(rng.choice([0, 0.62, rng.random()]), rng.uniform(0.3, 1), rng.uniform(0.2, 0.9)) * 255

    def card(self, rng: Generator, name: str, art: list[Array] | None = None) -> Card:
        image = np.empty((TALL, self.wide, 3), np.uint8)
        cv2.rectangle(image, (0, 0), (self.wide, TALL), self._paper.tolist(), -1)
        indices = []
        if name == "back":
            self._draw_back(rng, image)
        elif name == "joker":
            self._draw_joker(rng, image)
        else:
            rank, suit = name[:-1], name[-1]
            if rank in LAYOUTS:
                self._draw_pips(rng, image, rank, suit)
            else:
                self._draw_court(rng, image, suit, art)
            indices = [] if self.bare else self._draw_indices(rng, image, rank, suit)
        alpha, r = np.zeros(image.shape[:2], np.uint8), self._corner
        cv2.rectangle(alpha, (r, r), (self.wide - r - 1, TALL - r - 1), 255, -1)
        cv2.rectangle(alpha, (r + 1, r + 1), (self.wide - r - 2, TALL - r - 2), 255, 2 * r, cv2.LINE_AA)
        label = "bare" if self.bare and name[:-1] in RANKS else name
        return Card(np.dstack([image, alpha]), np.array(indices, np.float32).reshape(-1, 5), label)

    def _draw_indices(self, rng: Generator, image: Array, rank: str, suit: str) -> list[tuple[float, ...]]:
        sign = glyphs.word(self._font, rank, int(rng.integers(3, 10)), self._bare_one)
        sign = glyphs.weigh(glyphs.bend(rng, sign, rng.uniform(0, 1.8)), self._weight)
        w = min(self._rank * sign.shape[1] / sign.shape[0] * self._narrow, self._column * (1.2 if rank == "10" else 1))
        sign_w, tall = min(self._sign * self._sign_shape, self._column * 1.1), self._rank + self._gap + self._sign
        rows: list[tuple[float, ...]] = []
        for left in (True, False) if self._four else (True,):
            for way in (1, -1):
                x = self._x if left == (way > 0) else self.wide - self._x
                top = self._top if way > 0 else TALL - self._top
                wide = max(w, sign_w)
                cv2.rectangle(
                    image,
                    (int(x - wide / 2 - 2), int(top)),
                    (int(x + wide / 2 + 2), int(top + way * (tall + 3))),
                    self._paper.tolist(),
                    -1,
                )
                _ink(image, sign, self._colours[suit], x, top + way * self._rank / 2, w, self._rank, way < 0)
                _ink(
                    image,
                    self._signs[suit],
                    self._colours[suit],
                    x,
                    top + way * (tall - self._sign / 2),
                    sign_w,
                    self._sign,
                    way < 0,
                )
                rows.append((x - 0.5, top + way * tall / 2 - 0.5, wide, tall, way))
        return rows

    def _draw_pips(self, rng: Generator, image: Array, rank: str, suit: str) -> None:
        size = self._pip * (rng.uniform(1, 2.8) if rank == "A" and (suit == "S" or rng.random() < 0.3) else 1)
        wide = size * self._sign_shape
        across = max(self.wide / 2 - self._inset - wide * rng.uniform(0.35, 0.6), wide * 0.5)
        down = TALL * (rng.uniform(0.2, 0.28) if self._jumbo else rng.uniform(0.29, 0.34))
        if self._framed:
            corner = (int(self._inset * 0.8), int(TALL * 0.1))
            far = (self.wide - corner[0], TALL - corner[1])
            cv2.rectangle(image, corner, far, (self._paper * (rng.uniform(0.6, 1), 0.97, 1)).tolist(), -1)
            cv2.rectangle(image, corner, far, self._colours["S"].tolist(), 1)
        for x, y in LAYOUTS[rank]:
            _ink(
                image,
                self._signs[suit],
                self._colours[suit],
                self.wide / 2 + x * across,
                TALL / 2 + y * down,
                wide,
                size,
                y > 0,
            )
        if size > self._pip * 1.6 and rng.random() < 0.7:
            _scribble(rng, image[100:180, self.wide // 2 - 30 : self.wide // 2 + 30], [self._paper.tolist()], 40, False)
            cv2.putText(
                image,
                "".join(rng.choice(list("ACEKQJ0123456789RST"), 10)),
                (self.wide // 4, 225),
                int(rng.integers(0, 5)),
                0.4,
                self._colours["S"].tolist(),
                1,
                cv2.LINE_AA,
            )

    def _draw_court(self, rng: Generator, image: Array, suit: str, art: list[Array] | None) -> None:
        left, top = int(min(self._inset, self.wide * 0.27)), int(TALL * rng.uniform(0.06, 0.14))
        panel = image[top : TALL - top, left : self.wide - left]
        h, w = panel.shape[:2]
        if art and rng.random() < 0.5:
            picture = cv2.resize(art[rng.integers(len(art))], (w, h), interpolation=cv2.INTER_AREA)
            panel[:] = picture[:, :: rng.choice([1, -1])] * (self._paper / 255)
        else:
            palette = [
                self._colours["H"].tolist(),
                self._colours["S"].tolist(),
                self._paper.tolist(),
                (textures.hsv(0.13, rng.uniform(0.5, 1), 0.92) * 255).tolist(),
                (textures.hsv(rng.normal(0.61, 0.06), 0.8, rng.uniform(0.3, 0.8)) * 255).tolist(),
            ]
            _scribble(rng, panel[h // 4 : h // 2 + 1], palette, 60, True)
            _scribble(rng, panel[: h // 3, w // 4 : w * 7 // 8], palette, 25, True)
            cv2.ellipse(panel, (w // 2, h // 5), (w // 8, h // 12), 0, 0, 360, palette[2], -1)
            _scribble(rng, panel[h // 8 : h // 4, w * 3 // 8 : w * 5 // 8], palette[1:2], 6, False)
        if rng.random() < 0.9:
            size = self._pip * rng.uniform(0.7, 1)
            x = size * 0.45 + 2 if rng.random() < 0.75 else w - size * 0.45 - 2
            cv2.circle(panel, (int(x), int(size * 0.6)), int(size * 0.6), self._paper.tolist(), -1)
            _ink(panel, self._signs[suit], self._colours[suit], x, size * 0.6, size * self._sign_shape, size)
        panel[h - h // 2 :] = panel[: h // 2][::-1, ::-1]
        if rng.random() < 0.8:
            cv2.rectangle(panel, (0, 0), (w - 1, h - 1), self._colours["S"].tolist(), int(rng.integers(1, 3)))

    def _draw_joker(self, rng: Generator, image: Array) -> None:
        palette = [(textures.colour(rng) * 255).tolist() for _ in range(4)]
        _scribble(rng, image[60:220, 50 : self.wide - 50], palette, 60, True)
        colour, size = self._colours[str(rng.choice(["S", "H"]))], rng.uniform(12, 20)
        for _ in range(2):
            for row, letter in enumerate("JOKER"):
                _ink(
                    image,
                    glyphs.glyph(self._font, letter),
                    colour,
                    self._x,
                    self._top + (row * 1.2 + 0.5) * size,
                    size * 0.8,
                    size,
                )
            image[:] = image[::-1, ::-1].copy()

    def _draw_back(self, rng: Generator, image: Array) -> None:
        rim = int(rng.integers(6, 16)) if rng.random() < 0.8 else 0
        panel = image[rim : TALL - rim, rim : self.wide - rim]
        h, w = panel.shape[:2]
        panel[:] = self._back
        if rng.random() < 0.5:
            side = int(rng.integers(4, 22))
            tile = panel[:side, :side].copy()
            _scribble(rng, tile, [self._paper.tolist()], 2, False)
            panel[:] = np.tile(tile, (h // side + 1, w // side + 1, 1))[:h, :w]
        else:
            _scribble(rng, panel[: h // 2, : w // 2], [self._paper.tolist()], int(rng.integers(10, 160)), False)
        panel[:, w - w // 2 :] = panel[:, : w // 2][:, ::-1]
        panel[h - h // 2 :] = panel[: h // 2][::-1]
        if rng.random() < 0.5:
            cv2.rectangle(panel, (8, 8), (w - 9, h - 9), self._paper.tolist(), 2)


def _scribble(rng: Generator, part: Array, palette: list[list[float]], count: int, solid: bool) -> None:
    """Robes, scrolls and hatching."""
    h, w = part.shape[:2]
    for step, (a, b, c, d, pick, e) in enumerate(rng.random((count, 6)).tolist()):
        colour, x, y = palette[int(e * len(palette))], int(a * w), int(b * h)
        if solid and step < count // 3:
            corners = (rng.normal(0, w / 6, (4, 2)) + (x, y)).astype(np.int32)
            cv2.fillPoly(part, [corners], colour, cv2.LINE_AA)
            cv2.polylines(part, [corners], True, palette[1], 1, cv2.LINE_AA)
        elif pick < 0.5:
            cv2.ellipse(
                part,
                (x, y),
                (int(2 + c * 12), int(2 + d * 12)),
                a * 360,
                0,
                120 + 300 * c,
                colour,
                -1 if solid and pick < 0.1 else 1,
                cv2.LINE_AA,
            )
        else:
            for shift in range(0, 4 * int(1 + pick * 4 * solid), 4):
                cv2.line(
                    part,
                    (x + shift, y),
                    (int(x + shift + (c - 0.5) * 50), int(y + (d - 0.5) * 50)),
                    colour,
                    1,
                    cv2.LINE_AA,
                )
