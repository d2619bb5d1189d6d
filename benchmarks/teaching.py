"""Real photos before and after teaching: teaching PHOTOS SET...

Each SET is a subfolder that shows one die of each kind, or one deck. Up to three pictures of each face are taught,
and the face's other pictures are tested. "Renamed" teaches every face as the next value up, which the reader alone
always gets wrong: it stands for dice whose signs mean nothing to it.
"""

import sys
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import cv2

from training import photos
from vision.detect import stills, teaching
from vision.detect.taught import Taught
from vision.labels import CARDS, DICE
from vision.reading import Value


def _next(kind: str, value: Value) -> Value:
    return CARDS[(CARDS.index(str(value)) + 4) % len(CARDS)] if kind == "cards" else int(value) % DICE[kind] + 1


def main() -> None:
    cv2.setNumThreads(1)
    for name in sys.argv[2:]:
        faces = defaultdict(list)
        for photo in photos.listed(Path(sys.argv[1])):
            if photo.path.parent.name == name and len(photo.values) == 1 and photo.expect != "d10":
                faces[photo.expect, photo.values[0]].append(photo)
        taught, tests, pictures, started = Taught(), [], 0, time.perf_counter()
        for (kind, value), group in faces.items():
            count = max(1, min(3, len(group) // 2))
            pictures += sum(bool(teaching.teach(taught, kind, value, photo.image())) for photo in group[:count])
            taught.prepare(kind)
            tests += group[count:]
        print(f"{name}: {pictures} pictures taught in {time.perf_counter() - started:.1f} s, {len(tests)} tested")
        renamed = Taught([replace(sample, value=_next(sample.kind, sample.value)) for sample in taught.samples])
        for label, known in (("before", None), ("after", taught), ("renamed", renamed)):
            outcomes: Counter[str] = Counter()
            for photo in tests:
                reading = stills.read(photo.image(), photo.expect, known)
                value = _next(photo.expect, photo.values[0]) if known is renamed else photo.values[0]
                outcomes["asked" if not reading.sure else "right" if reading.values == (value,) else "wrong"] += 1
            print(
                f"  {label:8}" + ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("right", "asked", "wrong"))
            )


if __name__ == "__main__":
    main()
