"""One followed piece: its trace, the pixels by which it is found again, and what the reader has made of it."""

from collections import defaultdict
from dataclasses import dataclass, replace

from vision.reading import Detection, Doubt, Value
from vision.track.evidence import Trace, Visibility, same_face, widths
from vision.track.tuning import TUNING
from vision.watch.surround import Surround
from vision.watch.templates import Template

CERTAIN, STEADY = 0.97, 0.94  # a reading so sure holds for another frame with this correlation, unread
MAJORITY = 0.75  # of the confidence of all readings, the share that a sure value has
MOST_LOOKS = 6  # readings that are kept, and that are spent on a piece that will not read
OVERLAP = 0.55  # widths
YOUNG = 1.0  # seconds after which a piece is in no hurry


def shifted_by(found: Detection, dx: float, dy: float) -> Detection:
    face = found.face and (found.face[0] + dx, found.face[1] + dy, found.face[2])
    return replace(found, x=found.x + dx, y=found.y + dy, face=face)


def pooled(looks: list[Detection], needed: int) -> Detection:
    """Readings of one piece as one, with a doubt unless so many sure ones agree. Two nearly sure ones stand for one."""
    votes: dict[Value, float] = defaultdict(float)
    for look in looks:
        votes[look.value] += look.confidence
    value = max(votes, key=votes.__getitem__)
    backing = [look for look in looks if look.value == value]
    sure = [look for look in backing if not look.doubt]
    nearly = sum(look.doubt is Doubt.UNCLEAR and look.confidence > MAJORITY for look in backing) / 2
    if sure and len(sure) + nearly >= needed and votes[value] >= MAJORITY * sum(votes.values()):
        return sure[-1]
    best = max([look for look in backing if look.doubt] or backing, key=lambda look: look.confidence)
    return replace(best, doubt=best.doubt or Doubt.UNCLEAR, presence=max(look.presence for look in backing))


@dataclass(eq=False)
class Target:
    trace: Trace
    template: Template
    surround: Surround
    looks: list[Detection]
    turn: float = 0.0  # since its template was cut
    score: float = 1.0  # its correlation when it last changed,
    latest: float = 1.0  # and in the last frame
    crept: complex = 0  # since it last counted as moving
    misses: int = 0  # times that the reader looked for it and found nothing
    stale: bool = False  # it has moved or changed since it was last read

    @property
    def at(self) -> Detection:
        return self.trace.detection

    @property
    def phantom(self) -> bool:
        """Whether it was once doubtfully read and mostly not since, and neither landed nor lies on a card's face."""
        doubtful = not self.trace.clear and all(look.doubt for look in self.looks) and self.at.presence > 0
        vouched = self.trace.entrance.landed or (self.at.face and self.at.value and self.at.presence > TUNING.plain)
        return doubtful and self.misses > 1.5 * len(self.looks) and not vouched

    @property
    def undecided(self) -> bool:
        """Whether it has only just come, and the next frame may settle it."""
        trace = self.trace
        young = trace.in_sight and not trace.entrance.old and trace.seen - trace.entrance.found < YOUNG
        return young and not (trace.free and not self.at.doubt and trace.rest >= TUNING.die_rest)

    @property
    def wants_look(self) -> bool:
        trace = self.trace
        if not trace.in_sight or trace.seen in (trace.still_since, trace.read):
            return False
        if trace.clear and isinstance(self.at.value, str):  # a card cannot turn over where it lies, as a die can
            return self.stale and widths(self.at, self.looks[-1]) > TUNING.same_place
        if len(self.looks) == 1 and self.misses < MOST_LOOKS and not (trace.clear or self.looks[0].doubt):
            return True  # it lacks only a second reading
        if trace.clear or trace.entrance.old or trace.seen - trace.entrance.found > YOUNG:
            return self.stale and trace.rest > (TUNING.die_rest if trace.free else TUNING.die_doubt)
        return self.stale or len(self.looks) + self.misses < MOST_LOOKS

    def ousted_by(self, other: "Target") -> bool:
        """Two dice cannot overlap. Whether this is only the other's shadow, or its double, or what lay there before."""
        if other is self or min(widths(self.at, other.at), widths(other.at, self.at)) > OVERLAP:
            return False
        if not self.trace.in_sight:
            return other.trace.seen - max(other.trace.entrance.found, other.trace.moved) > TUNING.holding
        worse = self.looks[-1].doubt and not self.trace.clear if other.at.doubt else self.at.doubt
        return bool(worse) or (other.trace.number < self.trace.number and same_face(self.at, other.at))

    def confirmed_by(self, correlation: float) -> bool:
        """Whether another frame that is so alike could only repeat the last reading."""
        last = self.looks[-1]
        return correlation > STEADY and not (self.stale or last.doubt) and last.confidence * last.presence > CERTAIN

    def note(self, **changes: object) -> None:
        self.trace = replace(self.trace, **changes)  # type: ignore[arg-type]

    def place(self, x: float, y: float) -> None:
        found = shifted_by(self.at, x - self.at.x, y - self.at.y)
        self.note(detection=found, astray=widths(found, self.looks[-1]) > 2 * TUNING.same_place)

    def put_back(self) -> None:
        """What was followed is not this piece, which is lost where it was last read."""
        self.place(self.looks[-1].x, self.looks[-1].y)
        self.note(visibility=Visibility.ALTERED)

    def look(self, found: Detection, t: float) -> None:
        """Adds a reading. A poor one takes nothing from a piece that is known."""
        if not (self.looks and self.trace.clear and found.doubt):
            # What was read before it was moved or uncovered may have been the hand.
            afresh = (
                self.stale and not self.trace.clear and (self.looks[-1].doubt or self.looks[-1].value != found.value)
            )
            self.looks = [found] if afresh else [*self.looks, found][-MOST_LOOKS:]
            best = pooled(self.looks, 1 if self.trace.entrance.old else 2)
            best = shifted_by(best, found.x - best.x, found.y - best.y)
            self.note(detection=replace(best, face=best.face or self.at.face, bearing=self.at.bearing), astray=False)
        self.note(read=t)
        self.stale = False

    def miss(self) -> None:
        """The reader finds no piece where its pixels are."""
        if self.trace.clear and widths(self.at, self.looks[-1]) > 1:
            self.put_back()
        self.misses, self.stale = self.misses + 1, False
