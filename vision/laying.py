"""Keeps track of the cards on the table, so that each newly laid one counts once."""

from dataclasses import replace

import numpy as np

from vision.detect import cards
from vision.detect.taught import Taught
from vision.labels import Array
from vision.motion import Motion
from vision.reading import Detection, Doubt, Reading, Request

CARD = 5.5  # a card's length, in index heights
COMPLETE, SHORT = 0.7, 2.5  # seconds of stillness before a hand is taken, and before a short one is queried


def _near(a: Detection, b: Detection, sizes: float) -> bool:
    return bool(np.hypot(a.x - b.x, a.y - b.y) < sizes * max(a.size, b.size))


class Laying:
    patience = 0.8  # a card laid at the picture's edge looks like a hand, and a card under a finger is still played
    cluttered = False

    def __init__(self, want: Request, taught: Taught | None = None) -> None:
        self._want, self._taught = want, taught
        self._visible: list[Detection] = []
        self._covered: list[Detection] = []  # out of sight, but probably under another card
        self._fresh: list[Detection] = []
        self._span: float | None = None
        self._news = False

    def expect(self, want: Request) -> None:
        """A hand that was laid down just before its owner pressed Show still counts."""
        if self._want.count or want.count < 2:
            self._fresh = []
        self._want, self._news = want, bool(self._fresh)
        self._covered = [thing for thing in self._covered if self._in_play(thing)]

    def _in_play(self, thing: Detection) -> bool:
        """Cards from before a shuffle will come again, so once out of sight they are forgotten."""
        return self._want.gone is None or thing.value in self._want.gone

    def follow(self, motion: Motion) -> None:
        """Cards are told apart by name, so their travels do not matter."""

    def look(self, frame: Array, earlier: Array, motion: Motion, changes: Array | None) -> None:
        if changes is None:
            self._visible, self._covered, self._fresh = cards.sight_cards(frame, taught=self._taught), [], []
            return
        if not changes.any():
            return

        def changed(thing: Detection) -> bool:
            return bool(changes[motion.disc(thing.x, thing.y, thing.size * 0.8)].any())

        before, hand = self._visible + self._covered, bool(motion.hand.any())
        seen = self._read(frame, motion, changes, expected=not any(map(changed, before)))
        seen = [thing for thing in seen if changed(thing) and not motion.hand_near(thing.x, thing.y, thing.size)]
        self._visible = [thing for thing in self._visible if not changed(thing)] + seen
        names = {thing.value for thing in self._visible}
        # Anything that reaches in from the edge may be an arm that has come to rest on the cards.
        arm = changes[[0, -1]].any() or changes[:, [0, -1]].any()

        def may_be_covered(thing: Detection) -> bool:
            under = arm or not changed(thing) or any(_near(thing, other, CARD * 1.1) for other in seen)
            return hand or bool(under and self._in_play(thing))

        self._covered = [t for t in before if t.value and t.value not in names and may_be_covered(t)]
        present = names | {thing.value for thing in self._covered if hand}
        new = self._newcomers(seen, before)
        self._fresh = [t for t in self._fresh if t.value in present and not (t.doubt and changed(t))] + new
        self._news |= bool(new) or (self._want.count > 1 and bool(self._fresh))

    def _read(self, frame: Array, motion: Motion, changes: Array, expected: bool) -> list[Detection]:
        """Cards where the table has changed. When none of the usual size is there and one is `expected`, any size."""
        left, top, part = motion.box(changes, (self._span or max(frame.shape) / 25) * 1.3, frame)
        seen = cards.sight_cards(part, self._span, self._taught)
        if self._span and expected and all(thing.doubt for thing in seen):
            seen = cards.sight_cards(part, None, self._taught)
        if clear := [thing.size for thing in seen if not thing.doubt]:
            self._span = float(np.median(clear))
        return [replace(thing, x=thing.x + left, y=thing.y + top) for thing in seen]

    def _newcomers(self, seen: list[Detection], before: list[Detection]) -> list[Detection]:
        """Covering part of an old card can spoil its index, even into another's. That is no second new card."""
        new = [thing for thing in seen if self._is_new(thing, before)]
        if all(thing.doubt for thing in new):
            return new
        apart = [t for t in new if not any(_near(t, old, CARD * 0.6 if t.doubt else 0.5) for old in before)]
        names = {t.value for t in apart if not t.doubt} or {t.value for t in new if not t.doubt}
        return [t for t in new if t in apart or (t.value in names and not t.doubt)]

    def _is_new(self, thing: Detection, before: list[Detection]) -> bool:
        if self._want.count > 1 and not thing.doubt and thing.value not in (self._want.gone or ()):
            if any(t.doubt and t.value == thing.value for t in before):
                return True  # an unclear card of this hand, now laid clear
        if thing.value and any(t.value == thing.value and (not t.doubt or _near(thing, t, CARD / 2)) for t in before):
            return False
        if thing.doubt:  # half covering an index spoils it
            return not any(_near(thing, t, 0.6) for t in before)
        # A card that was asked about, and named by the players, may read clearly once it is pushed.
        return not (thing.value in (self._want.gone or ()) and any(t.doubt and _near(thing, t, CARD) for t in before))

    def verdict(self, still: float) -> Reading | None:
        want = self._want
        if not (self._news and self._fresh and want.count):
            return None
        things = self._fresh + [t for t in self._visible + self._covered if t.value in want.holding and not t.doubt]
        reading = replace(cards.summarise(things), request=want)
        if want.count > 1:
            complete = len(reading.values) >= want.count
            if still < (COMPLETE if complete else SHORT):
                return None
            if not complete and reading.sure:
                reading = replace(reading, doubt=Doubt.TOO_FEW)
        else:
            self._fresh = []
        self._news = False
        self._covered = [t for t in self._covered if any(_near(t, other, CARD * 1.5) for other in self._visible)]
        return reading
