"""The reader as a table uses it: in steps, so that a watcher pays only for what it needs."""

from dataclasses import replace

import numpy as np

from vision.detect import cards, dice, pointing
from vision.detect.finder import Spot
from vision.detect.pose import CameraPose
from vision.detect.taught import Taught
from vision.labels import SHAPES, Array
from vision.reading import Detection, Doubt

STEEPEST = np.radians(40)  # a top face tilted further is cocked, since a mount leans 30 degrees at most


class Reader:
    """Holds what one table knows of its pieces. `span` is a die's width or an index's height, where that is known."""

    def __init__(
        self, taught: Taught | None = None, pose: CameraPose | None = None, v_means: str | None = None
    ) -> None:
        self.taught, self.pose, self.v_means = taught, pose or CameraPose(), v_means

    def find_dice(self, image: Array, span: float | None) -> list[Spot]:
        """Likely dice in any part of a frame, by the finder alone."""
        return pointing.search(image, span)

    def read_die(self, frame: Array, spot: Spot, kind: str) -> Detection | None:
        """One brisk look at a spot in a whole frame, for a caller that will look again. None if it is no die."""
        sightings = pointing.sight(frame, pointing.centre(frame, [spot]), views=2)
        for sighting in dice.separate(dice.vouched(sightings, kind, self.taught)):
            detection = dice.read_die(sighting, kind, frame.shape, self.taught, brisk=True).detection
            flat_topped = SHAPES[sighting.shapes.argmax()] in ("d6", "arch", "d8")
            if flat_topped and sighting.tilt > STEEPEST and detection.doubt in (None, Doubt.UNCLEAR):
                return replace(detection, doubt=Doubt.COCKED)
            return detection
        return None

    def read_cards(self, image: Array, span: float | None) -> list[Detection]:
        """Every index in any part of a frame, so perhaps several for a card, and each face that will not read."""
        return cards.sight_cards(image, span, self.taught)
