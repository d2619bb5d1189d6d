"""Decides which of the traced indices are newly laid cards, and reports each card once, in the order they came."""

import math
from dataclasses import replace

from vision.reading import Detection, Doubt, Reading, Request
from vision.track.evidence import Evidence, Trace, widths
from vision.track.tracker import Track, Tracker, TrackEvent, TrackState, move
from vision.track.tuning import TUNING


def length(*found: Detection) -> float:
    """Of the card that bears these indices."""
    return max([one.face[2] for one in found if one.face] or [TUNING.card_length * one.size for one in found])


def _near(one: Detection, other: Detection, lengths: float) -> bool:
    return math.hypot(one.x - other.x, one.y - other.y) < lengths * length(one, other)


def _one_card(one: Detection, other: Detection) -> bool:
    """Whether two detections, of which one at least is unclear, are parts or views of a single card."""
    two_ends = one.value and one.value == other.value and not (one.whole and other.whole)
    if widths(one, other) < TUNING.same_place or (two_ends and _near(one, other, 1.3)):
        return True
    if one.whole and other.whole and not TUNING.scrap < one.size / other.size < 1 / TUNING.scrap:
        return _near(one, other, 0.5)
    if abs(math.sin(one.turn - other.turn)) > 0.3:
        return False
    if one.face and other.face:
        return math.dist(one.face[:2], other.face[:2]) < 0.15 * length(one)
    index, part = (one, other) if one.value else (other, one)
    turn, dx, dy = index.turn, part.x - index.x, part.y - index.y
    across, down = dx * math.cos(turn) + dy * math.sin(turn), dy * math.cos(turn) - dx * math.sin(turn)
    facing = not part.value or math.cos(one.turn - other.turn) < 0
    return facing and abs(across) < 1.3 * down and _near(one, other, 1.1 if part.value else 0.6)


def _over(old: Trace, new: Trace, with_another: bool) -> bool:
    """Whether an index lies where one did that has not left, and either looks like it or came with another card."""
    alike = with_another or new.entrance.likeness.get(old.number, 0) > TUNING.alike
    room = TUNING.same_place * (2 if with_another else 0.5)  # the middle of half an index is not that of the whole
    return alike and old.bare_since is None and widths(old.detection, new.detection) < room


def _since(card: list[Track]) -> float:
    return min(track.trace.entrance.since for track in card)


def _best_first(track: Track) -> tuple[bool, bool, float]:
    found = track.trace.detection
    return bool(found.doubt), not found.value, -found.confidence


def _by_card(tracks: list[Track]) -> list[list[Track]]:
    """In the order in which the cards came. The first track of each is its best."""
    cards: list[list[Track]] = []
    for track in sorted(dict.fromkeys(tracks), key=_best_first):
        found = track.trace.detection
        for card in cards:
            others = [one.trace.detection for one in card]
            if any(_one_card(one, found) for one in others) if found.doubt else others[0].value == found.value:
                card.append(track)
                break
        else:
            cards.append([track])
    return sorted(cards, key=_since)


class LaidCards(Tracker):
    def __init__(self, request: Request) -> None:
        super().__init__(request)
        self._kept: dict[Track, float] = {}  # when each hidden index last had a card near it
        self._shown: tuple[object, ...] = ()  # the hand as it was last reported

    def expect(self, request: Request) -> None:
        """A hand that was laid down just before its owner pressed Show still counts."""
        if self.request.count > 1 or (self.request.count == 0 and request.count < 2):
            move(self.tracks, TrackEvent.COUNT)
        self.request, self._shown = request, ()
        if (gone := request.gone) is not None:  # cards from before a shuffle will come again
            lost = (one for one in self.having(TrackState.COUNTED) if not one.trace.in_sight)
            move(
                (one for one in lost if not (one.trace.detection.value in gone or one.asked and gone)), TrackEvent.PASS
            )

    def _decide(self, evidence: Evidence) -> list[Reading]:
        lying = [trace.detection for trace in evidence.traces if trace.in_sight]
        self._kept = {
            old: self.t if any(_near(old.trace.detection, one, 1) for one in lying) else self._kept.get(old, -math.inf)
            for old in self.tracks
            if not old.trace.in_sight and old.trace.bare_since is None
        }
        for new in self.having(TrackState.ARRIVING):
            trace, (old, _) = new.trace, self.match(new)
            fleeting = trace.rest < (TUNING.card_pause if trace.detection.doubt else TUNING.card_rest)
            if fleeting and not trace.in_sight and self.t - trace.seen > TUNING.card_pause:
                move([new], TrackEvent.PASS)
            elif old:  # its other end, or the same index moved or spoilt
                move([new], TrackEvent.PASS if trace.detection.doubt and not old.asked else TrackEvent.COUNT)
                new.asked = old.asked
        fresh = self.having(TrackState.ARRIVING)
        if self.request.count == 1:
            return self._one_by_one(fresh)
        return self._hand(fresh) if self.request.count else []

    def _cost(self, old: Track, new: Track) -> float:
        """A deck has each card once, so a new index is an old card's or it is not."""
        return -math.inf if old.state is TrackState.COUNTED and self._explains(old, new.trace) else math.inf

    def _explains(self, old: Track, new: Trace) -> bool:
        trace, was, now = old.trace, old.trace.detection, new.detection
        unseen = new.entrance.since - max(trace.seen, self._kept.get(old, -math.inf))
        if unseen >= (TUNING.hidden if trace.bare_since is None else TUNING.sliding):
            return False  # it had left the table
        if now.doubt and now.whole and was.whole and self._overlaid(new):
            return False
        if now.doubt:  # one that is fairly plainly another card may lie square on the old one
            another = not was.doubt and now.confidence > TUNING.plain and now.value not in ("", was.value)
            return widths(was, now) < TUNING.same_place if another else _one_card(was, now)
        if not was.doubt:
            return was.value == now.value
        beside = new.entrance.since - trace.entrance.found < TUNING.card_doubt and widths(was, now) > TUNING.same_place
        if not old.asked and (beside or not trace.entrance.old):
            return False  # a scrap of some other card
        if not trace.in_sight and was.value != now.value:
            return now.value in (self.request.gone or ()) and _near(was, now, 1)  # as the players named it
        return _one_card(was, now)

    def _overlaid(self, new: Trace) -> bool:
        """Whether a face is unlike the last that came there, which is now hidden: so it lies square on that one."""
        others = (one.trace for one in self.having(TrackState.COUNTED, TrackState.ARRIVING) if one.trace is not new)
        near = (one for one in others if one.detection.presence and _near(one.detection, new.detection, 1))
        top = max(near, key=lambda one: one.entrance.since, default=new)
        return not top.in_sight and new.entrance.likeness.get(top.number, 1) < TUNING.same_face

    def _judged(self, card: list[Track]) -> Detection:
        """A card known only by an index that lies just where an old one did may be that one, half covered."""
        found, counted = card[0].trace.detection, self.having(TrackState.COUNTED)
        bearing = next((one.trace.detection.bearing for one in card if one.trace.detection.bearing is not None), None)
        if length(*(one.trace.detection for one in card)) < TUNING.least_card:
            return replace(found, doubt=Doubt.TOO_SMALL, bearing=bearing)
        lately = (one.trace for one in counted if abs(one.trace.entrance.since - _since(card)) < TUNING.card_doubt)
        with_another = self.request.count == 1 and any(one.clear and not one.entrance.old for one in lately)
        suspect = all(any(_over(old.trace, new.trace, with_another) for old in counted) for new in card)
        return replace(found, doubt=found.doubt or (Doubt.UNCLEAR if suspect else None), bearing=bearing)

    def _one_by_one(self, fresh: list[Track]) -> list[Reading]:
        """An unclear card is asked about before any that came after it is reported."""
        cards = _by_card([track for track in fresh if track.trace.rest >= TUNING.card_rest])
        last_clear = max((_since(card) for card in cards if card[0].trace.clear), default=-math.inf)
        readings: list[Reading] = []
        came = -math.inf
        for card in cards:
            found, since = self._judged(card), _since(card)
            urgent = found.doubt is Doubt.TOO_SMALL or last_clear > since + TUNING.card_pause
            if found.doubt and not self._due([track.trace for track in card], urgent):
                continue
            move(card, TrackEvent.COUNT)
            for track in card:
                track.asked = bool(found.doubt)
            if readings and since == came and readings[-1].sure and not found.doubt:  # nobody can say which was first
                readings[-1] = self._reading([*readings[-1].detections, found])
            else:
                readings.append(self._reading([found]))
            came = since
        return readings

    def _due(self, card: list[Trace], urgent: bool) -> bool:
        """Whether an unclear card has had its time to come clear."""
        rest, seen, read = (max(times) for times in zip(*((one.rest, one.seen, one.read) for one in card), strict=True))
        if self.t - read < TUNING.card_pause and rest < TUNING.short_hand and not urgent:
            return False  # a finger may be leaving it
        return rest >= (TUNING.card_pause if urgent or self.t - seen > TUNING.card_doubt else TUNING.card_doubt)

    def _hand(self, fresh: list[Track]) -> list[Reading]:
        lying = [track for track in fresh if track.trace.in_sight]
        if not lying:
            return []
        held = [one for one in self.tracks if one.trace.detection.value in self.request.holding]
        others = (one for one in (*held, *fresh) if one.trace.clear and one.trace.bare_since is None)
        reading = self._reading([self._judged(card) for card in _by_card([*lying, *others])])
        complete, shown = len(reading.values) >= self.request.count, (frozenset(reading.values), reading.doubt)
        still = self.t - max(track.trace.still_since for track in lying)
        if shown == self._shown or still < (TUNING.whole_hand if complete else TUNING.short_hand):
            return []
        self._shown = shown
        for track in lying:
            track.asked = not track.trace.clear
        return [reading if complete or reading.doubt else replace(reading, doubt=Doubt.TOO_FEW)]

    def _reading(self, found: list[Detection]) -> Reading:
        found = sorted(found, key=lambda one: one.x)
        values = tuple(dict.fromkeys(one.value for one in found if one.value))
        return Reading(self.request, values, next((one.doubt for one in found if one.doubt), None), tuple(found))
