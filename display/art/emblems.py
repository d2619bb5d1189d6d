"""A player's emblem: a charge on a coloured shield."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

CHARGES = tuple(
    "bell key crown star moon sun anchor tower ship tankard oak rose "
    "fish swan fox owl stag cat hare axe hammer harp horseshoe wheel candle".split()
)
COLOURS = {  # the shield's, and then its charge's
    "red": ("#b3202a", "#fbeec8"),
    "blue": ("#24529e", "#fbeec8"),
    "green": ("#23803f", "#fbeec8"),
    "golden": ("#eab63e", "#24160c"),
    "black": ("#1c1a20", "#f2c455"),
    "white": ("#f1e9d6", "#9c1620"),
    "purple": ("#6f2d86", "#fbeec8"),
}


@dataclass(frozen=True)
class Emblem:
    charge: str
    colour: str

    @classmethod
    def of(cls, name: str, taken: Iterable["Emblem"] = ()) -> "Emblem":
        """For someone who has none. A name always gets the same, but that it keeps off the charges that are `taken`."""
        number, used = zlib.crc32(name.encode(errors="replace")), {emblem.charge for emblem in taken}
        start = number % len(CHARGES)
        charge = next((charge for charge in CHARGES[start:] + CHARGES[:start] if charge not in used), CHARGES[start])
        return cls(charge, list(COLOURS)[number // len(CHARGES) % len(COLOURS)])


def lent(own: Mapping[str, Emblem | None]) -> dict[str, Emblem]:
    """Anyone with no emblem is lent one whose charge nobody else here has."""
    emblems = {name: emblem for name, emblem in own.items() if emblem}
    for name in own:
        emblems.setdefault(name, Emblem.of(name, emblems.values()))
    return emblems
