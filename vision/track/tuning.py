"""Every parameter of the tracker that is not fitted."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    """Times are in seconds, and distances in a piece's widths."""

    thrown: float = 0.9  # the chance of being a new throw from which a die counts unasked,
    same: float = 0.02  # and the one below which it is silently taken for a die that lay there before
    plain: float = 0.75  # the chance of being a piece above which a thing plainly is one
    same_place: float = 0.3  # two things so near cannot be two pieces
    roll: float = 1.7  # how far a die that only paused may roll on
    alike: float = 0.82  # the likeness from which two indices may be one,
    same_face: float = 0.9  # and two whole faces
    scrap: float = 0.8  # of a card's length, the most that a part of it has
    other_colour: float = 0.35  # how far a thing's colour strays from a die's if it is not that die

    die_rest: float = 0.1  # how long a clear die must lie still,
    die_doubt: float = 0.3  # and a doubtful one, which until then may come clear or roll on
    holding: float = 1.5  # how long a die may be touched before the table asks
    straggler: float = 1.2  # the wait for the rest of a throw
    most_lying: int = 8  # dice in a tray that does not want clearing

    card_rest: float = 0.06  # how long a clear card must lie still,
    card_pause: float = 0.2  # how long an unclear one must have lain if it is taken away,
    card_doubt: float = 0.5  # and how long it is given to come clear
    whole_hand: float = 0.7  # the stillness after which a hand is taken,
    short_hand: float = 2.5  # and after which a short one is asked about
    sliding: float = 0.8  # a card that left its place and is back in sight so soon was only pushed
    hidden: float = 3.0  # the same for one whose place is hidden, with no card near that it could lie under
    card_length: float = 5.0  # in heights of its index, where its face was not found

    least_die: float = 20  # pixels across, below which a die is never sure,
    least_card: float = 80  # and pixels along a card


TUNING = Tuning()
