"""Decides which of the tracked indices are newly laid cards, and reports each card once, in the order they came."""

import math
from collections.abc import Callable
from dataclasses import replace

from vision.reading import Detection, Doubt, Reading, Request
from vision.track.tracker import SAME_PLACE, SHIVER, Track, Tracker

CARD = 5.0  # a card's length in index heights, when its face was not found
INDEX_SHIVER = 0.3  # index heights that a resting card may move from one frame to the next
REST = 0.06  # seconds that a clear card must lie still,
PAUSE = 0.2  # that an unclear one must have lain if it is taken away,
DOUBTING = 0.5  # and that it is given to come clear
COMPLETE, SHORT = 0.7, 2.5  # seconds of stillness before a hand is taken, and before a short one is queried
SLIDING = 0.8  # seconds for which a card that has left its place may be out of sight, and yet only have been pushed
HIDDEN = 3.0  # the same for one whose place is hidden, with no card near that it could lie under


def _length(*tracks: Track) -> float:
    faces = [look.face[2] for track in tracks for look in track.looks if look.face]
    return max(faces or [CARD * track.size for track in tracks])


def _middle(track: Track) -> tuple[float, float] | None:
    """Of its card, moved as the index has been since it was read."""
    look = next((look for look in reversed(track.looks) if look.face), None)
    return (look.face[0] + track.x - look.x, look.face[1] + track.y - look.y) if look and look.face else None


def _near(a: Track, b: Track, lengths: float) -> bool:
    return math.hypot(a.x - b.x, a.y - b.y) < lengths * _length(a, b)


def _one_card(a: Track, b: Track) -> bool:
    """Whether two tracks, of which one at least is unclear, are parts or views of a single card."""
    one, other = a.detection, b.detection
    if a.widths_from(b) < SAME_PLACE or (one.value and one.value == other.value and _near(a, b, 1.3)):
        return True
    if abs(math.sin(one.turn - other.turn)) > 0.3:
        return False
    middles = _middle(a), _middle(b)
    if middles[0] and middles[1]:
        return math.dist(middles[0], middles[1]) < 0.15 * _length(a)
    index, part = (a, b) if one.value else (b, a)
    turn, dx, dy = index.detection.turn, part.x - index.x, part.y - index.y
    across, down = dx * math.cos(turn) + dy * math.sin(turn), dy * math.cos(turn) - dx * math.sin(turn)
    facing = not part.detection.value or math.cos(one.turn - other.turn) < 0
    return facing and abs(across) < 1.3 * down and _near(a, b, 1.1 if part.detection.value else 0.6)


def _over(old: Track, new: Track) -> bool:
    """Whether an index lies just where another did that has not left, and looks much like it."""
    return old.bare_since is None and old.widths_from(new) < SHIVER and old.number in new.arrival.resembles


def _best_first(track: Track) -> tuple[bool, bool, float]:
    found = track.detection
    return bool(found.doubt), not found.value, -found.confidence


class LaidCards:
    cluttered = False

    def __init__(self, tracker: Tracker, request: Request) -> None:
        self._tracker, self._request = tracker, request
        self._kept: dict[Track, float] = {}  # when each hidden index last had a card near it
        self._asked: set[Track] = set()
        self._shown: tuple[object, ...] = ()  # the hand as it was last reported

    def short(self, t: float) -> bool:
        """Whether a hand has only just been laid, and lacks some cards."""
        cards = self._cards([track for track in self._fresh() if track.in_sight])
        lacking = 0 < len(cards) < self._request.count - len(self._request.holding)
        return lacking and t - max(track.found for card in cards for track in card) < COMPLETE

    def expect(self, request: Request) -> None:
        """A hand that was laid down just before its owner pressed Show still counts."""
        if self._request.count > 1 or (self._request.count == 0 and request.count < 2):
            for track in self._tracker.tracks:
                track.counted = True
        self._request, self._shown = request, ()
        if request.gone is not None:  # cards from before a shuffle will come again
            self._tracker.forget(
                track
                for track in self._tracker.tracks
                if track.counted and not track.in_sight and not self._in_play(track, request.gone)
            )

    def _in_play(self, track: Track, gone: tuple[str, ...]) -> bool:
        return track.detection.value in gone or (track in self._asked and bool(gone))

    def decide(self, t: float, rolling: Callable[[], bool] = bool) -> list[Reading]:
        self._recognise(t)
        fresh = self._fresh()
        if self._request.count == 1:
            return self._one_by_one(fresh, t)
        return self._hand(fresh, t) if self._request.count else []

    def _fresh(self) -> list[Track]:
        return [track for track in self._tracker.tracks if not (track.counted or track.excused)]

    def _on_table(self, old: Track, new: Track) -> bool:
        """Whether the old card was still there, as far as can be told, when the new one came."""
        if old.bare_since is not None:
            return new.arrival.since - old.seen < SLIDING
        return new.arrival.since - self._kept.get(old, old.seen) < HIDDEN

    def _recognise(self, t: float) -> None:
        """Takes a new track as counted if it is a counted card: its other end, or the same index moved or spoilt."""
        tracks = self._tracker.tracks
        lying = [track for track in tracks if track.in_sight]
        self._asked &= set(tracks)
        self._kept = {
            old: t if any(_near(old, one, 1.0) for one in lying) else self._kept.get(old, old.seen)
            for old in tracks
            if not old.in_sight and old.bare_since is None
        }
        for new in self._fresh():
            passing = not new.in_sight and t - new.seen > PAUSE and new.rest < (PAUSE if new.detection.doubt else REST)
            if new.phantom or passing:
                self._tracker.forget([new])
            elif old := next((old for old in tracks if old.counted and self._explains(old, new)), None):
                if new.detection.doubt and old not in self._asked:
                    new.excused = True
                else:
                    new.counted = True
                    self._asked.update([new] * (old in self._asked))
        self._tracker.forget(old for old in tracks if old.bare_since is not None and t - old.seen > HIDDEN)

    def _came_with_another(self, new: Track, old: Track) -> bool:
        names = {new.detection.value, old.detection.value}
        lately = (one for one in self._tracker.tracks if abs(one.arrival.since - new.arrival.since) < DOUBTING)
        return any(one.clear and one.detection.value not in names for one in lately)

    def _judged(self, card: list[Track]) -> Detection:
        """A card known only by an index that looks like the old one under it may be that one, half covered."""
        counted = [old for old in self._tracker.tracks if old.counted]
        suspect = all(any(_over(old, new) for old in counted) for new in card)
        found = card[0].detection
        return replace(found, doubt=found.doubt or Doubt.UNCLEAR) if suspect else found

    def _explains(self, old: Track, new: Track) -> bool:
        was, now = old.detection, new.detection
        if not self._on_table(old, new):
            return False
        if not was.doubt and not now.doubt:
            return was.value == now.value or (_over(old, new) and self._came_with_another(new, old))
        if not now.value and not now.face and _near(old, new, 0.7):
            return True  # a pip or a court's finery
        together = abs(old.found - new.arrival.since) < DOUBTING and old.widths_from(new) > SAME_PLACE
        if not now.doubt and old not in self._asked and (together or not old.arrival.old):
            return False  # a scrap of some other card
        pushed = not old.in_sight and old.number in new.arrival.resembles and new.arrival.since - old.seen < SLIDING
        if not now.doubt and not old.in_sight and not pushed and was.value != now.value:
            return now.value in (self._request.gone or ()) and _near(old, new, 1.0)  # as the players named it
        return pushed or _one_card(old, new)

    def _cards(self, tracks: list[Track]) -> list[list[Track]]:
        """Tracks grouped by card, in the order they came. The first of each group is its best."""
        groups: list[list[Track]] = []
        for track in sorted(tracks, key=_best_first):
            found = track.detection
            for group in groups:
                if (
                    any(_one_card(one, track) for one in group)
                    if found.doubt
                    else group[0].detection.value == found.value
                ):
                    group.append(track)
                    break
            else:
                groups.append([track])
        return sorted(groups, key=lambda group: min(track.arrival.since for track in group))

    def _one_by_one(self, fresh: list[Track], t: float) -> list[Reading]:
        """An unclear card is asked about before any that came after it is reported."""
        cards = self._cards([track for track in fresh if track.rest >= REST])
        clear = [card for card in cards if not card[0].detection.doubt]
        readings: list[Reading] = []
        came = -math.inf
        for card in cards:
            found, since = self._judged(card), min(track.arrival.since for track in card)
            if found.doubt:
                rest, seen = max(track.rest for track in card), max(track.seen for track in card)
                overtaken = any(other[0].arrival.since > since + PAUSE for other in clear)
                read = max(max(track.found, track.looked) for track in card)
                unsettled = t - read < PAUSE and rest < SHORT and not overtaken  # a finger may be leaving it
                if unsettled or rest < (PAUSE if overtaken or t - seen > DOUBTING else DOUBTING):
                    continue
                self._asked.update(card)
            for track in card:
                track.counted = True
            if readings and since == came and readings[-1].sure and not found.doubt:  # nobody can say which was first
                readings[-1] = self._reading([*readings[-1].detections, found])
            else:
                readings.append(self._reading([found]))
            came = since
        return readings

    def _hand(self, fresh: list[Track], t: float) -> list[Reading]:
        request, tracks = self._request, self._tracker.tracks
        lying = [track for track in fresh if track.in_sight]
        if not lying:
            return []
        held = [one for one in tracks if one.detection.value in request.holding and one.bare_since is None]
        names = [
            track for track in fresh if not track.in_sight and track.bare_since is None and not track.detection.doubt
        ]
        cards = self._cards([*lying, *(one for one in (*held, *names) if one not in lying and not one.detection.doubt)])
        reading = self._reading([card[0].detection for card in cards])
        complete, shown = len(reading.values) >= request.count, (frozenset(reading.values), reading.doubt)
        if shown == self._shown or t - max(track.still_since for track in lying) < (COMPLETE if complete else SHORT):
            return []
        self._shown = shown
        self._asked.update(track for track in lying if track.detection.doubt)
        return [reading if complete or reading.doubt else replace(reading, doubt=Doubt.TOO_FEW)]

    def _reading(self, found: list[Detection]) -> Reading:
        found = sorted(found, key=lambda one: one.x)
        values = tuple(dict.fromkeys(one.value for one in found if one.value))
        return Reading(self._request, values, next((one.doubt for one in found if one.doubt), None), tuple(found))
