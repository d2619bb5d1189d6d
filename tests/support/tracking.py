"""Fakes and paths for the tests of tracking and watching."""

from dataclasses import replace
from pathlib import Path

import pytest

from vision.reading import Detection, Request
from vision.track.evidence import Entrance, Evidence, Trace, Visibility
from vision.watch.watcher import tracker_for

ROOT = Path(__file__).parent.parent.parent
RENDERED_FILMS, SHARED_FILMS = ROOT / "fixtures" / "films", ROOT.parent / "shared" / "films"
needs_films = pytest.mark.skipif(not SHARED_FILMS.is_dir(), reason="the real films are not beside the checkout")
SIZE = 60


class FakeTable:
    """Plays the observer's part for a tracker. A piece is known by its number."""

    def __init__(self, kind="d6", count=1, rate=15, **more):
        self.tracker = tracker_for(Request(kind, count, **more))
        self.t, self.step, self.rolling, self.traces, self.readings = 0.0, 1 / rate, False, [], []

    @property
    def said(self):
        return [(reading.values, reading.doubt) for reading in self.readings]

    def x(self, piece):
        return self.traces[piece].detection.x

    def put(self, value, x=300, y=300, doubt=None, like=(), free=True, landed=True, shows=None, **came):
        """`like` are the pieces that it resembles, `shows` is more of its detection, and `came` of its entrance."""
        found = replace(Detection(value, x, y, SIZE, 0.5 if doubt else 0.99, doubt), **shows or {})
        came = {"attended": not landed, "openness": float(landed), "likeness": dict.fromkeys(like, 0.95)} | came
        entrance = Entrance(self.t, self.t, landed=landed, **came)
        self.traces.append(Trace(len(self.traces), found, entrance, self.t, self.t, self.t, free=free))
        return len(self.traces) - 1

    def note(self, piece, **changes):
        self.traces[piece] = replace(self.traces[piece], **changes)

    def reads(self, piece, value, doubt=None):
        found = replace(self.traces[piece].detection, value=value, doubt=doubt, confidence=0.99, presence=1)
        self.note(piece, detection=found, read=self.t)

    def hide(self, piece, visibility):
        trace, bare = self.traces[piece], visibility in (Visibility.BARE, Visibility.SEEMS_BARE)
        covered, bare_since = trace.covered or visibility is Visibility.COVERED, trace.bare_since or self.t + self.step
        self.note(piece, visibility=visibility, covered=covered, bare_since=bare_since if bare else None)

    def lose(self, piece, *visibilities, seconds=0.1):
        for visibility in visibilities:
            self.hide(piece, visibility)
            self.wait(seconds)

    def gather(self, *pieces):
        for visibility in (Visibility.COVERED, Visibility.BARE):
            for piece in pieces:
                self.hide(piece, visibility)
            self.wait(0.25)

    def see(self, piece, dx=0, **changes):
        t, found = self.t + self.step, self.traces[piece].detection
        if dx:
            self.note(piece, detection=replace(found, x=found.x + dx), still_since=t, moved=t, read=t)
        self.note(piece, visibility=Visibility.SEEN, covered=False, bare_since=None, **changes)
        self.wait(self.step)

    def wait(self, seconds):
        for _ in range(max(1, round(seconds / self.step))):
            self.t += self.step
            self.traces = [replace(trace, seen=self.t) if trace.in_sight else trace for trace in self.traces]
            remembered = (one for one in self.traces if one.bare_since is None or self.t - one.bare_since < 3)
            self.readings += self.tracker.feed(Evidence(self.t, tuple(remembered), self.rolling))

    def thrown(self, *values):
        pieces = [self.put(value, 100 + 200 * place) for place, value in enumerate(values)]
        self.wait(0.5)
        return pieces
