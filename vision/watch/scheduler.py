"""Spends the networks' time: where something has stopped, and on pieces that are not yet sure."""

import math
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import replace
from statistics import median

import numpy as np

from vision.detect.finder import Spot
from vision.detect.oblongs import Oblong
from vision.detect.reader import Reader, Wanted
from vision.reading import Detection, Doubt, Request
from vision.track.cards import length
from vision.track.evidence import Visibility, widths
from vision.track.tuning import TUNING
from vision.watch.boxes import Box
from vision.watch.follower import Follower
from vision.watch.outlines import Outline, outline
from vision.watch.pictures import RECENT, Snapshot
from vision.watch.surround import Disc
from vision.watch.targets import STEADY, Target, shifted_by
from vision.watch.templates import Template

UNLIKE = 2.0  # a doubtful thing so many times larger or smaller than the pieces that were read is none
BLINDLY = 0.18  # seconds between searches of the whole picture while changes cannot be told
AGAIN = 0.35  # seconds between searches for a missing piece
OVERHEAD, SMALL = 12, 30  # in squares: what any search costs, and one that a large one must not hold up
LONGEST_WAIT = 0.2  # seconds for which a search is put off, whatever has been spent
AGES = (0.8, 2.5)  # seconds back to the pictures against which a new outline is sought
SAVINGS = 0.5  # seconds' worth of searching that may be spent at once


def _joined(boxes: list[Box], overhead: float) -> list[Box]:
    """Boxes are searched together when that costs less."""
    joined: list[Box] = []
    for box in sorted(boxes, key=lambda box: -box.area):
        for place, other in enumerate(joined):
            if (box | other).area < box.area + other.area + overhead:
                joined[place] = box | other
                break
        else:
            joined.append(box)
    return joined if len(joined) == len(boxes) else _joined(joined, overhead)


class Scheduler(ABC):
    ALLOWANCE: float  # squares of a piece's size that may be searched in a second
    USUAL: float  # a piece's size as a share of the picture's length, until one has been read
    MARGIN: float  # sizes of table that a search needs around a change
    FIRM: float  # the finder's heat for what is likely a piece
    REST: float  # seconds after which a piece may be reported

    def __init__(self, reader: Reader, request: Request, follower: Follower) -> None:
        self.request, self._reader, self._follower = request, reader, follower
        self._history, self._changes, self._now = follower.history, follower.changes, follower.history.now
        self._sizes: deque[float] = deque(maxlen=7)
        self._refused: deque[Template] = deque(maxlen=12)
        self._credit, self._searched = self.ALLOWANCE * SAVINGS, -math.inf
        for found in self._everything():
            self._add(found, [])

    @property
    def _span(self) -> float:
        return median(self._sizes) if self._sizes else self.USUAL * max(self._now.frame.shape)

    @property
    def short(self) -> bool:
        """Whether some pieces have only just come, and the request is for more."""
        plain = (one for one in self._follower.lying if one.at.presence > TUNING.plain and not one.trace.entrance.old)
        new = (one for one in plain if self._now.t - one.trace.entrance.found < TUNING.straggler)
        pieces = {one if self._follower.loose else one.at.value for one in new}
        return 0 < len(pieces) < self.request.count - len(self.request.holding)

    def look(self) -> None:
        now, span, changes = self._history.now, self._span, self._changes
        earned = max(self._credit, -self.ALLOWANCE * LONGEST_WAIT) + (now.t - self._now.t) * self.ALLOWANCE
        self._credit, self._now = min(earned, self.ALLOWANCE * SAVINGS), now
        stopped = changes.stopped(bold=not self._follower.loose)
        boxes = _joined([box.grown(self.MARGIN * span) for box in stopped], OVERHEAD * span**2)
        if changes.blind and now.t - self._searched > BLINDLY:
            self._searched, boxes = now.t, [now.whole.grown(span)]
        for box in sorted(boxes, key=lambda box: -box.area):
            cost = now.part(box)[0][..., 0].size / span**2 + OVERHEAD
            if self._credit > 0 or cost < SMALL < self._credit + self.ALLOWANCE * SAVINGS / 4:
                self._credit -= cost
                changes.examined(box.grown(-self.MARGIN * span / 2), but=self._search(box, span, changes.blind))
        for box in changes.settled():
            self._account_for(box)
        for target in self._follower.lying:
            if target.wants_look:
                self._look_again(target)
        if self.short and now.t - max(self._searched, self._follower.targets[-1].trace.entrance.found) > AGAIN:
            self._searched = now.t  # the missing piece may have been too faint to notice
            self._search(now.whole, span, anywhere=True)

    def _look_again(self, target: Target) -> None:
        thorough = not target.trace.clear and target.misses == (0 if target.looks[-1].doubt else 1)
        if not target.trace.clear and target.confirmed_by(target.latest):
            target.look(replace(target.looks[-1], x=target.at.x, y=target.at.y), self._now.t)
        elif found := self._read_at(self._now, replace(target.at, size=target.looks[-1].size), thorough):
            self._add(found, [])
        if target.trace.read < self._now.t and target.trace.in_sight:
            target.miss()

    def _add(self, found: Detection, beside: list[Disc]) -> Target:
        target = self._follower.add(found, beside)
        if found.doubt in (None, Doubt.WRONG_KIND) and found.presence > TUNING.plain and target.trace.free:
            self._sizes.append(found.size)
        return target

    def _admit(self, found: Detection, beside: list[Disc]) -> Target | None:
        """A piece that lacks only a second reading is read in the frame before too, so that it need not wait."""
        if found.doubt and self._sizes and not 1 / UNLIKE < found.size / self._span < UNLIKE:
            return None
        target = self._add(found, beside)
        trace = target.trace
        due = trace.free and trace.rest >= self.REST
        if due and len(target.looks) == 1 and not (trace.clear or found.doubt):
            before = self._history.pictures[-2]
            alike = target.confirmed_by(target.template.score_in(before))
            if again := found if alike else self._read_at(before, found, thorough=False):
                target.look(again, self._now.t)
        return target

    def _outline(self, box: Box) -> Outline | None:
        """Of what has come to a box. It may have lain under a hand for a while."""
        return next(filter(None, (outline(self._now, self._history.ago(age), box) for age in AGES)), None)

    @abstractmethod
    def _everything(self) -> list[Detection]: ...

    @abstractmethod
    def _search(self, box: Box, span: float, anywhere: bool) -> list[Box]:
        """Admits the new pieces in a box, and returns where there are some that have not stopped."""

    @abstractmethod
    def _read_at(self, picture: Snapshot, piece: Detection, thorough: bool) -> Detection | None: ...

    @abstractmethod
    def _account_for(self, box: Box) -> None:
        """Something has come and stopped. If it is of a piece's size and no trace explains it, it is looked into."""

    def rolling(self) -> bool:
        """Whether a die is on the move."""
        return False


class DiceScheduler(Scheduler):
    ALLOWANCE, USUAL, MARGIN, FIRM, REST = 500, 1 / 14, 0.9, 0.45, TUNING.die_rest
    RUN = 3.0  # widths from which a die is seen on its way to the edge

    def _spots(self, box: Box, span: float | None) -> list[Spot]:
        part, left, top = self._now.part(box)
        spots = self._reader.find_dice(part, span, bordered=bool(span)) if part.size else []
        return [replace(spot, x=spot.x + left, y=spot.y + top) for spot in spots]

    def _everything(self) -> list[Detection]:
        return [found for spot in self._spots(self._now.whole, None) if (found := self._read_spot(self._now, spot))]

    def _read_spot(self, picture: Snapshot, spot: Spot) -> Detection | None:
        dx, dy = picture.origin.tolist()
        found = self._reader.read_die(picture.frame, replace(spot, x=spot.x + dx, y=spot.y + dy), self.request.kind)
        if not found:
            return None
        # A die whose middle is out of view is followed by the part that shows.
        inset = np.minimum(found.size / 8, np.array(picture.frame.shape[1::-1]) / 2)
        x, y = np.clip((found.x, found.y), inset, picture.frame.shape[1::-1] - inset).tolist()
        return shifted_by(found, x - found.x - dx, y - found.y - dy)

    def _at_edge(self, x: float, y: float, size: float) -> bool:
        return not all(self._now.shows(x + side * size, y + side * size) for side in (-0.7, 0.7))

    def _read_at(self, picture: Snapshot, piece: Detection, thorough: bool) -> Detection | None:
        """Two dice cannot overlap, so a look that strays onto another has found nothing here: perhaps its shadow."""
        # At the edge the reader takes a hot spot on trust, so there a look must not vouch for itself.
        heat = self.FIRM if self._at_edge(piece.x, piece.y, piece.size) else 1
        found = self._read_spot(picture, Spot(piece.x, piece.y, piece.size, 0, heat))
        there = found and self._follower.at(found.x, found.y, 0.5)
        return None if there and there is not self._follower.at(piece.x, piece.y) else found

    def _search(self, box: Box, span: float, anywhere: bool) -> list[Box]:
        follower, spots, restless = self._follower, self._spots(box, span), []
        for rank, spot in enumerate(spots):
            place, firm = self._now.box(spot.x, spot.y, spot.size / 2), spot.heat > self.FIRM
            likely = (anywhere or firm) and rank < self.request.count + TUNING.most_lying
            if follower.at(spot.x, spot.y, 0.5) or not (likely or self._changes.is_news(place)):
                continue
            if not follower.resting(spot.x, spot.y, spot.size):
                restless += [place] * firm
            elif firm or not follower.arms.reach(self._now, spot.x, spot.y, spot.size):  # or else it is a knuckle
                beside = (one for one in spots if one.heat > self.FIRM and one.distance(spot) > spot.size / 2)
                self._try(spot, [(one.x, one.y, one.size) for one in beside])
        return restless

    def _try(self, spot: Spot, beside: list[Disc]) -> None:
        """What proves to be no die is not read again while it looks the same."""
        near = (one for one in self._refused if math.hypot(one.x - spot.x, one.y - spot.y) < one.size / 2)
        if any(one.score_in(self._now) > STEADY for one in near):
            return
        found = self._read_spot(self._now, spot)
        if not found or not (self._follower.at(found.x, found.y, 0.5) or self._admit(found, beside)):
            self._refused.append(self._follower.template(spot.x, spot.y, spot.size))

    def rolling(self) -> bool:
        span = self._span
        boxes = [box.grown(self.MARGIN * span) for box in self._changes.astir() if 0.4 * span < box.length < 3 * span]
        return any(
            spot.heat > self.FIRM and not self._follower.at(spot.x, spot.y, 0.5) and 0.7 < spot.size / span < 1.5
            for box in _joined(boxes, OVERHEAD * span**2)[:3]
            for spot in self._spots(box, span)
            if self._changes.is_moving(self._now.box(spot.x, spot.y, spot.size / 2))
        )

    def _account_for(self, box: Box) -> None:
        span, leeway, (x, y) = self._span, 1.5 if self._sizes else 2.5, box.middle - self._now.origin
        there = (one for one in self._follower.targets if one.trace.visibility is not Visibility.BARE)
        at_edge, explained = self._at_edge(x, y, box.length), (self._now.box(o.at.x, o.at.y, span / 4) for o in there)
        if (at_edge and box.length > 2.5 * span) or any(map(box.overlaps, explained)):
            return
        if not (shape := self._outline(box)):
            if at_edge and box.length > 0.5 * span and self._rolled_to(x, y):
                self._admit(Detection("", x, y, span, 0.0, Doubt.CUT_OFF, presence=0.0), [])
        elif shape.width > 0.55 * shape.length and self._follower.resting(shape.x, shape.y, shape.length, unread=True):
            size = shape.length * 1.15
            for spot in self._spots(box.grown(size), size)[:2] or [Spot(shape.x, shape.y, size, 0, self.FIRM)]:
                self._try(spot, [])
            if not (shape.round or self._follower.at(shape.x, shape.y, 1)) and 1 / leeway < size / span < leeway:
                self._admit(Detection("", shape.x, shape.y, size, 0.0, Doubt.UNREAD, presence=0.0), [])

    def _rolled_to(self, x: float, y: float) -> bool:
        """Half a die looks much like a fingertip, but a die was seen on its way there."""
        span, arms = self._span, self._follower.arms
        seen, was = (one.cut_thumb(x, y, span, 12).std((0, 1)).sum() for one in (self._now, self._history.ago(AGES[1])))
        if seen <= was or not self._follower.resting(x, y, span, unread=True) or arms.reach(self._now, x, y, span):
            return False
        for picture in [one for one in self._history.pictures[:-2] if one.t > self._now.t - RECENT][::-2]:
            part, left, top = picture.part(picture.box(x, y, self.RUN * span), thumb=True)
            for spot in self._reader.find_dice(part, span * picture.zoom) if part.size else ():
                at = left + spot.x / picture.zoom, top + spot.y / picture.zoom
                known = any(math.dist(at, (one.at.x, one.at.y)) < span / 2 for one in self._follower.targets)
                if spot.heat > self.FIRM and not known and not arms.reach(picture, *at, span):
                    return True
        return False


class CardScheduler(Scheduler):
    ALLOWANCE, USUAL, MARGIN, FIRM, REST = 1200, 1 / 26, 1.2, 0.5, TUNING.card_rest
    LEAST, GIANT = 16, 1 / 16  # the indices that are sought: in pixels, and as a share of the picture's length
    AN_INDEX = 50  # what reading one costs, in squares
    INTACT = 0.93  # a correlation at which an index need not be read again

    def _cards(
        self, picture: Snapshot, box: Box, span: float | None, wanted: Wanted, thorough: bool = False
    ) -> list[Detection]:
        part, left, top = picture.part(box)
        if span:  # a giant index fills its card, which would be too small to find at the usual scale
            span = max(span / 2, min(span, self.GIANT * max(picture.frame.shape)), self.LEAST)
        intact = (one for one in self._follower.lying if one.latest > self.INTACT and not one.trace.astray)
        known = [one.at for one in intact if one.trace.clear and not (one.wants_look or one.at.whole)]
        near = [shifted_by(one, -left, -top) for one in known if box.overlaps(picture.box(one.x, one.y, length(one)))]

        def placed(spot: Spot, is_face: bool) -> bool:
            unread = is_face or not any(math.hypot(spot.x - one.x, spot.y - one.y) < 0.3 * one.size for one in near)
            if isinstance(spot, Oblong) and (spot.under or spot.size < UNLIKE * (span or self._span)):
                return False  # a card that was read before the next was laid on it, or something far smaller
            return unread and wanted(replace(spot, x=spot.x + left, y=spot.y + top), is_face)

        cards = self._reader.read_cards(part, span, near, placed, thorough) if part.size else []
        self._credit -= self.AN_INDEX * len(cards)
        return [shifted_by(found, left, top) for found in cards]

    def _everything(self) -> list[Detection]:
        return self._cards(self._now, self._now.whole, None, lambda spot, is_face: True)

    def _read_at(self, picture: Snapshot, piece: Detection, thorough: bool) -> Detection | None:
        """A thorough look takes in the whole card, whose other end may settle a doubt."""

        def wanted(spot: Spot, is_face: bool) -> bool:
            there = math.hypot(spot.x - piece.x, spot.y - piece.y) < piece.size
            return there or (thorough and not is_face and math.cos(spot.turn - piece.turn) < -0.8)

        box = picture.box(piece.x, piece.y, piece.size * (TUNING.card_length if thorough or piece.whole else 1.3))
        found = self._cards(picture, box, piece.size, wanted, piece.whole and not self._reader.by_faces)
        near = [one for one in found if widths(piece, one) < (1 if one.whole else TUNING.same_place)]
        return max(near, key=lambda one: one.confidence, default=None)

    def _search(self, box: Box, span: float, anywhere: bool, thorough: bool = False) -> list[Box]:
        follower, restless = self._follower, []

        def wanted(spot: Spot, is_face: bool) -> bool:
            """On a busy cloth a change can be missed, so a likely index is read even if it is no news."""
            size, firm = spot.size / TUNING.card_length if is_face else spot.size, spot.heat > self.FIRM
            # The middle of an old two or four is bare, so its edges are the news.
            place = self._now.box(spot.x, spot.y, (spot.size if isinstance(spot, Oblong) else size) / 2)
            if not (anywhere or self._changes.is_news(place) or (firm and not is_face)):
                return False
            if is_face and (known := follower.at(spot.x, spot.y)) and known.at.whole and known.latest > self.INTACT:
                return False
            resting = follower.resting(spot.x, spot.y, size, is_face)
            restless.extend([place] * (firm and not resting))
            return resting

        if self._reader.by_faces:  # what changed may be only the last corner that a hand has left
            box = box.grown((TUNING.card_length - 2 * self.MARGIN) * span)
        thorough = thorough or not (self._reader.by_faces or self._reader.indexed)  # the deck is not yet known
        for found in self._cards(self._now, box, span, wanted, thorough):
            stranger = not found.doubt and all(one.at.value != found.value for one in follower.targets)
            if (
                anywhere
                or stranger
                or found.whole
                or self._changes.is_news(self._now.box(found.x, found.y, found.size / 2))
            ):
                known = follower.at(found.x, found.y)
                if not (known and known.trace.clear and (found.doubt or found.value == known.at.value)):
                    self._admit(found, [])
        return restless

    def _account_for(self, box: Box) -> None:
        if box.length < 2.5 * self._span:
            return
        if self._reader.by_faces:  # a whole face cannot be read until the hand has left it
            self._search(box, self._span, anywhere=True)
            self._hidden_by_nothing(box)
        lately = (one.at for one in self._follower.lying if one.trace.still_since > self._now.t - 2)
        if any(box.overlaps(self._now.box(one.x, one.y, 0)) for one in lately) or not (shape := self._outline(box)):
            return
        known, size = len(self._follower.targets), shape.length / TUNING.card_length
        self._search(box.grown(size), size, anywhere=True, thorough=True)
        if len(self._follower.targets) == known and shape.oblong and shape.pale:
            face = (shape.x, shape.y, shape.length)
            self._admit(Detection("", shape.x, shape.y, size, 0, Doubt.UNREAD, shape.turn, presence=0.0, face=face), [])

    def _hidden_by_nothing(self, box: Box) -> None:
        """The last face that was read is out of sight, and has not gone. A card that was not found may lie on it."""
        faces = (one for one in self._follower.targets if one.at.whole and one.trace.clear)
        top = max(faces, key=lambda one: one.trace.entrance.since, default=None)
        if top and top.trace.visibility is Visibility.COVERED and box.overlaps(self._now.box(top.at.x, top.at.y, 0)):
            if not self._follower.at(top.at.x, top.at.y):
                self._add(replace(top.at, value="", confidence=0, doubt=Doubt.UNREAD, crop=None, presence=0), [])
