"""The file of taught pictures."""

from collections import Counter
from pathlib import Path

from potboy.store.atomic import locked, replace_whole
from potboy.store.files import unused
from vision.errors import BadTaught
from vision.samples import Sample, load, packed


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

    def keep_a_copy(self) -> Path | None:
        """Of the file as it is, before pictures are forgotten. It never replaces an earlier one."""
        if not self.path.exists():
            return None
        copy = unused(self.path, ".before-forget")
        try:
            replace_whole(copy, self.path.read_bytes())
        except OSError as error:
            raise BadTaught(f"{copy}: cannot be saved, so nothing is forgotten: {error.strerror}") from None
        return copy

    def merge(self, ours: list[Sample]) -> list[Sample]:
        """Saves what this program has added and forgotten, keeps what others have, and returns the whole."""
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with locked(self.path.parent):
                theirs = self.samples if not self.changed else load(self.path) if self.path.exists() else []
                merged = _without(ours, _without(self.samples, theirs)) + _without(theirs, self.samples)
                if _without(merged, theirs) or _without(theirs, merged):
                    replace_whole(self.path, packed(merged))
                self.samples, self._stamp = merged, _stamp(self.path)
                return merged
        except OSError as error:
            raise BadTaught(f"{self.path}: cannot be saved: {error.strerror}") from None


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        found = path.stat()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadTaught(f"{path}: {error.strerror}") from None
    return found.st_ino, found.st_mtime_ns, found.st_size
