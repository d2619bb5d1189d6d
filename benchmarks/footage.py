"""Watches a folder of labelled films at each pace, and times it. `labels.jsonl` has a line a film."""

import argparse
import json
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

import cv2

from benchmarks.watching import PACES, judge, show, watch
from hardware.recordings import VideoFile
from training.render.films import Event
from vision.reading import Request


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("yardstick", type=float, help="milliseconds for one MobileNetV2 pass on this machine")
    parser.add_argument("--pace", choices=PACES, nargs="+", default=list(PACES))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    films = [json.loads(line) for line in (args.folder / "labels.jsonl").read_text().splitlines()]
    for pace in args.pace:
        print(PACES[pace].capitalize())
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        costs: dict[str, list[tuple[float, float]]] = defaultdict(list)
        for film in films:
            with closing(VideoFile(args.folder / film["file"])) as source:
                watched = watch(iter(source.read, None), Request(film["expect"], film["count"]), pace, args.yardstick)
            costs[film["group"]].append((watched.yardsticks, watched.seconds))
            for outcome, event, report in judge([Event(**event) for event in film["events"]], watched.reports):
                tallies[film["group"]][outcome] += 1
                if outcome != "right":
                    print(f"  {film['file']}: {outcome} {event or ''} {report or ''}", flush=True)
        show(tallies)
        for group, spent in costs.items():
            mean, most = sum(y for y, _ in spent) / sum(s for _, s in spent), max(y / s for y, s in spent)
            print(f"{group}: {mean:.1f} yardsticks a second, and {most:.1f} for the dearest film")


if __name__ == "__main__":
    main()
