"""Keeps what has been decided about each trace, and finds the old piece that a new trace may be."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from vision.reading import Reading, Request
from vision.track.evidence import Evidence, Trace


class TrackState(Enum):
    ARRIVING = auto()  # nothing is decided
    TOLD = auto()  # asked about as part of a throw that may yet be completed
    COUNTED = auto()  # reported, or there from the start, or a counted piece seen anew
    PASSED = auto()  # no throw and no card, unless it comes back or comes clear
    GONE = auto()  # counted, and now followed by another trace


class TrackEvent(Enum):
    TELL = auto()
    COUNT = auto()
    PASS = auto()
    RETURN = auto()  # it is clear and in sight, as it was not before


MOVES = {
    (TrackState.ARRIVING, TrackEvent.TELL): TrackState.TOLD,
    (TrackState.ARRIVING, TrackEvent.COUNT): TrackState.COUNTED,
    (TrackState.ARRIVING, TrackEvent.PASS): TrackState.PASSED,
    (TrackState.TOLD, TrackEvent.COUNT): TrackState.COUNTED,
    (TrackState.TOLD, TrackEvent.PASS): TrackState.GONE,
    (TrackState.COUNTED, TrackEvent.PASS): TrackState.GONE,
    (TrackState.PASSED, TrackEvent.COUNT): TrackState.COUNTED,
    (TrackState.PASSED, TrackEvent.RETURN): TrackState.ARRIVING,
    (TrackState.GONE, TrackEvent.RETURN): TrackState.COUNTED,
}


@dataclass(eq=False)
class Track:
    trace: Trace
    state: TrackState
    asked: bool = False  # the players were asked about it, so its own reading is not to be relied on


def move(tracks: Iterable[Track], event: TrackEvent) -> None:
    for track in list(tracks):
        track.state = MOVES.get((track.state, event), track.state)


class Tracker(ABC):
    """Evidence in, readings out."""

    def __init__(self, request: Request) -> None:
        self.request, self.t, self.tracks = request, -math.inf, list[Track]()

    def feed(self, evidence: Evidence) -> list[Reading]:
        """The readings that a frame decides, in the order in which their pieces came."""
        self.update(evidence)
        return self._decide(evidence)

    def update(self, evidence: Evidence) -> None:
        """Takes in the traces, and decides nothing."""
        known, self.t, self.tracks = {track.trace.number: track for track in self.tracks}, evidence.t, []
        for trace in evidence.traces:
            track = known.get(trace.number) or Track(
                trace, TrackState.COUNTED if trace.entrance.old else TrackState.ARRIVING
            )
            if trace.in_sight and trace.clear and not (track.trace.in_sight and track.trace.clear):
                move([track], TrackEvent.RETURN)
            track.trace = trace
            self.tracks.append(track)

    def having(self, *states: TrackState) -> list[Track]:
        return [track for track in self.tracks if track.state in states]

    def elders(self, new: Track) -> list[Track]:
        """The other tracks that stand for a piece."""
        return [old for old in self.having(TrackState.ARRIVING, TrackState.TOLD, TrackState.COUNTED) if old is not new]

    def match(self, new: Track) -> tuple[Track | None, float]:
        """The old piece that best explains a new trace, and the chance that none does."""
        odds = {old: math.exp(-max(cost, -50)) for old in self.elders(new) if (cost := self._cost(old, new)) < math.inf}
        return max(odds, key=odds.__getitem__, default=None), 1 / (1 + sum(odds.values()))

    @property
    def cluttered(self) -> bool:
        """Whether the players should clear the tray."""
        return False

    @abstractmethod
    def expect(self, request: Request) -> None:
        """The game has moved on to another question."""

    @abstractmethod
    def _cost(self, old: Track, new: Track) -> float:
        """The logarithm of the odds against `new` being `old`. It is infinite where that cannot be."""

    @abstractmethod
    def _decide(self, evidence: Evidence) -> list[Reading]: ...
