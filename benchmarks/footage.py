"""Watches a folder of labelled films at each pace, and times it. `labels.jsonl` has a line a film."""

import argparse
import json
import math
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from benchmarks.watching import PACES, Report, Watched, judge, show, watch
from hardware.recordings import VideoFile
from hardware.source import Frame
from training.kept_films import FilmEvent
from vision.reading import Request


def follow(folder: Path, label: dict, pace: str, yardstick: float, turns: int = 0) -> Watched:
    """Watches one labelled film, turned clockwise by so many right angles."""
    with closing(VideoFile(folder / label["file"])) as source:
        frames = (Frame(np.ascontiguousarray(np.rot90(one.image, -turns)), one.t) for one in iter(source.read, None))
        return watch(frames, Request(label["expect"], label["count"]), pace, yardstick)


def outcomes(label: dict, watched: Watched) -> list[tuple[str, FilmEvent | None, Report | None]]:
    return list(judge([FilmEvent(event["t"], event["values"]) for event in label["events"]], watched.reports))


def bearing_errors(label: dict, watched: Watched, turns: int = 0) -> list[float]:
    """In degrees, for each card that is labelled with a direction. One that got none has an error of NaN."""
    pairs = ((one["from"], watched.bearings.get(one["values"][0])) for one in label["events"] if "from" in one)
    return [math.nan if seen is None else abs((seen - true - 90 * turns + 180) % 360 - 180) for true, seen in pairs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("yardstick", type=float, help="milliseconds for one MobileNetV2 pass on this machine")
    parser.add_argument("--pace", choices=PACES, nargs="+", default=list(PACES))
    parser.add_argument("--turns", type=int, default=0, help="right angles by which every film is turned")
    args = parser.parse_args()
    cv2.setNumThreads(1)
    labels = [json.loads(line) for line in (args.folder / "labels.jsonl").read_text().splitlines()]
    for pace in args.pace:
        print(PACES[pace].capitalize())
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        costs: dict[str, list[float]] = defaultdict(list)
        errors: list[float] = []
        for label in labels:
            watched = follow(args.folder, label, pace, args.yardstick, args.turns)
            costs[label["group"]].append(watched.yardsticks / watched.seconds)
            errors += bearing_errors(label, watched, args.turns)
            for outcome, event, report in outcomes(label, watched):
                tallies[label["group"]][outcome] += 1
                if outcome != "right":
                    print(f"  {label['file']}: {outcome} {event or ''} {report or ''}", flush=True)
        show(tallies)
        for group, spent in costs.items():
            print(f"{group}: {np.mean(spent):.1f} yardsticks a second for the mean film, and {max(spent):.1f} at most")
        near, far = sum(error <= 45 for error in errors), sum(error > 90 for error in errors)
        print(f"Of {len(errors)} bearings, {near} are within 45 degrees, and {far} are further than 90")


if __name__ == "__main__":
    main()
