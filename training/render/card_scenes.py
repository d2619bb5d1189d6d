"""Labelled tables of cards."""

import cv2
import numpy as np
from numpy.random import Generator

from training.render import clutter, lookalikes
from training.render.cards import TALL, Card, Deck, Style
from training.render.scenes import FACE, INDEX, NO_FACE, Specimen, Studio
from vision import crops
from vision.labels import CARDS, SIGNS, SUITS, Array


class CardStudio(Studio):
    def table(self, side: int = 320, tall: float = 0) -> Specimen:
        """Cards apart, heaped or fanned, seen through a tilted camera."""
        rng = self.rng
        # Some are too small or too large to be sought at this scale, and must not be mistaken for an index.
        tall = tall or np.exp(
            rng.uniform(*np.log([(62, 270), (20, 62), (270, 600)][rng.choice(3, p=[0.83, 0.1, 0.07])]))
        )
        style = Style.any(rng)
        if style.giant and side <= 320 and rng.random() < 0.8:  # its index is four times the size
            tall = np.exp(rng.uniform(np.log(20), np.log(110)))
        scene = self._table(side, 0.35, tall * 0.3)
        clutter.scatter(rng, scene, rng.poisson(3), tall * 0.4)
        if rng.random() < 0.1:
            clutter.print_on(rng, scene, tall * 0.3)
        for x, y in rng.uniform(0, side, (rng.poisson(0.8), 2)):
            place = clutter.placing((60, 60), (x, y), tall / 96 * np.exp(rng.normal(-0.9, 0.6)), rng.uniform(0, 7))
            clutter.lay(scene, lookalikes.oddment(rng), place)
        things: list[tuple[float, ...]] = []
        if note := rng.random() < 0.14:
            (x, y), turn = rng.normal(side / 2, side / 8, 2), rng.uniform(0, 7)
            clutter.lay(scene, lookalikes.printed_paper(rng), clutter.placing((132, 77), (x, y), tall / 200, turn))
            things.append((NO_FACE, x, y, tall * rng.uniform(0.9, 1.2), turn + np.pi / 2, 0, 1))
        deck, view = Deck(rng, self._held_out, bare=rng.random() < 0.03, style=style), _view(rng, side)
        # Only aces and courts differ from one country to the next, so foreign decks show them more.
        odds = np.array([1 + 2.5 * (card[0] in "AJQK" and style.lettering != "A J Q K") for card in CARDS])
        owner = np.zeros((side, side), np.uint8)
        laid = []
        for number, (x, y, turn) in enumerate(_spread(rng, side, tall)[: rng.integers(3) if note else None], 1):
            pick = rng.random()
            if rng.random() < 0.25 and not deck.bare and side <= 320:
                deck = Deck(rng, self._held_out, style=style)
            name = "back" if pick < 0.09 else "joker" if pick < 0.12 else str(rng.choice(CARDS, p=odds / odds.sum()))
            card = deck.card(rng, name, self._art)
            place = view @ np.vstack([clutter.placing((deck.wide / 2, TALL / 2), (x, y), tall / TALL, turn), [0, 0, 1]])
            small = crops.shrink(card.pixels, min(1, 1.15 * tall / TALL))  # most of the cost is in floats
            kx, ky = np.divide(card.pixels.shape[1::-1], small.shape[1::-1])
            sprite = clutter.with_shadow(small, rng.uniform(0.05, 0.6), int(rng.integers(3, 10) / ky) + 1, (1, 1))
            clutter.lay(
                scene, sprite, place @ np.array([[kx, 0, -11.5 * kx - 0.5], [0, ky, -11.5 * ky - 0.5], [0, 0, 1]])
            )
            outline = _through(place, [(0, 0), (deck.wide, 0), (deck.wide, TALL), (0, TALL)])
            cv2.fillConvexPoly(owner, outline.round().astype(np.int32), number)
            laid.append((card, place))
        for _ in range(rng.poisson(0.35)):
            cover, (x, y) = np.zeros_like(scene), rng.uniform(0, side, 2)
            sprite, zoom = (
                (clutter.hand(rng), tall / 110) if rng.random() < 0.4 else (clutter.round_thing(rng), tall / 280)
            )
            place = clutter.placing((60, 60), (x, y), zoom, rng.uniform(0, 7))
            clutter.lay(scene, sprite, place)
            clutter.lay(cover, np.repeat(sprite[..., 3:], 4, 2), place)
            owner[cover[..., 0] > 0.8] = 0
        things += [
            row for number, (card, place) in enumerate(laid, 1) for row in _card_rows(card, place, owner, number)
        ]
        return Specimen(
            self._finish(scene, min(1.8, tall / (40 if style.giant else 95))),
            np.array(things, np.float32).reshape(-1, 7),
        )


def _through(place: Array, points: object) -> Array:
    return cv2.perspectiveTransform(np.array([points], np.float64), place)[0]


def _view(rng: Generator, side: int) -> Array:
    squash = np.cos(np.radians(rng.uniform(10, 66) if rng.random() < 0.5 else rng.uniform(0, 15)))
    tilt = np.array([[1, 0, 0], [0, squash, 0], [0, -(1 - squash) * rng.uniform(0, 1) / side, 1]])
    roll = np.vstack([clutter.placing((0, 0), (side / 2, side / 2), 1, rng.uniform(0, 7)), [0, 0, 1]])
    return roll @ tilt @ np.array([[1, 0, -side / 2], [0, 1, -side / 2], [0, 0, 1]])


def _spread(rng: Generator, side: int, tall: float) -> list[tuple[float, float, float]]:
    """Where cards lie: singly, in rows, in fans and in heaps."""
    places: list[tuple[float, float, float]] = []
    for _ in range(int(np.clip((side / tall) ** 1.3, 2, 5))):
        (x, y), turn, pick = rng.uniform(0.1, 0.9, 2) * side, rng.uniform(0, 7), rng.random()
        count = 1 if pick < 0.45 else int(rng.integers(2, 6))
        step, twist = (rng.uniform(0.7, 0.9), 0.0) if pick < 0.65 else (rng.uniform(0.05, 0.25), rng.uniform(0, 0.3))
        step = max(step, 0.15 - twist * 0.4)
        way = 0.0
        if pick > 0.87:  # down a column, as in patience, or heaped anyhow, as in a trick
            step, way = rng.uniform(0.15, 0.45), np.pi / 2
            twist = 0.0 if pick > 0.93 else rng.uniform(0.3, 2)
        for _ in range(count):
            places.append((x, y, turn + rng.normal(0, 0.03)))
            x, y, turn = x + step * tall * np.cos(turn + way), y + step * tall * np.sin(turn + way), turn + twist
    return places[:12]


def _card_rows(card: Card, place: Array, owner: Array, number: int) -> list[tuple[float, ...]]:
    if card.name == "joker":
        return []
    wide = card.pixels.shape[1]
    label = SIGNS.index(card.sign) * len(SUITS) + SUITS.index(card.name[-1]) if card.name in CARDS else -1
    grid = np.stack(np.meshgrid(np.linspace(-0.42, 0.42, 5), np.linspace(-0.46, 0.46, 8)), -1).reshape(-1, 2)
    rows: list[tuple[float, ...]] = []
    for kind, (x, y, w, h, way, size) in [
        (NO_FACE if card.name == "back" else FACE, (wide / 2, TALL / 2, wide, TALL, 1, TALL)),
        *((INDEX, i) for i in card.indices),
    ]:
        top, middle, bottom = _through(place, [(x, y - way * size / 2), (x, y), (x, y + way * size / 2)])
        spots = _through(place, grid * (w, h) + (x, y)).round().astype(int)
        spots = spots[((spots >= 0) & (spots < len(owner))).all(1)]
        visible = (owner[spots[:, 1], spots[:, 0]] == number).sum() / len(grid)
        rise = top - bottom
        if visible > 0:
            rows.append((kind, *middle, np.hypot(*rise), np.arctan2(rise[0], -rise[1]), label, visible))
    return rows
