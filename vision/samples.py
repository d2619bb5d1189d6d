"""The file of taught pictures: a zip of PNGs and a manifest.

It holds pictures, never a network's features, so that it outlives any change of weights.
"""

import io
import json
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path

from vision import images
from vision.errors import BadTaught
from vision.labels import CARDS, DICE, DIE_CROP, FACE_SHAPE, INDEX_SHAPE, MARK_PICTURE, Array
from vision.reading import Value

FORMAT, VERSION = "potboy-taught", 2
# Version 1 kept a whole die, which does not say which face was on top. Version 2 keeps the mark on that face.
PARTS = {"die": (DIE_CROP, DIE_CROP), "mark": (MARK_PICTURE, MARK_PICTURE), "index": INDEX_SHAPE, "face": FACE_SHAPE}
MOST_BYTES = 100_000_000


@dataclass(frozen=True, eq=False)
class Sample:
    kind: str
    value: Value
    part: str  # one of PARTS
    source: str  # "taught", or "play" for a confirmation or a correction
    png: bytes

    @property
    def content(self) -> tuple[object, ...]:
        return self.kind, self.value, self.part, self.source, self.png

    @property
    def image(self) -> Array:
        image = images.decode(self.png)
        assert image is not None
        return image


def _checked(sample: Sample) -> Sample:
    legal = sample.value in (CARDS if sample.kind == "cards" else range(1, DICE[sample.kind] + 1))
    size = int.from_bytes(sample.png[16:20], "big"), int.from_bytes(sample.png[20:24], "big")
    if not legal or size != PARTS[sample.part] or images.decode(sample.png) is None:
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


def packed(samples: list[Sample]) -> bytes:
    """As `load` reads them."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        rows = [
            {"kind": s.kind, "value": s.value, "part": s.part, "source": s.source, "file": f"{number}.png"}
            for number, s in enumerate(samples)
        ]
        archive.writestr("manifest.json", json.dumps({"format": FORMAT, "version": VERSION, "samples": rows}, indent=1))
        for number, sample in enumerate(samples):
            archive.writestr(f"{number}.png", sample.png)
    return data.getvalue()
