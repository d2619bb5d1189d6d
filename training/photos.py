"""A folder of labelled real photos, as listed in its labels.jsonl."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.labels import Array
from vision.reading import Reading, Value


@dataclass(frozen=True)
class Photo:
    path: Path
    expect: str
    values: list[Value]
    view: str
    clip: str
    pips: bool

    @property
    def held_out(self) -> bool:
        """A fifth of the clips are never trained on, so that thresholds can be set on them."""
        return zlib.crc32(self.clip.encode()) % 5 == 0

    def outcome(self, reading: Reading) -> str:
        same = sorted(map(str, reading.values)) == sorted(map(str, self.values))
        return "asked" if not reading.sure else "right" if same else "wrong"

    def image(self, longest: int = 4000) -> Array:
        image = np.asarray(cv2.imread(str(self.path)))
        zoom = longest / max(image.shape)
        return cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA) if zoom < 1 else image


def listed(folder: Path | None) -> list[Photo]:
    if folder is None:
        return []
    rows = map(json.loads, (folder / "labels.jsonl").read_text().splitlines())
    return [
        Photo(
            folder / row["file"],
            row["expect"],
            row["values"],
            row["view"],
            row.get("clip") or row["file"],
            row.get("marks") == "pips",
        )
        for row in rows
    ]
