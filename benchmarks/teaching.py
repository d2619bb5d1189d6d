"""Real photos before and after teaching: teaching PHOTOS SET...

Each SET is a subfolder that shows one die of each kind, or one deck. Up to three pictures of each face are taught,
and the face's other pictures are tested.
"""

import sys
import time
from collections import Counter, defaultdict
from pathlib import Path

import cv2

from training import photos
from vision import stills, teaching
from vision.taught import Taught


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
        for label, known in (("before", None), ("after", taught)):
            readings = [(stills.read(photo.image(), photo.expect, known), photo) for photo in tests]
            outcomes = Counter("asked" if not r.sure else "right" if list(r.values) == p.values else "wrong" for r, p in readings)
            print(f"  {label:7}" + ", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("right", "asked", "wrong")))


if __name__ == "__main__":
    main()
