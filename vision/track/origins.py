"""Where a newly read die came from: is it one that went out of sight, or was it thrown?"""

from enum import Enum, auto

from vision.track.evidence import Sight
from vision.track.tracker import SAME_PLACE, SHIVER, Track, same_face

NUDGE = 1.7  # widths that a die may be pushed unseen and still be the one that lay there,
TIP = 1.2  # and that it moves when it is turned over
FLICKED, DRAGGED = 0.25, 1.2  # seconds for which a die may be unseen on its way: rolling free, and under a hand


class Origin(Enum):
    THROWN = auto()
    TIPPED = auto()  # it shows another face where a die lay
    MOVED_OR_THROWN = auto()  # it shows the face of a die that went out of sight


def _gone_before(old: Track, new: Track, landed: bool) -> bool:
    """Whether the old die's place lay bare, and for too long for the new one to be that die, pushed."""
    return old.bare_since is not None and new.arrival.since - old.seen > (FLICKED if landed else DRAGGED)


def _handled(old: Track, new: Track) -> bool:
    """Whether the arm that hid the one has only just left the other, which did not land by itself."""
    soon = new.arrival.since - old.seen < DRAGGED and not old.detection.doubt
    return soon and new.arrival.attended and not new.arrival.landed


def same_die(old: Track, new: Track) -> bool:
    alike, apart = old.number in new.arrival.resembles, old.widths_from(new)
    if old.detection.value == "" or (old.clear and new.clear and not same_face(old.detection, new.detection)):
        return False
    if apart < SAME_PLACE and old.seen >= new.arrival.since:
        return True  # the one had not gone when the other was there
    signs = alike + new.arrival.attended + (old.bare_since is None)  # that it was only covered
    if apart < SHIVER and old.sight is not Sight.BARE and signs > 1:
        return True  # no throw lands just so
    if _gone_before(old, new, new.arrival.landed) or (
        new.arrival.landed and (old.covered or old.bare_since is not None)
    ):
        return False
    if old.sight is Sight.BARE and not new.arrival.attended:
        return False  # nothing was there to push it
    if alike and not new.arrival.landed and new.arrival.since - old.seen < DRAGGED:
        return True
    return apart < (NUDGE if alike else SAME_PLACE if new.clear else 2 * SAME_PLACE)


def origin(new: Track, missing: list[Track]) -> Origin:
    """`missing` are counted dice that are out of sight or astray, and that the new one is not known to be."""
    for old in missing:
        alike, apart = old.number in new.arrival.resembles, old.widths_from(new)
        uncovered = apart < (SAME_PLACE if new.arrival.attended else SHIVER)
        again, cast = same_face(old.detection, new.detection), new.arrival.landed and old.covered and not uncovered
        if _gone_before(old, new, new.arrival.landed and not new.arrival.attended):
            if again and alike and apart < NUDGE and old.sight is Sight.SEEMS_BARE:
                return Origin.MOVED_OR_THROWN  # what looked like bare table may have been a hand or a sleeve
        elif again and (alike or not cast):
            return Origin.MOVED_OR_THROWN
        elif not again and not cast and (apart < TIP or _handled(old, new)) and not old.in_sight:
            return Origin.TIPPED
    return Origin.THROWN
