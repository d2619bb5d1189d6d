"""The file of taught pictures: a zip of PNGs and a manifest.

It holds pictures, never a network's features, so that it outlives any change of weights.
"""

import fcntl
import io
import json
import os
import zipfile
import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from potboy.store.atomic import replace_whole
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
    try:
        replace_whole(path, data.getvalue())
    except OSError as error:
        raise BadTaught(f"{path}: cannot be saved: {error.strerror}") from None


def _without(samples: list[Sample], others: list[Sample]) -> list[Sample]:
    """Pictures are told by their content, since each reading of the file makes new objects."""
    unmatched, kept = Counter(sample.content for sample in others), []
    for sample in samples:
        unmatched[sample.content] -= 1
        if unmatched[sample.content] < 0:
            kept.append(sample)
    return kept


class SampleFile:
    """The file as one program shares it with others: a running table, say, with `potboy teach`."""

    def __init__(self, path: Path) -> None:
        self.path, self._stamp = path, _stamp(path)
        self.samples = load(path) if self._stamp else []  # as this program last saw them

    @property
    def changed(self) -> bool:
        return _stamp(self.path) != self._stamp

    def merge(self, ours: list[Sample]) -> list[Sample]:
        """Saves what this program has added and forgotten, keeps what others have, and returns the whole."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            folder = os.open(self.path.parent, os.O_RDONLY)
        except OSError as error:
            raise BadTaught(f"{self.path}: cannot be saved: {error.strerror}") from None
        try:
            fcntl.flock(folder, fcntl.LOCK_EX)
            theirs = self.samples if not self.changed else load(self.path) if self.path.exists() else []
            merged = _without(ours, _without(self.samples, theirs)) + _without(theirs, self.samples)
            if _without(merged, theirs) or _without(theirs, merged):
                save(self.path, merged)
            self.samples, self._stamp = merged, _stamp(self.path)
            return merged
        finally:
            os.close(folder)


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadTaught(f"{path}: {error.strerror}") from None
    return found.st_ino, found.st_mtime_ns, found.st_size
