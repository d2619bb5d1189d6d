"""Where the table has changed, which says only where to look. Also follows the camera when it wobbles or drifts.

Pictures are compared by the fine detail of their logarithms, which a change of light leaves alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from vision.labels import Array
from vision.watch.pictures import LOG, Picture

_LEVELS = ((LOG - LOG[0]) * 80).astype(np.uint8)
CHANGE = 6  # levels of detail, of which 80 make a factor of e
CORNER = (5 / 255) ** 2  # any piece has a corner or a mark this strong, which the side of an arm has not
BLINDING = 2  # a usual difference at which a piece could come unnoticed, as on a busy cloth under a drifting camera
RESTLESS = 0.3  # seconds after which a place that never keeps still is looked at anyway
QUIET = 0.1  # seconds without movement that settle a patch of change
FURNITURE = 8.0  # the same for one that reaches in from the edge, as an arm does
HAND = 9  # a hand takes up so many times the room of a die, at least
JOLT = 0.15  # of the picture, the most that the camera is followed in one frame
_AROUND, _ALONG_A_ROW = np.ones((3, 3), np.uint8), np.ones((1, 3), np.uint8)


@dataclass(frozen=True)
class Box:
    """In the frame's pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def about(cls, x: float, y: float, reach: float) -> "Box":
        return cls(x - reach, y - reach, x + reach, y + reach)

    @property
    def middle(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def length(self) -> float:
        return max(self.right - self.left, self.bottom - self.top)

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def grown(self, by: float) -> "Box":
        return Box(self.left - by, self.top - by, self.right + by, self.bottom + by)

    def __or__(self, other: "Box") -> "Box":
        return Box(
            min(self.left, other.left),
            min(self.top, other.top),
            max(self.right, other.right),
            max(self.bottom, other.bottom),
        )

    def slices(self, zoom: float = 1) -> tuple[slice, slice]:
        left, top, right, bottom = (max(0, int(v * zoom)) for v in (self.left, self.top, self.right, self.bottom))
        return slice(top, bottom + 1), slice(left, right + 1)


def _edges(detail: Array) -> Array:
    return cv2.morphologyEx(detail, cv2.MORPH_GRADIENT, _AROUND)


def _noise(difference: Array) -> int:
    sample = np.sort(difference[::7, ::7], axis=None, kind="stable")
    return int(sample[len(sample) // 2])


def _changed(now: Array, then: Array, slack: float) -> Array:
    """A mask. `slack` is how much of an edge that both pictures have may be put down to a slight shift."""
    difference = cv2.absdiff(now, then)
    if cv2.countNonZero(cv2.threshold(difference, CHANGE, 1, cv2.THRESH_BINARY)[1]) < 3:
        return np.zeros_like(now)
    least = CHANGE + 3 * _noise(difference)
    mask = (cv2.addWeighted(difference, 1, cv2.min(_edges(now), _edges(then)), -slack, 0) > least).view(np.uint8)
    return mask & (cv2.boxFilter(mask, -1, (3, 3), normalize=False) >= 2)


def _beyond_a_pixel(now: Array, then: Array) -> Array:
    """A mask of what is lighter or darker than anything beside it in the other picture."""
    excess = np.zeros_like(now)
    for one, other in ((now, then), (then, now)):
        lighter, darker = cv2.subtract(one, cv2.dilate(other, _AROUND)), cv2.subtract(cv2.erode(other, _AROUND), one)
        excess = cv2.max(excess, cv2.max(lighter, darker))
    return (excess > 2 * CHANGE).view(np.uint8)


def _shifted(image: Array, shift: Array, fill: Array) -> Array:
    place = np.column_stack([np.eye(2), shift])
    return cv2.warpAffine(image, place, image.shape[1::-1], fill.copy(), borderMode=cv2.BORDER_TRANSPARENT)


def _shift_between(then: Array, now: Array) -> Array:
    """Clipping gives the table's grain as much say as a hand."""
    return np.array(cv2.phaseCorrelate(*(np.clip(one, 122, 134) - np.float32(128) for one in (then, now)))[0])


def _detail(picture: Picture) -> Array:
    """About 128. What a whole row has in common is a lamp's band, and is taken out."""
    levels = cv2.LUT(picture.grey, _LEVELS)
    detail = cv2.addWeighted(levels, 1, cv2.blur(levels, (9, 9)), -1, 128)
    sample = np.sort(detail[:, ::6], kind="stable")
    return cv2.addWeighted(detail, 1, cv2.repeat(sample[:, [sample.shape[1] // 2]], 1, detail.shape[1]), -1, 128)


def _widespread(mask: Array) -> bool:
    """Whether a mask reaches three corners of the picture, which no arm or head does."""
    h, w = (side // 3 for side in mask.shape)
    return (
        sum(
            cv2.countNonZero(part) > h * w / 200
            for part in (mask[:h, :w], mask[:h, -w:], mask[-h:, :w], mask[-h:, -w:])
        )
        > 2
    )


@dataclass
class _Reference:
    """A picture's detail, and where the camera pointed. It is moved only by whole pixels, so it never blurs."""

    detail: Array
    origin: Array

    def aligned(self, origin: Array, now: Array) -> Array:
        whole = np.round(origin - self.origin)
        if whole.any():
            self.detail, self.origin = _shifted(self.detail, whole, now), self.origin + whole
        rest = origin - self.origin
        return _shifted(self.detail, rest, now) if np.abs(rest).max() > 0.1 else self.detail

    def take(self, origin: Array, now: Array, mask: Array) -> None:
        rest = self.origin - origin
        cv2.copyTo(_shifted(now, rest, now) if np.abs(rest).max() > 0.1 else now, mask, self.detail)


class Changes:
    """`moving` is what differs from the frame before, and `news` what differs from when it was last examined."""

    def __init__(self, picture: Picture) -> None:
        self._zoom, self._t, self._origin = picture.zoom / 2, picture.t, np.zeros(2)
        self._now = _detail(picture)
        self._examined, self._settled = (_Reference(self._now.copy(), self._origin) for _ in range(2))
        self.moving = self.news = self._stirred = self._still = np.zeros(self._now.shape[:2], np.uint8)
        self._waited, self._quiet = np.zeros(self.news.shape, np.float32), np.zeros(self.news.shape, np.float32)
        self._unsettled, self._surveyed = False, picture.t
        self.idle, self.blind = True, False
        self._due: list[Box] = []

    def feed(self, picture: Picture) -> None:
        """Also sets the picture's origin."""
        before, was, self._now = self._now, self._origin, _detail(picture)
        step, self._t = picture.t - self._t, picture.t
        if self._blinded():
            self._align()
        self.blind = self._blinded()
        older, self.news = self.news, self._differs(self._examined, self._origin)
        self.idle = not (
            self.blind or self._origin is not was or cv2.countNonZero(self.news) or cv2.countNonZero(older)
        )
        if self.idle:  # most frames
            picture.origin, self.moving, self._stirred = self._origin / self._zoom, self.news, self.news
            self._quiet += np.float32(step)
            return
        if _widespread(self.news):
            self._follow_camera()
        picture.origin = self._origin / self._zoom
        if self._origin is not was:
            before = _shifted(before, self._origin - was, self._now)
        self.moving = cv2.dilate(_changed(self._now, before, 0.5), _AROUND)
        self._stirred = self.news | older | self.moving
        self._waited = (self._waited + np.float32(step)) * self.news
        self._still = ((self.moving == 0) | (self._waited > RESTLESS)).view(np.uint8)
        self._quiet = (self._quiet + np.float32(step)) * (1 - self.moving)
        self._unsettled |= bool(self.news.any())

    def _differs(self, reference: _Reference, origin: Array) -> Array:
        return _changed(self._now, reference.aligned(origin, self._now), 0.3)

    def _blinded(self) -> bool:
        return _noise(cv2.absdiff(self._now, self._examined.aligned(self._origin, self._now))) >= BLINDING

    def _align(self) -> None:
        """Most of the picture differs a little. Takes a shift that lessens that."""
        then = self._examined.aligned(self._origin, self._now)
        shift = _shift_between(then, self._now)
        if _noise(cv2.absdiff(self._now, _shifted(then, shift, then))) < _noise(cv2.absdiff(self._now, then)):
            self._origin = self._origin + shift

    def _follow_camera(self) -> None:
        """The camera has moved if one shift explains change all over the picture."""
        then, count = self._examined.aligned(self._origin, self._now), cv2.countNonZero(self.news)
        shift = _shift_between(then, self._now)
        if not 0.1 < np.abs(shift).max() < JOLT * max(then.shape):
            return
        left = _changed(self._now, _shifted(then, shift, then), 0.3)
        mended, broken = self.news & ~left, left & ~self.news
        grained = cv2.morphologyEx(self._now, cv2.MORPH_GRADIENT, _ALONG_A_ROW) > CHANGE  # as a lamp's bands are not
        if cv2.countNonZero(mended) > max(0.3 * count, 6 * cv2.countNonZero(broken)) and _widespread(mended & grained):
            self._origin = self._origin + shift
            self.news = self._differs(self._examined, self._origin)

    def _share(self, mask: Array, box: Box) -> float:
        part = mask[box.slices(self._zoom)]
        return np.count_nonzero(part) / max(1, part.size)

    def stirred(self, box: Box) -> bool:
        return self.blind or (not self.idle and self._share(self._stirred, box) > 0)

    def is_news(self, box: Box) -> bool:
        return self._share(self.news, box) > 0

    def is_moving(self, box: Box) -> bool:
        return self._share(self.moving, box) > 0.25

    def _boxes(self, mask: Array, least: int) -> list[Box]:
        """Around each cluster of at least so many pixels."""
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(mask, _AROUND, iterations=2))
        sizes = np.bincount(labels[mask > 0], minlength=count)
        return [
            self._box(x, y, w, h)
            for (x, y, w, h, _), size in zip(stats[1:].tolist(), sizes[1:], strict=True)
            if size >= least
        ]

    def stopped(self, bold: bool) -> list[Box]:
        """Where something that could be a piece has come and keeps still. All else that keeps still is passed.

        A `bold` piece, as a card is, changes more than any wobble of one pixel could.
        """
        self._due = []
        if self.idle:
            return []
        due = self.news & self._still
        # What a hand uncovers looks as it did when it last settled.
        marked = (cv2.cornerMinEigenVal(self._now, 3) > CORNER).view(np.uint8) & due
        if marked.any():
            marked &= self._differs(self._settled, self._origin)
        if bold and marked.any():
            marked &= _beyond_a_pixel(self._now, self._examined.detail) & _beyond_a_pixel(
                self._now, self._settled.detail
            )
        boxes = self._boxes(marked, 6 if bold else 4) if marked.any() else []
        self._due = boxes
        for box in boxes:
            due[box.slices(self._zoom)] = 0
        self._examined.take(self._origin, self._now, due & ~marked)
        return boxes

    def astir(self) -> list[Box]:
        return self._boxes(self.moving & self.news, 5) if self.moving.any() else []

    def examined(self, box: Box, but: list[Box]) -> None:
        """Takes what keeps still within a box as looked at."""
        mask = np.zeros_like(self.news)
        mask[box.slices(self._zoom)] = 1
        mask &= self._still
        for other in but:
            mask[other.slices(self._zoom)] = 0
        self._examined.take(self._origin, self._now, mask)
        self._waited *= 1 - mask

    def unexamined(self, box: Box) -> None:
        """Has a box looked at again."""
        for reference in (self._examined, self._settled):
            reference.detail[box.slices(self._zoom)] = 128

    def _patches(self, gap: int = 2) -> Iterator[tuple[Box, tuple[slice, slice], Array, bool]]:
        """Each connected patch that has changed since it last settled, its mask, and whether it touches the edge."""
        mask = cv2.dilate(self._differs(self._settled, self._origin), _AROUND, iterations=gap)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
        for label, (x, y, w, h, _) in enumerate(stats[1:].tolist(), 1):
            part, at_edge = np.s_[y : y + h, x : x + w], min(x, y) == 0 or x + w == mask.shape[1] or y + h == len(mask)
            yield self._box(x, y, w, h), part, labels[part] == label, at_edge

    def _box(self, x: int, y: int, w: int, h: int) -> Box:
        """Around what was dilated twice to make this rectangle."""
        return Box(*(side / self._zoom for side in (x + 2, y + 2, x + w - 2, y + h - 2)))

    def reached(self, box: Box) -> bool:
        """Whether something far larger than a box has come in to it from the edge."""
        within = np.zeros_like(self.news)
        within[box.slices(self._zoom)] = 1
        patches = self._patches(gap=4)  # the outline of a hand of the table's colour is broken
        return any(
            edge and whole.area > HAND * box.area and within[part][own].any() for whole, part, own, edge in patches
        )

    def settled(self) -> list[Box]:
        """Each whole patch of change, once, when all of it has stopped."""
        if not self._unsettled or self._t - self._surveyed < QUIET:
            return []
        self._surveyed, self._unsettled = self._t, False
        boxes, done = [], np.zeros_like(self.news)
        for box, part, own, at_edge in self._patches():
            arm = at_edge and box.length * self._zoom > max(done.shape) / 5
            restless = np.count_nonzero(self._quiet[part][own] < (FURNITURE if arm else QUIET))
            if restless > 0.1 * own.sum() or any(box.overlaps(other) for other in self._due):
                self._unsettled = True
            else:
                done[part] |= own
                boxes += [box] * (box.length * self._zoom > 4)
        if done.any():
            self._settled.take(self._origin, self._now, done)
        return boxes
