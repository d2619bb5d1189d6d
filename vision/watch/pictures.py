"""A frame at the sizes that watching needs, and a thinning memory of earlier ones."""

import cv2
import numpy as np

from vision.labels import Array
from vision.watch.boxes import Box

THUMB = 320  # pixels along a thumbnail. Changes are sought at half that.
DARK = 22  # a readable picture has something brighter than this
FLOOR = 14  # added before a logarithm, or noise would swamp the dark
LOG = np.log(np.arange(256, dtype=np.float32) + FLOOR)
LEVELS = ((LOG - LOG[0]) * 80).astype(np.uint8)  # a logarithm in bytes
RECENT = 0.8  # seconds for which every thumbnail is kept
MOST_OLDER = 16


def _square(image: Array, x: float, y: float, step: float, side: int) -> Array:
    place = np.array([[step, 0, x - step * (side - 1) / 2], [0, step, y - step * (side - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, place, (side, side), flags=flags, borderMode=cv2.BORDER_REPLICATE)


class Snapshot:
    """A place on the table is at `origin` plus that place in the frame. Only the newest two keep their `frame`."""

    def __init__(self, frame: Array, t: float) -> None:
        self.frame, self.t, self.origin = frame, t, np.zeros(2)
        self.whole, self.zoom = Box(0, 0, *frame.shape[1::-1]), THUMB / max(frame.shape)
        width, height = (2 * max(8, round(side * self.zoom / 2)) for side in frame.shape[1::-1])
        self.thumb = cv2.resize(frame, (width, height))
        small = cv2.resize(self.thumb, (width // 2, height // 2))
        self.grey, sparse = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY), small[::6, ::6].reshape(-1, 3).T
        self.strange = np.zeros_like(self.grey)  # a mask of what differs from when the table last settled
        self.moving = self.strange  # and one of what differs from the frame before
        self.light = LOG[np.sort(sparse, kind="stable")[:, sparse.shape[1] // 2]]  # of each colour
        self.dark = self.light.max() < LOG[DARK] and np.count_nonzero(small > DARK) < small.size / 150

    def cut_grey(self, x: float, y: float, width: float, side: int) -> Array:
        """A square of the table, `width` across, as `side` pixels."""
        x, y = (self.origin + (x, y)).tolist()
        left, top = (
            min(max(0, int(v - width / 2)), n - 1) for v, n in ((x, self.frame.shape[1]), (y, len(self.frame)))
        )
        part = self.frame[top : max(top, int(y + width / 2)) + 2, left : max(left, int(x + width / 2)) + 2]
        step, shrunk = width / side, max(1, min(int(width / side / 2), *part.shape[:2]))
        if shrunk > 1:
            part = cv2.resize(part, None, fx=1 / shrunk, fy=1 / shrunk)
        grey = cv2.blur(cv2.cvtColor(part, cv2.COLOR_BGR2GRAY), (int(step / shrunk / 2) * 2 + 1,) * 2)
        return _square(grey, (x - left + 0.5) / shrunk - 0.5, (y - top + 0.5) / shrunk - 0.5, step / shrunk, side)

    def cut_thumb(self, x: float, y: float, width: float, side: int) -> Array:
        x, y = ((self.origin + (x, y) + 0.5) * self.zoom - 0.5).tolist()
        step = width * self.zoom / side
        if step < 1.4:
            return _square(self.thumb, x, y, step, side)
        return cv2.resize(_square(self.thumb, x, y, step / 2, 2 * side), (side, side))  # or it would alias

    def part(self, box: Box, thumb: bool = False) -> tuple[Array, float, float]:
        """Of the frame or of its thumbnail, and where on the table its corner is."""
        image, zoom = (self.thumb, self.zoom) if thumb else (self.frame, 1)
        rows, columns = box.slices(zoom)
        return image[rows, columns], columns.start / zoom - self.origin[0], rows.start / zoom - self.origin[1]

    def box(self, x: float, y: float, reach: float) -> Box:
        """About a place on the table."""
        return Box.about(x + self.origin[0], y + self.origin[1], reach)

    def shows(self, x: float, y: float) -> bool:
        return bool(0 <= x + self.origin[0] < self.frame.shape[1] and 0 <= y + self.origin[1] < self.frame.shape[0])


class History:
    """Oldest first. The first picture stays, and the gaps between the others grow with their age."""

    def __init__(self, first: Snapshot) -> None:
        self.pictures = [first]

    @property
    def now(self) -> Snapshot:
        return self.pictures[-1]

    def ago(self, seconds: float) -> Snapshot:
        return next((one for one in reversed(self.pictures) if one.t < self.now.t - seconds), self.pictures[0])

    def add(self, picture: Snapshot) -> None:
        pictures = self.pictures
        pictures.append(picture)
        if len(pictures) > 2:
            pictures[-3].frame = pictures[-3].thumb
        older = sum(picture.t - one.t > RECENT for one in pictures)
        if older > MOST_OLDER:
            gaps = {i: (pictures[i + 1].t - pictures[i - 1].t) / (picture.t - pictures[i].t) for i in range(1, older)}
            del pictures[min(gaps, key=gaps.__getitem__)]
