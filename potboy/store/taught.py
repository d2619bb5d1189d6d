"""What the table has been taught, kept on disk, and added to by confirmations and corrections."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from potboy.store.sample_file import SampleFile
from vision.detect.taught import Taught
from vision.errors import BadTaught
from vision.labels import Array
from vision.reading import Reading, Value
from vision.samples import Sample

REMEMBERED = 30  # inputs whose pictures can still be learnt from, or unlearnt


def _lessons(kind: str, reading: Reading, values: tuple[Value, ...]) -> list[tuple[Value, Array]]:
    """Pictures of what the reader doubted or got wrong, where it is plain which piece bore which value."""
    pieces = [one for one in reading.detections if one.presence > 0.5]
    wrong, right = Counter(reading.values) - Counter(values), Counter(values) - Counter(reading.values)
    if reading.spoilt or right.total() > 1 or wrong.total() > right.total():
        return []
    pairs = [(one.value, one) for one in pieces if one.doubt and one.value in values]
    if right:
        suspects = [one for one in pieces if (one.value in wrong if wrong else one.doubt and one.value not in values)]
        one_card = kind == "cards" and (bool(wrong) or len({one.face or id(one) for one in suspects}) == 1)
        pairs = [(next(iter(right)), one) for one in suspects] if one_card or len(suspects) == 1 else []
    if kind == "cards":  # a card's two ends are one confirmation, not two
        pairs = list(dict(sorted(pairs, key=lambda pair: pair[1].presence)).items())
    return [(value, one.crop) for value, one in pairs if one.crop is not None]


class TaughtStore:
    """A file that cannot be read is left alone, and `trouble` says so. `potboy teach` may change it meanwhile."""

    def __init__(self, path: Path | None, saves: bool = True) -> None:
        self._file: SampleFile | None = None
        self._readings: dict[int, tuple[str, Reading]] = {}  # by the input's origin in the journal
        self._learnt: dict[int, list[Sample]] = {}
        self.trouble = ""
        self.on_answer: Callable[[Reading, tuple[Value, ...]], None] = lambda reading, values: None
        try:
            self._file = SampleFile(path) if path else None
        except BadTaught as error:
            self.trouble = str(error)
        self.taught = Taught(self._file.samples if self._file else None)
        self._file = self._file if saves else None

    def save(self, only_if_changed_by_others: bool = False) -> None:
        """Also takes in what another program has taught or forgotten."""
        try:
            if self._file and (not only_if_changed_by_others or self._file.changed):
                self.taught.samples = self._file.merge(self.taught.samples)
        except BadTaught as error:
            self.trouble = str(error)

    def remember(self, origin: int, kind: str, reading: Reading) -> None:
        self.save(only_if_changed_by_others=True)
        self._readings[origin] = kind, reading
        for old in list(self._readings)[:-REMEMBERED]:
            del self._readings[old]
            self._learnt.pop(old, None)

    def learn(self, origin: int, values: tuple[Value, ...]) -> None:
        self.unlearn(origin)
        if origin not in self._readings:
            return
        kind, reading = self._readings[origin]
        self.on_answer(reading, values)
        self._learnt[origin] = [self.taught.add(kind, *lesson, "play") for lesson in _lessons(kind, reading, values)]
        if self._learnt[origin]:
            self.save()

    def unlearn(self, origin: int) -> None:
        if origin in self._learnt and origin in self._readings:
            self.on_answer(self._readings[origin][1], ())
        if learnt := self._learnt.pop(origin, []):
            self.taught.forget(learnt)
            self.save()

    def disown(self, since: int) -> None:
        """These inputs no longer go with their pictures, so a mend of one must teach nothing."""
        self._readings = {origin: seen for origin, seen in self._readings.items() if origin < since}

    def forget(self, kind: str) -> None:
        if self._file:
            self._file.keep_a_copy()
        self.taught.forget([sample for sample in self.taught.samples if sample.kind == kind])
        self.save()
