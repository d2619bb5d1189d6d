"""Decides when the tracked dice make a throw."""

import math
from collections.abc import Callable
from dataclasses import replace

from vision.reading import Detection, Doubt, Reading, Request
from vision.track.evidence import Sight
from vision.track.origins import NUDGE, TIP, Origin, origin, same_die
from vision.track.tracker import PLAIN, Track, Tracker

REST = 0.1  # seconds that a clear die must lie still,
DOUBTING = 0.3  # and an unclear one. A die that lay for less may only have paused.
HOLDING = 1.5  # seconds for which a die may be touched before the table asks
STRAGGLER = 1.2  # seconds to wait for the rest of a throw
MOST_LYING = 8
SPOILING = (Doubt.COCKED, Doubt.CUT_OFF)


def _of_the_kind(track: Track) -> bool:
    return track.detection.doubt is not Doubt.WRONG_KIND


def _plain(track: Track) -> bool:
    """A doubtful thing may be passed over as a coin, but not if it is as likely a die and bears a clear value."""
    found = track.detection
    return track.free and found.presence >= (0.5 if found.confidence > PLAIN else PLAIN)


def _thrown(track: Track) -> bool:
    """Whether something that is out of sight again was seen well enough to tell of."""
    if not track.free:  # whether a hand had it is not known
        return track.clear and _of_the_kind(track) and track.rest >= DOUBTING and not track.arrival.carried
    glimpsed = len(track.looks) == 1 and not _of_the_kind(track)
    return not glimpsed and (track.arrival.landed or not track.detection.doubt)


def _together(dice: list[Track]) -> list[Track]:
    """A die that came after another had gone is no part of that one's throw."""
    gone = min((die.bare_since or 0 for die in dice if die.sight is Sight.BARE and die.clear), default=math.inf)
    return [die for die in dice if die.arrival.since <= gone]


class Throws:
    def __init__(self, tracker: Tracker, request: Request) -> None:
        self._tracker, self._request = tracker, request
        self._told: list[Track] = []  # reported as a short throw, which the missing die may yet complete
        self._unread: set[Track] = set()  # asked about without even a guess, and so news if they come clear
        self._spoilt: list[Track] = []
        self._rolling = self._reported = -math.inf

    @property
    def cluttered(self) -> bool:
        lying = [track for track in self._tracker.tracks if track.in_sight]
        return len(lying) > MOST_LYING or any(track in self._spoilt for track in lying)

    @property
    def _fresh(self) -> list[Track]:
        return [track for track in self._tracker.tracks if not track.counted]

    def short(self, t: float) -> bool:
        """Whether some dice have only just stopped, and the throw lacks others."""
        dice = [track for track in self._fresh if track.in_sight and _plain(track)]
        return 0 < len(dice) < self._request.count and t - max(track.found for track in dice) < STRAGGLER

    def expect(self, request: Request) -> None:
        """A die that has not been reported yet answers the new request."""
        for track in self._fresh:
            track.counted = track in self._told or track in self._unread
            if request.kind != self._request.kind and not track.counted:
                track.looks, track.stale = [replace(track.looks[-1], doubt=Doubt.UNCLEAR)], True
        self._request, self._told, self._spoilt = request, [], []

    def decide(self, t: float, rolling: Callable[[], bool] = bool) -> list[Reading]:
        """`rolling` says whether a die is on the move. It is asked only when that matters."""
        self._recognise()
        self._drop_passing(t)
        self._unread = {track for track in self._fresh if track in self._unread and not track.clear}
        fresh = _together(self._fresh)
        ready = [track for track in fresh if self._ready(track, t)]
        if all(track in self._told for track in ready):
            return []
        awaited = (track for track in fresh if not track.detection.doubt or t - track.found < STRAGGLER)
        if any(_plain(track) and track not in (*ready, *self._unread) for track in awaited):
            return []
        self._rolling = t if rolling() else self._rolling
        return self._throw(ready, t)

    def _missing(self, new: Track) -> list[Track]:
        """The dice that went out of sight by the time that this one was first read, nearest first."""
        lost = [old for old in self._tracker.tracks if not old.in_sight and old.number < new.number]
        return sorted((old for old in lost if old.seen < new.found + DOUBTING), key=new.widths_from)

    def _origin(self, new: Track) -> Origin:
        astray = [old for old in self._tracker.tracks if old.astray]
        lately = (old for old in self._missing(new) + astray if old.counted and old.seen >= self._reported)
        return origin(new, [old for old in lately if old.detection.value != ""])

    def _recognise(self) -> None:
        for new in self._fresh:
            missing = self._missing(new)
            old = next((old for old in missing if same_die(old, new)), None)
            if not new.in_sight:
                self._tracker.forget([new] * bool(old and not new.clear))  # a glimpse of the old one between fingers
            elif new.clear or new.rest >= DOUBTING:
                if old:
                    self._told = [new if track is old else track for track in self._told]
                    self._tracker.merge(new, old)
                self._tracker.forget(
                    paused
                    for paused in missing
                    if not paused.counted
                    and paused.widths_from(new) < NUDGE
                    and 0 <= new.arrival.since - paused.seen < DOUBTING
                )

    def _drop_passing(self, t: float) -> None:
        """Forgets what was no part of a throw: a die shown in the hand, or one that paused or was knocked onward."""
        self._tracker.forget(track for track in self._fresh if track.phantom and not track.arrival.landed)
        fresh = self._fresh
        for track in fresh:
            if track.in_sight or t - track.seen < DOUBTING:
                continue
            company = sum(other.arrival.since < track.seen and other.seen > track.still_since for other in fresh)
            if track in self._told:
                passing = track.bare_since is not None
            else:
                passing = track.rest < REST or not (
                    _thrown(track) and (track.covered or company >= self._request.count)
                )
            self._tracker.forget([track] * passing)

    def _ready(self, track: Track, t: float) -> bool:
        if track in self._unread or (track.detection.value == "" and not track.arrival.landed):
            return False
        if not track.free:
            hidden = any(old.bare_since is None and old.widths_from(track) < TIP / 2 for old in self._missing(track))
            due = track.rest >= HOLDING if track.in_sight else _thrown(track) and t - track.seen >= DOUBTING
            return track.clear and due and not hidden
        if not track.in_sight:
            safe = track.clear if track.covered else track.rest >= DOUBTING and self._rolling < track.seen - DOUBTING
            return _thrown(track) and track.rest >= REST and (safe or t - track.seen >= DOUBTING)
        tipped = self._origin(track) is Origin.TIPPED and self._request.count < 2
        if track.detection.doubt or tipped:
            return track.rest >= DOUBTING and t - track.found >= DOUBTING - REST
        return track.rest >= REST

    def _throw(self, ready: list[Track], t: float) -> list[Reading]:
        count, origins = self._request.count, {track: self._origin(track) for track in ready}
        plain = [track for track in ready if _of_the_kind(track) and _plain(track)]
        cast = [track for track in plain if origins[track] is Origin.THROWN]
        dice = next((some for some in (cast, plain) if len(some) == count), [*filter(_of_the_kind, ready)] or ready)
        stopped = max(track.still_since for track in dice)
        taken = any(track.bare_since is not None or not (track.in_sight or track.covered) for track in dice)
        taken = taken and not all(track in self._told for track in dice if not track.in_sight)
        pushed = all(origins[track] is Origin.MOVED_OR_THROWN for track in dice)
        doubt = Doubt.TOO_MANY if len(dice) > count > 0 else None
        if not pushed and len(dice) + len(tossed := self._tossed(dice, stopped)) == count:
            dice = dice + tossed
        if not taken and self._rolling == t and t - stopped < STRAGGLER:
            return []
        if not taken and len(dice) < count and t - max(stopped, self._rolling) < STRAGGLER:
            return []
        if pushed and (len(dice) < count or not any(map(_of_the_kind, dice))):
            self._close(ready, t)
            return []
        if len(dice) < count:
            touched = [track for track in self._fresh if track.in_sight and not track.free and track not in dice]
            completions = ((touched, Doubt.HELD), (self._moved(stopped), Doubt.UNMOVED))
            more, doubt = next((one for one in completions if len(dice) + len(one[0]) == count), ([], Doubt.TOO_FEW))
            dice = dice + more
        together = len(dice) > 1 and all(track.arrival.landed for track in dice)
        tipped = [track for track in dice if origins.get(track) is Origin.TIPPED and not together]
        doubt = doubt or (Doubt.SAME_AGAIN if pushed else Doubt.TIPPED if tipped else None)
        return [self._report(dice, ready, doubt, t)]

    def _moved(self, stopped: float) -> list[Track]:
        """Counted dice that slid as the new ones came."""
        lying = (track for track in self._tracker.tracks if track.counted and track.in_sight and _of_the_kind(track))
        return [track for track in lying if track.moved > stopped - STRAGGLER]

    def _tossed(self, dice: list[Track], stopped: float) -> list[Track]:
        """When a die leaps from its place with no hand on it, any that slid at the time were tossed with it."""
        leapt = (old for new in dice for old in self._missing(new) if old.counted and not old.covered)
        if not any(old.seen > stopped - STRAGGLER for old in leapt) or not all(new.arrival.landed for new in dice):
            return []
        return [track for track in self._moved(stopped) if track.rest >= REST and not track.stale]

    def _report(self, dice: list[Track], ready: list[Track], doubt: Doubt | None, t: float) -> Reading:
        """`doubt` is about the throw as a whole. It is told in preference to a single die's."""
        dice = sorted(dice, key=lambda track: track.x)
        found = [self._judged(track, doubt is Doubt.TOO_MANY) for track in dice]
        values = tuple(one.value for one in found if one.value != "")
        own, strangers = next((one.doubt for one in found if one.doubt), None), not any(map(_of_the_kind, dice))
        self._spoilt = dice if doubt is Doubt.TOO_MANY or own in SPOILING else []
        unread = {track for track in dice if track.detection.value == ""}
        if (doubt is Doubt.TOO_FEW and not own) or unread:
            self._told, self._unread = [track for track in ready if track not in unread], self._unread | unread
        else:
            self._close([*ready, *dice, *(track for track in self._fresh if track.free and not _plain(track))], t)
        doubt = (
            own if strangers or not values or (own in SPOILING and len(dice) == self._request.count) else doubt or own
        )
        faulty = own in SPOILING or doubt in (Doubt.HELD, Doubt.SAME_AGAIN)
        return Reading(
            self._request, values, doubt, tuple(found), len(values) != self._request.count or strangers or faulty
        )

    def _judged(self, track: Track, singly: bool) -> Detection:
        """When there are too many, a game may take the dice `singly`, so each carries any doubt of its origin."""
        found = track.detection
        if singly and not found.doubt and (came := self._origin(track)) is not Origin.THROWN:
            return replace(found, doubt=Doubt.TIPPED if came is Origin.TIPPED else Doubt.SAME_AGAIN)
        if not track.free and found.doubt in (None, Doubt.UNCLEAR):
            return replace(found, doubt=Doubt.HELD)
        if not (track.in_sight or track.covered or found.doubt):  # it may have rolled on unseen
            return replace(found, doubt=Doubt.UNCLEAR)
        return found

    def _close(self, dice: list[Track], t: float) -> None:
        for track in dice:
            track.counted = True
        self._tracker.forget(track for track in self._tracker.tracks if track.counted and track.bare_since is not None)
        self._told, self._reported = [], t
