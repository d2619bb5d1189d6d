"""Gives each die, or each card's index, an identity, and adds up the evidence for its value."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from vision.reading import Detection, Doubt, Value
from vision.track.evidence import Glimpse, Sight, Sighting

SAME_PLACE = 0.3  # in a piece's widths
SHIVER = 0.15  # widths that a resting piece may seem to move,
FRAME = 0.1  # in so many seconds or from one frame to the next
AGREEING = 2  # sure looks that make a value sure (two nearly sure ones may stand for the second),
MAJORITY = 0.75  # if it has this share of the confidence of all looks
PLAIN = 0.75  # the chance of being a piece above which a thing plainly is one
MOST_LOOKS = 6  # kept as evidence, and spent unasked on a piece that will not read
RECHECK = 0.1  # seconds of rest after which a counted piece that was disturbed is read again
MOST_LOST = 40  # tracks remembered out of sight


@dataclass(eq=False)
class Track:
    number: int
    x: float
    y: float
    arrival: Sighting
    found: float  # when it was first read
    still_since: float
    seen: float  # when it last was
    free: bool
    counted: bool  # reported, or never to be
    looks: list[Detection] = field(default_factory=list)
    crept: complex = 0  # since it last counted as moving, while it will not read: a spinning top wanders
    sight: Sight = Sight.SEEN
    covered: bool = False  # at some time since it was last seen
    bare_since: float | None = None
    moved: float = -math.inf  # when it was last slid
    excused: bool = False  # an unclear part of a counted piece, which matters only if it comes clear
    looked: float = -math.inf  # when it was last read
    misses: int = 0  # times that the reader looked for it and found nothing
    stale: bool = False  # it has moved or been hidden since it was last read

    @property
    def size(self) -> float:
        return self.looks[-1].size

    @property
    def in_sight(self) -> bool:
        return self.sight is Sight.SEEN

    @property
    def rest(self) -> float:
        """Seconds for which it was last seen to lie still."""
        return self.seen - self.still_since + 1e-3

    @property
    def detection(self) -> Detection:
        """All its looks as one, which has a doubt unless enough of them agree."""
        votes: dict[Value, float] = defaultdict(float)
        for look in self.looks:
            votes[look.value] += look.confidence
        value = max(votes, key=votes.__getitem__)
        backing = [look for look in self.looks if look.value == value]
        sure = [look for look in backing if not look.doubt]
        nearly = sum(look.doubt is Doubt.UNCLEAR and look.confidence > MAJORITY for look in backing) / 2 * bool(sure)
        needed = max(1 if self.counted else AGREEING, len(self.looks) / 3)
        if len(sure) + nearly >= needed and votes[value] >= MAJORITY * sum(votes.values()):
            return replace(sure[-1], x=self.x, y=self.y)
        best = max([look for look in backing if look.doubt] or backing, key=lambda look: look.confidence)
        presence = max(look.presence for look in backing)
        return replace(best, x=self.x, y=self.y, doubt=best.doubt or Doubt.UNCLEAR, presence=presence)

    @property
    def clear(self) -> bool:
        """Its face is known, even if it is not a die of the kind that is wanted."""
        found = self.detection
        return not found.doubt or (found.doubt is Doubt.WRONG_KIND and found.presence > PLAIN and self.free)

    @property
    def astray(self) -> bool:
        """Its pixels were followed to where the reader has not known it, so they may be something else's."""
        return self.in_sight and self.widths_from(self.looks[-1]) > 2 * SAME_PLACE

    @property
    def phantom(self) -> bool:
        """The reader once saw something doubtful here, and has mostly not since."""
        doubtful = not self.clear and all(look.doubt for look in self.looks)
        return doubtful and self.misses > 1.5 * len(self.looks) and self.arrival.detection.presence > 0

    @property
    def wants_look(self) -> bool:
        if not self.in_sight or self.excused or self.seen == self.still_since:
            return False
        if self.counted:  # another card in its place would be seen to come, but a die can turn over where it lies
            suspect = (
                not (self.clear and isinstance(self.detection.value, str))
                or self.widths_from(self.looks[-1]) > SAME_PLACE
            )
            return self.stale and suspect and self.rest > RECHECK
        return self.stale or len(self.looks) + self.misses < (AGREEING if self.clear else MOST_LOOKS)

    def put_back(self) -> None:
        """What was followed is not this piece, which is lost where it was last read."""
        self.sight, self.x, self.y = Sight.ALTERED, self.looks[-1].x, self.looks[-1].y

    def widths_from(self, other: "Track | Detection | Glimpse") -> float:
        return math.hypot(self.x - other.x, self.y - other.y) / self.size


def _widths(one: Detection, other: Detection) -> float:
    return math.hypot(one.x - other.x, one.y - other.y) / one.size


def same_face(one: Detection, other: Detection) -> bool:
    """Marks tell, even when the two were read as different kinds of die."""
    if one.mark is not None and one.mark == other.mark:
        return True
    return one.value == other.value and Doubt.WRONG_KIND not in (one.doubt, other.doubt)


def _agree(one: Detection, other: Detection) -> bool:
    return not (one.doubt or other.doubt) and one.value == other.value


class Tracker:
    def __init__(self, shiver: float = SHIVER) -> None:
        self.shiver = shiver
        self.tracks: list[Track] = []
        self._numbers = count()

    def shiver_in(self, seconds: float) -> float:
        return self.shiver * max(1, seconds / FRAME)

    def follow(self, t: float, glimpses: Mapping[int, Glimpse]) -> None:
        """Starts a frame. A track with no glimpse is as it was."""
        for track in self.tracks:
            glimpse = glimpses.get(track.number)
            if glimpse and glimpse.sight is Sight.SEEN:
                self._seen_at(track, glimpse, t)
            elif glimpse and (track.bare_since is None or glimpse.sight is Sight.BARE):
                track.sight = glimpse.sight
                track.covered |= glimpse.sight is Sight.COVERED
                track.bare_since = t if glimpse.sight in (Sight.SEEMS_BARE, Sight.BARE) else None
            if track.in_sight:
                track.seen = t
        lost = sorted((track for track in self.tracks if not track.in_sight), key=lambda track: track.seen)
        self.forget(lost[:-MOST_LOST])

    def _seen_at(self, track: Track, glimpse: Glimpse, t: float) -> None:
        blurred = not track.counted and track.looks[-1].doubt is not None
        track.crept = track.crept * blurred + complex(glimpse.x - track.x, glimpse.y - track.y)
        if glimpse.turned or abs(track.crept) > self.shiver_in((t - track.seen) * track.in_sight) * track.size:
            track.still_since = track.moved = t
            track.stale, track.crept = True, 0
        track.x, track.y, track.free = glimpse.x, glimpse.y, glimpse.free
        track.stale |= glimpse.changed or not (track.in_sight or track.counted)
        track.sight, track.covered, track.bare_since = Sight.SEEN, False, None

    def at(self, x: float, y: float, widths: float = SAME_PLACE) -> Track | None:
        """The piece in sight at a place."""
        apart = {track: math.hypot(track.x - x, track.y - y) / track.size for track in self.tracks if track.in_sight}
        return min((track for track in apart if apart[track] < widths), key=apart.__getitem__, default=None)

    def add(self, t: float, sighting: Sighting) -> Track:
        """Gives a detection to the piece that lies there, or else to a new track."""
        found = sighting.detection
        for one in self.tracks:  # one that was followed away from here, and not read since, never left
            last = one.looks[-1]
            if one.in_sight and one.stale and _widths(last, found) < SHIVER and same_face(last, found):
                one.x, one.y = found.x, found.y
        if track := self.at(found.x, found.y):
            if track.counted and self._contradicts(track, found):
                track.put_back()
            else:
                self.look(track, found)
                track.arrival = replace(track.arrival, resembles=track.arrival.resembles | sighting.resembles)
                return track
        track = Track(
            next(self._numbers), found.x, found.y, sighting, t, sighting.since, t, sighting.free, sighting.old
        )
        track.looks.append(found)
        self.tracks.append(track)
        return track

    @staticmethod
    def _contradicts(track: Track, found: Detection) -> bool:
        """A piece that was read clearly cannot clearly show something else. It may have been taken for its like."""
        was = [look for look in track.looks if not look.doubt]
        return bool(was) and not found.doubt and not same_face(found, was[-1])

    @staticmethod
    def look(track: Track, found: Detection) -> None:
        if track.counted and track.clear and found.doubt:
            pass  # a poor view of a known piece
        elif track.stale and track.detection.doubt and not _agree(track.looks[-1], found):
            track.looks = [found]  # what was seen of it before it was moved or uncovered may have been the hand
        else:
            track.looks = [*track.looks, found][-MOST_LOOKS:]
        track.looked = track.seen
        track.stale, track.excused = False, track.excused and found.doubt is not None

    @staticmethod
    def miss(track: Track) -> None:
        """The reader finds no piece where the track's pixels are."""
        if track.counted and track.clear and track.widths_from(track.looks[-1]) > 1:
            track.put_back()
        track.misses, track.stale = track.misses + 1, False

    def merge(self, new: Track, old: Track) -> None:
        """They are one piece, which was out of sight for a while."""
        if old.clear and not new.clear:
            new.looks = old.looks
        new.counted, new.arrival, new.free = old.counted, old.arrival, new.free or old.free
        new.moved = new.still_since if new.widths_from(old) > SHIVER else old.moved
        self.forget([old])

    def forget(self, tracks: Iterable[Track]) -> None:
        gone = set(tracks)
        self.tracks = [track for track in self.tracks if track not in gone]
