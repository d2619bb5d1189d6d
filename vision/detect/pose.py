"""Where a fixed camera stands, learnt from the dice that it sees, and so which of a die's faces is on top.

A face is on top when its normal is the table's. As the lens sees it, that normal leans further the further a die
lies from the point beneath the camera. A mount's tilt and the lens's focal length fix that lean for the whole
picture. Every die at rest has a face that leans just so, and after a few throws only one mount and lens fit them all.
"""

import json
from collections import deque
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np

from vision.errors import VisionError
from vision.labels import Array

FORMAT, VERSION = "potboy-pose", 1
KEPT = 40  # throws
MOVED = 0.01  # the chance that the camera has been moved since the last throw
SET_UP_ANEW = 0.2  # and the same while the table was switched off
ASKEW = 0.03  # the chance that a die does not lie flat, or that its top face is not seen
COCKED = 0.01  # the chance that it leans on an edge
ANYHOW = 0.45  # the density of the table's normal about a die that leans against something, at any angle
KNOWN = 0.07  # the doubt in the lean, about four degrees, below which the camera counts as learnt
DRAWS = 600
IN_FRONT = np.array([0, -0.55]), np.array([0.16, 0.25])  # a top face's normal in a photo from in front, and its spread
UNDERSTATED = 4  # the odds of such a photo are taken as 45 to 55, but are 17 to 83 among the pointer's renders


class BadPose(VisionError):
    """A record of the camera's place that cannot be read or saved."""


@dataclass(frozen=True)
class SeenDie:
    """One die at rest. `place` is from the picture's middle, in picture widths."""

    place: tuple[float, float]
    normals: Array  # of each marked face in sight, as x and y
    pointed: Array  # for each, the chance that a photographer would have had it on top. Nought if none can say
    slack: float  # how far a top face's normal may seem from the table's
    answered: int | None = None  # which face the players said was on top

    @property
    def told(self) -> "SeenDie":
        """With only the face that was answered, if one was."""
        only = slice(None) if self.answered is None else [self.answered]
        return SeenDie(self.place, self.normals[only], self.pointed[only], self.slack)

    def same(self, other: "SeenDie") -> bool:
        apart = np.linalg.norm(self.normals[:, None] - other.normals, axis=2).min(1)
        return bool(np.hypot(*np.subtract(self.place, other.place)) < 0.015 and np.median(apart) < 0.1)


@dataclass(frozen=True)
class _Belief:
    weights: Array  # of every camera that is considered
    cameras: Array  # draws of (tilt x, tilt y, focal length)
    loose: float  # the chance that the pictures come from no fixed camera
    moved: float = MOVED  # the chance that all this is out of date


@cache
def _cameras() -> tuple[Array, Array]:
    """Every mount and lens that is considered, and how likely each is before any die is seen."""
    tilts = np.arange(-0.72, 0.73, 0.04)
    grid = np.stack(np.meshgrid(tilts, tilts, np.geomspace(0.42, 2.4, 12), indexing="ij"), -1).reshape(-1, 3)
    grid = grid[np.hypot(grid[:, 0], grid[:, 1]) < 0.73].astype(np.float32)
    prior = sum(share * _bell(grid[:, :2], spread) for share, spread in ((0.45, 0.08), (0.5, 0.21), (0.05, 0.42)))
    return grid, np.divide(prior, np.sum(prior))


def _bell(offsets: Array, spread: float | Array) -> Array:
    spread = np.broadcast_to(spread, 2)
    squared = (offsets[..., 0] / float(spread[0])) ** 2 + (offsets[..., 1] / float(spread[1])) ** 2
    return np.exp(-np.minimum(squared, 80) / 2) / float(2 * np.pi * spread.prod())


def leans(cameras: Array, place: tuple[float, float]) -> Array:
    """The table's normal as each camera sees it at a place, drawn out as a wide lens draws out the die itself."""
    ray = np.array(place, np.float32) / cameras[:, 2:]
    height = np.sqrt(1 - (cameras[:, :2] ** 2).sum(1, keepdims=True))
    return (cameras[:, :2] + ray * height) / (1 + (ray**2).sum(1, keepdims=True)) ** 0.25


def _by_hand(throw: SeenDie) -> float:
    """How usual a throw's look is in a photo taken by hand, from overhead or from in front."""
    usual = 0.55 * _bell(throw.normals, 0.16) + 0.45 * _bell(throw.normals - IN_FRONT[0], IN_FRONT[1])
    return float(throw.pointed @ usual) + 0.02


def _drawn(weights: Array, loose: float) -> _Belief:
    picks = np.searchsorted(np.cumsum(weights), (np.arange(DRAWS) + 0.5) / DRAWS * weights.sum())
    return _Belief(weights, _cameras()[0][picks], loose)


@cache
def _unknown() -> _Belief:
    return _drawn(_cameras()[1], 0.8)


class CameraPose:
    """A new one knows nothing, as for a still. One thread learns; others may read `known`, and `save`."""

    def __init__(self) -> None:
        self.learnt = 0  # counts every change, so that a caller can tell when to save
        self.forget()

    def forget(self) -> None:
        """For when the camera is moved, or its picture is cropped or flipped anew."""
        self._belief = _unknown()
        self._throws: list[SeenDie] = []
        self._lying: deque[tuple[SeenDie, _Belief]] = deque(maxlen=12)  # and what was believed before each
        self.learnt += 1

    @property
    def throws(self) -> int:
        return len(self._throws)

    @property
    def known(self) -> bool:
        """Whether the lean is known well enough, all over the picture, to read any die there."""
        belief = self._belief
        corners = [(x, y) for x in (-0.35, 0.35) for y in (-0.25, 0.25)]
        each = [leans(belief.cameras, corner) for corner in corners]
        doubt = max(np.percentile(np.linalg.norm(lean - np.median(lean, 0), axis=1), 60) for lean in each)
        return bool(belief.loose < 0.1 and doubt < KNOWN)

    def _before(self, throw: SeenDie) -> _Belief | None:
        return next((belief for other, belief in self._lying if throw.same(other)), None)

    def level(self, throw: SeenDie) -> Array:
        """For each face, the density of the table's normal at its own. A die is no witness in its own case."""
        belief = self._before(throw) or self._belief
        return _bell(throw.normals[:, None] - leans(belief.cameras, throw.place), throw.slack).mean(1)

    def cocked(self, throw: SeenDie) -> float:
        """The chance that no face is level: the edge between two of them is uppermost, or the die leans anyhow."""
        level = self.level(throw)
        pair = throw.normals[np.argsort(-level)[:2]]
        edge = np.c_[pair, np.sqrt(np.maximum(0.01, 1 - (pair**2).sum(1)))].sum(0)
        leaning = COCKED * (self.level(replace(throw, normals=edge[None, :2] / np.linalg.norm(edge)))[0] + ANYHOW)
        return float(leaning / (leaning + level.sum()))

    def top(self, throw: SeenDie, wary: float = 1) -> Array:
        """The chance that each face is on top. What is missing from 1 is that none in sight is, or is `wary` doubt.

        A wrong pose misreads throw after throw, so each rival counts `wary` times over. A face is then sure only if it
        is on top for nearly every camera that is still possible, even one that has just been moved.
        """
        anew = _bell(throw.normals[:, None] - leans(_unknown().cameras, throw.place), throw.slack).mean(1)
        belief = self._before(throw) or self._belief
        weights, unseen = (1 - belief.moved) * self.level(throw) + belief.moved * anew, ASKEW
        if throw.pointed.any():
            loose = max(belief.loose, ASKEW)
            in_front = _bell(throw.normals - IN_FRONT[0], IN_FRONT[1]) / _bell(np.zeros(2), IN_FRONT[1])
            # Corner-on, two faces mirror each other. They share those odds, whichever of them the pointer favours.
            folded = np.c_[np.abs(throw.normals[:, 0]), throw.normals[:, 1]]
            alike = _bell(folded[:, None] - folded, throw.slack)
            pointed = throw.pointed + (UNDERSTATED - 1) * (throw.pointed * in_front) @ (alike / alike.sum(1)[:, None])
            weights, unseen = (1 - loose) * weights + loose * _by_hand(throw) * pointed, 0
        return weights / (weights.sum() + unseen + (wary - 1) * (weights.sum() - weights.max()))

    def answer(self, throw: SeenDie, face: int | None) -> None:
        """The players have said which face of a recent throw was on top, or with None have taken that back."""
        if (place := next((n for n, (one, _) in enumerate(self._lying) if throw.same(one)), None)) is not None:
            again = [self._lying.pop() for _ in range(place, len(self._lying))][::-1]
            self._belief, self._throws = again[0][1], self._throws[: -len(again)]
            for one in (replace(throw, answered=face), *(later for later, _ in again[1:])):
                self._count(one)

    def learn(self, throw: SeenDie) -> None:
        """A die counts once, however often it is seen where it lies."""
        if not self._before(throw):
            self._count(throw)

    def _count(self, seen: SeenDie) -> None:
        self._lying.append((seen, self._belief))
        (grid, prior), throw = _cameras(), seen.told
        anywhere = len(throw.normals) / 2.5  # the density of its faces over the part of a die that can be read
        fits = (1 - ASKEW) * _bell(throw.normals[:, None] - leans(grid, throw.place), throw.slack).sum(
            0
        ) + ASKEW * anywhere
        weights = ((1 - self._belief.moved) * self._belief.weights + self._belief.moved * prior) * fits
        loose = np.clip(self._belief.loose, MOVED, 1 - MOVED)
        by_hand = loose * max(_by_hand(throw), anywhere / 2)
        self._belief = _drawn(weights / weights.sum(), float(by_hand / (by_hand + (1 - loose) * weights.sum())))
        self._throws = [*self._throws, throw][-KEPT:]
        self.learnt += 1

    def to_json(self) -> bytes:
        """The last throws, as `load` reads them."""
        rows = [
            {
                "place": t.place,
                "normals": t.normals.astype(float).round(3).tolist(),
                "pointed": t.pointed.astype(float).round(3).tolist(),
                "slack": t.slack,
            }
            for t in self._throws
        ]
        return json.dumps({"format": FORMAT, "version": VERSION, "throws": rows}).encode()

    @classmethod
    def load(cls, path: Path) -> "CameraPose":
        """With no such file, nothing is known yet."""
        pose = cls()
        try:
            stored = json.loads(path.read_bytes())
            if stored["format"] != FORMAT:
                raise ValueError
            if stored["version"] > VERSION:
                raise BadPose(f"{path}: made by a newer Potboy (format {stored['version']}); upgrade to use it")
            for row in stored["throws"][-KEPT:]:
                pose.learn(_checked(row))
                pose._lying.clear()
            pose._belief = replace(pose._belief, moved=SET_UP_ANEW)
        except FileNotFoundError:
            pass
        except BadPose:
            raise
        except OSError as error:
            raise BadPose(f"{path}: {error.strerror}") from None
        except (KeyError, TypeError, ValueError):
            raise BadPose(f"{path}: not a record of the camera's place, or a damaged one") from None
        return pose


def _checked(row: dict) -> SeenDie:
    (x, y), slack = map(float, row["place"]), float(row["slack"])
    normals, pointed = np.array(row["normals"], np.float32), np.array(row["pointed"], np.float32)
    numbers = np.abs([x, y, slack, *normals.ravel(), *pointed.ravel()])
    if normals.shape != (len(pointed), 2) or not (len(pointed) < 100 and slack > 0.01 and (numbers < 100).all()):
        raise ValueError
    return SeenDie((x, y), normals, pointed, slack)
