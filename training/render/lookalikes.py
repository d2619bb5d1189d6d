"""Crowded tables, on which dice lie among the things most like them: dominoes in play, coins and any small object."""

import struct
from collections import deque
from dataclasses import replace
from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from training.render import clutter, textures
from training.render.dice import Die, Sprite
from training.render.dice_scenes import DiceStudio, PlacedDie
from training.render.scenes import DECOY, Specimen
from vision.labels import Array

CLIP_ART = Path("/usr/share/openclipart/png")
PIECES = ("games", "dice", "card", "cube", "dreid")  # no drawing of what is sought may stand for something else


@cache
def _drawings() -> list[Path]:
    paths = sorted(CLIP_ART.rglob("*.png"))
    if not paths:
        raise SystemExit(f"nothing in {CLIP_ART}: install openclipart-png")
    return [p for p in paths if p.stat().st_size < 40_000 and not any(word in str(p).lower() for word in PIECES)]


@cache
def _drawing(path: Path) -> Array | None:
    width, height = struct.unpack(">II", path.read_bytes()[16:24])  # a few small files hold vast pictures
    pixels = cv2.imread(str(path), cv2.IMREAD_UNCHANGED) if width * height < 400_000 else None
    if pixels is None or pixels.dtype != np.uint8 or pixels.shape[2:] != (4,) or pixels[..., 3].mean() < 40:
        return None
    return cv2.resize(pixels, (96, 96), interpolation=cv2.INTER_AREA)


def drawing(rng: Generator) -> Array:
    """Any piece of clip art, as BGRA bytes 96 pixels square."""
    while (pixels := _drawing(_drawings()[rng.integers(len(_drawings()))])) is None:
        pass
    return pixels


def oddment(rng: Generator) -> Array:
    """A drawing with the shading and shadow of a solid thing, 96 pixels wide inside its margin."""
    pixels = drawing(rng).copy()
    height = np.sqrt(cv2.distanceTransform(np.pad(pixels[..., 3] // 128, 1), cv2.DIST_L2, 3)[1:-1, 1:-1])
    slope = sum(rng.normal(0, 0.12) * cv2.Sobel(height, -1, dx, 1 - dx) for dx in (0, 1))
    shade = 0.9 + slope + 0.1 * textures.noise(rng, (96, 96), int(rng.integers(3, 40)))
    pixels[..., :3] = np.clip(pixels[..., rng.permutation(3)] * shade[..., None] + rng.uniform(0, 40), 0, 255)
    return clutter.with_shadow(pixels, rng.uniform(0, 0.7), 9, (3, 3))


def printed_paper(rng: Generator) -> Array:
    """A banknote or a mat with a picture on it, 240 by 130 inside its margin."""
    paper = clutter.banknote(rng)
    picture, tint = drawing(rng) / np.float32(255), textures.colour(rng)
    grey = picture[..., :3].mean(2) + 0.25 * textures.noise(rng, (96, 96), 50)
    inked = textures.blend(tint * 0.4, paper[20, 130, :3], grey) if rng.random() < 0.7 else picture[..., :3]
    left = int(rng.integers(50, 130))
    part = paper[29:125, left : left + 96, :3]
    part += (inked - part) * picture[..., 3:]
    return paper


def print_boldly(rng: Generator, scene: Array, span: float, colour: Array) -> None:
    """Covers a table with stripes, fronds or pictures as large as dice. Often the ground is the dice's own `colour`."""
    if rng.random() < 0.5:
        scene[:] = colour * rng.uniform(0.7, 1.1)
    pick, ink, side = rng.random(), textures.colour(rng), len(scene)
    if pick < 0.25:
        clutter.grille(rng, scene, span * rng.uniform(0.15, 0.7) + 2, rng.uniform(0.25, 0.7))
        return
    motifs = [oddment(rng) for _ in range(rng.choice([1, 3, 8]))]
    for x, y in rng.uniform(0, side, (min(24, int(rng.uniform(0.4, 1) * (side / span) ** 2)), 2)):
        reach, turn = span * rng.uniform(0.6, 2.5), rng.uniform(0, 360)
        if pick > 0.55:
            clutter.lay(scene, motifs[rng.integers(len(motifs))], clutter.placing((60, 60), (x, y), reach / 80, turn))
            continue
        for angle in turn + np.arange(rng.integers(1, 12)) * rng.uniform(8, 25):
            middle = (x, y) + 0.6 * reach * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
            leaf = middle.tolist(), (reach, reach * rng.uniform(0.05, 0.2)), angle
            cv2.ellipse(scene, leaf, (ink * rng.uniform(0.3, 1)).tolist(), -1)


def _shadowless(sprite: Sprite) -> Sprite:
    body = cv2.fillConvexPoly(np.zeros(sprite.pixels.shape[:2], np.float32), sprite.outline.astype(np.int32), 1)
    return replace(sprite, pixels=sprite.pixels * body[..., None])


class CrowdStudio(DiceStudio):
    @cached_property
    def _dominoes(self) -> deque[list[Sprite]]:
        return deque(maxlen=40)

    def _ground(self, side: int, real: float, span: float, sprite: Sprite) -> Array:
        scene = super()._ground(side, real, span, sprite)
        if self.rng.random() < 0.22:
            print_boldly(self.rng, scene, span, sprite.colour)
        return scene

    def _domino_set(self) -> list[Sprite]:
        """Tiles of one make under one camera: face up along two ways, and stood on edge."""
        rng = self.rng
        if len(self._dominoes) < 5 or rng.random() < 0.5:
            tile, tilt = Die(rng, "domino", pips=True, plain=rng.random() < 0.8), min(abs(rng.normal(0, 0.6)), 1.15)
            spin, tiles = rng.choice([rng.normal(0, 0.15), rng.uniform(0, 7)]), []
            for face, quarters in ((0, 0), (0, 1), (0, 3), (int(rng.integers(3)), 1)):
                tile.pages = tile.pip_pages(rng)
                tiles.append(tile.render(rng, face, spin=spin + quarters * np.pi / 2, tilt=tilt, size=144))
            self._dominoes.append(tiles)
        return self._dominoes[rng.integers(len(self._dominoes))]

    def _lay_a_game(self, scene: Array, span: float, stray: float = 0.3) -> list[Array]:
        """Dominoes end to end or side by side, the first within `stray` of the middle. Gives places on them."""
        rng, tiles = self.rng, self._domino_set()
        laid = [PlacedDie(self._one(tiles), rng.uniform(0.5 - stray, 0.5 + stray, 2) * len(scene), span * 1.55)]
        for _ in range(rng.choice([0, 0, 1, 3, 6])):
            new = PlacedDie(self._one(tiles), laid[-1].at, span * 1.55)
            bearing = laid[-1].edge + rng.integers(4) * np.pi / 2 + rng.normal(0, 0.04)
            step = np.array([np.cos(bearing), np.sin(bearing)]) * span * 0.06
            while any(new.overlap(other) > 0.004 for other in laid):
                new.at = new.at + step
            laid.append(new)
        self._lay(scene, laid)
        places = []
        for one in laid:
            corners = cv2.boxPoints(cv2.minAreaRect(one.outline))
            length = max(corners[1] - corners[0], corners[2] - corners[1], key=np.linalg.norm)
            places += [one.at + length * share for share in (-0.25, 0, 0.25)]
        return places

    def crowd(self, side: int = 256) -> Specimen:
        """A table whose `things` are its dice, and as decoys the places where something else has a die's size."""
        rng, span, decoys = self.rng, self.rng.uniform(42, 60), []
        if rng.random() < 0.4:
            self._sets.append(self._new_set())
        sprites = max(self._sets[-1], self._any_set(), key=lambda one: one[0].shape == "d6")
        scene = self._ground(side, 0.4, span, sprites[0])
        for _ in range(rng.poisson(1.2)):  # a print on the cloth, or something large
            place = clutter.placing((60, 60), rng.uniform(0, side, 2), rng.uniform(0.7, 3.5), rng.uniform(0, 7))
            clutter.lay(scene, oddment(rng), place)
        if rng.random() < 0.12:
            place = clutter.placing((130, 75), rng.uniform(0, side, 2), rng.uniform(0.7, 2), rng.uniform(0, 7))
            clutter.lay(scene, printed_paper(rng), place)
        if rng.random() < 0.12:
            self._lay_a_card(scene, span * rng.uniform(1, 6))
        clutter.scatter(rng, scene, rng.poisson(2), span)
        for at in rng.uniform(0.1, 0.9, (rng.poisson(1.3), 2)) * side:
            make = (oddment, clutter.struck_thing, clutter.round_thing)[rng.choice(3, p=[0.5, 0.3, 0.2])]
            clutter.lay(scene, make(rng), clutter.placing((60, 60), at, span / 96, rng.uniform(0, 7)))
            decoys.append(at)
        if game := rng.random() < 0.22:
            decoys += list(rng.permutation(self._lay_a_game(scene, span))[:5])
        result = self._with_dice(scene, sprites, span, 1 if game else 9)
        rows = np.array([(DECOY, *at, span, 0, 0, 1) for at in decoys], np.float32).reshape(-1, 7)
        result.things = np.vstack([result.things, rows])
        return result

    def _cubes(self) -> list[Sprite]:
        """A new pip die in several poses under one camera, of which two lie square to each other."""
        rng = self.rng
        die = Die(rng, "d6", pips=True, plain=rng.random() < 0.6, period=rng.random() < 0.1)
        flat = rng.random() < 0.3  # from straight above under an even light, a die is no more than a square
        tilt = min(abs(rng.normal(0, 0.05 if flat else 0.4)), 0.95)
        spin = rng.choice([rng.normal(0, 0.03), rng.uniform(0, 7)])
        spins = (spin, spin + rng.normal(0, 0.1), rng.uniform(0, 7))
        faces = rng.choice([*range(6), 0], 3)  # a single pip is the likest to other things
        sprites = [
            die.render(rng, int(face), spin=one, tilt=tilt, size=110, glare=not flat)
            for face, one in zip(faces, spins, strict=True)
        ]
        return [_shadowless(sprite) for sprite in sprites] if flat else sprites

    def likes(self, side: int = 208) -> Specimen:
        """Like with like, and little else: pip dice in a huddle, or dominoes, or coins that might be a die's pips."""
        rng, span, pick = self.rng, self.rng.uniform(44, 62), self.rng.random()
        cubes = self._cubes() if pick < 0.55 else self._any_set()
        scene, middle = self._ground(side, 0.5, span, cubes[0]), np.full(2, side / 2)
        laid, decoys = [], []
        if pick < 0.55:
            self._sets.append(cubes)
            clutter.scatter(rng, scene, rng.poisson(1.5), span)
            laid = self._huddle(cubes, PlacedDie(cubes[0], middle, span), rng.choice([0, 1, 1, 2, 3, 5]))
            self._lay(scene, sorted(laid, key=lambda one: one.at[1]))
            decoys = [one.at + rng.normal(0, 0.6 * span, 2) for one in laid[:2]]  # its shadow, its side or a gap
        elif pick < 0.87:
            decoys = self._lay_a_game(scene, span * rng.uniform(0.7, 1.4), 0.12)
        else:
            size = span * rng.uniform(0.3, 1)
            decoys = list(rng.normal(middle, side / 6, (rng.integers(1, 7), 2)))
            for at in decoys:
                coin = clutter.struck_thing(rng) if rng.random() < 0.7 else clutter.round_thing(rng)
                clutter.lay(scene, coin, clutter.placing((60, 60), at, size / 96, rng.uniform(0, 7)))
        rows = [(0, *one.at, one.span, 0, 0, 1) for one in laid] + [(DECOY, *at, span, 0, 0, 1) for at in decoys]
        return Specimen(self._finish(scene, 1.1), np.array(rows, np.float32))
