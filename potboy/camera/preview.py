"""The small live picture of the table, with what the camera took each piece for."""

from collections.abc import Sequence
from math import inf

from display.page import Mark, Picture, Preview
from vision import crops
from vision.labels import Array
from vision.reading import Detection, WatchState

EVERY = 0.2  # seconds between pictures while something moves
LONGEST, SHAPE = 280, 1.4  # the picture's greatest side in pixels, and its width over its height
DIE_MARGIN, INDEX_MARGIN = 1.3, 3  # round a piece, in its sizes


def _span(places: list[float], least: float, whole: int) -> slice:
    length = min(whole, max(1, round(least)))
    start = min(max(0, round((min(places) + max(places) - length) / 2)), whole - length)
    return slice(start, start + length)


def preview(image: Array, taken: Sequence[Detection], kind: str) -> Preview:
    """Close on the pieces, or of the whole table when there are none."""
    down, across = (slice(0, side) for side in image.shape[:2])
    if taken:
        xs, ys = [one.x for one in taken], [one.y for one in taken]
        margin = (INDEX_MARGIN if kind == "cards" else DIE_MARGIN) * max(one.size for one in taken)
        width = max(max(xs) - min(xs) + 2 * margin, (max(ys) - min(ys) + 2 * margin) * SHAPE)
        down, across = _span(ys, width / SHAPE, image.shape[0]), _span(xs, width, image.shape[1])
    part = image[down, across]
    height, width = part.shape[:2]
    small = crops.shrink(part, min(1, LONGEST / max(width, height)))
    if kind == "cards":  # each has several indices
        taken = list({one.value: one for one in taken}.values())
    marks = tuple(
        Mark(
            one.value,
            (one.x - across.start) / width,
            (one.y - down.start) / height,
            0.8 * one.size / width,
            not one.doubt,
        )
        for one in taken
    )
    return Preview(Picture(small.tobytes(), (small.shape[1], small.shape[0])), marks, kind)


class Previewer:
    """A still table keeps its picture, so that a camera's noise redraws nothing."""

    def __init__(self) -> None:
        self._preview: Preview | None = None
        self._shows: object = None
        self._t = -inf

    def look(self, image: Array, t: float, state: WatchState, taken: Sequence[Detection], kind: str) -> Preview:
        shows = state, image.shape, [(one.value, one.doubt) for one in taken]
        if self._preview is None or shows != self._shows or (state is WatchState.MOVING and abs(t - self._t) >= EVERY):
            self._preview, self._shows, self._t = preview(image, taken, kind), shows, t
        return self._preview
