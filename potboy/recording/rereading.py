"""Runs a recording's frames through today's reader, and pairs what it sees with what was seen on the day."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from potboy.recording.entries import Seen, Shot
from vision import images
from vision.detect.reader import Reader
from vision.errors import BadImage
from vision.reading import Reading
from vision.watch import Watcher

LEEWAY = 1.5  # seconds by which today's reader may be earlier or later with the same throw


@dataclass
class Rereading:
    paired: dict[Seen, Reading] = field(default_factory=dict)
    extra: list[tuple[float, Reading]] = field(default_factory=list)  # seen only today


def reread(folder: Path, log: Sequence[object], reader: Reader, tell: Callable[[str], object]) -> Rereading:
    """While a reading of the day is still unmatched, the camera goes on being asked what it was asked then."""
    result, watcher, asked = Rereading(), None, None
    early: deque[tuple[float, Reading]] = deque()
    late: deque[tuple[Seen, Shot]] = deque()
    shots: deque[Shot] = deque(maxlen=8)  # a reading is logged a frame or two after the one that it came from
    for entry in log:
        if isinstance(entry, Seen) and shots:
            while early and entry.t - early[0][0] > LEEWAY:
                result.extra.append(early.popleft())
            if early:
                result.paired[entry] = early.popleft()[1]
            else:
                late.append((entry, next((shot for shot in reversed(shots) if shot.t <= entry.t), shots[0])))
        elif isinstance(entry, Shot):
            shots.append(entry)
            while late and (entry.afresh or entry.t - late[0][0].t > LEEWAY):
                late.popleft()
            order = late[0][1] if late else entry
            if watcher is None or entry.afresh:
                watcher = Watcher(order.request, reader)
            elif (order.request, order.tag) != asked:
                watcher.expect(order.request)
            asked = order.request, order.tag
            try:
                readings = watcher.feed(images.load(folder / entry.file), entry.t)
            except BadImage as error:
                tell(str(error))
                continue
            for reading in readings:
                # A throw that today's reader misses must not push every later one out of step.
                while len(late) > 1 and sorted(late[0][0].values) != sorted(reading.values):
                    late.popleft()
                if late:
                    result.paired[late.popleft()[0]] = reading
                else:
                    early.append((entry.t, reading))
    result.extra += early
    return result
