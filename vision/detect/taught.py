"""Recognises a table's own dice and cards by their likeness to taught pictures."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vision import crops, images
from vision.detect import nets, pointing
from vision.detect.finder import Spot
from vision.detect.indices import Index
from vision.detect.pointing import Sighting
from vision.labels import CARDS, DICE, DIE_CROP, DIE_SPAN, Array
from vision.reading import Value
from vision.samples import FACE_SHAPE, Sample

MOST_A_VALUE = 12  # pictures kept; those from play are dropped first, oldest first
TURNS = 24
SIDE, SLACK = 24, 3  # a mark is compared at this size, shifted this far each way
KNOWN, LEAD = (
    0.74,
    0.7,
)  # the least likeness that names a face; the most of the next best face's unlikeness that it may have
_ROUND = np.hypot(*(np.indices((SIDE, SIDE)) - (SIDE - 1) / 2)) < SIDE * 0.46


def _unit(rows: Array) -> Array:
    return rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-6)


def _detail(patch: Array) -> Array:
    """Fine structure, without the lighting."""
    grey = cv2.cvtColor(patch, cv2.COLOR_BGR2GRAY).astype(np.float32)
    return cv2.GaussianBlur(grey, (0, 0), 0.7) - cv2.GaussianBlur(grey, (0, 0), 3)


def _features(network: str, patches: list[Array]) -> Array:
    features = nets.run(network, crops.pack(patches))[:, -128:]
    return _unit(features - features.mean(1, keepdims=True))


def _mark_features(sighting: Sighting, mark: int, turns: int) -> Array:
    return _unit(
        _features("mark_reader", [sighting.patch(mark, step * 2 * np.pi / turns) for step in range(turns)]).mean(0)
    )


@dataclass(frozen=True)
class _Mark:
    """A taught die's deciding mark: its pixels at every turn, and what the mark reader sees in it."""

    pixels: Array
    features: Array
    extent: float
    settled: bool  # if the pointer cannot tell which face is meant, the picture teaches nothing

    @classmethod
    def of(cls, crop: Array) -> "_Mark":
        middle = (DIE_CROP - 1) / 2
        (sighting,) = pointing.sight(crop, [Spot(middle, middle, DIE_SPAN, 0, 1)])
        turned = [_detail(sighting.patch(0, step * 2 * np.pi / TURNS, side=SIDE))[_ROUND] for step in range(TURNS)]
        return cls(_unit(np.array(turned)), _mark_features(sighting, 0, 6), sighting.extent, sighting.settled)


def face_patch(image: Array, face: Spot, margin: float = 1.0) -> Array:
    shape = round(FACE_SHAPE[0] * margin), round(FACE_SHAPE[1] * margin)
    return crops.cut(image, face.x, face.y, 1.05 * FACE_SHAPE[1] / face.size, shape, face.turn)[0]


def _ink(patch: Array) -> Array:
    """How far each pixel falls below the paper around it, by channel."""
    paper = cv2.blur(cv2.dilate(patch, np.ones((21, 21), np.uint8)), (15, 15)).astype(np.float32)
    return cv2.GaussianBlur(1 - patch / (paper + 1), (0, 0), 0.6)


def _aligned_likeness(taught: Array, seen: Array, place: tuple[int, int]) -> float:
    warp = np.array([[1, 0, place[0]], [0, 1, place[1]], [0, 0, 1]], np.float32)
    try:
        _, found = cv2.findTransformECC(
            taught.mean(2),
            seen.mean(2),
            warp,
            cv2.MOTION_HOMOGRAPHY,
            (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 25, 1e-3),
            None,
            3,
        )
    except cv2.error:  # too unlike to align
        return 0.0
    aligned = cv2.warpPerspective(seen, found, taught.shape[1::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    return float(np.corrcoef(aligned.ravel(), taught.ravel())[0, 1])


def _best(scores: list[tuple[Value, float]]) -> tuple[Value, float, float]:
    """The likest value, its likeness, and that of the likest other value."""
    value, best = max(scores, key=lambda score: score[1])
    return value, best, max((score for other, score in scores if other != value), default=0.0)


class Taught:
    """`samples` is replaced, never changed, so the camera's thread may read it while the table teaches."""

    def __init__(self, samples: list[Sample] | None = None) -> None:
        self.samples = samples or []
        self._marks: dict[Sample, _Mark] = {}
        self._prepared: dict[Sample, Array] = {}

    def add(self, kind: str, value: Value, part: str, image: Array, source: str = "taught") -> Sample:
        sample = Sample(kind, value, part, source, images.encode(image, ".png"))
        alike = [s for s in (*self.samples, sample) if (s.kind, s.value, s.part) == (kind, value, part)]
        self.samples = [*self.samples, sample]
        self.forget(sorted(alike, key=lambda s: s.source != "play")[:-MOST_A_VALUE])
        return sample

    def forget(self, samples: list[Sample]) -> None:
        self.samples = [sample for sample in self.samples if sample not in samples]
        for sample in samples:
            self._marks.pop(sample, None)
            self._prepared.pop(sample, None)

    def prepare(self, kind: str) -> list[tuple[Value, _Mark]]:
        """The taught marks of a kind of die, worked out on first use."""
        marks = [
            (s, self._marks.get(s) or _Mark.of(s.image)) for s in self.samples if s.kind == kind and s.part == "die"
        ]
        self._marks.update(marks)
        return [(sample.value, mark) for sample, mark in marks if mark.settled]

    def likeness(self, kind: str, sighting: Sighting) -> list[tuple[Value, float]]:
        """How like each taught picture a die's deciding mark is, up to 1."""
        marks = self.prepare(kind)
        if not marks:
            return []
        features, views = _mark_features(sighting, 0, 4), {}
        scores = []
        for value, mark in marks:
            step = round(
                np.log(mark.extent) * 16
            )  # the same die has the same size of mark, whatever the pointer guessed
            if step not in views:
                wide = replace(sighting, extent=np.exp(step / 16)).patch(
                    0, 0, SIDE / (SIDE + 2 * SLACK), SIDE + 2 * SLACK
                )
                views[step] = _unit(
                    sliding_window_view(_detail(wide), (SIDE, SIDE))[..., _ROUND].reshape(-1, _ROUND.sum())
                )
            scores.append(
                (value, 0.65 * float((views[step] @ mark.pixels.T).max()) + 0.35 * float(features @ mark.features))
            )
        return scores

    def revise_die(self, kind: str, sighting: Sighting, chances: Array) -> tuple[Array, bool]:
        """The chance of each value in the light of what was taught, and whether a taught face was recognised."""
        scores = self.likeness(kind, sighting)
        if not scores:
            return chances, False
        value, best, second = _best(scores)
        taught, read = np.eye(DICE[kind])[int(value) - 1], int(chances.argmax()) + 1
        if best < KNOWN:
            # Where these dice are known to fool the reader, its word alone is not enough.
            return (
                chances * 0.8 if best > 0.55 and value != read and 1 - best < LEAD * (1 - second) else chances
            ), False
        # The reader's own choice is only ruled out by a picture of it, or by a near perfect match with another.
        clear = 1 - best < LEAD * (1 - second) and (
            value == read or read in dict(scores) or chances.max() < 0.5 or best > 0.85
        )
        if clear and sighting.settled:
            return 0.97 * taught + 0.03 * chances, True
        return (chances if value == read else 0.5 * (chances + taught)), False

    def _cards(self, part: str) -> list[tuple[Value, Array]]:
        found = []
        for sample in self.samples:
            if sample.part == part:
                ready = self._prepared.get(sample)
                if ready is None:
                    ready = self._prepared[sample] = _ink(sample.image)[4:-4, 4:-4].copy()
                found.append((sample.value, ready))
        return found

    def _recognise(self, part: str, views: list[Array], least: float) -> str | None:
        """Shortlists by sliding each taught picture over the views, then aligns the few best exactly."""
        taught = self._cards(part)
        if not taught:
            return None
        inks = [_ink(view) for view in views]
        halves = [cv2.pyrDown(ink) for ink in inks]
        rough = []
        for value, picture in taught:
            small = cv2.pyrDown(picture)
            for ink, half in zip(inks, halves, strict=True):
                _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(half, small, cv2.TM_CCOEFF_NORMED))
                rough.append((score, value, picture, ink, (2 * x, 2 * y)))
        rough.sort(key=lambda row: -row[0])
        value, best, second = _best([(row[1], _aligned_likeness(*row[2:])) for row in rough[:12]])
        return str(value) if best > least and 1 - best < 0.6 * (1 - second) else None

    def revise_index(self, index: Index) -> Index:
        name = self._recognise("index", [index.patch], 0.93)
        return replace(index, chances=np.eye(len(CARDS))[CARDS.index(name)]) if name else index

    def name_face(self, image: Array, face: Spot) -> str | None:
        patch = face_patch(image, face, 1.125)
        return self._recognise("face", [patch, patch[::-1, ::-1].copy()], 0.86)
