"""Reads dice, and decides whether the reading is sure."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from vision import crops
from vision.detect import nets, pointing
from vision.detect.finder import Spot
from vision.detect.pointing import Sighting
from vision.detect.taught import Taught
from vision.labels import DICE, DIE_CROP, DIE_SPAN, LETTERS, MARKS, NO_MARK, SHAPES, Array
from vision.reading import Detection, Doubt, Reading, Request

SURE = 0.9  # the least chance of a value that is acted on
DIE, NOT_DIE = 0.75, 0.4  # between these, something may be a die and the table must ask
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


@dataclass(frozen=True)
class Die:
    """A die as read. `fit` is the chance that it is of the kind asked for."""

    detection: Detection
    fit: float
    sighting: Sighting
    chances: Array  # of each value, from 1
    mark: int  # the likeliest of MARKS, whatever kind was asked for
    taught: bool


@cache
def meaning(kind: str) -> Array:
    """Which value of this die each mark stands for, as a matrix."""
    sides = DICE[kind]
    values = {str(value): value for value in range(1, sides + 1)}
    if kind == "d6":
        values |= {f"pips{value}": value for value in range(1, 7)}
    if kind in ("d6", "d8"):
        values["9"] = 6  # it has no 9, so its 6 needs no dot
    if kind == "dreidel":
        values |= LETTERS
    table = np.zeros((len(MARKS), sides), np.float32)
    for mark, value in values.items():
        table[MARKS.index(mark), value - 1] = 1
    return table


@cache
def _usual_marks() -> Array:
    """How readily each of SHAPES bears each of MARKS. Only a top has letters, and only a cube has pips."""
    table = np.full((len(SHAPES), len(MARKS)), 0.15, np.float32)
    for row, shape in zip(table, SHAPES, strict=True):
        for column, mark in enumerate(MARKS):
            bearer = shape == "dreidel" if mark in LETTERS else shape == "d6" if "pips" in mark else shape != "dreidel"
            if bearer or "none" in (shape, mark):
                row[column] = 1
    return table


def mark_chances(sighting: Sighting, turns: tuple[int, ...] = (0, 1, 2, 3)) -> Array:
    """For each mark that may decide the die, the chance of each of MARKS, averaged over quarter turns of its patch."""
    counts = [len(turns) if share > 0.15 else 1 for _, _, share in sighting.marks]
    patches = [
        sighting.patch(mark, (step + 0.25) * np.pi / 2, (0.95, 1.05)[step % 2])
        for mark, count in enumerate(counts)
        for step in turns[:count]
    ]
    chances = nets.softmax(nets.run("mark_reader", crops.pack(patches))[:, : len(MARKS)])
    chances *= sighting.shapes @ _usual_marks()
    chances /= chances.sum(1, keepdims=True)
    return np.array([part.mean(0) for part in np.split(chances, np.cumsum(counts)[:-1])])


def read_die(
    sighting: Sighting, kind: str, frame: tuple[int, ...], taught: Taught | None = None, brisk: bool = False
) -> Die:
    """Reads one die that was sighted in a picture of shape `frame`.

    `brisk` stops after two turns that leave no doubt, for a caller that will check another frame.
    """
    spot, marks = sighting.spot, mark_chances(sighting, (0, 1))
    if not brisk or marks[0].max() < 0.985:
        marks = (marks + mark_chances(sighting, (2, 3))) / 2
    each = marks @ meaning(kind)
    shares = np.array([share for _, _, share in sighting.marks])
    weights = shares
    if (
        SHAPES[sighting.shapes.argmax()] == "tetra"
    ):  # every copy bears one value, so a clear copy outweighs a blurred one
        weights = shares * each.max(1) ** 2
    chances = weights @ each / (weights.sum() + 1e-9)
    fit = float(sum(sighting.shapes[SHAPES.index(shape)] for shape in FITS[kind]) / (sighting.is_die + 1e-9))
    if kind == "dreidel":  # its body alone looks like a cube, but no cube bears its letters
        fit = max(fit, float(sum(marks[0, MARKS.index(letter)] for letter in LETTERS)) ** 4)
    is_die, known = _evidence(sighting), False
    if taught is not None:
        chances, known = taught.revise_die(kind, sighting, chances)
        fit, is_die = (1.0, 1.0) if known else (fit, is_die)
    x, y = (np.array(sighting.marks[0][:2]) - (DIE_CROP - 1) / 2) * spot.size / DIE_SPAN + (spot.x, spot.y)
    doubt: Doubt | None = None
    if fit < 0.3:
        doubt = Doubt.WRONG_KIND
    elif min(x, y, frame[1] - x, frame[0] - y) < 0.33 * sighting.extent * spot.size / DIE_SPAN:
        doubt = Doubt.CUT_OFF
    elif chances.max() < SURE:
        two_faces = len(shares) > 1 and shares[1] > 0.25 and each[:2].max(1).min() > 0.5
        doubt = Doubt.COCKED if two_faces and kind != "d4" else Doubt.UNCLEAR
    elif is_die < DIE:
        doubt = Doubt.MAYBE_PIECE
    teachable = doubt in (None, Doubt.UNCLEAR) and sighting.settled
    thing = Detection(
        int(chances.argmax()) + 1,
        spot.x,
        spot.y,
        spot.size,
        float(chances.max()),
        doubt,
        crop=sighting.crop if teachable else None,
        presence=is_die,
        mark=int((weights @ marks).argmax()),
    )
    return Die(thing, fit, sighting, chances, int((weights @ marks).argmax()), known)


def vouched(sightings: list[Sighting], kind: str, taught: Taught | None) -> list[Sighting]:
    """A die too ornate for the pointer is a die all the same, if it has been taught."""
    return [
        replace(one, spot=replace(one.spot, heat=0.6), shapes=np.append(0, one.shapes[1:] / one.shapes[1:].sum()))
        if taught and _evidence(one) < DIE and max((score for _, score in taught.likeness(kind, one)), default=0) > 0.82
        else one
        for one in sightings
    ]


def sight_dice(image: Array, kind: str = "", taught: Taught | None = None) -> list[Sighting]:
    """Everything in a picture that is, or may be, a die."""
    sightings = vouched(pointing.sight(image, pointing.centre(image, pointing.search(image))), kind, taught)
    # With nothing else in view, what only the finder is sure of is worth asking about.
    found = (
        separate(sightings)
        or [one for one in sightings if one.spot.heat > 0.8 and one.spot.size < 0.8 * min(image.shape[:2])][:1]
    )
    sizes = [one.spot.size for one in found if _evidence(one) > DIE]
    if sizes:
        return separate(found + _companions(image, found, float(np.median(sizes))))
    return separate(found + _overlooked(image)) or found


def _overlooked(image: Array) -> list[Sighting]:
    """Before a picture is called empty: a die that fills it, one too faint for the finder, or one too small."""
    height, width = image.shape[:2]
    whole = Spot((width - 1) / 2, (height - 1) / 2, 0.9 * min(height, width), 0, 0.2)
    faint = [spot for spot in pointing.search(image, least_heat=0.06) if spot.heat < 0.4][:4]
    found = _judged(image, pointing.centre(image, [whole]), least=0.9) or [
        replace(one, spot=replace(one.spot, heat=0.35))  # never more than a question
        for one in _judged(image, pointing.centre(image, faint), least=0.9)
    ]
    if not found and (span := (height * width) ** 0.5 / 36) > 34:
        small = separate(pointing.sight(image, pointing.centre(image, pointing.search(image, span))))
        return [one for one in small if _evidence(one) > DIE]
    return found


def _judged(image: Array, spots: list[Spot], least: float) -> list[Sighting]:
    """Spots that the finder doubts, on the pointer's word alone."""
    return [
        replace(one, spot=replace(one.spot, heat=0.5 if one.is_die > 0.97 else 0.35))
        for one in pointing.sight(image, spots)
        if one.is_die > least
    ]


def _companions(image: Array, found: list[Sighting], span: float) -> list[Sighting]:
    """A missed die would make a sure reading wrong. So, knowing the size, the pointer judges even faint spots."""

    def new(spot: Spot) -> bool:
        return 0.65 < spot.size / span < 1.5 and not any(
            spot.distance(one.spot) < 0.6 * span and one.spot.size < 2 * span for one in found
        )

    faint = [spot for spot in pointing.search(image, span * 1.15, least_heat=0.05) if new(spot)][:6]
    return _judged(image, [spot for spot in pointing.centre(image, faint) if new(spot)], least=0.8)


def _evidence(sighting: Sighting) -> float:
    """That something is a die: the finder and the pointer must both think so."""
    return sighting.is_die * min(1, sighting.spot.heat / 0.55)


def separate(sightings: list[Sighting]) -> list[Sighting]:
    """Drops what is no die: a tray with a die for its pip, a die's numeral, or a second sighting."""

    def within(part: Sighting, whole: Sighting) -> bool:
        return part.spot.size < 0.5 * whole.spot.size > part.spot.distance(whole.spot)

    plain = [one for one in sightings if one.is_die > DIE and one.is_die * one.spot.heat >= 0.55]
    sightings = [one for one in sightings if _evidence(one) > NOT_DIE and not any(within(die, one) for die in plain)]
    sightings = [
        one for one in sightings if not any(within(one, whole) and _evidence(whole) > DIE for whole in sightings)
    ]
    kept: list[Sighting] = []
    for one in sorted(sightings, key=lambda s: -s.is_die * s.spot.heat):
        if not any(one.spot.distance(k.spot) < 0.45 * max(one.spot.size, k.spot.size) for k in kept):
            kept.append(one)
    return kept


def read_dice(image: Array, kind: str, taught: Taught | None = None) -> Reading:
    """Every die of this kind in a still. Dice that are plainly of another kind are passed over."""
    dice = [read_die(sighting, kind, image.shape, taught) for sighting in sight_dice(image, kind, taught)]
    sizes = [die.detection.size for die in dice if not die.detection.doubt]
    # A doubtful thing is dropped when it bears no mark, or is nothing like the size of the dice that were read.
    dice = [
        die
        for die in dice
        if die.taught
        or _evidence(die.sighting) >= DIE
        or (len(dice) == 1 and die.sighting.spot.heat > 0.6)
        or (die.mark != NO_MARK and (not sizes or min(sizes) / 1.8 < die.detection.size < max(sizes) * 1.8))
    ]
    if not dice:
        return Reading(Request(kind), ())
    wanted = [die for die in dice if die.fit > 0.02] or [max(dice, key=lambda die: die.sighting.spot.heat)]
    firm = [die for die in wanted if die.sighting.is_die > 0.6 and die.fit >= 0.3] or wanted[:1]
    things = sorted((die.detection for die in firm), key=lambda thing: thing.x)
    note = next(
        (thing.doubt for thing in things if thing.doubt), Doubt.MAYBE_PIECE if len(firm) < len(wanted) else None
    )
    if len(dice) > pointing.MOST_DICE:
        note = Doubt.CROWDED
    return Reading(Request(kind), tuple(thing.value for thing in things), note, tuple(things))
