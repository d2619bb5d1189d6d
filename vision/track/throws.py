"""Decides when the traced dice make a throw."""

import math
from collections import deque
from dataclasses import replace

from vision.reading import Detection, Doubt, Reading, Request
from vision.track import origins
from vision.track.evidence import Evidence, Trace, Visibility, same_face, widths
from vision.track.tracker import Track, Tracker, TrackEvent, TrackState, move
from vision.track.tuning import TUNING

SPOILING = (Doubt.COCKED, Doubt.CUT_OFF)
FAULTS = (*SPOILING, Doubt.HELD, Doubt.SAME_AGAIN)  # of the throw itself, which may then be thrown again


def _of_the_kind(track: Track) -> bool:
    return track.trace.detection.doubt is not Doubt.WRONG_KIND


def _plain(track: Track) -> bool:
    """A doubtful thing may be passed over as a coin, but not if it is as likely a die and bears a clear value."""
    found = track.trace.detection
    return track.trace.free and found.presence >= (0.5 if found.confidence > TUNING.plain else TUNING.plain)


class Throws(Tracker):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._colours: deque[tuple[float, ...]] = deque(maxlen=20)  # of the dice that were lately counted
        self._spoilt: list[Track] = []
        self._rolling = self._reported = -math.inf

    @property
    def cluttered(self) -> bool:
        lying = [track for track in self.tracks if track.trace.in_sight and track.state is not TrackState.PASSED]
        return len(lying) > TUNING.most_lying or any(track in self._spoilt for track in lying)

    @property
    def _fresh(self) -> list[Track]:
        return self.having(TrackState.ARRIVING, TrackState.TOLD)

    def expect(self, request: Request) -> None:
        """A die that has not been reported yet answers the new request."""
        move((track for track in self.tracks if track.asked), TrackEvent.COUNT)
        self.request, self._spoilt = request, []

    def clues(self, was: Trace, now: Trace) -> dict[str, float] | None:
        """None if they lie too far apart, for dice of two kinds, in sight at once, or with a throw between them."""
        together = was.in_sight or was.seen > now.entrance.found + TUNING.die_doubt or was.number > now.number
        stranger = was.clear and was.detection.doubt and not now.detection.doubt  # of another kind
        reach = TUNING.roll if was.seen < self._reported else math.inf
        near = widths(was.detection, now.detection) <= (
            TUNING.same_place if stranger or (together and not was.astray) else reach
        )
        return origins.clues(was, now) if near and was.detection.value != "" else None

    def _cost(self, old: Track, new: Track) -> float:
        clues = self.clues(old.trace, new.trace)
        return origins.cost(clues) if clues else math.inf

    def _decide(self, evidence: Evidence) -> list[Reading]:
        self._rolling = self.t if evidence.rolling else self._rolling
        doubts = {new: self._recognise(new) for new in self.having(TrackState.ARRIVING)}
        move((track for track in self._fresh if self._token(track.trace) or self._passing(track)), TrackEvent.PASS)
        # A die that came after another had gone is no part of that one's throw.
        bare = [one.trace for one in self._fresh if one.trace.visibility is Visibility.BARE and one.trace.clear]
        fresh = [one for one in self._fresh if all(one.trace.entrance.since <= (old.bare_since or 0) for old in bare)]
        ready = [track for track in fresh if self._ready(track.trace, doubts.get(track))]
        unready = (track.trace for track in fresh if track not in ready and _plain(track))
        awaited = any(one.clear or self.t - one.entrance.found < TUNING.straggler for one in unready)
        return [] if awaited or all(one.state is TrackState.TOLD for one in ready) else self._throw(ready, doubts)

    def _recognise(self, new: Track) -> Doubt | None:
        """Takes a trace for the die that it surely is, if any. Otherwise gives the doubt that it was thrown, if any."""
        (old, chance), trace, found = self.match(new), new.trace, new.trace.detection
        if not old or chance >= TUNING.thrown:
            return None
        if old.state is TrackState.ARRIVING:  # nothing was said of it, so only the better trace matters
            if chance < 0.5 and trace.in_sight and trace.clear >= old.trace.clear:
                move([old], TrackEvent.PASS)
                return self._recognise(new)
            if chance < 0.5 and not trace.in_sight:
                move([new], TrackEvent.PASS)
            return None
        same, settled = same_face(old.trace.detection, found), trace.rest >= TUNING.die_doubt
        if not (same or found.doubt or old.trace.detection.doubt):
            return Doubt.TIPPED
        if chance < (0.5 if found.doubt else TUNING.same):
            if trace.in_sight and (not found.doubt or (same and trace.free and settled)):
                move([new], TrackEvent.TELL if old.state is TrackState.TOLD else TrackEvent.COUNT)
                new.asked = old.asked
                move([] if old.trace.in_sight else [old], TrackEvent.PASS)
            elif settled or not trace.in_sight:
                move([new], TrackEvent.PASS)
        return Doubt.SAME_AGAIN

    def _token(self, trace: Trace) -> bool:
        """Whether a hand has moved something that is not like tonight's dice."""
        came, found = trace.entrance, trace.detection
        if not (found.doubt and self._colours):
            return False
        if found.presence < TUNING.plain:  # half a die is no plainer than this
            return not came.landed or (came.attended and not (found.doubt is Doubt.CUT_OFF and found.value))
        strange = all(origins.colours_apart(one, came.colour) > TUNING.other_colour for one in self._colours)
        return strange and not came.landed and found.doubt in (Doubt.WRONG_KIND, Doubt.MAYBE_PIECE)

    def _passing(self, track: Track) -> bool:
        """Whether it has gone, and was no part of a throw: it was shown in the hand, or it only paused."""
        trace, fresh = track.trace, [one.trace for one in self._fresh]
        if trace.in_sight:
            return False
        later = (one for one in fresh if one.number > trace.number and one.seen > trace.seen)
        if not trace.covered and any(widths(trace.detection, one.detection) < TUNING.roll for one in later):
            return True
        if self.t - trace.seen < TUNING.die_doubt:
            return False
        if track.state is TrackState.TOLD:
            return trace.bare_since is not None
        company = sum(one.entrance.since <= trace.seen and one.seen > trace.still_since for one in fresh)
        return not (self._lay(trace) and (trace.covered or company >= self.request.count))

    @staticmethod
    def _lay(trace: Trace) -> bool:
        """Whether something that is out of sight again was seen well enough to tell of."""
        if not trace.free:
            return not trace.detection.doubt and trace.rest >= TUNING.die_doubt and not trace.entrance.carried
        guessed = trace.entrance.landed and trace.detection.value != ""
        return trace.rest >= TUNING.die_rest and (guessed or not trace.detection.doubt)

    def _ready(self, trace: Trace, doubt: Doubt | None) -> bool:
        """Whether waiting would tell no more about it."""
        if trace.detection.value == "":  # a fingertip does not keep still for long
            return trace.entrance.landed and trace.rest >= TUNING.straggler
        if not trace.in_sight:
            rolled_on = trace.rest < TUNING.die_doubt or self._rolling >= trace.seen - TUNING.die_doubt
            safe = trace.free and (trace.clear if trace.covered else not rolled_on)
            return self._lay(trace) and (safe or self.t - trace.seen >= TUNING.die_doubt)
        if not trace.free:
            return trace.clear and trace.rest >= TUNING.holding and not doubt
        if trace.detection.doubt or (doubt and self.request.count < 2):
            return min(trace.rest, self.t - trace.entrance.found + TUNING.die_rest) >= TUNING.die_doubt
        return trace.rest >= TUNING.die_rest

    def _throw(self, ready: list[Track], doubts: dict[Track, Doubt | None]) -> list[Reading]:
        """Chooses among the dice that are ready, and reports them unless the throw may yet grow."""
        count = self.request.count
        plain = [track for track in ready if _of_the_kind(track) and _plain(track)]
        cast, lying = [one for one in plain if not doubts.get(one)], [one for one in plain if one.trace.in_sight]
        whole = (some for some in (cast, plain, lying) if some and len(some) == count)
        dice = next(whole, [*filter(_of_the_kind, ready)] or ready)
        stopped = max(track.trace.still_since for track in dice)
        origin = doubts.get(dice[0]) if all(map(doubts.get, dice)) else None  # one sure die vouches for its fellows
        counted = filter(_of_the_kind, self.having(TrackState.COUNTED))
        slid = [one for one in counted if one.trace.in_sight and one.trace.moved > stopped - TUNING.straggler]
        if slid and len(dice) + len(slid) == count and self._tossed(dice, slid, stopped):
            dice, origin = dice + slid, None
        lost = (one.trace for one in dice if one.state is TrackState.ARRIVING and not one.trace.in_sight)
        if not any(trace.bare_since is not None or not trace.covered for trace in lost):
            if self._rolling == self.t and self.t - stopped < TUNING.straggler:
                return []
            if len(dice) < count and self.t - max(stopped, self._rolling) < TUNING.straggler:
                return []
        pushed = origin is Doubt.SAME_AGAIN and len(dice) < count and all(self.match(one)[1] < 0.5 for one in dice)
        if pushed or (origin is Doubt.SAME_AGAIN and not any(map(_of_the_kind, dice))):
            move(ready, TrackEvent.COUNT)  # moved or not, these are no throw
            return []
        doubt = Doubt.TOO_MANY if len(dice) > count > 0 else origin
        if len(dice) < count:
            touched = [one for one in self.having(TrackState.ARRIVING) if one.trace.in_sight and not one.trace.free]
            ways = (([one for one in touched if one not in dice], Doubt.HELD), (slid, Doubt.UNMOVED))
            more, doubt = next((way for way in ways if len(dice) + len(way[0]) == count), ([], Doubt.TOO_FEW))
            dice = dice + more
        return [self._report(dice, ready, doubt, doubts)]

    def _tossed(self, dice: list[Track], slid: list[Track], stopped: float) -> bool:
        """When a die leaps from its place with no hand on it, any that slid at the time were tossed with it."""
        leapt = (one.trace for one in self.having(TrackState.COUNTED) if not (one.trace.in_sight or one.trace.covered))
        return (
            any(trace.seen > stopped - TUNING.straggler for trace in leapt)
            and all(one.trace.entrance.landed for one in dice)
            and all(one.trace.rest >= TUNING.die_rest and one.trace.read >= one.trace.moved for one in slid)
        )

    def _report(
        self, dice: list[Track], ready: list[Track], doubt: Doubt | None, doubts: dict[Track, Doubt | None]
    ) -> Reading:
        """`doubt` is about the throw as a whole. It is told in preference to a single die's."""
        dice = sorted(dice, key=lambda track: track.trace.detection.x)
        # When there are too many, a game may take the dice singly, so each carries the doubt of its own origin.
        found = [_judged(track.trace, doubts.get(track) if doubt is Doubt.TOO_MANY else None) for track in dice]
        values = tuple(one.value for one in found if one.value != "")
        own, strangers = next((one.doubt for one in found if one.doubt), None), not any(map(_of_the_kind, dice))
        self._spoilt = dice if doubt is Doubt.TOO_MANY or own in SPOILING else []
        self._colours.extend(one.trace.entrance.colour for one in dice if not one.trace.detection.doubt)
        if (doubt is Doubt.TOO_FEW and not own) or len(values) < len(dice):
            for track in ready:  # what gave no value at all is news if it comes clear before the players answer
                track.asked = True
                move([track], TrackEvent.PASS if track.trace.detection.value == "" else TrackEvent.TELL)
        else:
            scraps = (track for track in self.having(TrackState.ARRIVING) if track.trace.free and not _plain(track))
            move([*ready, *dice, *scraps], TrackEvent.COUNT)
            self._reported = self.t
        if strangers or not values or not doubt or (own in SPOILING and len(dice) == self.request.count):
            doubt = own
        spoilt = len(values) != self.request.count or strangers or own in SPOILING or doubt in FAULTS
        return Reading(self.request, values, doubt, tuple(found), spoilt)


def _judged(trace: Trace, origin: Doubt | None) -> Detection:
    found = trace.detection
    if not trace.free and found.doubt in (None, Doubt.UNCLEAR):
        return replace(found, doubt=Doubt.HELD)
    if found.size < TUNING.least_die:
        return replace(found, doubt=Doubt.TOO_SMALL)
    rolled_on = None if trace.in_sight or trace.covered else Doubt.UNCLEAR
    return replace(found, doubt=found.doubt or origin or rolled_on)
