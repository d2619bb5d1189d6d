"""Recognises a table's own dice and cards by their likeness to taught pictures."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from vision import images
from vision.detect import calibration, faces, likeness, marks, pointing
from vision.detect.calibration import SURE
from vision.detect.finder import Spot
from vision.detect.indices import Index
from vision.detect.likeness import Appearance
from vision.detect.oblongs import Oblong
from vision.detect.pointing import Sighting
from vision.labels import CARDS, DICE, DIE_SPAN, MARK_PICTURE, MARK_SIZE, MEANINGS, NO_MARK, SIGNS, SUITS, Array
from vision.reading import Value
from vision.samples import PARTS, Sample

MOST_A_VALUE = 12  # pictures kept; those from play are dropped first, oldest first
LEAST_SUIT = 10  # cards
STRANGER = 0.05  # the chance that a face was taught, and yet looks like none of its pictures
SCRAPS = 30  # things that are no taught piece, for each that is, among those that the networks would pass over
_V = SIGNS.index("V")
# Which card each sign and suit stands for. A V may be either of its two.
_CARD_OF = np.array(
    [
        [card[:-1] in MEANINGS.get(sign, "J Q").split() and card[-1] == suit for card in CARDS]
        for sign in SIGNS[: _V + 1]
        for suit in SUITS
    ],
    np.float32,
)


def mark_patch(sighting: Sighting, mark: int) -> Array:
    return sighting.patch(mark, 0, MARK_SIZE / MARK_PICTURE, MARK_PICTURE)


def _prepared(sample: Sample) -> Any:
    if sample.part == "face":
        return faces.prepared(sample.image)
    if sample.part == "index":
        return likeness.taught_index(sample.image)
    if sample.part == "mark":
        return likeness.taught_mark(sample.image)
    (die,) = pointing.sight(sample.image, [Spot(pointing.MIDDLE, pointing.MIDDLE, DIE_SPAN, 0, 1)])
    return likeness.taught_mark(mark_patch(die, 0))


@dataclass(frozen=True)
class _Gallery:
    """The marks of one kind of die, or the indices of a deck."""

    question: str
    looks: list[Appearance]
    features: Array  # of all those
    values: Array  # of each picture, counted from 0
    in_play: Array  # whether each came from play
    trusted: Array  # for each value, whether the reader's word for it stands
    marked_v: Array  # whether each is an index that reads V
    untaught: float  # the share of the values that have no picture

    @classmethod
    def of(cls, kind: str, samples: list[Sample], looks: list[Appearance]) -> "_Gallery":
        named, features = np.array([look.named for look in looks]), np.array([look.features for look in looks])
        meaning = _CARD_OF if kind == "cards" else marks.meaning(kind)[:NO_MARK]
        values = np.array([CARDS.index(str(s.value)) if kind == "cards" else int(s.value) - 1 for s in samples])
        in_play, sides = np.array([sample.source == "play" for sample in samples]), meaning.shape[1]
        # If the face that was taught as 3 does not read as 3, then whatever does read as 3 is some other face.
        agreed = (named @ meaning)[np.arange(len(values)), values] * ~in_play
        trusted = np.bincount(values, agreed, sides) >= 0.3 * np.bincount(values, ~in_play, sides)
        if (lessons := np.bincount(values, ~in_play, sides) > 0).mean() > 0.5:  # the other faces will be much the same
            trusted[~lessons] = trusted[lessons].mean() > 0.5
        marked_v = named[:, _V * len(SUITS) : (_V + 1) * len(SUITS)].sum(1) >= SURE
        question = "is the same index" if kind == "cards" else "is the same mark"
        return cls(question, looks, features, values, in_play, trusted, marked_v, 1 - len(set(values)) / sides)

    def revise(self, seen: Appearance, chances: Array) -> tuple[Array, float]:
        """Weighs the reader's chance of each value against the pictures. Also, the chance that one of them shows it."""
        near = likeness.shortlist(seen, self.features, self.values)
        values, pictured = self.values[near], np.zeros(len(chances))
        clues = likeness.compare(seen, [self.looks[n] for n in near], values)
        ratios = np.exp(calibration.log_odds(self.question, clues))
        np.maximum.at(pictured, values, ratios / len(chances))
        # One confirmation may have been a slip of the finger. It can raise a question, but two are needed to settle it.
        witnesses = np.bincount(values, (ratios > 1) * np.where(self.in_play[near], 1, 2), len(chances))
        read = chances * self.trusted
        rest = (1 - read.sum()) * (self.untaught + STRANGER) + 1e-6
        pictured = np.where(witnesses >= 2, pictured, np.minimum(pictured, read.sum() + rest))
        total = pictured.sum() + read.sum() + rest
        return (pictured + read) / total, float(pictured.sum() / (pictured.sum() + SCRAPS))


class Taught:
    """`samples` is replaced, never changed, so the camera's thread may read it while the table teaches."""

    def __init__(self, samples: list[Sample] | None = None) -> None:
        self.samples = samples or []
        self._ready: dict[Sample, Any] = {}
        self._galleries: dict[str, tuple[list[Sample], _Gallery | None]] = {}

    def add(self, kind: str, value: Value, picture: Array, source: str = "taught") -> Sample:
        """A picture's shape says which part of a die or a card it is."""
        part = next(part for part, shape in PARTS.items() if shape == picture.shape[1::-1])
        sample = Sample(kind, value, part, source, images.encode(picture, ".png"))
        alike = [
            s for s in (*self.samples, sample) if (s.kind, s.value, s.part == "face") == (kind, value, part == "face")
        ]
        self.samples = [*self.samples, sample]
        self.forget(sorted(alike, key=lambda s: s.source != "play")[:-MOST_A_VALUE])
        return sample

    def forget(self, samples: list[Sample]) -> None:
        self.samples = [sample for sample in self.samples if sample not in samples]
        for sample in samples:
            self._ready.pop(sample, None)

    def _prepare(self, samples: list[Sample]) -> list[Any]:
        ready = [self._ready.get(sample) or _prepared(sample) for sample in samples]
        self._ready.update(zip(samples, ready, strict=True))
        return ready

    def _gallery(self, kind: str) -> _Gallery | None:
        samples = self.samples
        if kind not in self._galleries or self._galleries[kind][0] is not samples:
            chosen = [sample for sample in samples if sample.kind == kind and sample.part != "face"]
            # A pip that was taken for an index would lend its card's name to every pip like it.
            chosen = [one for one, look in zip(chosen, self._prepare(chosen), strict=True) if look.genuine]
            self._galleries[kind] = samples, _Gallery.of(kind, chosen, self._prepare(chosen)) if chosen else None
        return self._galleries[kind][1]

    def prepare(self, kind: str) -> None:
        """Does now the work that the first reading would otherwise wait for."""
        self._prepare([sample for sample in self.samples if sample.kind == kind])
        self._gallery(kind)

    def knows(self, kind: str) -> bool:
        """Whether any mark or index of this kind has been taught."""
        return self._gallery(kind) is not None

    def revise_mark(
        self, kind: str, sighting: Sighting, mark: int, named: Array, features: Array, chances: Array
    ) -> tuple[Array, float]:
        """The chance of each value in the light of what was taught, and the chance that this is a taught face."""
        gallery = self._gallery(kind)
        assert len(chances) == DICE[kind]
        return (
            gallery.revise(likeness.seen_mark(mark_patch(sighting, mark), named, features), chances)
            if gallery
            else (chances, 0)
        )

    def revise_index(self, index: Index, chances: Array) -> tuple[Array, float]:
        gallery = self._gallery("cards")
        return gallery.revise(likeness.seen_index(index), chances) if gallery and not index.given else (chances, 0)

    def v_means(self) -> str | None:
        """What a card marked V was last confirmed or taught to be."""
        if gallery := self._gallery("cards"):
            ranks = [CARDS[value][0] for value in gallery.values[gallery.marked_v]]
            return next((rank for rank in reversed(ranks) if rank in "JQ"), None)
        return None

    def name_face(self, image: Array, face: Spot, by_pips: str | None) -> tuple[str, bool]:
        """The likeliest card or "", and whether that is sure. `by_pips` is what its pips say, if they are plain."""
        taught = [sample for sample in self.samples if sample.part == "face"]
        values = [sample.value for sample in taught]
        name, matched = faces.name(image, face, values, self._prepare(taught)) if taught else ("", False)
        if by_pips and (name == by_pips or not matched):
            return by_pips, True
        if by_pips and by_pips not in values:  # it may match a club only because the spade has not been taught
            return by_pips, False
        witnesses = sum(1 if sample.source == "play" else 2 for sample in taught if sample.value == name)
        # What is hidden of a pip card may be just what tells it from one that was not taught.
        hidden = isinstance(face, Oblong) and face.under and name[:1] not in "JQK"
        unrivalled = hidden and len({value for value in values if str(value)[-1] == name[-1]}) < LEAST_SUIT
        return name, matched and witnesses >= 2 and not unrivalled
