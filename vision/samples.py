"""The file of taught pictures: a zip of PNGs and a manifest.

It holds pictures, never a network's features, so that it outlives any change of weights.
"""

import io
import json
import os
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from vision import images
from vision.errors import BadTaught
from vision.labels import CARDS, DICE, DIE_CROP, INDEX_SHAPE, Array
from vision.reading import Value

FORMAT, VERSION = "potboy-taught", 1
FACE_SHAPE = (64, 104)
SHAPES = {"die": (DIE_CROP, DIE_CROP), "index": INDEX_SHAPE, "face": FACE_SHAPE}
MOST_BYTES = 100_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    kind: str
    value: Value
    part: str  # one of SHAPES
    source: str  # "taught", or "play" for a confirmation or a correction
    png: bytes

    @property
    def image(self) -> Array:
        image = images.decode(self.png)
        assert image is not None
        return image


def _checked(sample: Sample) -> Sample:
    legal = sample.value in (CARDS if sample.kind == "cards" else range(1, DICE[sample.kind] + 1))
    size = int.from_bytes(sample.png[16:20], "big"), int.from_bytes(sample.png[20:24], "big")
    if not legal or size != SHAPES[sample.part] or images.decode(sample.png) is None:
        raise ValueError
    return sample


def load(path: Path) -> list[Sample]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
                raise BadTaught(f"{path}: holds over {MOST_BYTES // 10**6} MB")
            manifest = json.loads(archive.read("manifest.json"))
            if manifest["format"] != FORMAT:
                raise ValueError
            if manifest["version"] > VERSION:
                raise BadTaught(f"{path}: made by a newer Potboy (format {manifest['version']}); upgrade to use it")
            return [
                _checked(Sample(row["kind"], row["value"], row["part"], row["source"], archive.read(row["file"])))
                for row in manifest["samples"]
            ]
    except BadTaught:
        raise
    except OSError as error:
        raise BadTaught(f"{path}: {error.strerror or error}") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError, RuntimeError):
        raise BadTaught(f"{path}: not a file of taught pictures, or a damaged one") from None


def save(path: Path, samples: list[Sample]) -> None:
    """Replaces the file whole or not at all."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        rows = [
            {"kind": s.kind, "value": s.value, "part": s.part, "source": s.source, "file": f"{number}.png"}
            for number, s in enumerate(samples)
        ]
        archive.writestr("manifest.json", json.dumps({"format": FORMAT, "version": VERSION, "samples": rows}, indent=1))
        for number, sample in enumerate(samples):
            archive.writestr(f"{number}.png", sample.png)
    partial = path.with_name(path.name + ".partial")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.write(data.getvalue())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    except OSError as error:
        raise BadTaught(f"{path}: cannot be saved: {error.strerror}") from None
