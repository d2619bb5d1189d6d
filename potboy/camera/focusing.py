"""Decides when a lens with a motor holds still, and when it focuses again."""

from hardware.source import Focus, Lens
from vision import focus
from vision.labels import Array

WORSE = 1.3  # times the blur that the last focusing left
PAUSE = 60.0  # seconds between searches that nobody asked for


class Focuser:
    """A view that focusing does not mend is not tried again and again."""

    def __init__(self, lens: Lens) -> None:
        self.lens = lens
        self._limit: float | None = focus.SOFT  # None until a piece shows the best that the last search could do
        self._was_soft, self._searched_at = False, -PAUSE

    def search(self, t: float) -> None:
        self.lens.refocus()
        self._limit, self._was_soft, self._searched_at = None, False, t

    def look(self, still: Array, t: float) -> None:
        """Takes a view of the playing area at rest, during play."""
        if self.lens.focus in (Focus.BY_HAND, Focus.SEARCHING):
            return
        blur = focus.blur(still)
        if blur is None:
            self._was_soft = False
            return
        if blur < focus.SOFT or self.lens.focus is not Focus.LOCKED:
            self._limit = focus.SOFT
        elif self._limit is None:
            self._limit = WORSE * blur
        was_soft, self._was_soft = self._was_soft, blur > self._limit
        if not self._was_soft:
            self.lens.hold_focus()
        elif was_soft and t - self._searched_at >= PAUSE:  # one soft view alone may be a resting hand
            self.search(t)
