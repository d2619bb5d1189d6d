"""Films of a table: throws, and everything that must not be taken for one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from training.render import clutter, textures
from training.render.cards import TALL, Deck
from training.render.dice import Die, Sprite
from vision.labels import CARDS, LETTERS, Array

RATE = 20
SHAPES = {"d4": "tetra", "d6": "d6", "d8": "d8", "d12": "d12", "d13": "ball", "d20": "d20", "dreidel": "dreidel"}
Frames = Iterator[Array]


@dataclass(frozen=True, eq=False)
class Piece:
    pixels: Array
    centre: tuple[float, float]
    zoom: float
    at: Array
    turn: float = 0.0


@dataclass(frozen=True)
class Event:
    """What a watcher should report, and when the last piece stopped. `fault` is "" for a good throw."""

    t: float
    values: list[int] | list[str]
    fault: str = ""


class Film:
    """A table, its light and a hand. Each act is a generator of frames, and `truth` grows as they are taken."""

    def __init__(self, rng: Generator, size: tuple[int, int], span: float) -> None:
        self.rng, self.size, self.span = rng, np.array(size), span
        self.truth: list[Event] = []
        self.count, self.gain = 0, np.ones(3)
        self._table = textures.table_top(rng, size[::-1]) * np.float32(0.75) + np.float32(0.08)
        self._noise = [
            cv2.resize(rng.standard_normal((size[1] // 2, size[0] // 2, 3), np.float32), size) * 2.5 for _ in range(5)
        ]
        self._hand, self._flicker = clutter.hand(rng), rng.uniform(0, 0.03)
        self._slope = np.linspace(0.3, 1, size[0], dtype=np.float32)[None, :, None]
        self._shake = np.zeros(2)
        self.lying: list[Piece] = []
        self.fixed: list[Piece] = []
        self._cached: tuple[list[Piece], Array] | None = None

    @property
    def t(self) -> float:
        return self.count / RATE

    def frame(self, moving: list[Piece] | None = None, hand: Array | None = None, shade: Array | None = None) -> Array:
        still = self.fixed + self.lying
        if self._cached is None or self._cached[0] != still:
            self._cached = still, self._laid(self._table, still)
        scene = self._cached[1]
        if hand is not None:  # its fingertips are at `hand`, and its arm always reaches the bottom edge
            zoom = max(self.span / 24, (self.size[1] - hand[1]) / 280)
            moving = [
                *(moving or []),
                Piece(self._hand, (92, 45), zoom, hand, (self.size[0] / 2 - hand[0]) / self.size[0] * -0.4),
            ]
        if moving:
            scene = self._laid(scene, moving)
        light = (1 + self._flicker * self.rng.normal() * self._slope) * self.gain * 255
        image = scene * (light if shade is None else light * shade[..., None]).astype(np.float32)
        image += self._noise[self.rng.integers(5)]
        if self._shake.any():
            image = cv2.warpAffine(
                image, np.column_stack([np.eye(2), self._shake]), self.size.tolist(), borderMode=cv2.BORDER_REFLECT
            )
        self.count += 1
        return cv2.convertScaleAbs(np.maximum(image, 0, out=image))

    @staticmethod
    def _laid(scene: Array, pieces: list[Piece]) -> Array:
        scene = scene.copy()
        for piece in pieces:
            clutter.lay(
                scene, piece.pixels, clutter.placing(piece.centre, (piece.at[0], piece.at[1]), piece.zoom, piece.turn)
            )
        return scene

    def spot(self, clear: float) -> Array:
        """A place at least `clear` from every piece, or the best of many tries."""
        tries = self.rng.uniform(clear * 0.7, self.size - clear * 0.7, (60, 2))
        room = np.min([np.hypot(*(tries - p.at).T) for p in self.fixed + self.lying] or [np.full(60, clear)], axis=0)
        return tries[np.minimum(room, clear).argmax()]

    def rest(self, seconds: float) -> Frames:
        return (self.frame() for _ in range(round(seconds * RATE)))

    def reach(self, to: Array, back: bool = False, carrying: list[Piece] | None = None) -> Frames:
        off = np.array([to[0] + self.rng.uniform(-1, 1) * self.span, self.size[1] + self.span * 2.5])
        for share in np.linspace(0, 1, int(self.rng.integers(5, 9)))[:: -1 if back else 1]:
            at = off + (to - off) * share
            yield self.frame([replace(p, at=p.at + at - to) for p in carrying or []], at)

    def hand_passes(self) -> Frames:
        y = self.rng.uniform(0.1, 0.5) * self.size[1]
        for x in np.linspace(-0.4, 1.4, 14) * self.size[0]:
            yield self.frame(hand=np.array([x, y]))
        yield from self.rest(0.5)

    def hand_rests(self) -> Frames:
        to = (self.lying[0].at if self.lying else self.spot(self.span)) - (0, self.span * self.rng.uniform(0.5, 3))
        yield from self.reach(to)
        for _ in range(int(self.rng.uniform(0.6, 2) * RATE)):
            yield self.frame(hand=to)
        yield from self.reach(to, back=True)
        yield from self.rest(0.5)

    def nudge(self) -> Frames:
        if self.lying:
            piece, push = self.lying[0], self.rng.normal(0, 1, 2)
            push *= self.span * self.rng.uniform(0.15, 0.9) / np.hypot(*push)
            end, twist = (
                np.clip(piece.at + push, self.span * 0.7, self.size - self.span * 0.7),
                self.rng.normal(0, 0.12),
            )
            if any(np.hypot(*(end - other.at)) < self.span for other in self.fixed + self.lying[1:]):
                end = piece.at
            finger = np.array([0, self.span])
            yield from self.reach(piece.at + finger)
            for share in (0.3, 0.7, 1):
                self.lying[0] = replace(piece, at=piece.at + (end - piece.at) * share, turn=piece.turn + twist * share)
                yield self.frame(hand=self.lying[0].at + finger)
            yield from self.reach(end + finger, back=True)
        yield from self.rest(0.5)

    def knock(self) -> Frames:
        for strength in (0.2, 0.14, 0.08, 0.03, 0):
            self._shake = self.rng.normal(0, strength * self.span, 2)
            self.lying = [replace(p, at=p.at + self.rng.normal(0, strength * self.span * 0.3, 2)) for p in self.lying]
            yield self.frame()
        yield from self.rest(0.5)

    def shadow(self) -> Frames:
        across, depth = np.linspace(0, 1, self.size[0])[None], self.rng.uniform(0.3, 0.6)
        softness, stop = self.rng.uniform(0.01, 0.1), self.rng.uniform(0.3, 0.8)
        for edge in [*np.linspace(-0.1, stop, 8), *[stop] * 10, *np.linspace(stop, -0.1, 8)]:
            yield self.frame(shade=1 - depth * np.clip((edge - across) / softness, 0, 1))
        yield from self.rest(0.5)

    def flicker(self) -> Frames:
        calm, self._flicker = self._flicker, 0.12
        yield from self.rest(1)
        self._flicker = calm
        yield from self.rest(0.3)

    def lights(self) -> Frames:
        """Down to candlelight or to darkness, and on again."""
        self.gain = np.array([0.45, 0.75, 1]) * self.rng.choice([0.4, 0.03])
        yield from self.rest(0.6)
        self.gain = np.ones(3)
        yield from self.rest(0.6)

    def coin(self) -> Frames:
        cup = self.rng.random() < 0.25
        piece = Piece(
            clutter.round_thing(self.rng), (60, 60), self.span * (2 if cup else 0.9) / 96, self.spot(self.span * 2)
        )
        if any(np.hypot(*(piece.at - other.at)) < self.span * 1.7 for other in self.lying + self.fixed):
            return
        for left in (0.6, 0.3, 0.1):
            yield self.frame([replace(piece, at=piece.at + (0, left * self.size[1]))])
        self.fixed = [*self.fixed[:1], *self.fixed[1:][-1:], piece]
        yield from self.rest(0.5)

    def pick_up(self) -> Frames:
        if self.lying:
            to = np.mean([piece.at for piece in self.lying], axis=0) - (0, self.span)
            yield from self.reach(to)
            carried, self.lying = [replace(piece, at=to + (0, self.span)) for piece in self.lying], []
            yield from self.reach(to, back=True, carrying=carried)


class DiceFilm(Film):
    DISTRACTIONS = ("hand_passes", "hand_rests", "held", "nudge", "knock", "shadow", "flicker", "lights", "coin")

    def __init__(
        self, rng: Generator, kind: str, count: int, size: tuple[int, int] = (640, 480), span: float = 70
    ) -> None:
        super().__init__(rng, size, span * (1.3 if kind in ("dreidel", "d4") else 1))
        self._count, self._tilt = (
            count,
            np.radians(rng.uniform(10 * (kind == "d4"), 12 if kind in ("d13", "d20") else 25)),
        )
        self._die = Die(rng, SHAPES[kind], pips=kind == "d6", held_out=True, plain=True)
        self._other = Die(rng, "d12" if kind == "d8" else "d8", held_out=True, plain=True)
        self._faces = [0] * count
        self.fixed = [self._piece(self._other, 0, self.spot(self.span * 1.5))]  # the idle die

    def _piece(self, die: Die, face: int, at: Array, lean: float = 0) -> Piece:
        sprite: Sprite = die.render(
            self.rng, face, spin=self.rng.uniform(0, 7), tilt=self._tilt * (not lean), lean=lean, glare=False
        )
        return Piece(sprite.pixels, sprite.centre, self.span / sprite.span, at)

    def throw(self, fault: str = "", again: bool = False) -> Frames:
        """`again` lands the same faces as last time. A fault is "short", "cocked", "cut off" or "wrong kind"."""
        rng, die = self.rng, self._other if fault == "wrong kind" else self._die
        was = [piece.at for piece in self.lying]
        yield from self.pick_up()
        yield from self.rest(rng.choice([0, 0.5]))
        if not again or fault:
            self._faces = rng.integers(len(die.names), size=self._count).tolist()
        faces = [face % len(die.names) for face in self._faces[: self._count - (fault == "short")]]
        for place, face in enumerate(faces):
            at = self.spot(self.span * 1.4)
            if again and len(was) == 1 and rng.random() < 0.5 and was[0][0] > self.span:
                at = was[0] + rng.normal(0, 3, 2)  # the hardest case: where it lay before
            if fault == "cut off" and not place:
                at = np.array([self.span * 0.05, at[1]])
            self.lying.append(self._piece(die, face, at, 0.5 * (fault == "cocked" and not place)))
        ends, self.lying = self.lying, []
        start = np.array([rng.uniform(0, self.size[0]), self.size[1] + self.span])
        lengths, tumbling = rng.integers(6, 22, len(ends)), [self._piece(die, face, start) for face in range(3)]
        for step in range(lengths.max()):
            self.lying = [end for end, length in zip(ends, lengths, strict=True) if step >= length]
            yield self.frame(
                [
                    replace(
                        tumbling[step % 3], at=end.at + (start - end.at) * (1 - step / length) ** 2, turn=step * 0.9
                    )
                    for end, length in zip(ends, lengths, strict=True)
                    if step < length
                ]
            )
        self.lying = ends
        self.truth.append(
            Event(self.t, sorted(LETTERS.get(n) or int(n.removeprefix("pips")) for n in map(die.value, faces)), fault)
        )
        yield from self.rest(1.8 if fault else 0.6)

    def held(self) -> Frames:
        """A die is picked up, shown in the fingertips, and taken away."""
        yield from self.pick_up()
        to = self.spot(self.span * 2.2)
        die = [self._piece(self._die, 1, to - (0, self.span * 0.55))]
        yield from self.reach(to, carrying=die)
        for _ in range(RATE):
            yield self.frame(die, to)
        yield from self.reach(to, back=True, carrying=die)
        yield from self.rest(0.5)


class CardFilm(Film):
    DISTRACTIONS = ("hand_passes", "hand_rests", "nudge", "knock", "shadow", "flicker", "lights")

    def __init__(self, rng: Generator, size: tuple[int, int] = (800, 600), tall: float = 170) -> None:
        super().__init__(rng, size, tall * 0.36)
        self._deck, self._tall = Deck(rng, held_out=True, plain=True), tall
        self._stock = [str(card) for card in rng.permutation(CARDS)]

    def _card(self, at: Array) -> tuple[str, Piece]:
        name = self._stock.pop()
        pixels = clutter.with_shadow(self._deck.card(self.rng, name).pixels, 0.3, 5, (1, 1))
        return name, Piece(
            pixels, (pixels.shape[1] / 2, pixels.shape[0] / 2), self._tall / TALL, at, self.rng.uniform(0, 7)
        )

    def lay(self, trump: bool = False, count: int = 1) -> Frames:
        """Cards land in a loose heap in the middle, partly covering those before. Trumps lie to one side."""
        middle = np.array([self._tall * 0.65] * 2) if trump else self.size * (0.6, 0.52)
        spread = [np.array([(place - (count - 1) / 2) * self._tall * 1.2, 0]) for place in range(count)]
        names, pieces = zip(
            *(
                self._card(middle + offset + self.rng.uniform(-0.55, 0.55, 2) * self._tall * (not trump and count == 1))
                for offset in spread
            ),
            strict=True,
        )
        yield from self.reach(pieces[0].at, carrying=list(pieces))
        (self.fixed if trump else self.lying).extend(pieces)
        yield from self.reach(pieces[0].at, back=True)
        self.truth.append(Event(self.t, sorted(names)))
        yield from self.rest(0.6)

    def sweep(self) -> Frames:
        yield from self.pick_up()
        yield from self.rest(0.6)
