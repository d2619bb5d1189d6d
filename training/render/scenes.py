"""Labelled training scenes: a die close up, a table of dice, and a table of cards."""

from collections import deque
from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.random import Generator

from training.render import clutter, textures
from training.render.camera import photograph
from training.render.cards import TALL, Card, Deck
from training.render.dice import Die, Sprite
from vision import crops
from vision.labels import CARDS, DIE_CROP, DIE_SPAN, SHAPES, Array

# How often each die is drawn, and the steepest camera under which its top face can still be told.
MIX = {
    "pips": (27, 56),
    "d6": (9, 56),
    "tetra": (15, 58),
    "arch": (5, 45),
    "d8": (11, 52),
    "d10": (1, 30),
    "d12": (10, 44),
    "d20": (16, 33),
    "ball": (7, 24),
    "prism": (10, 10),
    "dreidel": (9, 42),
}
INDEX, FACE, DECOY = 0, 1, 2


@dataclass
class Scene:
    """A picture and what is in it.

    `things` is rows of (class, x, y, size, turn, label, visible). The class is 0 for a die or a card's
    index, 1 for a card's face, and 2 for a place that a finder wrongly took for an index.
    A close-up of a die has `marks`, as in Sprite, `shape` and `tilt`.
    """

    jpeg: bytes
    things: Array = field(default_factory=lambda: np.zeros((0, 7), np.float32))
    marks: Array = field(default_factory=lambda: np.zeros((0, 6), np.float32))
    shape: int = 0
    tilt: float = 0

    def image(self) -> Array:
        return np.asarray(cv2.imdecode(np.frombuffer(self.jpeg, np.uint8), cv2.IMREAD_COLOR))


def encode(image: Array, quality: int = 95) -> bytes:
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


class Studio:
    """Makes scenes. `backdrops` are real photos that hold none of what is sought; `art` is court pictures."""

    def __init__(
        self, rng: Generator, backdrops: list[Array], art: list[Array] | None = None, held_out: bool = False
    ) -> None:
        self.rng, self._backdrops, self._art, self._held_out = rng, backdrops, art, held_out
        self._sprites: deque[Sprite] = deque(maxlen=300)
        self._cards: deque[Array] = deque(maxlen=60)
        self._die: Die | None = None

    def _table(self, side: int, real: float) -> Array:
        if self._backdrops and self.rng.random() < real:
            scene = textures.photo_patch(self.rng, self._backdrops, (side, side))
        else:
            scene = textures.table_top(self.rng, (side, side))
        if self.rng.random() < 0.15:
            clutter.tray(self.rng, scene)
        return scene

    def no_dice(self, side: int = 256) -> Array:
        """A cluttered table on which a finder can make its mistakes."""
        rng, scene = self.rng, self._table(side, 0.55)
        if rng.random() < 0.3:
            clutter.tray(rng, scene)
        if rng.random() < 0.2:
            self._lay_a_card(scene, rng.uniform(60, 250))
        clutter.scatter(rng, scene, rng.poisson(4), rng.uniform(15, 70))
        return photograph(rng, scene, 1)

    def _finish(self, scene: Array, softest: float) -> bytes:
        return encode(photograph(self.rng, scene, softest), int(self.rng.integers(55, 98)))

    def sprite(self) -> Sprite:
        rng = self.rng
        if self._die is None or rng.random() < 0.7:
            weights = np.array([weight for weight, _ in MIX.values()])
            name = str(rng.choice(list(MIX), p=weights / weights.sum()))
            self._die = Die(
                rng,
                "d6" if name == "pips" else name,
                pips=name == "pips",
                held_out=self._held_out,
                runic=name != "pips" and rng.random() < 0.035,
                sides=13 + (rng.random() < 0.25),
            )
        die = self._die
        steepest = MIX[die.shape][1]
        tilt, roll, lean = min(abs(rng.normal(0, steepest / 4.2)), steepest * 0.55), rng.uniform(0, 7), 0.0
        if rng.random() < (0.6 if die.shape == "tetra" else 0.38):
            # A few are steeper than can be told, so that the pointer learns to doubt them.
            tilt, roll = (
                rng.uniform(0.15, {"d20": 1.35, "d6": 1.22, "d8": 1.1}.get(die.shape, 1)) * steepest,
                rng.normal(0, 0.17),
            )
        elif die.shape in ("d6", "d8", "d12", "arch", "dreidel") and rng.random() < 0.04:
            tilt, lean = tilt / 3, rng.uniform(0.44, 0.5)
        sprite = die.render(
            rng,
            int(rng.integers(len(die.names))),
            spin=rng.uniform(0, 7),
            tilt=np.radians(tilt),
            roll=roll,
            lean=lean,
            size=160,
        )
        self._sprites.append(sprite)
        return sprite

    def _lay_die(self, scene: Array, sprite: Sprite, x: float, y: float, span: float) -> Array:
        place = clutter.placing(sprite.centre, (x, y), span / sprite.span)
        clutter.lay(scene, sprite.pixels, place)
        return place

    def _lay_a_card(self, scene: Array, tall: float) -> None:
        rng = self.rng
        if len(self._cards) < 10 or rng.random() < 0.1:
            card = Deck(rng).card(rng, str(rng.choice([*CARDS, "back", "back"])), self._art)
            self._cards.append(clutter.with_shadow(card.pixels, 0.3, 5, (1, 1)))
        x, y = rng.uniform(0, len(scene), 2)
        clutter.lay(
            scene,
            self._cards[rng.integers(len(self._cards))],
            clutter.placing((110, 150), (x, y), tall / TALL, rng.uniform(0, 7)),
        )

    def close_up(self) -> Scene:
        """A die in the middle of its crop, or now and then something that might be taken for one."""
        rng, middle = self.rng, (DIE_CROP - 1) / 2
        scene = self._table(DIE_CROP, 0.3)
        clutter.scatter(rng, scene, rng.poisson(0.3), 80)
        if len(self._sprites) > 20 and rng.random() < 0.12:
            self._decoy(scene)
            return Scene(self._finish(scene, 2.0))
        sprite, bearing = self.sprite(), rng.uniform(0, 7)
        for step in range(rng.choice([0, 1, 2, 3], p=[0.72, 0.16, 0.08, 0.04])):
            angle, away = bearing + step * 1.6, DIE_SPAN * rng.uniform(0.74, 1.1)
            other = sprite if rng.random() < 0.4 else self._sprites[rng.integers(len(self._sprites))]
            self._lay_die(scene, other, middle + away * np.cos(angle), middle + away * np.sin(angle), DIE_SPAN)
        place = self._lay_die(scene, sprite, middle, middle, DIE_SPAN)
        if rng.random() < 0.08:  # the edge of the photo
            for side in rng.choice(4, rng.integers(1, 5), replace=False):
                turned = np.rot90(scene, side)
                cut = int(rng.integers(12, 28))
                turned[:cut] = turned[cut]
        marks = sprite.marks.copy()
        marks[:, :2], marks[:, 2] = marks[:, :2] @ place[:, :2].T + place[:, 2], marks[:, 2] * DIE_SPAN / sprite.span
        softest = 2.4 if sprite.shape in ("d6", "arch") else 1.3 if sprite.shape in ("d20", "prism", "tetra") else 1.8
        result = Scene(self._finish(scene, softest), marks=marks, shape=SHAPES.index(sprite.shape), tilt=sprite.tilt)
        deciding = marks[marks[:, 5].argmax()]
        # A die that nobody could see would teach the networks to find dice in noise.
        return result if _contrast(result.image(), deciding[0], deciding[1], deciding[2] * 0.6) > 6 else self.close_up()

    def _decoy(self, scene: Array) -> None:
        rng, pick, middle = self.rng, self.rng.random(), DIE_CROP / 2
        if pick < 0.3:
            place = clutter.placing((60, 60), (middle, middle), rng.uniform(0.6, 1.1), rng.uniform(0, 7))
            clutter.lay(scene, clutter.round_thing(rng), place)
        elif pick < 0.45:
            self._lay_a_card(scene, np.exp(rng.uniform(4.6, 6.5)))
        elif pick < 0.6:  # one pip or numeral, far too close
            x, y = rng.normal(middle, 45, 2)
            self._lay_die(scene, self._sprites[rng.integers(len(self._sprites))], x, y, rng.uniform(260, 500))
        elif pick < 0.7:  # a whole tray, whose dice are not its pips
            clutter.tray(rng, scene, whole=True)
            span = rng.uniform(8, 24)
            for x, y in rng.normal(middle, rng.choice([4, 20]), (rng.choice([1, 1, 2, 4]), 2)):
                self._lay_die(scene, self._sprites[rng.integers(len(self._sprites))], x, y, span)
        elif pick < 0.8:  # a huddle of dice, or the gap between two
            count, bearing = int(rng.integers(2, 5)), rng.uniform(0, 7)
            span = rng.uniform(40, 90)
            for angle in bearing + np.arange(count) * 2 * np.pi / count:
                away = span * (0.33 + 0.06 * count)
                self._lay_die(
                    scene,
                    self._sprites[rng.integers(len(self._sprites))],
                    middle + away * np.cos(angle),
                    middle + away * np.sin(angle),
                    span,
                )
        else:
            clutter.scatter(rng, scene, int(rng.integers(1, 6)), 60)

    def dice_table(self, side: int = 192) -> Scene:
        """Dice 13 to 60 pixels wide among clutter."""
        rng = self.rng
        while len(self._sprites) < 20:
            self.sprite()
        span = np.exp(rng.uniform(np.log(14), np.log(56)))
        scene = self._table(side, 0.4)
        if rng.random() < 0.2:
            for _ in range(rng.integers(1, 4)):
                self._lay_a_card(scene, span * rng.uniform(2, 6))
        clutter.scatter(rng, scene, rng.poisson(3), span)
        if rng.random() < 0.15:  # the marks of a die too large for this scale are not dice
            x, y = rng.uniform(0, side, 2)
            self._lay_die(scene, self._sprites[rng.integers(len(self._sprites))], x, y, rng.uniform(110, 260))
        things: list[tuple[float, ...]] = []
        sprite = self._sprites[-1]
        for _ in range(rng.integers(0, 11)):
            size, (x, y) = span * rng.uniform(0.88, 1.12), rng.uniform(0, side, 2)
            if things and rng.random() < 0.4:
                angle, away = rng.uniform(0, 7), span * rng.uniform(0.75, 1.1)
                x, y = things[-1][1] + away * np.cos(angle), things[-1][2] + away * np.sin(angle)
            if all(np.hypot(x - t[1], y - t[2]) > span * 0.74 for t in things):
                sprite = sprite if rng.random() < 0.25 else self._sprites[rng.integers(len(self._sprites))]
                self._lay_die(scene, sprite, x, y, size)
                things.append((0, x, y, size, 0, 0, 1))
        result = Scene(self._finish(scene, min(1.3, span / 25)), np.array(things, np.float32).reshape(-1, 7))
        image = result.image()
        result.things[:, 6] = [1 if _contrast(image, x, y, size) > 7 else 0.5 for _, x, y, size in result.things[:, :4]]
        return result

    def card_table(self, side: int = 320) -> Scene:
        """Cards apart, heaped or fanned, seen through a tilted camera."""
        rng = self.rng
        # Some are too small or too large to be sought at this scale, and must not be mistaken for an index.
        tall = np.exp(rng.uniform(*np.log([(52, 250), (20, 52), (250, 600)][rng.choice(3, p=[0.8, 0.13, 0.07])])))
        scene = self._table(side, 0.35)
        clutter.scatter(rng, scene, rng.poisson(3), tall * 0.4)
        deck, view = Deck(rng, self._held_out, bare=rng.random() < 0.03), _view(rng, side)
        owner = np.zeros((side, side), np.uint8)
        laid = []
        for number, (x, y, turn) in enumerate(_spread(rng, side, tall), 1):
            pick = rng.random()
            if rng.random() < 0.25 and not deck.bare:
                deck = Deck(rng, self._held_out)
            card = deck.card(
                rng, "back" if pick < 0.09 else "joker" if pick < 0.12 else str(rng.choice(CARDS)), self._art
            )
            place = view @ np.vstack([clutter.placing((deck.wide / 2, TALL / 2), (x, y), tall / TALL, turn), [0, 0, 1]])
            sprite = clutter.with_shadow(card.pixels, rng.uniform(0.05, 0.6), int(rng.integers(3, 10)), (1, 1))
            clutter.lay(scene, sprite, place @ np.array([[1, 0, -12], [0, 1, -12], [0, 0, 1]]))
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
        things = [row for number, (card, place) in enumerate(laid, 1) for row in _card_rows(card, place, owner, number)]
        return Scene(self._finish(scene, min(1.8, tall / 105)), np.array(things, np.float32).reshape(-1, 7))


def _contrast(image: Array, x: float, y: float, side: float) -> float:
    return float(cv2.meanStdDev(crops.cut(image, x, y, 12 / side, (12, 12))[0])[1].max())


def _through(place: Array, points: object) -> Array:
    return cv2.perspectiveTransform(np.array([points], np.float64), place)[0]


def _view(rng: Generator, side: int) -> Array:
    squash = np.cos(np.radians(rng.uniform(0, 66) if rng.random() < 0.4 else rng.uniform(0, 15)))
    tilt = np.array([[1, 0, 0], [0, squash, 0], [0, -(1 - squash) * rng.uniform(0, 1) / side, 1]])
    roll = np.vstack([clutter.placing((0, 0), (side / 2, side / 2), 1, rng.uniform(0, 7)), [0, 0, 1]])
    return roll @ tilt @ np.array([[1, 0, -side / 2], [0, 1, -side / 2], [0, 0, 1]])


def _spread(rng: Generator, side: int, tall: float) -> list[tuple[float, float, float]]:
    """Where cards lie: singly, in rows and in fans."""
    places: list[tuple[float, float, float]] = []
    for _ in range(int(np.clip((side / tall) ** 1.3, 2, 5))):
        (x, y), turn, pick = rng.uniform(0.1, 0.9, 2) * side, rng.uniform(0, 7), rng.random()
        count = 1 if pick < 0.45 else int(rng.integers(2, 6))
        step, twist = (rng.uniform(0.7, 0.9), 0.0) if pick < 0.65 else (rng.uniform(0.05, 0.25), rng.uniform(0, 0.3))
        step = max(step, 0.15 - twist * 0.4)
        for _ in range(count):
            places.append((x, y, turn + rng.normal(0, 0.03)))
            x, y, turn = x + step * tall * np.cos(turn), y + step * tall * np.sin(turn), turn + twist
    return places[:12]


def _card_rows(card: Card, place: Array, owner: Array, number: int) -> list[tuple[float, ...]]:
    if card.name in ("back", "joker"):
        return []
    wide, label = card.pixels.shape[1], CARDS.index(card.name) if card.name in CARDS else -1
    grid = np.stack(np.meshgrid(np.linspace(-0.42, 0.42, 5), np.linspace(-0.46, 0.46, 8)), -1).reshape(-1, 2)
    rows: list[tuple[float, ...]] = []
    for kind, (x, y, w, h, way) in [(FACE, (wide / 2, TALL / 2, wide, TALL, 1)), *((INDEX, i) for i in card.indices)]:
        top, middle, bottom = _through(place, [(x, y - way * h / 2), (x, y), (x, y + way * h / 2)])
        spots = _through(place, grid * (w, h) + (x, y)).round().astype(int)
        spots = spots[((spots >= 0) & (spots < len(owner))).all(1)]
        visible = (owner[spots[:, 1], spots[:, 0]] == number).sum() / len(grid)
        rise = top - bottom
        if visible > 0:
            rows.append((kind, *middle, np.hypot(*rise), np.arctan2(rise[0], -rise[1]), label, visible))
    return rows
