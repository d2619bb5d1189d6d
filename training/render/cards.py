"""Decks of our own design: indices from fonts, pips, court-like art, backs and jokers."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from training.render import glyphs, textures
from training.render.suits import suit_signs
from vision.labels import INDEX_SPAN, INDEX_WIDTH, RANKS, Array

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


# How often each country's ace, jack, queen and king are drawn.
LETTERINGS = {
    "A J Q K": 34,
    "1 V D R": 11,
    "A V D R": 3,
    "A B D K": 8,
    "A B V H": 11,
    "E Kn D K": 5,
    "E B D K": 2,
    "A G D K": 3,
    "1 11 12 13": 4,
    "T B Д K": 7,
    "A W D K": 3,
}
OTHER_LETTERS = ("C", "U", "F", "N", "M", "P", "X", "Y", "L", "Z", "S", "14", "15", "20", "Ob", "Re", "Ж", "Ф")
# Diamonds, clubs and spades in four-colour decks, as hues. None is black.
FOUR_COLOURS = ((0.6, 0.36, None), (0.6, 0.36, None), (0.09, None, 0.36), (0.1, 0.6, None), (0.12, 0.38, 0.62))


@dataclass(frozen=True)
class Style:
    """How a deck marks its cards."""

    lettering: str = "A J Q K"
    beside: bool = False  # the suit stands to the right of the rank
    giant: bool = False  # two indices fill the card, and it has no pips
    four_colour: bool = False
    strange: float = 0  # the share of its indices that name no card of ours

    @classmethod
    def any(cls, rng: Generator) -> "Style":
        weights, beside = np.array(list(LETTERINGS.values())), rng.random() < 0.2
        lettering = str(rng.choice(list(LETTERINGS), p=weights / weights.sum()))
        return cls(lettering, beside, rng.random() < (0.6 if beside else 0.03), rng.random() < 0.09, 0.05)


@dataclass
class Card:
    """`pixels` is BGRA bytes. `indices` is rows of (x, y, width, height, upright: 1 or -1, size)."""

    pixels: Array
    indices: Array
    name: str  # such as "10H"; "back", "joker", or "bare" for a face with no index
    sign: str = "none"  # which of SIGNS its indices print


def _ink(image: Array, mask: Array, colour: Array, x: float, y: float, w: float, h: float, flip: bool = False) -> None:
    small = cv2.resize(mask, (max(1, round(w)), max(1, round(h))), interpolation=cv2.INTER_AREA)
    left, top = max(0, round(x - w / 2)), max(0, round(y - h / 2))
    part = image[top : top + small.shape[0], left : left + small.shape[1]]
    if part.size:
        share = cv2.cvtColor((cv2.flip(small, -1) if flip else small)[: len(part), : part.shape[1]], cv2.COLOR_GRAY2BGR)
        inked = cv2.multiply(share, (*colour.tolist(), 0), scale=1 / 255)
        part[:] = cv2.add(cv2.multiply(part, ~share, scale=1 / 255), inked)


ENGLISH = Style()


class Deck:
    def __init__(
        self, rng: Generator, held_out: bool = False, plain: bool = False, bare: bool = False, style: Style = ENGLISH
    ) -> None:
        self.bare, self.style = bare, style
        self._letters = dict(zip("AJQK", style.lettering.split(), strict=True))
        self.wide = int(TALL * rng.uniform(0.62, 0.73))
        needed = "0123456789AJQKI" + "Д" * ("Д" in style.lettering)
        self._signs, self._font = suit_signs(rng), glyphs.pick_font(rng, needed, held_out)
        self._paper = textures.hsv(rng.normal(0.12, 0.04), rng.uniform(0, 0.45) ** 2, rng.uniform(0.88, 1)) * 255
        black = textures.hsv(rng.random(), rng.uniform(0, 0.4), rng.uniform(0.02, 0.28)) * 255
        red = textures.hsv(rng.normal(0, 0.018), rng.uniform(0.65, 1), rng.uniform(0.55, 0.98)) * 255
        self._colours = {"S": black, "H": red, "D": red, "C": black}
        for suit, hue in zip("DCS", FOUR_COLOURS[rng.integers(5)], strict=True) if style.four_colour else ():
            bright = rng.uniform(0.35, 0.8) if hue and hue > 0.2 else rng.uniform(0.8, 0.95)
            self._colours[suit] = textures.hsv(rng.normal(hue, 0.02), 0.9, bright) * 255 if hue else black
        self._continental = style.lettering != "A J Q K" and not style.beside and rng.random() < 0.7
        self._jumbo = rng.random() < 0.2 and not self._continental
        self._four = rng.random() < (0.85 if self._continental else 0.3) and not (style.beside or style.giant)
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
        if self._continental:  # small, wide letters over a smaller suit, close to the pips
            self._rank, self._narrow = TALL * rng.uniform(0.05, 0.1), rng.uniform(0.75, 1.15)
            self._sign, self._gap = self._rank * rng.uniform(0.55, 1.1), self._rank * rng.uniform(0.1, 0.45)
            self._column = self._rank * rng.uniform(0.8, 1.15)
            self._x = self._column / 2 + TALL * rng.uniform(0.015, 0.05)
            self._inset = self._x + self._column / 2 + rng.uniform(0, 5)
        if style.giant:
            self._rank = TALL * (rng.uniform(0.22, 0.36) if style.beside else rng.uniform(0.2, 0.3))
            self._sign = self._rank * (rng.uniform(0.75, 1.05) if style.beside else rng.uniform(0.55, 0.8))
            self._column, self._weight = self.wide * rng.uniform(0.33, 0.42), int(rng.integers(1, 6))
            self._x, self._narrow = self._column / 2 + rng.uniform(5, 12), rng.uniform(0.8, 1.15)
        elif style.beside:
            self._sign = self._rank * rng.uniform(0.7, 1.05)
        if plain:
            self._weight = max(self._weight, 0)

    def card(self, rng: Generator, name: str, art: list[Array] | None = None) -> Card:
        image = np.empty((TALL, self.wide, 3), np.uint8)
        cv2.rectangle(image, (0, 0), (self.wide, TALL), self._paper.tolist(), -1)
        indices, sign = [], "none"
        if name == "back":
            self._draw_back(rng, image)
        elif name == "joker":
            self._draw_joker(rng, image)
        else:
            rank, suit = name[:-1], name[-1]
            if self.style.giant:
                self._draw_emblem(rng, image, suit)
            elif rank in LAYOUTS:
                self._draw_pips(rng, image, rank, suit)
            else:
                self._draw_court(rng, image, suit, art)
            if not self.bare:
                sign, *masks = self._index_masks(rng, self._letters.get(rank, rank), suit)
                draw = self._draw_beside if self.style.beside else self._draw_stacked
                indices = draw(rng, image, masks[0], masks[1], self._colours[suit])
        alpha, r = np.zeros(image.shape[:2], np.uint8), self._corner
        cv2.rectangle(alpha, (r, r), (self.wide - r - 1, TALL - r - 1), 255, -1)
        cv2.rectangle(alpha, (r + 1, r + 1), (self.wide - r - 2, TALL - r - 2), 255, 2 * r, cv2.LINE_AA)
        label = "bare" if self.bare and name[:-1] in RANKS else name
        pixels = cv2.cvtColor(image, cv2.COLOR_BGR2BGRA)
        pixels[..., 3] = alpha
        return Card(pixels, np.array(indices, np.float32).reshape(-1, 6), label, sign)

    def _index_masks(self, rng: Generator, sign: str, suit: str) -> tuple[str, Array, Array]:
        """Which of SIGNS is printed, its ink and the suit's. A strange index has an unknown letter, sign or suit."""
        text, suit_ink, pick = sign, self._signs[suit], rng.random()
        strange = rng.random() < self.style.strange
        if strange and pick < 0.65:
            text = str(rng.choice(OTHER_LETTERS))
        font = self._font if text.isascii() or text == sign else glyphs.pick_font(rng, text)
        parts = [glyphs.word(font, char, 1, self._bare_one) for char in text]
        if text[-1].islower():
            parts[-1] = cv2.copyMakeBorder(cv2.resize(parts[-1], None, fx=0.72, fy=40 / 56), 16, 0, 0, 0, 0)
        gap = int(rng.integers(3, 10)) + max(self._weight, 0) * (text != "10")
        ink = np.hstack([np.pad(part, ((0, 0), (0, gap))) for part in parts])
        if strange and pick > 0.8:  # cups, coins, acorns and bells
            suit_ink = glyphs.foreign(rng, int(rng.integers(glyphs.FOREIGN.index("★"), len(glyphs.FOREIGN))))
        elif strange and pick > 0.65:
            ink = glyphs.foreign(rng, int(rng.integers(glyphs.FOREIGN.index("★"), glyphs.FOREIGN_MARKS)))
        ink = glyphs.weigh(glyphs.bend(rng, ink, rng.uniform(0, 1.8)), self._weight)
        return "other" if strange else sign, ink, suit_ink

    def _rank_width(self, ink: Array) -> float:
        aspect = ink.shape[1] / ink.shape[0]
        return min(self._rank * aspect * self._narrow, self._column * (1.2 if aspect > 1.1 else 1))

    def _clear(self, image: Array, x: float, y: float, w: float, h: float) -> None:
        corners = [(int(x + way * (w / 2 + 2)), int(y + way * (h / 2 + 2))) for way in (-1, 1)]
        cv2.rectangle(image, corners[0], corners[1], self._paper.tolist(), -1)

    def _draw_stacked(
        self, rng: Generator, image: Array, rank: Array, suit: Array, colour: Array
    ) -> list[tuple[float, ...]]:
        w, suit_w = self._rank_width(rank), min(self._sign * self._sign_shape, self._column * 1.1)
        wide, tall = max(w, suit_w), self._rank + self._gap + self._sign
        rows: list[tuple[float, ...]] = []
        for left in (True, False) if self._four else (True,):
            for way in (1, -1):
                x = self._x if left == (way > 0) else self.wide - self._x
                top = self._top if way > 0 else TALL - self._top
                self._clear(image, x, top + way * tall / 2, wide, tall)
                _ink(image, rank, colour, x, top + way * self._rank / 2, w, self._rank, way < 0)
                _ink(image, suit, colour, x, top + way * (tall - self._sign / 2), suit_w, self._sign, way < 0)
                rows.append((x - 0.5, top + way * tall / 2 - 0.5, wide, tall, way, tall))
        return rows

    def _draw_beside(
        self, rng: Generator, image: Array, rank: Array, suit: Array, colour: Array
    ) -> list[tuple[float, ...]]:
        w, suit_w = self._rank_width(rank), min(self._sign * self._sign_shape, self._column * 1.1)
        left = max(self._x - w / 2, 3)
        right = self.wide - self._x + suit_w / 2 if self.style.giant else left + w + self._gap + suit_w
        rows: list[tuple[float, ...]] = []
        for way in (1, -1):
            x, y = (0, self._top + self._rank / 2) if way > 0 else (self.wide, TALL - self._top - self._rank / 2)
            middle, wide = x + way * (left + right) / 2, right - left
            self._clear(image, middle, y, wide, self._rank + 4)
            _ink(image, rank, colour, x + way * (left + w / 2), y, w, self._rank, way < 0)
            _ink(image, suit, colour, x + way * (right - suit_w / 2), y, suit_w, self._sign, way < 0)
            rows.append((middle - 0.5, y - 0.5, wide, self._rank, way, wide * INDEX_SPAN / INDEX_WIDTH))
        return rows

    def _draw_emblem(self, rng: Generator, image: Array, suit: str) -> None:
        """What a deck without pips prints between its indices: bars for a scanner, a badge, a suit or nothing."""
        pick, (w, h) = rng.random(), rng.integers(16, 36, 2).tolist()
        middle = image[TALL // 2 - h : TALL // 2 + h, self.wide // 2 - w : self.wide // 2 + w]
        if pick < 0.4:
            bars = middle if rng.random() < 0.5 else middle.swapaxes(0, 1)
            bars[np.repeat(rng.random(len(bars) // 2) < 0.55, 2)] = self._colours["S"]
        elif pick < 0.65:
            _scribble(rng, middle, [(textures.colour(rng) * 255).tolist() for _ in range(3)], 30, True)
        elif pick < 0.8:
            _ink(image, self._signs[suit], self._colours[suit], self.wide / 2, TALL / 2, 1.7 * h, 2 * h)

    def _draw_pips(self, rng: Generator, image: Array, rank: str, suit: str) -> None:
        size = self._pip * (rng.uniform(1, 2.8) if rank == "A" and (suit == "S" or rng.random() < 0.3) else 1)
        wide = size * self._sign_shape
        across = max(self.wide / 2 - self._inset - wide * rng.uniform(0.35, 0.6), wide * 0.5)
        down = TALL * (rng.uniform(0.2, 0.28) if self._jumbo else rng.uniform(0.29, 0.34))
        if self.style.beside:
            down = min(down, TALL / 2 - self._top - self._rank - size * 0.6)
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
        if self._continental and rng.random() < 0.6:  # the figure reaches the edge, round the indices
            left = top = int(rng.integers(5, 16))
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
            x += np.sign(w / 2 - x) * max(0, min(self._inset, self.wide * 0.27) - left)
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
        if rng.random() < 0.3:  # an advertisement
            panel[:] = textures.colour(rng) * 255
            for y in rng.uniform(0.15, 0.85, rng.integers(1, 4)):
                text = glyphs.phrase(rng, int(rng.integers(2, 7)))
                _ink(panel, text, self._paper, w / 2, y * h, w * 0.8, rng.uniform(18, 50))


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
