"""Looks closely at a likely die: is it one, what shape, and where is the mark that decides it?"""

from dataclasses import dataclass

import cv2
import numpy as np

from vision import crops
from vision.detect import finder, nets
from vision.detect.finder import Spot
from vision.labels import DIE_CROP, DIE_SPAN, MARK_SIZE, POINTER_SIZE, POINTER_SPAN, SHAPES, Array

CELLS = POINTER_SIZE // 4
MIDDLE = (DIE_CROP - 1) / 2
MOST_DICE = 40
# Further views of a die, as (zoom, mirrored). None is turned, since a camera's tilt has a direction.
VIEWS = ((1.06, True), (0.94, False), (0.97, True))


@dataclass(frozen=True)
class Sighting:
    """A die's crop and what the pointer makes of it."""

    spot: Spot
    crop: Array
    shapes: Array  # the chance of each of SHAPES
    marks: list[tuple[float, float, float]]  # x and y in the crop, and the chance that this mark decides
    extent: float  # of a mark's patch, in the crop
    tilt: float  # radians between the top face and the lens

    @property
    def is_die(self) -> float:
        return float(1 - self.shapes[0])

    @property
    def settled(self) -> bool:
        """Whether it is plain which face decides. Every copy of a tetrahedron's mark does."""
        return self.marks[0][2] > 0.85 or SHAPES[self.shapes.argmax()] == "tetra"

    def patch(self, mark: int, turn: float, zoom: float = 1, side: int = MARK_SIZE) -> Array:
        x, y, _ = self.marks[mark]
        return crops.cut(self.crop, x, y, side / self.extent * zoom, (side, side), turn)[0]


def search(image: Array, span: float | None = None, least_heat: float = 0.2) -> list[Spot]:
    """Likely dice. With no `span`, any from a fortieth of the picture to all of it."""
    if span:
        zooms = [26 / span]
    else:
        first = min((480 * 360 / (image.shape[0] * image.shape[1])) ** 0.5, 0.75)
        least = 50 / min(image.shape[:2])
        zooms = [first, (first * least) ** 0.5, least] if first > least * 2.6 else [first, min(least, 2)]
        if zooms[0] < 0.4:  # shrink a large photo once
            small = crops.shrink(image, zooms[0])
            k = image.shape[1] / small.shape[1]
            return [
                Spot((s.x + 0.5) * k - 0.5, (s.y + 0.5) * k - 0.5, s.size * k, 0, s.heat)
                for s in _search(small, [zoom / zooms[0] for zoom in zooms], least_heat)
            ]
    return _search(image, zooms, least_heat)


def _search(image: Array, zooms: list[float], least_heat: float) -> list[Spot]:
    spots = [spot for zoom in zooms for spot in finder.find("dice_finder", image, zoom, least_heat)[0]]
    return finder.distinct(spots)[: MOST_DICE + 1]


def _crop(image: Array, spot: Spot) -> Array:
    return crops.cut(image, spot.x, spot.y, DIE_SPAN / spot.size, (DIE_CROP, DIE_CROP))[0]


def _view(crop: Array, zoom: float, mirrored: bool, turn: float = 0) -> tuple[Array, Array]:
    return crops.cut(
        crop,
        MIDDLE,
        MIDDLE,
        POINTER_SIZE / POINTER_SPAN * zoom,
        (POINTER_SIZE,) * 2,
        turn,
        stretch=np.diag([-1.0 if mirrored else 1.0, 1.0]),
    )


def centre(image: Array, spots: list[Spot]) -> list[Spot]:
    """Each spot that may well be a die, moved and sized to fit it."""
    if not spots:
        return []
    output = nets.run("pointer", crops.pack([_view(_crop(image, spot), 1, False)[0] for spot in spots]))
    fitted = []
    for spot, row in zip(spots, output[:, CELLS**2 :], strict=True):
        is_die = 1 - nets.softmax(row[: len(SHAPES)])[0]
        dx, dy, scale = row[len(SHAPES) : len(SHAPES) + 3].tolist()
        step = 8 * POINTER_SPAN / POINTER_SIZE * spot.size / DIE_SPAN
        if is_die > 0.1 or spot.heat > 0.6:
            fitted.append(Spot(spot.x + dx * step, spot.y + dy * step, spot.size * np.exp(scale / 4), 0, spot.heat))
    return finder.distinct(fitted)


def sight(image: Array, spots: list[Spot], views: int = len(VIEWS)) -> list[Sighting]:
    """Centred spots, each seen in several views whose answers are averaged."""
    sightings = []
    for spot in spots:
        crop = _crop(image, spot)
        patches, places = zip(*(_view(crop, *view) for view in VIEWS[:views]), strict=True)
        output = nets.run("pointer", crops.pack(list(patches)))
        zooms = np.array([zoom for zoom, _ in VIEWS[:views]]) * POINTER_SIZE / POINTER_SPAN
        extent, tilt = float(np.mean(24 * np.exp(output[:, -2] / 4) / zooms)), float(output[:, -1].mean() / 3)
        shapes = nets.softmax(output[:, CELLS**2 : CELLS**2 + len(SHAPES)]).mean(0)
        dx, dy = spot.x - image.shape[1] / 2, spot.y - image.shape[0] / 2
        if SHAPES[shapes.argmax()] in ("d20", "ball") and np.hypot(dx, dy) > 0.3 * max(image.shape):
            # A wide lens sees a die near the edge from the side, which can bring a neighbouring face to the front.
            # Turned so that outward is up, that is a tilt like any other.
            patch, place = _view(crop, 1, False, np.arctan2(dx, -dy))
            output, places = np.vstack([output, nets.run("pointer", crops.pack([patch]))]), (*places, place)
        heat = np.zeros((DIE_CROP // 2, DIE_CROP // 2), np.float32)
        for row, place in zip(output, places, strict=True):
            to_cells = np.hstack([place[:, :2] / 2, (place[:, 2:] - 1.5) / 4])
            heat += cv2.warpAffine(
                nets.softmax(row[: CELLS**2]).reshape(CELLS, CELLS),
                to_cells,
                heat.shape,
                flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            )
        sightings.append(Sighting(spot, crop, shapes, _peaks(heat / heat.sum(), extent), extent, tilt))
    return sightings


def _peaks(heat: Array, extent: float) -> list[tuple[float, float, float]]:
    """Up to three marks. Each takes the heat around it, and is placed by the heat at its core."""
    grid = np.arange(len(heat), dtype=np.float32) * 2
    reach = float(np.clip(extent * 0.45, 13, 22))
    marks: list[tuple[float, float, float]] = []
    while len(marks) < 3 and heat.sum() > 0.02:
        row, column = np.unravel_index(cv2.blur(heat, (5, 5)).argmax(), heat.shape)
        away = (grid - grid[column]) ** 2 + (grid[:, None] - grid[row]) ** 2
        core, near = heat * (away < 10**2), away < reach**2
        share = float(heat[near].sum())
        if marks and share < 0.02:
            break
        marks.append((float(core.sum(0) @ grid / core.sum()), float(core.sum(1) @ grid / core.sum()), share))
        heat = heat * ~near
    return marks
