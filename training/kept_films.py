"""The evidence of a rendered film, kept with its truth, so that a tracker can be judged or fitted with no pixels."""

import pickle
from dataclasses import dataclass, replace
from pathlib import Path

from vision.reading import Request
from vision.track.evidence import Evidence, Trace


@dataclass(frozen=True)
class FilmEvent:
    """What a watcher should report, and when the last piece stopped. `fault` is "" for a good throw."""

    t: float
    values: list[int] | list[str]
    fault: str = ""
    early: float = 1.5  # seconds for which it may have shown before that


@dataclass(frozen=True)
class ObservedFilm:
    request: Request
    evidence: list[Evidence | None]  # None where watching starts afresh
    events: list[FilmEvent]
    acts: dict[float, str]  # by when each began
    seconds: float
    yardsticks: float

    def act_at(self, t: float) -> str:
        return self.acts.get(max((start for start in self.acts if start < t), default=-1), "")


def _lean(trace: Trace) -> Trace:
    return replace(trace, detection=replace(trace.detection, crop=None))


def save(film: ObservedFilm, path: Path) -> None:
    evidence = [one and replace(one, traces=tuple(map(_lean, one.traces))) for one in film.evidence]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(pickle.dumps(replace(film, evidence=evidence)))


def load(path: Path) -> ObservedFilm:
    """Only of a file that `save` wrote, since a pickle can run any code."""
    return pickle.loads(path.read_bytes())
