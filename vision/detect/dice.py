"""Reads dice, and gives the chance that the reading is right."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from vision.detect import calibration, marks, pointing
from vision.detect.calibration import SURE, Clues, logit
from vision.detect.finder import Spot
from vision.detect.pointing import Sighting
from vision.detect.pose import CameraPose, SeenDie
from vision.detect.taught import Taught, mark_patch
from vision.labels import DIE_SPAN, NO_MARK, SHAPES, Array
from vision.reading import Detection, Doubt, Reading, Request

HEATS = (0.7, 0.35, 0.04)  # spots are looked at in these bands, so that a plain die rules out its own pips
FAINTEST = HEATS[-1]
BLAZING = 0.8  # a heat that hardly anything but a die reaches
MOST_FAINT = 3  # of each octave of size
HOPELESS = 0.001  # what is less likely to be a die is not worth reading
DOUBTED = 0.7  # a chance of being a die at which the players are asked
RULED_OUT = 0.01  # a table is not called empty while anything likelier than this bears a plain mark
# No real d13 has been photographed, so any round many-sided die passes for one.
ROUND = ("ball", "prism", "d12", "d20")
FITS = {
    "d4": ("tetra", "arch"),
    "d6": ("d6",),
    "d8": ("d8",),
    "d12": ("d12", "ball"),
    "d13": ROUND,
    "d14": ROUND,
    "d20": ("d20", "ball"),
    "dreidel": ("dreidel", "tetra", "arch"),
}
# How far a top face's normal may seem from the table's. A ball and a dreidel do not rest level.
SLACK = {"prism": 0.08, "d20": 0.07, "ball": 0.14, "dreidel": 0.2}
USUAL_SLACK = 0.15
SAME_FACE = 0.5  # marks whose normals differ by less are on one face of a tetrahedron
WARY = {"prism": 8, "d13": 3}  # by shape or else kind: how many times over a rival for the top counts
ALIKE_ALL_ROUND = ("ball", "prism")  # nothing in their looks tells the top face


@dataclass(frozen=True)
class DieReading:
    """A sighting as read for one kind of die."""

    sighting: Sighting
    throw: SeenDie | None  # a tetrahedron has no top face
    top: int  # which of the sighting's marks is likeliest to decide it
    on_top: float  # the chance that it does
    two_faces: bool  # whether two legible faces vie for the top
    chances: Array  # of each value, from 1
    mark: int  # the likeliest of MARKS, whatever kind was asked for
    mirrored: float
    known: float  # the chance that it is a taught face
    clues: Clues

    @property
    def settled(self) -> bool:
        return self.on_top >= SURE

    @property
    def presence(self) -> float:
        """The closer looks can cast doubt on the finder's word, but not reverse it.

        So coins on a cloth are never surely a face that fills the picture, and a flat ace is never dismissed.
        """
        chance, heat = calibration.chance("is a die", self.clues), self.sighting.spot.heat
        found = heat > pointing.HOT and (self.marked or self.sighting.cut_off)
        return max(chance if heat > FAINTEST else min(chance, DOUBTED), DOUBTED * found, self.known)

    @property
    def marked(self) -> bool:
        """Whether it bears a plain mark."""
        return bool(self.clues["marked"] > logit(SURE))

    @property
    def fit(self) -> float:
        """The chance that it is of the kind asked for, if it is a die."""
        return max(calibration.chance("is that kind", self.clues), self.known)

    @property
    def wanted(self) -> float:
        return self.presence * self.fit

    @property
    def legible(self) -> float:
        """The chance that the value is right, if it is a die of that kind. Likeness to a taught face is one already."""
        if self.known > 0.5:
            return float(self.chances.max())
        return calibration.chance("is that numeral" if self.sighting.shape in ROUND else "is that value", self.clues)


def presence_clues(sighting: Sighting, others: list[Sighting]) -> Clues:
    apart = [one for one in others if not _overlap(one.spot, sighting.spot)]
    sizes, weights = np.array([(one.spot.size, one.spot.heat * (1 - one.shapes[0])) for one in apart]).reshape(-1, 2).T
    return {
        "heat": logit(sighting.spot.heat),
        "die": sighting.odds,
        "inspected": sighting.inspected,
        "odd size": calibration.oddness(sighting.spot.size, sizes, weights),
    }


def throw_of(sighting: Sighting, frame: tuple[int, ...]) -> SeenDie | None:
    if sighting.shape == "tetra":
        return None
    place = (sighting.spot.x / frame[1] - 0.5, (sighting.spot.y - frame[0] / 2) / frame[1])
    pointed = sighting.pointed * (sighting.shape not in ALIKE_ALL_ROUND)
    return SeenDie(place, sighting.normals, pointed, SLACK.get(sighting.shape, USUAL_SLACK))


def _share_of_its_face(sighting: Sighting, mark: int) -> float:
    """Each face of a tetrahedron bears the result once, so a mark's only rivals are the two beside it."""
    beside = np.linalg.norm(sighting.normals - sighting.normals[mark], axis=1) < SAME_FACE
    return float(sighting.pointed[mark] / (sighting.pointed @ beside + 1e-9))


def read_die(
    sighting: Sighting,
    kind: str,
    frame: tuple[int, ...],
    pose: CameraPose,
    taught: Taught | None = None,
    *,
    others: list[Sighting] | None = None,
    brisk: bool = False,
) -> DieReading:
    """Reads one die that was sighted, among `others`, in a picture of shape `frame`."""
    throw = throw_of(sighting, frame)
    shares = pose.top(throw, WARY.get(sighting.shape) or WARY.get(kind, 1)) if throw else sighting.pointed
    order = np.argsort(-shares)[: np.clip((shares > 0.02).sum(), 1, 3)]
    shares, seen = shares[order], marks.read(sighting, order, shares[order], brisk)
    # The shape and the marks each tell of the other.
    shapes = sighting.shapes[1:] / (sighting.shapes[1:].sum() + 1e-9) + 0.002
    read = seen.chances * (shapes @ marks.usual())
    read /= read.sum(1, keepdims=True)
    shapes *= marks.usual() @ seen.chances[0]
    each, known = read @ marks.meaning(kind), 0.0
    for n in np.flatnonzero(shares > 0.1) if taught is not None and taught.knows(kind) else ():
        assert taught is not None
        each[n], likely = taught.revise_mark(kind, sighting, order[n], seen.chances[n], seen.features[n], each[n])
        known = max(known, likely)
    on_top = float(shares[0])
    if throw is None:  # every copy on a tetrahedron bears one value, so a clear copy outweighs a blurred one
        shares = shares * each.max(1) ** 2 + 1e-9
        shares /= shares.sum()
        on_top = _share_of_its_face(sighting, order[shares.argmax()])
    chances = shares @ each
    six_or_nine = float(chances[[5, 8]].min()) if sighting.shape == "prism" and len(chances) >= 9 else 0
    clues = (
        presence_clues(sighting, others or [])
        | {
            "6 or 9": logit(six_or_nine) - logit(0),  # the next numeral crowds a prism's dot
            "prism": float(sighting.shape == "prism"),
            "marked": logit(seen.chances[0, :NO_MARK].max()),
            "shape": logit(sum(shapes[SHAPES.index(shape) - 1] for shape in FITS[kind]) / shapes.sum()),
            "best": logit(chances.max()),
            "glare": sighting.glare(order[shares.argmax()]),
            "small": max(0, np.log(60 / sighting.spot.size)),
        }
    )
    two_faces = throw is not None and len(shares) > 1 and shares[1] > 0.25 and each[:2].max(1).min() > 0.5
    top, mark = order[shares.argmax()], int((shares @ read).argmax())
    return DieReading(
        sighting, throw, top, on_top, two_faces, chances, mark, float(shares @ seen.mirrored), known, clues
    )


def face_showing(sighting: Sighting, kind: str, value: int) -> int | None:
    """Which of the marks in sight reads as a value, if just one does."""
    every = np.arange(len(sighting.marks))
    chances = marks.read(sighting, every, np.ones(len(every))).chances @ marks.meaning(kind)
    (faces,) = np.nonzero((chances.argmax(1) == value - 1) & (chances.max(1) > 0.5))
    return int(faces[0]) if len(faces) == 1 else None


def detection(die: DieReading, frame: tuple[int, ...]) -> Detection:
    """A doubt names the weakest link: whether it is a die, of that kind, and showing that value."""
    sighting, spot = die.sighting, die.sighting.spot
    x, y = (sighting.marks[die.top] - pointing.MIDDLE) * spot.size / DIE_SPAN + (spot.x, spot.y)
    links = {
        Doubt.MAYBE_PIECE: die.presence,
        Doubt.WRONG_KIND if die.fit < 0.5 else Doubt.UNCLEAR: die.fit,
    }
    unread = Doubt.COCKED if die.two_faces and sighting.shape not in ROUND else Doubt.UNCLEAR
    links[unread] = links.get(unread, 1) * die.legible
    doubt = None if die.wanted * die.legible >= SURE else min(links, key=lambda link: links[link])
    if die.fit < 0.5 < die.presence:
        doubt = Doubt.WRONG_KIND
    elif min(x, y, frame[1] - x, frame[0] - y) < 0.33 * sighting.extent * spot.size / DIE_SPAN:
        doubt = Doubt.CUT_OFF
    teachable = die.settled and doubt not in (Doubt.CUT_OFF, Doubt.COCKED)
    return Detection(
        int(die.chances.argmax()) + 1,
        spot.x,
        spot.y,
        spot.size,
        die.fit * die.legible,
        doubt,
        crop=mark_patch(sighting, die.top) if teachable else None,
        presence=die.presence,
        mark=die.mark,
        other=int(np.argsort(die.chances)[-2]) + 1 if die.legible < SURE else "",
        place=die.throw.place if die.throw else None,
    )


def _overlap(a: Spot, b: Spot) -> bool:
    return a.distance(b) < 0.45 * max(a.size, b.size)


def likelihood(sighting: Sighting, others: list[Sighting]) -> float:
    """That it is a die, before its marks are read."""
    return calibration.chance("looks like a die", presence_clues(sighting, others))


def likelihood_at_best(sighting: Sighting) -> float:
    """That it is a die, were its mark to read plainly."""
    chance = calibration.chance("is a die", presence_clues(sighting, []) | {"marked": logit(1)})
    return max(chance, DOUBTED * (sighting.spot.heat > pointing.HOT))


def separate(sightings: list[Sighting]) -> list[Sighting]:
    """The likeliest first. Of a die and its own pip, or its tray, or a second sighting of it, only one is kept."""
    kept: list[Sighting] = []
    for one in sorted(sightings, key=lambda one: -likelihood(one, [])):
        if not any(_overlap(one.spot, other.spot) for other in kept):
            kept.append(one)
    return kept


def _best_faint(spots: list[Spot], plain: list[Spot]) -> list[Spot]:
    """Beside plain dice, those of about their size. With none, some of every size, lest specks crowd out a die."""
    if plain:
        return [spot for spot in spots if any(0.6 < spot.size / die.size < 1.6 for die in plain)][
            : MOST_FAINT + len(plain)
        ]
    octaves: dict[int, list[Spot]] = {}
    for spot in spots:
        octaves.setdefault(int(np.log2(spot.size)), []).append(spot)
    return [spot for octave in octaves.values() for spot in octave[:MOST_FAINT]]


def _with(image: Array, found: list[Sighting], spots: list[Spot]) -> list[Sighting]:
    """Adds the spots that no plain die accounts for."""
    for hottest, coolest in pairwise((np.inf, *HEATS)):
        plain = [one.spot for one in found if likelihood(one, []) > SURE]

        def fresh(some: list[Spot], plain: list[Spot] = plain) -> list[Spot]:
            return [spot for spot in some if not any(_overlap(spot, die) for die in plain)]

        band = fresh([spot for spot in spots if coolest <= spot.heat < hottest])
        band = _best_faint(band, plain) if coolest == FAINTEST else band[: pointing.MOST_DICE + 1]
        found = separate(found + pointing.sight(image, fresh(pointing.centre(image, band))))
    return found


def sight_dice(image: Array) -> list[Sighting]:
    """Everything in a picture that may be a die, the likeliest first."""
    (height, width), found = image.shape[:2], _with(image, [], pointing.search(image, least_heat=FAINTEST))
    sizes = [one.spot.size for one in found if likelihood(one, found) > 0.5]
    if not sizes:  # before a picture is called empty: a die that fills it
        found = _with(image, found, [pointing.whole(image, FAINTEST)])
    # Dice so small that the first search could have missed some are sought again, larger.
    span = float(np.median(sizes)) if sizes else max(34, (height * width) ** 0.5 / 30)
    if span * pointing.first_zoom(image) < 0.75 * pointing.FOUND_SPAN:
        found = _with(image, found, pointing.search(image, span * 1.15, FAINTEST))
    return found


def read_all(image: Array, kind: str, pose: CameraPose, taught: Taught | None = None) -> list[DieReading]:
    found = sight_dice(image)
    likely = [one for one in found if likelihood(one, []) > HOPELESS]
    return [read_die(one, kind, image.shape, pose, taught, others=found) for one in likely]


def _hard_to_dismiss(die: DieReading, alone: bool) -> bool:
    """A blurred die has no mark to show, and one in a cup, or seen from straight above, hardly an outline.

    Either clue keeps a still unsure, unless other dice show that the thing is not of their size.
    """
    blurred = die.sighting.spot.heat > BLAZING and max(die.presence, die.clues["odd size"]) < 0.5
    return blurred or ((alone or die.clues["odd size"] < 0.5) and die.wanted > RULED_OUT and die.marked)


def read_dice(image: Array, kind: str, taught: Taught | None = None) -> Reading:
    """Every die of this kind in a still. Dice that are plainly of another kind are passed over, if one is not."""
    dice = read_all(image, kind, CameraPose(), taught)
    counted = [die for die in dice if die.wanted > 0.5] or [die for die in dice if die.presence > 0.5][:1]
    rest = [die for die in dice if not any(die is one for one in counted)]
    unmissed = np.prod([1 - (die.wanted if counted else die.presence) for die in rest])
    right = np.prod([die.wanted * die.legible for die in counted])
    detections = sorted((detection(die, image.shape) for die in counted), key=lambda one: one.x)
    doubt = next((one.doubt for one in detections if one.doubt), None)
    if len(counted) > pointing.MOST_DICE:
        doubt = Doubt.CROWDED
    elif not doubt and right * unmissed < SURE:
        doubt = Doubt.MAYBE_PIECE if unmissed < right else Doubt.UNCLEAR
    elif not doubt and any(_hard_to_dismiss(die, alone=not counted) for die in rest):
        doubt = Doubt.MAYBE_PIECE
    maybe = [detection(die, image.shape) for die in rest if die.wanted > 1 - SURE]
    return Reading(Request(kind), tuple(one.value for one in detections), doubt, (*detections, *maybe))
