"""Is a newly read die one that went out of sight, or was it thrown? A few clues, each with a fitted weight."""

from vision.track.evidence import Trace, Visibility, same_face, widths

# What each clue adds to the logarithm of the odds that the die was thrown. `python -m training.origins` fits them.
WEIGHTS = {
    "bias": -2.7,
    "landed": 1.9,
    "in the open": 5.5,
    "landed alone": 5.5,
    "time unseen": 2.6,
    "time bare": 7.6,
    "other face": 5.9,
    "other colour": 2.4,
    "slid": -7.5,
    "alike": -1.8,
    "as it lay": -15.9,
    "never left": -5.8,
}


def colours_apart(one: tuple[float, ...], other: tuple[float, ...]) -> float:
    """In hue, and less in brightness, which a shadow alters."""
    differences = [a - b for a, b in zip(one, other, strict=True)]
    return max(differences) - min(differences) + abs(sum(differences)) / 9


def clues(old: Trace, new: Trace) -> dict[str, float]:
    """Each is from 0 to 1."""
    came, apart = new.entrance, widths(old.detection, new.detection)
    unseen, bare = came.since - old.seen, 0 if old.bare_since is None else came.since - old.bare_since
    openness, alike = _ramp(came.openness, 0.6, 1), _ramp(came.likeness.get(old.number, 0), 0.5, 0.9)
    other_face = not (new.detection.doubt or same_face(old.detection, new.detection))
    # A hand of the table's colour makes a place seem bare, and a die that it uncovers there seem to land.
    # The very same look earns more room, since such a hand can also pass for the camera moving.
    room = 1 + 2 * _ramp(came.likeness.get(old.number, 0), 0.9, 0.97)
    same_spot = _ramp(apart / room, 0.3, 0.1) * (old.visibility is not Visibility.BARE)
    landed, as_it_lay = came.landed * (1 - same_spot), same_spot * alike * (1 - 0.7 * came.landed * openness)
    alone, could_slide = 0 if came.attended else landed, came.attended and not (other_face and old.clear)
    return {
        "bias": 1,
        "landed": landed,
        "in the open": openness * max(0.8 * came.landed, 1 - same_spot),
        "landed alone": alone * openness,
        "time unseen": _ramp(unseen, 0.5, 2.5) * (1 - same_spot),
        "time bare": _ramp(bare, 0.3, 1.4) * (1 - as_it_lay),
        "other face": other_face * max(alone, _ramp(apart, 0.8, 2) * max(landed, _ramp(unseen, 0.8, 1.4))),
        "other colour": _ramp(colours_apart(old.entrance.colour, came.colour), 0.2, 0.6),
        "slid": _ramp(came.unturned, 0.6, 0.95) * could_slide * _ramp(bare, 1.6, 1),
        "alike": alike,
        "as it lay": as_it_lay,
        "never left": max(_ramp(unseen, 0.3, 0.1), not old.covered and old.bare_since is None) * _ramp(apart, 1, 0.3),
    }


def _ramp(value: float, start: float, end: float) -> float:
    """0 as far as `start`, and 1 from `end` on."""
    return min(max((value - start) / (end - start), 0), 1)


def cost(found: dict[str, float]) -> float:
    return sum(WEIGHTS[name] * value for name, value in found.items())
