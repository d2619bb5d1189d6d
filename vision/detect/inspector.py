"""A second opinion on whether something is a die, or a card's face, from a network that sees what lies around it."""

from vision import crops
from vision.detect import nets, outputs
from vision.detect.finder import Spot
from vision.labels import INSPECTED, INSPECTOR_SIZE, Array

PLAIN = 5  # a logarithm of the odds, for or against, that another look would hardly change


def patch(image: Array, spot: Spot, what: str, side: int = INSPECTOR_SIZE) -> Array:
    """`what` is one of INSPECTED. A greater `side` takes in more, at the same scale."""
    return crops.cut(image, spot.x, spot.y, INSPECTED[what] / spot.size, (side, side), spot.turn)[0]


def _look(seen: Array, what: str) -> float:
    return outputs.decode_inspector(nets.run("inspector", crops.pack([seen]))[0], what)


def odds(image: Array, spot: Spot, what: str) -> float:
    """Their logarithm, that it is such a thing. What is in doubt is looked at in a mirror too."""
    seen = patch(image, spot, what)
    first = _look(seen, what)
    return first if abs(first) > PLAIN else (first + _look(seen[:, ::-1].copy(), what)) / 2
