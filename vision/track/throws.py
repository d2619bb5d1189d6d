"""Decides which of the tracked dice were thrown, and when they make a throw."""

import math
from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from vision.reading import Detection, Doubt, Reading, Request
from vision.track.evidence import Sight
from vision.track.tracker import PLAIN, SAME_PLACE, Track, Tracker, same_face

REST = 0.1  # seconds that a clear die must lie still,
DOUBTING = 0.3  # and an unclear one. A die out of sight for longer has not merely rocked.
HOLDING = 1.5  # seconds for which a die may be touched before the table asks
STRAGGLER = 1.2  # seconds to wait for the rest of a throw
NUDGE = 1.7  # widths that a die may be pushed unseen and still be the one that lay there,
TIP = 1.2  # and that it moves when it is turned over
MOST_LYING = 8
SPOILING = (Doubt.COCKED, Doubt.CUT_OFF)


class Origin(Enum):
    THROWN = auto()
    TIPPED = auto()  # it shows another face where a die lay
    MOVED_OR_THROWN = auto()  # it shows the face of a die that went out of sight


def _gone_before(old: Track, new: Track) -> bool:
    """Whether the old die's place lay bare for too long for the new one to be that die, pushed."""
    unseen = DOUBTING if new.arrival.landed else STRAGGLER
    return old.bare_since is not None and new.arrival.since - old.seen > unseen


def _travelled(track: Track) -> float:
    """Widths from where it was counted."""
    start = track.counted_at or (track.arrival.detection.x, track.arrival.detection.y)
    return math.dist(start, (track.x, track.y)) / track.size


def _same_die(old: Track, new: Track) -> bool:
    now, was = new.detection, old.detection
    alike, apart = old.number in new.arrival.resembles, old.widths_from(new)
    if not same_face(now, was) and old.clear and new.clear:
        return False
    if apart < SAME_PLACE and old.seen >= new.arrival.since:
        return True  # the one had not gone when the other was there
    if _gone_before(old, new) or (new.arrival.landed and (old.covered or old.bare_since is not None)):
        return False
    return apart < (NUDGE if alike else 2 * SAME_PLACE if not new.clear else SAME_PLACE)


class Throws:
    def __init__(self, tracker: Tracker, request: Request) -> None:
        self._tracker, self._request = tracker, request
        self._told: list[Track] = []  # reported as a short or unread throw, which may yet be completed or come clear
        self._spoilt: list[Track] = []
        self._rolling = self._reported = -math.inf

    @property
    def cluttered(self) -> bool:
        lying = [track for track in self._tracker.tracks if track.in_sight]
        return len(lying) > MOST_LYING or any(track in self._spoilt for track in lying)

    def expect(self, request: Request) -> None:
        """A die that has not been reported yet answers the new request."""
        for track in self._tracker.tracks:
            track.counted |= track in self._told
            if request.kind != self._request.kind and not track.counted:
                track.looks, track.stale = [replace(track.looks[-1], doubt=Doubt.UNCLEAR)], True
        self._request, self._told, self._spoilt = request, [], []

    def decide(self, t: float, rolling: Callable[[], bool] = bool) -> list[Reading]:
        """`rolling` says whether a die is on the move. It is asked only when that matters."""
        self._recognise()
        self._drop_passing(t)
        self._told = [track for track in self._told if track.arrival.detection.value != "" or track.detection.doubt]
        fresh = [track for track in self._tracker.tracks if not track.counted]
        ready = [track for track in fresh if self._ready(track, t)]
        if all(track in self._told for track in ready):
            return []
        if any(track not in ready and track.free and track.detection.presence >= PLAIN for track in fresh):
            return []
        self._rolling = t if rolling() else self._rolling
        return self._throw(ready, t)

    def _missing(self, new: Track) -> list[Track]:
        """The dice that went out of sight before this one was first read, nearest first."""
        lost = [old for old in self._tracker.tracks if not old.in_sight and old.number < new.number]
        return sorted((old for old in lost if old.seen < new.found + DOUBTING), key=new.widths_from)

    def _recognise(self) -> None:
        for new in [track for track in self._tracker.tracks if not track.counted]:
            for old in self._missing(new):
                if not new.in_sight:
                    if not new.clear and old.counted and _same_die(old, new):
                        self._tracker.forget([new])  # a glimpse of the old one between fingers
                    continue
                settled = (new.clear and len(new.looks) > 1) or new.rest >= DOUBTING
                if settled and old.detection.value != "" and _same_die(old, new):
                    self._told = [new if track is old else track for track in self._told]
                    self._tracker.merge(new, old)
                    break
                if (
                    settled
                    and not old.counted
                    and old.widths_from(new) < NUDGE
                    and new.arrival.since - old.seen < DOUBTING
                ):
                    self._tracker.forget([old])  # it had only paused

    def _drop_passing(self, t: float) -> None:
        """Forgets what left without having been part of a throw: a die shown in the hand, or one knocked onward."""
        fresh = [track for track in self._tracker.tracks if not track.counted]
        self._tracker.forget(track for track in fresh if track.phantom and not track.arrival.landed)
        for track in fresh:
            if track.in_sight or t - track.seen < DOUBTING:
                continue
            company = sum(other.still_since < track.seen and other.seen > track.still_since for other in fresh)
            if track in self._told:
                passing = track.bare_since is not None
            else:
                passing = track.rest < REST or not (track.free and (track.covered or company >= self._request.count))
            if passing:
                self._tracker.forget([track])

    def _ready(self, track: Track, t: float) -> bool:
        if not track.in_sight:
            return track.free and track.rest >= REST and (t - track.seen >= DOUBTING or self._safe_under_cover(track))
        if track.detection.value == "" and not track.arrival.landed:
            return False
        if not track.free:
            return track.rest >= HOLDING
        return track.rest >= (DOUBTING if track.detection.doubt or self._origin(track) is Origin.TIPPED else REST)

    @staticmethod
    def _safe_under_cover(track: Track) -> bool:
        return track.covered and not track.detection.doubt

    def _origin(self, new: Track) -> Origin:
        for old in self._missing(new):
            if not old.counted or old.seen < self._reported or old.detection.value == "":
                continue
            if _gone_before(old, new):
                uncovered = not new.arrival.landed and old.widths_from(new) < SAME_PLACE
                if uncovered and old.number in new.arrival.resembles and same_face(old.detection, new.detection):
                    return Origin.MOVED_OR_THROWN  # what looked like bare table may have been a sleeve
                continue
            cast = new.arrival.landed and old.covered  # a hand was on the old one, and let this one go
            if same_face(old.detection, new.detection):
                if not cast or old.number in new.arrival.resembles:
                    return Origin.MOVED_OR_THROWN
            elif not cast and old.widths_from(new) < TIP:
                return Origin.TIPPED
        return Origin.THROWN

    def _throw(self, ready: list[Track], t: float) -> list[Reading]:
        count, origins = self._request.count, {track: self._origin(track) for track in ready}
        right = [track for track in ready if track.detection.doubt is not Doubt.WRONG_KIND]
        plain = [track for track in right if track.free and track.detection.presence >= PLAIN]
        cast = [track for track in plain if origins[track] is Origin.THROWN]
        dice = next((some for some in (cast, plain) if len(some) == count), right or ready)
        stopped = max(track.still_since for track in dice)
        gathered = any(track.sight in (Sight.BARE, Sight.ALTERED) for track in dice if track not in self._told)
        if self._rolling == t and t - stopped < STRAGGLER and not gathered:
            return []
        pushed = all(origins[track] is Origin.MOVED_OR_THROWN for track in dice)
        doubt = Doubt.TOO_MANY if len(dice) > count > 0 else None
        moved = [
            one
            for one in self._tracker.tracks
            if one.counted
            and one.in_sight
            and one.moved > stopped - STRAGGLER
            and one.detection.doubt is not Doubt.WRONG_KIND
        ]
        tossed = [one for one in moved if one.tossed > stopped - STRAGGLER and _travelled(one) > TIP / 2]
        if cast and len(dice) + len(tossed) == count and all(one.rest >= REST and not one.stale for one in tossed):
            dice = dice + tossed  # they tumbled together, and some came down on the same face
        if pushed and not right:
            self._close(ready, t)
            return []
        if len(dice) < count:
            if t - max(stopped, self._rolling) < STRAGGLER and not gathered:
                return []
            if pushed:
                self._close(ready, t)
                return []
            completed = len(dice) + len(moved) == count
            dice, doubt = (dice + moved, Doubt.UNMOVED) if completed else (dice, Doubt.TOO_FEW)
        dice = sorted(dice, key=lambda track: track.x)
        found = [self._judged(track, origins.get(track), pushed, bool(cast)) for track in dice]
        own = next((one.doubt for one in found if one.doubt), None)
        self._spoilt = dice if doubt is Doubt.TOO_MANY or own in SPOILING else []
        if (doubt is Doubt.TOO_FEW and not own) or own is Doubt.UNREAD:
            self._told = dice
        else:
            scraps = [one for one in self._tracker.tracks if one.free and one.detection.presence < PLAIN]
            self._close([*ready, *dice, *scraps], t)
        values = tuple(one.value for one in found if one.value != "")
        spoilt = len(values) != count or not right or own in (*SPOILING, Doubt.HELD, Doubt.SAME_AGAIN)
        doubt = own if own and (not right or not values) else doubt or own
        return [Reading(self._request, values, doubt, tuple(found), spoilt)]

    @staticmethod
    def _judged(track: Track, origin: Origin | None, pushed: bool, in_company: bool) -> Detection:
        """A die that landed together with one that was plainly thrown was thrown too."""
        found = track.detection
        if found.doubt not in (None, Doubt.UNCLEAR):
            return found
        if not track.free:
            return replace(found, doubt=Doubt.HELD)
        if pushed:
            return replace(found, doubt=Doubt.SAME_AGAIN)
        if origin is Origin.TIPPED and not (in_company and track.arrival.landed):
            return replace(found, doubt=Doubt.TIPPED)
        if not track.in_sight and not track.covered:
            return replace(found, doubt=Doubt.UNCLEAR)
        return found

    def _close(self, dice: list[Track], t: float) -> None:
        for track in dice:
            track.counted, track.counted_at = True, (track.x, track.y)
        self._tracker.forget(track for track in self._tracker.tracks if track.counted and track.bare_since is not None)
        self._told, self._reported = [], t
