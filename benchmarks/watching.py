"""Watches a film at some pace, and judges what was reported. The film benchmarks share this."""

import math
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from hardware.source import Frame
from training.kept_films import FilmEvent, ObservedFilm
from vision.detect.reader import Reader
from vision.detect.taught import Taught
from vision.reading import Doubt, Reading, Request, Value
from vision.track.evidence import Evidence
from vision.watch import Watcher
from vision.watch.watcher import tracker_for

PI_YARDSTICK = 0.058  # seconds
PACES = {"all": "every frame", "ten": "ten frames a second", "pi": "frames dropped as on a Pi 4"}
OUTCOMES = ("right", "asked", "wrong", "lost", "doubled", "pestered")
SOON, LATE = 0.5, 3.0  # seconds about a piece's rest in which a report is taken to be of it


@dataclass(frozen=True)
class Report:
    t: float
    values: tuple[Value, ...]
    doubt: Doubt | None


@dataclass
class Watched:
    reports: list[Report] = field(default_factory=list)
    seconds: float = 0.0  # of film
    yardsticks: float = 0.0  # spent on it, after the first frame
    evidence: list[Evidence | None] = field(default_factory=list)
    bearings: dict[Value, int | None] = field(default_factory=dict)  # of the cards that were reported


def _reports(readings: list[Reading], t: float) -> Iterator[Report]:
    for reading in readings:
        cards: list[tuple[Value, ...]] = [(value,) for value in reading.values if reading.request.kind == "cards"]
        yield from (Report(t, values, reading.doubt) for values in cards or [reading.values])


def watch(
    frames: Iterable[Frame], request: Request, pace: str, yardstick: float, taught: Taught | None = None
) -> Watched:
    """`yardstick` is in milliseconds. On a Pi, no frame is taken until the work on the last is done."""
    watched, free = Watched(), -math.inf
    watcher = Watcher(request, Reader(taught), watched.evidence)
    for frame in frames:
        if frame.t < free:
            continue
        started = time.process_time()
        readings = watcher.feed(frame.image, frame.t)
        cost = (time.process_time() - started) * 1000 / yardstick * math.isfinite(free)
        watched.seconds, watched.yardsticks = frame.t, watched.yardsticks + cost
        tenth = (math.floor(frame.t * 10 + 1e-3) + 0.999) / 10
        free = {"all": frame.t, "ten": tenth, "pi": frame.t + cost * PI_YARDSTICK}[pace]
        watched.reports += _reports(readings, frame.t)
        watched.bearings |= {one.value: one.bearing for reading in readings for one in reading.detections}
    watched.reports += _reports(watcher.finish(), watched.seconds)
    return watched


def replay(film: ObservedFilm) -> list[Report]:
    """What today's tracker makes of evidence that was kept."""
    tracker, reports = tracker_for(film.request), list[Report]()
    for evidence in film.evidence:
        if evidence is None:
            tracker = tracker_for(film.request)
        else:
            reports += _reports(tracker.feed(evidence), min(evidence.t, film.seconds))
    return reports


def judge(events: list[FilmEvent], reports: list[Report]) -> Iterator[tuple[str, FilmEvent | None, Report | None]]:
    """One of OUTCOMES for each event, and for each report that no event accounts for."""
    left = list(reports)
    for event, later in zip(events, [*events[1:], FilmEvent(math.inf, [])], strict=False):
        end = later.t
        timely = [report for report in left if event.t - event.early <= report.t < min(end, event.t + LATE)]
        same = [report for report in timely if Counter(report.values) == Counter(event.values)]
        others = [report for report in timely if event.t - event.early + 2 * SOON <= report.t < end - SOON]
        others = [one for one in others if one.t < end - later.early or Counter(one.values) != Counter(later.values)]
        before_the_next = [report for report in same if report.t < end - later.early]
        report = min(before_the_next or same or others, key=lambda report: report.doubt is not None, default=None)
        if report:
            left.remove(report)
        yield "lost" if not report else "asked" if report.doubt else "right" if same else "wrong", event, report
    for report in left:
        yield "pestered" if report.doubt else "doubled", None, report


def show(tallies: dict[str, Counter[str]]) -> None:
    print(f"{'':16}" + "".join(f"{name:>10}" for name in OUTCOMES))
    for group, tally in tallies.items():
        print(f"{group:16}" + "".join(f"{tally[name]:10}" for name in OUTCOMES))
