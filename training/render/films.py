"""Films of a table: throws, and everything that must not be taken for one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from training.kept_films import FilmEvent
from training.render import clutter, textures
from training.render.cards import TALL, Deck
from training.render.dice import Die, Sprite
from training.render.filming import Camera, Conditions
from vision.labels import CARDS, LETTERS, Array

RATE = 15
SHAPES = {"d4": "tetra", "d6": "d6", "d8": "d8", "d12": "d12", "d13": "ball", "d20": "d20", "dreidel": "dreidel"}
Frames = Iterator[Array]


@dataclass(frozen=True, eq=False)
class Piece:
    pixels: Array
    centre: tuple[float, float]
    zoom: float
    at: Array
    turn: float = 0.0
    flat: bool = False  # too thin for a hard shadow


def _laid(scene: Array, pieces: list[Piece]) -> Array:
    """A copy of a scene in bytes, with pieces on it."""
    scene = scene.copy() if pieces else scene
    for piece in pieces:
        place = clutter.placing(piece.centre, (piece.at[0], piece.at[1]), piece.zoom, piece.turn)
        h, w = piece.pixels.shape[:2]
        corners = np.array([[0, 0, 1], [w, 0, 1], [w, h, 1], [0, h, 1]]) @ place.T
        left, top = np.maximum(corners.min(0), 0).astype(int)
        right, bottom = np.maximum(corners.max(0) + 2, 0).astype(int)
        if (part := scene[top:bottom, left:right]).size:
            sprite = cv2.convertScaleAbs(piece.pixels, alpha=255)
            if piece.zoom < 0.8:  # warping alone would alias
                sprite = cv2.blur(sprite, (int(0.5 / piece.zoom) * 2 + 1,) * 2)
            sprite = cv2.warpAffine(sprite, place - [[0, 0, left], [0, 0, top]], part.shape[1::-1])
            clear = cv2.cvtColor(255 - cv2.extractChannel(sprite, 3), cv2.COLOR_GRAY2BGR)
            part[:] = cv2.add(cv2.multiply(part, clear, scale=1 / 255), cv2.cvtColor(sprite, cv2.COLOR_BGRA2BGR))
    return scene


class Film:
    """A table, its light and a hand. Each act is a generator of frames, and `truth` grows as they are taken."""

    DISTRACTIONS: tuple[str, ...] = (
        "hand_passes",
        "hand_rests",
        "nudge",
        "slide",
        "knock",
        "bump",
        "shadow",
        "flicker",
        "lights",
        "focus_hunts",
    )

    def __init__(self, rng: Generator, size: tuple[int, int], span: float, conditions: Conditions | None) -> None:
        self.rng, self.size, self.span, self.conditions = rng, np.array(size), span, conditions or Conditions()
        self.truth: list[FilmEvent] = []
        self.count, self.camera = 0, Camera(rng, size, self.conditions)
        self._table = cv2.convertScaleAbs(textures.table_top(rng, size[::-1]), alpha=190, beta=20)
        self._hand, self._idle_hand = clutter.hand(rng), clutter.hand(rng)
        self._sun = np.array([np.cos(turn := rng.uniform(0, 7)), np.sin(turn)])
        self.lying: list[Piece] = []
        self.fixed: list[Piece] = []
        self._cached: tuple[list[Piece], Array] | None = None

    @property
    def t(self) -> float:
        return self.count / RATE

    def frame(self, moving: list[Piece] | None = None, hand: Array | None = None, shade: Array | None = None) -> Array:
        still, above = self.fixed + self.lying, list(moving or [])
        if self._cached is None or self._cached[0] != still:
            self._cached = still, _laid(self._table, self._shadows(still) + still)
        if hand is not None:  # its fingertips are at `hand`, and its arm always reaches the bottom edge
            zoom = max(self.span / 24, (self.size[1] - hand[1]) / 280)
            above.append(Piece(self._hand, (92, 45), zoom, hand, (self.size[0] / 2 - hand[0]) / self.size[0] * -0.4))
        if self.conditions.busy:  # it wanders from the top edge over a third of the table, and back
            at = self._wandering()
            above.append(Piece(self._idle_hand, (92, 45), self.span / 45, at, np.pi + 0.3 * np.sin(self.t * 3)))
        self.count += 1
        return self.camera.take(_laid(self._cached[1], self._shadows(moving or []) + above), self.t, shade)

    def _wandering(self) -> Array:
        return self.size * (0.5 + 0.4 * np.sin(self.t * 0.9), 0.14 + 0.2 * np.sin(self.t * 2.3))

    def stopped(self, pieces: list[Piece], values: list[int] | list[str], rest: float, fault: str = "") -> Frames:
        """Pieces have stopped. Their time, and their `rest`, run from when no wandering hand is over them."""
        shown, came = 0, self.t
        while shown < max(1, round(rest * RATE)):
            x, y = self._wandering()
            near = (abs(one.at[0] - x) < 2.7 * self.span and one.at[1] < y + 1.6 * self.span for one in pieces)
            shown = 0 if self.conditions.busy and any(near) and self.t < came + 10 else shown + 1  # it may never leave
            yield self.frame()
            if shown == 1:
                stopped = self.t
        self.truth.append(FilmEvent(stopped, values, fault, stopped - came + 1.0))

    def _shadows(self, pieces: list[Piece]) -> list[Piece]:
        """A low lamp throws a shadow beside each die or cup. A card is too thin for one."""
        return []

    def spot(self, clear: float) -> Array:
        """A place at least `clear` from every piece, or the best of many tries."""
        margin = clear * 0.7 + self.conditions.drift * 1.5 + 0.3 * self.span
        tries = self.rng.uniform(margin, self.size - margin, (60, 2))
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
            yield from self._push(0, end, twist, 3)
        yield from self.rest(0.5)

    def knock(self) -> Frames:
        aim = self.camera.aim
        for strength in (0.2, 0.14, 0.08, 0.03, 0):
            self.camera.aim = aim + self.rng.normal(0, strength * self.span, 2)
            self.lying = [replace(p, at=p.at + self.rng.normal(0, strength * self.span * 0.3, 2)) for p in self.lying]
            yield self.frame()
        yield from self.rest(0.5)

    def bump(self) -> Frames:
        """The camera is knocked, and stays where it was knocked to."""
        start, end = self.camera.aim, self.rng.uniform(-0.3, 0.3, 2) * self.span
        for share in (0.7, 1.3, 0.9, 1):
            self.camera.aim = start + (end - start) * share
            yield self.frame()
        yield from self.rest(0.4)

    def focus_hunts(self) -> Frames:
        most = self.span * self.rng.uniform(0.08, 0.3)
        for share in np.sin(np.linspace(0.2, 3, int(self.rng.uniform(0.6, 1.5) * RATE))):
            self.camera.blur = max(2, most * share)
            yield self.frame()
        self.camera.blur = 0
        yield from self.rest(0.5)

    def slide(self) -> Frames:
        """A piece is pushed aside, by as much as four widths."""
        if self.lying:
            piece, end = self.lying[-1], self.spot(self.span * 1.5)
            end = piece.at + (end - piece.at) * min(1, 4 * self.span / np.hypot(*(end - piece.at)))
            if not any(np.hypot(*(end - other.at)) < self.span * 1.1 for other in self.fixed + self.lying[:-1]):
                yield from self._push(-1, end, self.rng.normal(0, 0.3), int(self.rng.integers(6, 14)))
        yield from self.rest(0.5)

    def _push(self, which: int, end: Array, twist: float, steps: int) -> Frames:
        piece, finger = self.lying[which], np.array([0, self.span * self.rng.uniform(0.8, 1.1)])
        yield from self.reach(piece.at + finger)
        for share in np.linspace(0, 1, steps + 1)[1:]:
            self.lying[which] = replace(piece, at=piece.at + (end - piece.at) * share, turn=piece.turn + twist * share)
            yield self.frame(hand=self.lying[which].at + finger)
        yield from self.reach(end + finger, back=True)

    def shadow(self) -> Frames:
        across, depth = np.linspace(0, 1, self.size[0])[None], self.rng.uniform(0.3, 0.7)
        softness, stop = self.rng.uniform(0.003, 0.1), self.rng.uniform(0.3, 0.8)
        for edge in [*np.linspace(-0.1, stop, 8), *[stop] * 10, *np.linspace(stop, -0.1, 8)]:
            yield self.frame(shade=1 - depth * np.clip((edge - across) / softness, 0, 1))
        yield from self.rest(0.5)

    def flicker(self) -> Frames:
        calm, self.camera.flicker = self.camera.flicker, 0.12
        yield from self.rest(1)
        self.camera.flicker = calm
        yield from self.rest(0.3)

    def lights(self) -> Frames:
        """Down to candlelight or to darkness, and on again."""
        self.camera.gain = np.array([0.45, 0.75, 1]) * self.rng.choice([0.4, 0.03])
        yield from self.rest(0.6)
        self.camera.gain = np.ones(3)
        yield from self.rest(0.6)

    def coin(self) -> Frames:
        cup = self.rng.random() < 0.25
        piece = Piece(
            clutter.round_thing(self.rng),
            (60, 60),
            self.span * (2 if cup else 0.9) / 96,
            self.spot(self.span * 2),
            flat=True,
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
    DISTRACTIONS = (*Film.DISTRACTIONS, "held", "coin")

    def __init__(
        self,
        rng: Generator,
        kind: str,
        count: int,
        size: tuple[int, int] = (640, 480),
        span: float = 70,
        conditions: Conditions | None = None,
    ) -> None:
        super().__init__(rng, size, span * (1.3 if kind in ("dreidel", "d4") else 1), conditions)
        self._count, self._tilt = (
            count,
            np.radians(rng.uniform(10 * (kind == "d4"), 12 if kind in ("d13", "d20") else 25)),
        )
        self._die = Die(rng, SHAPES[kind], pips=kind == "d6", held_out=True, plain=True)
        self._other = Die(rng, "d12" if kind == "d8" else "d8", held_out=True, plain=True)
        self._faces = [0] * count
        self.fixed = [self._piece(self._other, 0, self.spot(self.span * 1.5))]  # the idle die

    def _shadows(self, pieces: list[Piece]) -> list[Piece]:
        depth = self.conditions.shadows
        return [
            replace(
                piece,
                pixels=piece.pixels * np.array([0, 0, 0, depth], np.float32),
                at=piece.at + self._sun * self.span * 0.5,
            )
            for piece in pieces
            if depth and not piece.flat
        ]

    def _piece(self, die: Die, face: int, at: Array, lean: float = 0) -> Piece:
        sprite: Sprite = die.render(
            self.rng, face, spin=self.rng.uniform(0, 7), tilt=self._tilt * (not lean), lean=lean, glare=False
        )
        return Piece(sprite.pixels, sprite.centre, self.span / sprite.span, at)

    def throw(self, fault: str = "", again: bool = False, rest: float = 0.6, cup: bool = False) -> Frames:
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
            if cup and place:
                near = [self.spot(self.span * 1.15) for _ in range(12)]
                at = min(near, key=lambda one: np.hypot(*(one - self.lying[0].at)))
            if again and len(was) == 1 and rng.random() < 0.5 and was[0][0] > self.span:
                at = was[0] + rng.normal(0, 3, 2)  # the hardest case: where it lay before
            if fault == "cut off" and not place:
                at = np.array([self.span * 0.05 - self.camera.aim[0], at[1]])
            self.lying.append(self._piece(die, face, at, 0.5 * (fault == "cocked" and not place)))
        ends, self.lying = self.lying, []
        yield from self._cup(ends) if cup else self._tumble(die, ends)
        yield from self.stopped(ends, self._values(die, faces), 1.8 if fault else rest, fault)

    def _cup(self, ends: list[Piece]) -> Frames:
        """A cup is set down over the dice, left a while, and lifted."""
        middle = np.mean([end.at for end in ends], axis=0)
        width = 2 * max(np.hypot(*(end.at - middle)) for end in ends) + 2.5 * self.span
        face = np.zeros((96, 96, 4), np.uint8)
        for radius in (47, 38):
            cv2.circle(face, (48, 48), radius, [*(textures.colour(self.rng) * 255).tolist(), 255], -1, cv2.LINE_AA)
        cup = [Piece(clutter.with_shadow(face, 0.4, 7, (2, 2)), (60, 60), width / 96, middle)]
        yield from self.reach(middle, carrying=cup)
        for _ in range(int(self.rng.uniform(0.5, 2) * RATE)):
            yield self.frame(cup, middle)
        self.lying = ends
        yield from self.reach(middle, back=True, carrying=cup)

    def _tumble(self, die: Die, ends: list[Piece], start: Array | None = None, away: Array | None = None) -> Frames:
        """From the bottom edge, or else from a hand at `start`, which draws `away` meanwhile."""
        rng = self.rng
        if start is None:
            start = np.array([rng.uniform(0, self.size[0]), self.size[1] + self.span])
        lengths, tumbling = rng.integers(5, 17, len(ends)), [self._piece(die, face, start) for face in range(3)]
        for step in range(lengths.max()):
            self.lying = [end for end, length in zip(ends, lengths, strict=True) if step >= length]
            yield self.frame(
                [
                    replace(
                        tumbling[step % 3], at=end.at + (start - end.at) * (1 - step / length) ** 2, turn=step * 0.9
                    )
                    for end, length in zip(ends, lengths, strict=True)
                    if step < length
                ],
                None if away is None else start + (away - start) * (step + 1) / lengths.max(),
            )
        self.lying = ends

    def drag(self, tip: bool = False) -> Frames:
        """A hand covers a die, and leaves it elsewhere and twisted. With `tip` it shows another face, close by."""
        if not self.lying:
            return
        piece, far = self.lying[-1], self.rng.uniform(0.1, 1.2 if tip else 4) * self.span
        end = self.spot(self.span * 1.5)
        end = piece.at + (end - piece.at) * min(1, far / np.hypot(*(end - piece.at)))
        if any(np.hypot(*(end - other.at)) < self.span * 1.1 for other in self.fixed + self.lying[:-1]):
            return
        palm = np.array([0, -self.span * self.rng.uniform(0.3, 2)])
        yield from self.reach(piece.at + palm)
        for _ in range(int(self.rng.exponential(0.5) * RATE)):
            yield self.frame(hand=piece.at + palm)
        moved = replace(piece, turn=piece.turn + self.rng.normal(0, 0.5))
        if tip:
            self._faces[-1] = (self._faces[-1] + 1) % len(self._die.names)
            moved = self._piece(self._die, self._faces[-1], end)
        for share in np.linspace(0, 1, int(self.rng.integers(3, 12))):
            self.lying[-1] = replace(moved, at=piece.at + (end - piece.at) * share)
            yield self.frame(hand=self.lying[-1].at + palm)
        yield from self.reach(end + palm, back=True)
        if tip:
            yield from self.stopped(self.lying[-1:], self._values(self._die, self._faces[-1:]), 1.8, "tipped")
        yield from self.rest(0.6)

    def toss(self, again: bool = False) -> Frames:
        """A hand takes up the dice and throws them at once, without leaving the picture."""
        rng, start = self.rng, self.spot(self.span * 1.5)
        over = np.mean([piece.at for piece in self.lying] or [start], axis=0) - (0, self.span)
        yield from self.reach(over)
        self.lying = []
        for share in np.linspace(0, 1, int(rng.integers(2, 8))):
            yield self.frame(hand=over + (start - over) * share)
        if not again:
            self._faces = rng.integers(len(self._die.names), size=self._count).tolist()
        for face in self._faces:
            self.lying.append(self._piece(self._die, face, self.spot(self.span * 1.4)))
        ends = self.lying
        away = np.array([start[0], max(start[1], max(end.at[1] for end in ends) + rng.uniform(1, 3) * self.span)])
        yield from self._tumble(self._die, ends, start, away)
        self.truth.append(FilmEvent(self.t, self._values(self._die, self._faces), early=1.0))
        for _ in range(int(rng.uniform(0, 0.6) * RATE)):
            yield self.frame(hand=away)
        yield from self.reach(away, back=True)
        yield from self.rest(0.3)

    def tip(self) -> Frames:
        return self.drag(tip=True)

    @staticmethod
    def _values(die: Die, faces: list[int]) -> list[int]:
        return sorted(LETTERS.get(name) or int(name.removeprefix("pips")) for name in map(die.value, faces))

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
    def __init__(
        self,
        rng: Generator,
        size: tuple[int, int] = (800, 600),
        tall: float = 170,
        conditions: Conditions | None = None,
    ) -> None:
        super().__init__(rng, size, tall * 0.36, conditions)
        self._deck, self._tall = Deck(rng, held_out=True, plain=True), tall
        self._stock = [str(card) for card in rng.permutation(CARDS)]

    def _card(self, at: Array) -> tuple[str, Piece]:
        name = self._stock.pop()
        pixels = clutter.with_shadow(self._deck.card(self.rng, name).pixels, 0.3, 5, (1, 1))
        return name, Piece(
            pixels, (pixels.shape[1] / 2, pixels.shape[0] / 2), self._tall / TALL, at, self.rng.uniform(0, 7)
        )

    def lay(self, trump: bool = False, count: int = 1, rest: float = 0.6) -> Frames:
        """Cards land in a loose heap in the middle, partly covering those before. Trumps lie to one side."""
        middle = np.array([self._tall * 0.85] * 2) if trump else self.size * (0.6, 0.52)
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
        yield from self.stopped(list(pieces), sorted(names), rest)

    def sweep(self) -> Frames:
        yield from self.pick_up()
        yield from self.rest(0.6)
