"""Looks closely at a likely die: is it one, what shape, and where are its marks?"""

from dataclasses import dataclass

import numpy as np

from vision import crops
from vision.detect import finder, inspector, nets, outputs
from vision.detect.calibration import logit
from vision.detect.finder import Spot
from vision.labels import DIE_CROP, DIE_SPAN, MARK_SIZE, POINTER_SIZE, POINTER_SPAN, SHAPES, Array

MIDDLE = (DIE_CROP - 1) / 2
HOT = 0.6  # a heat at which the finder is seldom wrong
BURNT = 230  # of 255, in every colour
PALE = (120, 190)  # from a die on which white is a reflection, to one on which it is only good light
MOST_DICE, MOST_MARKS = 40, 12
FOUND_SPAN = 26  # the width in pixels at which the finder sees a die best
View = tuple[float, bool, float]  # zoom, mirrored, turn
# Further views of a die. None is turned, since a photographer's tilt has a direction.
VIEWS = ((1.06, True, 0), (0.94, False, 0), (0.97, True, 0))
# A prism's numerals lie so close that they are placed from nearer, and it looks alike from all round.
PRISM_VIEWS = tuple((1.3 + 0.06 * step, step % 2 == 0, step * 1.1) for step in range(6))


@dataclass(frozen=True)
class Sighting:
    """A die's crop and what the pointer makes of it."""

    spot: Spot
    crop: Array
    shapes: Array  # the chance of each of SHAPES
    odds: float  # that it is a die, as the mean of each view's logarithm
    inspected: float  # the same by the inspector
    marks: Array  # x and y in the crop
    normals: Array  # x and y of each mark's face
    pointed: Array  # the chance that each decides the die, going by its looks alone
    extent: float  # of a mark's patch, in the crop
    cut_off: bool  # whether much of it is out of the picture

    @property
    def shape(self) -> str:
        """The likeliest, if it is a die."""
        return SHAPES[1 + self.shapes[1:].argmax()]

    def patch(self, mark: int, turn: float, zoom: float = 1, side: int = MARK_SIZE) -> Array:
        """A mark, about as it would look from straight above its face."""
        (x, y), stretch = self.marks[mark], crops.turning(turn) @ crops.flattening(self.normals[mark])
        return crops.cut(self.crop, x, y, side / self.extent * zoom, (side, side), stretch=stretch)[0]

    def glare(self, mark: int) -> float:
        """How much more of a mark's patch is burnt to white than of the others', unless the die is white itself."""
        patches = [self.patch(n, 0, side=12).min(2) for n in range(len(self.marks))]
        own, others = patches.pop(mark), np.array(patches or [255])
        coloured = np.interp(np.median(others), PALE, (1, 0))
        return max(0.0, float(coloured * ((own > BURNT).mean() - (others > BURNT).mean())))


def first_zoom(image: Array) -> float:
    return min((480 * 360 / (image.shape[0] * image.shape[1])) ** 0.5, 0.75)


def search(image: Array, span: float | None = None, least_heat: float = 0.15, bordered: bool = False) -> list[Spot]:
    """Likely dice. With no `span`, any from a fortieth of the picture to all of it."""
    if span:
        zooms = [FOUND_SPAN / span]
    else:
        first, least = first_zoom(image), 50 / min(image.shape[:2])
        # The small scales cost next to nothing, so they lie closer together.
        steps = int(np.ceil(np.log(first / 2.3 / least) / np.log(1.7))) + 1
        zooms = [first, *np.geomspace(first / 2.3, least, steps)] if steps > 1 else [first, min(least, 2)]
    spots = finder.find_at("dice_finder", image, sorted(zooms, reverse=True), least_heat, bordered)[0]
    return finder.distinct(spots[: 10 * MOST_DICE])


def whole(image: Array, heat: float = 0) -> Spot:
    """Where a die would be that filled the picture."""
    height, width = image.shape[:2]
    return Spot((width - 1) / 2, (height - 1) / 2, 0.9 * min(height, width), 0, heat)


def _crop(image: Array, spot: Spot) -> Array:
    return crops.cut(image, spot.x, spot.y, DIE_SPAN / spot.size, (DIE_CROP, DIE_CROP))[0]


def _view(crop: Array, zoom: float, mirrored: bool = False, turn: float = 0) -> tuple[Array, Array]:
    flip = np.diag([-1.0 if mirrored else 1.0, 1.0])
    return crops.cut(crop, MIDDLE, MIDDLE, POINTER_SIZE / POINTER_SPAN * zoom, (POINTER_SIZE,) * 2, turn, flip)


def _point(patches: list[Array]) -> list[outputs.Pointing]:
    return [outputs.decode_pointer(row) for row in nets.run("pointer", crops.pack(patches))]


def centre(image: Array, spots: list[Spot]) -> list[Spot]:
    """Each spot that may well be a die, moved and sized to fit it."""
    fitted = []
    for spot, seen in zip(spots, _point([_view(_crop(image, s), 1)[0] for s in spots]) if spots else [], strict=True):
        dx, dy = (seen.centre - (POINTER_SIZE - 1) / 2) * POINTER_SPAN / POINTER_SIZE * spot.size / DIE_SPAN
        if seen.shapes[0] < 0.96 or spot.heat > HOT:
            fitted.append(Spot(spot.x + float(dx), spot.y + float(dy), spot.size * seen.scale, 0, spot.heat))
    return finder.distinct(fitted)


def _pooled(crop: Array, views: tuple[View, ...]) -> tuple[Array, Array, float]:
    """Each view's chances of SHAPES, the votes of all in the crop's pixels, and the extent of a mark."""
    patches, frames = zip(*(_view(crop, *view) for view in views), strict=True)
    answers, extents = _point(list(patches)), []
    for seen, frame in zip(answers, frames, strict=True):
        zoom = np.hypot(*frame[0, :2])
        seen.votes[:, :2] = (seen.votes[:, :2] - frame[:, 2]) @ frame[:, :2] / zoom**2
        seen.votes[:, 2:4] = seen.votes[:, 2:4] @ frame[:, :2] / zoom
        seen.votes[:, 4:] /= len(views)
        extents.append(seen.extent / zoom)
    return np.array([seen.shapes for seen in answers]), np.vstack([s.votes for s in answers]), float(np.mean(extents))


def sight(image: Array, spots: list[Spot], brisk: bool = False) -> list[Sighting]:
    """Centred spots, each seen in several views whose answers are averaged.

    `brisk` takes one view fewer, and spares the inspector where the pointer has no doubt, or doubts a faint spot.
    """
    sightings = []
    for spot in spots:
        crop = _crop(image, spot)
        shapes, votes, extent = _pooled(crop, VIEWS[: len(VIEWS) - brisk])
        if SHAPES[shapes.mean(0).argmax()] == "prism":
            _, votes, extent = _pooled(crop, PRISM_VIEWS)
        marks, odds = _marks(votes, extent), float(logit(1 - shapes[:, 0]).mean())
        settled = odds > inspector.PLAIN or odds < (-inspector.PLAIN if spot.heat > HOT else 0)
        inspected = odds if brisk and settled else inspector.odds(image, spot, "die")
        cut_off = min(spot.x, spot.y, image.shape[1] - spot.x, len(image) - spot.y) < 0.3 * spot.size
        if spot.heat > HOT and cut_off:
            odds, inspected = np.maximum((odds, inspected), logit(spot.heat))  # half a die does not belie the finder
        places, normals, pointed = marks[:, :2], marks[:, 2:4], marks[:, 4]
        seen = shapes.mean(0), odds, inspected, places, normals, pointed, extent, cut_off
        sightings.append(Sighting(spot, crop, *seen))
    return sightings


def _marks(votes: Array, extent: float) -> Array:
    """Gathers the cells' votes into rows of (x, y, the normal's x and y, the chance of being on top)."""
    weights = votes[:, 4] + 4 * votes[:, 5]  # the votes for a plain mark add up to about 3.5, and for the top one 7.5
    keep = weights > 0.02 * weights.max()
    votes, weights, reach = votes[keep], weights[keep], float(np.clip(0.3 * extent, 5, 16))
    places, left = votes[:, 0] + 1j * votes[:, 1], weights.copy()
    faintest = 0.15 * np.median(weights[weights >= 0.2 * weights.max()])
    marks: list[Array] = []
    while len(marks) < MOST_MARKS and left.max() > faintest:
        best = int(left.argmax())
        near = left * (abs(places - places[best]) < reach)
        mark = near @ votes[:, :4] / near.sum()
        if not marks or near.sum() > 1 or (near > 0) @ votes[:, 5] > 0.03:
            marks.append(mark)
        left[abs(places - complex(*mark[:2])) < reach * 1.3] = left[best] = 0
    found = np.array(marks)
    nearest = abs(places[:, None] - (found[:, 0] + 1j * found[:, 1])).argmin(1)
    pointed = np.bincount(nearest, votes[:, 5], len(found))
    return np.c_[found, pointed / pointed.sum()][np.argsort(-pointed)]
