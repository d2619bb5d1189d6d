"""Where the table has changed, which says only where to look. Also follows the camera when it wobbles or drifts."""

import cv2
import numpy as np

from vision.labels import Array
from vision.watch.boxes import Box
from vision.watch.details import (
    AROUND,
    CHANGE,
    Reference,
    beyond_a_pixel,
    changed,
    detail_of,
    levelled,
    noise,
    shift_between,
    shifted,
    widespread,
)
from vision.watch.pictures import Snapshot

CORNER = (5 / 255) ** 2  # any piece has a corner or a mark this strong, which the side of an arm has not
BLINDING = 2  # a usual difference at which a piece could come unnoticed, as on a busy cloth under a drifting camera
RESTLESS = 0.3  # seconds after which a place that never keeps still is looked at anyway
LULL = 0.12  # seconds for which a place must keep still while something moves nearby, as parts of a hand seldom do
WEARY = 2  # searches of one place in about the last second that put off the next, as a flame or a fidget would
QUIET = 0.1  # seconds without movement that settle a patch of change
FURNITURE = 8.0  # the same for one that reaches in from the edge, as an arm does
SLACK = 0.3  # of an edge that two pictures share, how much may be put down to a slight shift
JOLT = 0.15  # of the picture, the most that the camera is followed in one frame
_ALONG_A_ROW, _NEARBY = np.ones((1, 3), np.uint8), np.ones((21, 21), np.uint8)


class Changes:
    """`moving` is what differs from the frame before, and `news` what differs from when it was last examined."""

    def __init__(self, picture: Snapshot) -> None:
        self._zoom, self._t, self._origin = picture.zoom / 2, picture.t, np.zeros(2)
        self._now = detail_of(picture)
        self._examined, self._settled = (Reference(self._now.copy(), self._origin) for _ in range(2))
        self.moving = self.news = self._stirred = self._still = np.zeros(self._now.shape[:2], np.uint8)
        self._waited, self._quiet, self._searches = (np.zeros(self.news.shape, np.float32) for _ in range(3))
        self._unsettled, self._surveyed = False, picture.t
        self.idle, self.blind = True, False
        self._landmarks: list[Box] = []
        self._strange = self.news  # what differs from when it last settled

    def feed(self, picture: Snapshot, landmarks: list[Box]) -> None:
        """Also sets the picture's origin, and what is strange in it. `landmarks` are where pieces lay at rest."""
        self._landmarks = landmarks
        before, was, self._now = self._now, self._origin, detail_of(picture)
        step, self._t = picture.t - self._t, picture.t
        older = self.news
        self._searches *= np.float32(np.exp(-step))
        self._compare()
        if self.blind:
            self._align()
        self.idle = not (
            self.blind or self._origin is not was or cv2.countNonZero(self.news) or cv2.countNonZero(older)
        )
        if self.idle:  # most frames
            picture.origin, picture.strange = self._origin / self._zoom, self._strange
            self.moving = self._stirred = self.news
            self._quiet += np.float32(step)
            return
        if widespread(self.news):
            self._follow_camera()
        if self._origin is not was:
            before = shifted(before, self._origin - was, self._now)
        self._strange = changed(self._now, self._settled.aligned(self._origin, self._now), SLACK)
        picture.origin, picture.strange = self._origin / self._zoom, self._strange
        self.moving = picture.moving = cv2.dilate(changed(self._now, levelled(before, self._now), 0.5), AROUND)
        self._stirred = self.news | older | self.moving
        self._waited = (self._waited + np.float32(step)) * self.news
        self._quiet = (self._quiet + np.float32(step)) * (1 - self.moving)
        calm = cv2.dilate(self.moving, _NEARBY) == 0
        self._still = (calm | (self._quiet > LULL) | (self._waited > RESTLESS)).view(np.uint8)
        self._unsettled |= bool(self.news.any())

    def _compare(self) -> None:
        """With what was last examined, from where the camera is taken to point."""
        self._then = self._examined.aligned(self._origin, self._now)
        self._noise = noise(cv2.absdiff(self._now, self._then))
        self.news, self.blind = changed(self._now, self._then, SLACK), self._noise >= BLINDING

    def _align(self) -> None:
        """Most of the picture differs a little. Takes a shift that lessens that."""
        shift = shift_between(self._then, self._now)
        if noise(cv2.absdiff(self._now, shifted(self._then, shift, self._then))) < self._noise:
            self._move(shift)

    def _follow_camera(self) -> None:
        """The camera has moved if one shift explains change all over the picture."""
        then, count = self._then, cv2.countNonZero(self.news)
        shift = shift_between(then, self._now)
        if np.abs(shift).max() < 0.1:
            return
        left = changed(self._now, shifted(then, shift, then), SLACK)
        mended, broken = self.news & ~left, left & ~self.news
        grained = cv2.morphologyEx(self._now, cv2.MORPH_GRADIENT, _ALONG_A_ROW) > CHANGE  # as a lamp's bands are not
        if cv2.countNonZero(mended) > max(0.3 * count, 6 * cv2.countNonZero(broken)) and widespread(mended & grained):
            self._move(shift)

    def _move(self, shift: Array) -> None:
        """A large hand can pass for the camera moving, as can a step along a pattern. What lies about must agree."""
        now, table = (cv2.blur(one, (5, 5)) for one in (self._now, self._settled.aligned(self._origin, self._now)))
        stays, moves = (cv2.absdiff(now, one) for one in (table, shifted(table, shift, table)))
        better, worse = (np.count_nonzero(cv2.subtract(*two) > CHANGE / 3) for two in ((stays, moves), (moves, stays)))
        stay, move = (sum(int(one[box.slices(self._zoom)].sum()) for box in self._landmarks) for one in (stays, moves))
        if worse <= better and move <= 1.3 * stay and np.abs(shift).max() < JOLT * max(now.shape):
            self._origin = self._origin + shift
            self._compare()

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
        count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(mask, AROUND, iterations=2))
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
        if self.idle:
            return []
        due = self.news & self._still & (self._searches < WEARY)
        # What a hand uncovers looks as it did when it last settled.
        marked = (cv2.cornerMinEigenVal(self._now, 3) > CORNER).view(np.uint8) & due
        if marked.any():
            marked &= self._strange
        if bold and marked.any():
            marked &= beyond_a_pixel(self._now, self._examined.detail) & beyond_a_pixel(self._now, self._settled.detail)
        boxes = self._boxes(marked, 6 if bold else 4) if marked.any() else []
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
        self._searches += mask & cv2.dilate(self.news, AROUND, iterations=2)

    def unexamined(self, box: Box) -> None:
        """Has a box looked at again."""
        for reference in (self._examined, self._settled):
            reference.detail[box.slices(self._zoom)] = 128

    def _box(self, x: int, y: int, w: int, h: int) -> Box:
        """Around what was dilated twice to make this rectangle."""
        return Box(*(side / self._zoom for side in (x + 2, y + 2, x + w - 2, y + h - 2)))

    def settled(self) -> list[Box]:
        """Each whole patch of change, once, when all of it has stopped and been examined."""
        if not self._unsettled or self._t - self._surveyed < QUIET:
            return []
        self._surveyed, self._unsettled = self._t, False
        boxes, done = [], np.zeros_like(self.news)
        _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(self._strange, AROUND, iterations=2))
        for label, (x, y, w, h, _) in enumerate(stats[1:].tolist(), 1):
            box, part = self._box(x, y, w, h), np.s_[y : y + h, x : x + w]
            own, at_edge = labels[part] == label, min(x, y) == 0 or x + w == labels.shape[1] or y + h == len(labels)
            arm = at_edge and box.length * self._zoom > max(done.shape) / 5
            waiting = (self._quiet[part] < (FURNITURE if arm else QUIET)) | (self.news[part] > 0)
            if np.count_nonzero(waiting[own]) > 0.1 * np.count_nonzero(own):
                self._unsettled = True
            else:
                done[part] |= own
                boxes += [box] * (box.length * self._zoom > 4)
        if done.any():
            self._settled.take(self._origin, self._now, done)
            self._strange = self._strange & ~done
        return boxes
