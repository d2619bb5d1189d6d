"""Labelled scenes of dice: one close up, and a table of them."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from training.render import clutter, textures
from training.render.cards import TALL, Deck
from training.render.dice import Die, Sprite
from training.render.scenes import Specimen, Studio
from vision import crops
from vision.labels import CARDS, DIE_CROP, DIE_SPAN, SHAPES, Array

# How often each die is drawn, and the steepest camera under which its top face can be told from its looks alone.
MIX = {
    "pips": (29, 56),
    "d6": (6, 56),
    "tetra": (11, 58),
    "arch": (4, 45),
    "d8": (9, 52),
    "d10": (1, 30),
    "d12": (6, 44),
    "d20": (16, 33),
    "ball": (9, 24),
    "prism": (16, 10),
    "dreidel": (11, 42),
}
STEEPEST = 62  # degrees, in the corner of a wide lens on a tilted mount
MIDDLE = (DIE_CROP - 1) / 2
LABELS_A_SHAPE = 1000  # a die's label on a table is its shape times this, and its deciding mark


@dataclass
class PlacedDie:
    sprite: Sprite
    at: Array
    span: float
    turn: float = 0

    @property
    def place(self) -> Array:
        return clutter.placing(self.sprite.centre, tuple(self.at), self.span / self.sprite.span, self.turn)

    @property
    def outline(self) -> Array:
        return cv2.transform(self.sprite.outline[None], self.place)[0]

    @property
    def edge(self) -> float:
        """The direction of one of its sides, if it is square."""
        return float(np.radians(cv2.minAreaRect(self.outline)[2]))

    def overlap(self, other: "PlacedDie") -> float:
        if np.hypot(*(self.at - other.at)) > (self.span + other.span) / 2:
            return 0
        return cv2.intersectConvexConvex(self.outline, other.outline)[0] / min(self.span, other.span) ** 2


class DiceStudio(Studio):
    @cached_property
    def _sets(self) -> deque[list[Sprite]]:
        """Each is one die in several poses, which can stand for several dice of one make."""
        return deque([self._new_set() for _ in range(12)], maxlen=200)

    @cached_property
    def _unseen(self) -> list[Sprite]:
        return []

    @cached_property
    def _props(self) -> dict[str, deque[Array]]:
        return {"card": deque(maxlen=60), "domino": deque(maxlen=60)}

    def _new_set(self) -> list[Sprite]:
        rng, weights = self.rng, np.array([weight for weight, _ in MIX.values()])
        name = str(rng.choice(list(MIX), p=weights / weights.sum()))
        die = Die(
            rng,
            "d6" if name == "pips" else name,
            pips=name == "pips",
            held_out=self._held_out,
            runic=name != "pips" and rng.random() < (0.04 if name in ("prism", "dreidel") else 0.13),
            sides=13 + (rng.random() < 0.25),
            period=rng.random() < (0.22 if name == "pips" else 0.12 if name in ("dreidel", "prism") else 0.04),
        )
        return [self._pose(die) for _ in range(rng.integers(2, 5) if name == "pips" else rng.integers(1, 4))]

    def _pose(self, die: Die) -> Sprite:
        rng, steepest = self.rng, MIX[die.shape][1]
        tilt, roll, lean = min(abs(rng.normal(0, steepest / 4.2)), steepest * 0.55), rng.uniform(0, 7), 0.0
        if rng.random() < (0.6 if die.shape == "tetra" else 0.38):
            # A few are steeper than can be told, so that the pointer learns to doubt them.
            tilt = rng.uniform(0.15, {"d20": 1.35, "d6": 1.22, "d8": 1.1}.get(die.shape, 1)) * steepest
            roll = rng.normal(0, 0.17)
        elif die.shape in ("d6", "d8", "d12", "arch", "dreidel") and rng.random() < 0.04:
            tilt, lean = tilt / 3, rng.uniform(0.44, 0.5)
        if rng.random() < {"prism": 0.7, "dreidel": 0.3}.get(die.shape, 0):  # other shapes look alike from all round
            tilt, lean = rng.uniform(0.2, 1) * STEEPEST, 0.0
        face, spin, dazzle = int(rng.integers(len(die.names))), rng.uniform(0, 7), rng.random() < 0.14
        return die.render(rng, face, spin=spin, tilt=np.radians(tilt), roll=roll, lean=lean, size=160, dazzle=dazzle)

    def _any_set(self) -> list[Sprite]:
        return self._sets[self.rng.integers(len(self._sets))]

    def _one(self, sprites: list[Sprite]) -> Sprite:
        return sprites[self.rng.integers(len(sprites))]

    def _beside(self, laid: list[PlacedDie], anchor: PlacedDie, sprite: Sprite, span: float) -> PlacedDie | None:
        """A die that touches `anchor`, or nearly, or stands a little behind it: now and then squarely, side to side."""
        rng = self.rng
        new, bearing = (
            PlacedDie(sprite, anchor.at, span, rng.uniform(0, 7) if sprite.tilt < 0.35 else 0),
            rng.uniform(0, 7),
        )
        if sprite.tilt < 0.35 and rng.random() < 0.35:
            new.turn += anchor.edge - new.edge + rng.normal(0, 0.06)
            bearing = anchor.edge + rng.integers(4) * np.pi / 2 + rng.normal(0, 0.25)
        way, hidden = np.array([np.cos(bearing), np.sin(bearing)]), rng.choice([0.002, 0.01, 0.05])
        for away in np.arange(0.45, 1.1, 0.035):
            new.at = anchor.at + way * span * away
            if new.overlap(anchor) < hidden:
                break
        new.at = new.at + way * span * rng.uniform(0, 0.3) * (rng.random() < 0.3)
        return new if all(new.overlap(other) < 0.05 for other in laid) else None

    def _huddle(self, sprites: list[Sprite], first: PlacedDie, more: int) -> list[PlacedDie]:
        laid = [first]
        for _ in range(more):
            sprite = self._one(sprites if self.rng.random() < 0.75 else self._any_set())
            anchor = first if self.rng.random() < 0.7 else laid[-1]
            if new := self._beside(laid, anchor, sprite, first.span * self.rng.uniform(0.92, 1.08)):
                laid.append(new)
        return laid

    def _lay(self, scene: Array, laid: list[PlacedDie]) -> None:
        for one in laid:
            clutter.lay(scene, one.sprite.pixels, one.place)

    def _prop(self, name: str) -> Array:
        rng, stock = self.rng, self._props[name]
        if len(stock) < 10 or rng.random() < 0.15:
            if name == "card":
                card = Deck(rng).card(rng, str(rng.choice([*CARDS, "back", "back"])), self._art)
                stock.append(clutter.with_shadow(card.pixels, 0.3, 5, (1, 1)))
            else:
                domino, tilt = Die(rng, "domino", pips=True, plain=rng.random() < 0.8), abs(rng.normal(0, 0.55))
                face = int(rng.choice([0, 0, 0, 0, 0, 1, 2]))
                stock.append(domino.render(rng, face, spin=rng.uniform(0, 7), tilt=min(tilt, 1.2), size=220).pixels)
        return stock[rng.integers(len(stock))]

    def _lay_a_card(self, scene: Array, tall: float) -> None:
        x, y = self.rng.uniform(0, len(scene), 2)
        clutter.lay(scene, self._prop("card"), clutter.placing((110, 150), (x, y), tall / TALL, self.rng.uniform(0, 7)))

    def _lay_dominoes(self, scene: Array, at: Array, length: float) -> None:
        rng, domino = self.rng, self._prop("domino")
        step, turn = rng.normal(0, length * 0.6, 2), rng.normal(0, 0.5)
        for number in range(rng.choice([1, 1, 2, 4]))[::-1]:
            clutter.lay(scene, domino, clutter.placing((110, 110), tuple(at + step * number), length / 130, turn))

    def _ground(self, side: int, real: float, span: float, sprite: Sprite) -> Array:
        if self.rng.random() < 0.12:  # pale on pale, or red on red
            return textures.table_top(self.rng, (side, side), like=sprite.colour)
        return self._table(side, real, span)

    def _behind_bars(self, scene: Array, span: float) -> None:
        if self.rng.random() < 0.035:
            clutter.grille(self.rng, scene, span * self.rng.uniform(0.15, 0.8) + 2, self.rng.uniform(0.04, 0.13))

    def close_up(self) -> Specimen:
        """A die in the middle of its crop, or now and then something that might be taken for one."""
        rng = self.rng
        if rng.random() < 0.17:
            scene = self._table(DIE_CROP, 0.3, DIE_SPAN)
            self._decoy(scene)
            return Specimen(self._finish(scene, 2.0))
        if not self._unseen:
            self._sets.append(self._new_set())
            self._unseen.extend(self._sets[-1])
        sprite = self._unseen.pop()
        scene, die = self._ground(DIE_CROP, 0.3, DIE_SPAN, sprite), PlacedDie(sprite, np.full(2, MIDDLE), DIE_SPAN)
        clutter.scatter(rng, scene, rng.poisson(0.3), 80)
        crowd = rng.choice(5, p=[0.5, 0.2, 0.13, 0.1, 0.07] if sprite.shape == "d6" else [0.78, 0.13, 0.05, 0.03, 0.01])
        laid = self._huddle(self._sets[-1], die, crowd)
        self._lay(scene, [laid[number] for number in rng.permutation(len(laid))])
        self._behind_bars(scene, DIE_SPAN)
        if rng.random() < 0.08:  # the edge of the photo
            for side in rng.choice(4, rng.integers(1, 5), replace=False):
                turned = np.rot90(scene, side)
                cut = int(rng.integers(12, 28))
                turned[:cut] = turned[cut]
        marks, place = sprite.marks.copy(), die.place
        marks[:, :2], marks[:, 2] = marks[:, :2] @ place[:, :2].T + place[:, 2], marks[:, 2] * DIE_SPAN / sprite.span
        softest = 2.7 if sprite.shape in ("d6", "arch") else 1.3 if sprite.shape in ("d20", "prism", "tetra") else 1.8
        result = Specimen(self._finish(scene, softest), marks=marks, shape=SHAPES.index(sprite.shape), tilt=sprite.tilt)
        deciding = marks[marks[:, 5].argmax()]
        # A die that nobody could see would teach the networks to find dice in noise.
        return result if _contrast(result.image(), deciding[0], deciding[1], deciding[2] * 0.6) > 6 else self.close_up()

    def _decoy(self, scene: Array) -> None:
        rng, pick, middle = self.rng, self.rng.random(), np.full(2, MIDDLE)
        if pick < 0.3:
            make = [clutter.round_thing, clutter.struck_thing, clutter.key_or_pen][rng.choice(3, p=[0.4, 0.45, 0.15])]
            place = clutter.placing((60, 60), (0, 0), rng.uniform(0.6, 1.1), rng.uniform(0, 7))
            place[1] *= min(1, rng.uniform(0.5, 1.5))
            place[:, 2] += MIDDLE
            clutter.lay(scene, make(rng), place)
        elif pick < 0.52:  # a whole domino, or one end of it
            length = rng.uniform(80, 170)
            self._lay_dominoes(scene, middle + rng.normal(0, 0.16 * length, 2) * (length > 105), length)
        elif pick < 0.6:
            self._lay_a_card(scene, np.exp(rng.uniform(4.6, 6.5)))
        elif pick < 0.7:  # one pip or numeral, far too close
            self._lay(scene, [PlacedDie(self._one(self._any_set()), rng.normal(MIDDLE, 45, 2), rng.uniform(260, 500))])
        elif pick < 0.78:  # a whole tray, whose dice are not its pips
            clutter.tray(rng, scene, whole=True)
            span, places = rng.uniform(8, 34), rng.normal(MIDDLE, rng.choice([4, 20]), (rng.choice([1, 1, 2, 4]), 2))
            self._lay(scene, [PlacedDie(self._one(self._any_set()), at, span) for at in places])
        elif pick < 0.9:  # a huddle of dice, or the gap between two
            sprites = self._any_set()
            laid = self._huddle(
                sprites, PlacedDie(self._one(sprites), middle, rng.uniform(35, 90)), rng.choice([1, 1, 2, 5])
            )
            centre = np.mean([one.at for one in laid], 0)
            if len(laid) > 1 and (
                laid[0].span < 45 or min(np.hypot(*(one.at - centre)) for one in laid) > 0.3 * laid[0].span
            ):
                self._lay(scene, [PlacedDie(one.sprite, one.at - centre + middle, one.span, one.turn) for one in laid])
        else:
            clutter.scatter(rng, scene, int(rng.integers(1, 6)), 60)

    def table(self, side: int = 192, span: float = 0, most: int = 10) -> Specimen:
        """Dice among clutter: 13 to 60 pixels wide, unless `span` says otherwise."""
        rng, sprites = self.rng, self._any_set()
        span = span or np.exp(rng.uniform(np.log(13.5), np.log(58)))
        scene = self._ground(side, 0.4, span, sprites[0])
        if rng.random() < 0.2:
            for _ in range(rng.integers(1, 4)):
                self._lay_a_card(scene, span * rng.uniform(2, 6))
        clutter.scatter(rng, scene, rng.poisson(3), span)
        for _ in range(rng.integers(1, 5) * (rng.random() < 0.2)):
            self._lay_dominoes(scene, rng.uniform(0, side, 2), span * rng.uniform(1, 2.4))
        if span < 60 and side < 200 and rng.random() < 0.15:  # the marks of a die too large for this scale are not dice
            self._lay(scene, [PlacedDie(self._one(self._any_set()), rng.uniform(0, side, 2), rng.uniform(110, 260))])
        return self._with_dice(scene, sprites, span, most)

    def _with_dice(self, scene: Array, sprites: list[Sprite], span: float, most: int) -> Specimen:
        """Throws up to `most` dice onto a table, mostly of one make, and photographs it."""
        rng, side = self.rng, len(scene)
        laid: list[PlacedDie] = []
        for _ in range(rng.integers(0, most + 1)):
            sprites = sprites if rng.random() < 0.65 else self._any_set()
            sprite, size = self._one(sprites), span * rng.uniform(0.88, 1.12)
            new: PlacedDie | None = PlacedDie(
                sprite, rng.uniform(0.04, 0.96, 2) * side, size, rng.choice([0, rng.uniform(0, 7)]) * (side < 200)
            )
            if laid and rng.random() < 0.55:
                new = self._beside(laid, laid[rng.integers(max(0, len(laid) - 3), len(laid))], sprite, size)
            if new and all(new.overlap(other) < 0.05 for other in laid):
                laid.append(new)
        self._lay(scene, laid)
        self._behind_bars(scene, span)
        result = Specimen(self._finish(scene, min(1.5, span / 25)))
        image = result.image()
        rows = [
            (
                0,
                *one.at,
                one.span,
                0,
                _label(one.sprite),
                1 if _contrast(image, one.at[0], one.at[1], one.span) > 7 else 0.5,
            )
            for one in laid
        ]
        result.things = np.array(rows, np.float32).reshape(-1, 7)
        return result


def _label(sprite: Sprite) -> float:
    return SHAPES.index(sprite.shape) * LABELS_A_SHAPE + sprite.marks[sprite.marks[:, 5].argmax(), 3]


def _contrast(image: Array, x: float, y: float, side: float) -> float:
    return float(cv2.meanStdDev(crops.cut(image, x, y, 12 / side, (12, 12))[0])[1].max())
