"""What the table has been taught, kept on disk, and added to by confirmations and corrections."""

from collections import Counter
from pathlib import Path

from vision import samples
from vision.detect.taught import Taught
from vision.errors import BadTaught
from vision.reading import Reading, Value
from vision.samples import Sample

REMEMBERED = 30  # inputs whose pictures can still be learnt from, or unlearnt


class TaughtStore:
    """A file that cannot be read is left alone, and `trouble` says so."""

    def __init__(self, path: Path | None) -> None:
        self._path, self.trouble, self.taught = path, "", Taught()
        self._readings: dict[int, tuple[str, Reading]] = {}  # by the input's origin in the journal
        self._learnt: dict[int, list[Sample]] = {}
        try:
            if path and path.exists():
                self.taught = Taught(samples.load(path))
        except BadTaught as error:
            self._path, self.trouble = None, str(error)

    def save(self) -> None:
        try:
            if self._path:
                samples.save(self._path, self.taught.samples)
        except BadTaught as error:
            self.trouble = str(error)

    def remember(self, origin: int, kind: str, reading: Reading) -> None:
        self._readings[origin] = kind, reading
        for old in list(self._readings)[:-REMEMBERED]:
            del self._readings[old]
            self._learnt.pop(old, None)

    def learn(self, origin: int, values: tuple[Value, ...]) -> None:
        """Learns from what the reader doubted or got wrong, where it is plain which piece bore which value."""
        self.unlearn(origin)
        if origin not in self._readings:
            return
        kind, reading = self._readings[origin]
        if reading.spoilt or len(values) != len(reading.values):
            return
        wrong, right = Counter(reading.values) - Counter(values), Counter(values) - Counter(reading.values)
        doubted = [(thing, thing.value) for thing in reading.detections if thing.doubt]
        if wrong:
            suspects = [thing for thing in reading.detections if thing.value in wrong]
            plain = wrong.total() == 1 and (len(suspects) == 1 or kind == "cards")
            doubted = [(thing, next(iter(right))) for thing in suspects] if plain else []
        self._learnt[origin] = [
            self.taught.add(kind, value, "index" if kind == "cards" else "die", thing.crop, "play")
            for thing, value in doubted
            if thing.crop is not None and value in values
        ]
        if self._learnt[origin]:
            self.save()

    def unlearn(self, origin: int) -> None:
        if learnt := self._learnt.pop(origin, []):
            self.taught.forget(learnt)
            self.save()

    def forget(self, kind: str) -> None:
        self.taught.forget([sample for sample in self.taught.samples if sample.kind == kind])
        self.save()
