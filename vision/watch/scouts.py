"""Spends the networks' time: where something has stopped, and on pieces that are not yet sure."""

import math
from abc import ABC, abstractmethod
from collections import deque
from dataclasses import replace
from statistics import median

import numpy as np

from vision.detect.finder import Spot
from vision.detect.reader import Reader
from vision.labels import Array
from vision.reading import Detection, Doubt
from vision.track.cards import CARD
from vision.track.cards import REST as CARD_REST
from vision.track.evidence import Sight
from vision.track.throws import REST as DIE_REST
from vision.track.tracker import PLAIN, SAME_PLACE, Track, Tracker
from vision.watch.boxes import Box
from vision.watch.changes import Changes
from vision.watch.follower import Follower
from vision.watch.outlines import Outline, outline
from vision.watch.pictures import RECENT, History, Picture
from vision.watch.places import Disc

UNLIKE = 2.0  # a doubtful thing so many times larger or smaller than the pieces that were read is none
BLINDLY = 0.18  # seconds between searches of the whole picture while changes cannot be told
AGAIN = 0.35  # seconds between searches for a missing piece
OVERHEAD, SMALL = 12, 30  # in squares: what any search costs, and one that a large one must not hold up
LONGEST_WAIT = 0.2  # seconds for which a search is put off, whatever has been spent
AGES = (0.8, 2.5)  # seconds back to the pictures against which a new outline is sought
SAVINGS = 0.5  # seconds' worth of searching that may be spent at once
_CORNERS = np.array([(-0.7, -0.7), (0.7, 0.7)])  # of the square in which an outline is sought


def _moved(found: Detection, dx: float, dy: float) -> Detection:
    face = found.face and (found.face[0] + dx, found.face[1] + dy, found.face[2])
    return replace(found, x=found.x + dx, y=found.y + dy, face=face)


def _part(picture: Picture, box: Box) -> tuple[Array, float, float]:
    """A part of the frame, and where on the table its corner is."""
    rows, columns = box.slices()
    return picture.frame[rows, columns], columns.start - picture.origin[0], rows.start - picture.origin[1]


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


class Scout(ABC):
    ALLOWANCE: float  # squares of a piece's size that may be searched in a second
    USUAL: float  # a piece's size as a share of the picture's length, until one has been read
    BOLD = False  # its pieces stand out from any table
    MARGIN: float  # sizes of table that a search needs around a change

    def __init__(self, reader: Reader, kind: str, tracker: Tracker, follower: Follower, history: History) -> None:
        self.kind, self._reader, self._tracker, self._follower, self._history = kind, reader, tracker, follower, history
        self._sizes: deque[float] = deque(maxlen=7)
        self._credit, self._t = self.ALLOWANCE * SAVINGS, 0.0
        self._searched = -math.inf
        self._read: set[Track] = set()  # in this frame

    @property
    def _now(self) -> Picture:
        return self._history.pictures[-1]

    @property
    def _span(self) -> float:
        return median(self._sizes) if self._sizes else self.USUAL * max(self._now.frame.shape)

    def take_stock(self) -> None:
        for found in self._everything(self._now):
            self._note(self._follower.add(found, [], stock=True), found)

    def look(self, changes: Changes) -> None:
        now, span = self._now, self._span
        self._credit = max(self._credit, -self.ALLOWANCE * LONGEST_WAIT)
        self._credit = min(self._credit + (now.t - self._t) * self.ALLOWANCE, self.ALLOWANCE * SAVINGS)
        self._t, self._read = now.t, set()
        boxes = _joined([box.grown(self.MARGIN * span) for box in changes.stopped(self.BOLD)], OVERHEAD * span**2)
        if changes.blind and now.t - self._searched > BLINDLY:
            self._searched, boxes = now.t, [Box(0, 0, *now.frame.shape[1::-1]).grown(span)]
        for box in sorted(boxes, key=lambda box: -box.area):
            cost = _part(now, box)[0][..., 0].size / span**2 + OVERHEAD
            if self._credit > 0 or cost < SMALL < self._credit + self.ALLOWANCE * SAVINGS / 4:
                self._credit -= cost
                changes.examined(box.grown(-self.MARGIN * span / 2), but=self._search(box, span, changes))
        for box in changes.settled():
            self._account_for(box, changes)
        for track in [track for track in self._tracker.tracks if track.wants_look and track not in self._read]:
            thorough = not track.counted and track.misses == (0 if track.looks[-1].doubt else 1)
            if found := self._read_at(now, track.x, track.y, track.size, thorough):
                self._note(self._follower.add(found, []), found)
            if track not in self._read and track.in_sight:
                self._tracker.miss(track)

    def look_again(self, changes: Changes) -> None:
        """Now and then searches the whole picture, changed or not, for a piece that was too faint to notice."""
        newest = max(track.found for track in self._tracker.tracks)
        if self._now.t - max(newest, self._searched) > AGAIN:
            self._searched = self._now.t
            self._search(Box(0, 0, *self._now.frame.shape[1::-1]), self._span, changes, anywhere=True)

    def _note(self, track: Track, found: Detection) -> None:
        self._read.add(track)
        if found.doubt in (None, Doubt.WRONG_KIND) and found.presence > PLAIN and track.free:
            self._sizes.append(found.size)

    def _box(self, x: float, y: float, reach: float) -> Box:
        return Box.about(x + self._now.origin[0], y + self._now.origin[1], reach)

    def _admit(self, found: Detection, beside: list[Disc]) -> None:
        """A new piece is read in the frame before too, so that it need not wait for the next."""
        if found.doubt and self._sizes and not 1 / UNLIKE < found.size / self._span < UNLIKE:
            return
        track = self._follower.add(found, beside)
        self._note(track, found)
        if len(track.looks) == 1 and not (track.counted or found.doubt) and self._due(track):
            before = self._history.pictures[-2]
            if again := self._read_at(before, found.x, found.y, found.size, thorough=False):
                self._tracker.look(track, again)

    def _account_for(self, box: Box, changes: Changes) -> None:
        """Something of about a piece's size has come and stopped. If no track explains it, it is looked into."""
        x, y = box.middle[0] - self._now.origin[0], box.middle[1] - self._now.origin[1]
        if self._explained(box, x, y):
            return
        for age in AGES:  # it may have lain under a hand for a while
            before = [one for one in self._history.pictures if one.t < self._now.t - age] or self._history.pictures[:1]
            if shape := outline(self._now, before[-1], box):
                self._look_into(shape, box, changes)
                return
        if not all(self._now.shows(x + dx, y + dy) for dx, dy in _CORNERS * box.length):
            self._look_at_edge(box, x, y)

    def _within(self, track: Track, box: Box) -> bool:
        x, y = self._now.origin + (track.x, track.y)
        return bool(box.left <= x <= box.right and box.top <= y <= box.bottom)

    @abstractmethod
    def _everything(self, picture: Picture) -> list[Detection]: ...

    @abstractmethod
    def _search(self, box: Box, span: float, changes: Changes, anywhere: bool = False) -> list[Box]:
        """Admits the new pieces in a box, and returns where there are some that have not stopped."""

    @abstractmethod
    def _read_at(self, picture: Picture, x: float, y: float, size: float, thorough: bool) -> Detection | None: ...

    @abstractmethod
    def _due(self, track: Track) -> bool:
        """Whether a second reading would get a piece reported now."""

    @abstractmethod
    def _explained(self, box: Box, x: float, y: float) -> bool: ...

    @abstractmethod
    def _look_into(self, shape: Outline, box: Box, changes: Changes) -> None: ...

    def _look_at_edge(self, box: Box, x: float, y: float) -> None:
        """What is partly out of view has no outline to go by."""
        return

    def rolling(self, changes: Changes) -> bool:
        return False


class DiceScout(Scout):
    ALLOWANCE, USUAL, MARGIN = 600, 1 / 14, 0.9
    FIRM = 0.45  # the finder's heat for what is likely a die
    RUN = 3.0  # widths from which a die is seen on its way to the edge

    def _spots(self, picture: Picture, box: Box, span: float | None) -> list[Spot]:
        part, left, top = _part(picture, box)
        spots = self._reader.find_dice(part, span) if part.size else []
        return [replace(spot, x=spot.x + left, y=spot.y + top) for spot in spots]

    def _everything(self, picture: Picture) -> list[Detection]:
        spots = self._spots(picture, Box(0, 0, *picture.frame.shape[1::-1]), None)
        return [found for spot in spots if (found := self._read_spot(picture, spot))]

    def _read_spot(self, picture: Picture, spot: Spot) -> Detection | None:
        dx, dy = picture.origin.tolist()
        found = self._reader.read_die(picture.frame, replace(spot, x=spot.x + dx, y=spot.y + dy), self.kind)
        if not found:
            return None
        # A die whose middle is out of view is followed by the part that shows.
        inset = np.minimum(found.size / 8, np.array(picture.frame.shape[1::-1]) / 2)
        x, y = np.clip((found.x, found.y), inset, picture.frame.shape[1::-1] - inset).tolist()
        return _moved(found, x - found.x - dx, y - found.y - dy)

    def _read_at(self, picture: Picture, x: float, y: float, size: float, thorough: bool) -> Detection | None:
        """Two dice cannot overlap, so a look that strays onto another has found nothing here: perhaps its shadow."""
        # At the edge the reader takes a hot spot on trust, so there a look must not vouch for itself.
        heat = 1 if all(picture.shows(x + dx, y + dy) for dx, dy in _CORNERS * size) else self.FIRM
        found, own = self._read_spot(picture, Spot(x, y, size, 0, heat)), self._tracker.at(x, y)
        others = (track for track in self._tracker.tracks if track.in_sight and track.counted and track is not own)
        return None if found and any(track.widths_from(found) < 0.5 for track in others) else found

    def _search(self, box: Box, span: float, changes: Changes, anywhere: bool = False) -> list[Box]:
        spots, restless = self._spots(self._now, box, span), []
        for spot in spots:
            place = self._box(spot.x, spot.y, spot.size / 2)
            if self._tracker.at(spot.x, spot.y, 0.5) or not (
                anywhere or spot.heat > self.FIRM or changes.is_news(place)
            ):
                continue
            if not self._follower.resting(spot.x, spot.y, spot.size):
                restless += [place] * (spot.heat > self.FIRM)
            elif (found := self._read_spot(self._now, spot)) and not self._tracker.at(found.x, found.y, 0.5):
                beside = [(s.x, s.y, s.size) for s in spots if s.heat > self.FIRM and s.distance(spot) > spot.size / 2]
                self._admit(found, beside)
        return restless

    def _due(self, track: Track) -> bool:
        return track.free and track.rest >= DIE_REST

    def rolling(self, changes: Changes) -> bool:
        span = self._span
        boxes = [box.grown(self.MARGIN * span) for box in changes.astir() if 0.4 * span < box.length < 3 * span]
        return any(
            spot.heat > self.FIRM and not self._tracker.at(spot.x, spot.y, 0.5) and 0.7 < spot.size / span < 1.5
            for box in _joined(boxes, OVERHEAD * span**2)[:3]
            for spot in self._spots(self._now, box, span)
            if changes.is_moving(self._box(spot.x, spot.y, spot.size / 2))
        )

    def _explained(self, box: Box, x: float, y: float) -> bool:
        near = box.grown(self._span / 4)
        return any(track.sight is not Sight.BARE and self._within(track, near) for track in self._tracker.tracks)

    def _look_into(self, shape: Outline, box: Box, changes: Changes) -> None:
        if shape.width < 0.55 * shape.length or not self._follower.resting(shape.x, shape.y, shape.length, unread=True):
            return
        size = shape.length * 1.15
        spots = self._spots(self._now, box.grown(size / 2), size) or [Spot(shape.x, shape.y, size, 0, 0.45)]
        found = [one for spot in spots[:2] if (one := self._read_spot(self._now, spot))]
        for one in found:
            if not self._tracker.at(one.x, one.y, 0.5):
                self._admit(one, [])
        leeway = 1.5 if self._sizes else 2.5
        if not found and not shape.round and 1 / leeway < size / self._span < leeway:
            self._admit(Detection("", shape.x, shape.y, size, 0.0, Doubt.UNREAD, presence=0.0), [])

    def _look_at_edge(self, box: Box, x: float, y: float) -> None:
        """Half a die looks much like a fingertip, but a die was seen to roll there."""
        span, now = self._span, self._now
        if not 0.5 * span < box.length < 2.5 * span or self._follower.arms.reach(now, x, y, span):
            return
        recent = [one for one in self._history.pictures[:-2] if one.t > now.t - RECENT]
        if any(self._rolled(one, x, y, span) for one in recent[::-2]):
            self._admit(Detection("", x, y, span, 0.0, Doubt.CUT_OFF, presence=0.0), [])

    def _rolled(self, picture: Picture, x: float, y: float, span: float) -> bool:
        """Whether an earlier picture has a die on its way to a place."""
        rows, columns = Box.about(x + picture.origin[0], y + picture.origin[1], self.RUN * span).slices(picture.zoom)
        corner = np.array([columns.start, rows.start]) / picture.zoom - picture.origin
        spots = self._reader.find_dice(picture.thumb[rows, columns], span * picture.zoom)
        places = [corner + np.array([spot.x, spot.y]) / picture.zoom for spot in spots if spot.heat > self.FIRM]
        return any(
            not any(math.dist(place, (track.x, track.y)) < span / 2 for track in self._tracker.tracks)
            and not self._follower.arms.reach(picture, place[0], place[1], span)
            for place in places
        )


class CardScout(Scout):
    ALLOWANCE, USUAL, MARGIN = 1400, 1 / 26, 1.2
    BOLD, GIANT = True, 1 / 16
    AN_INDEX = 50  # what reading one costs, in squares

    def _cards(self, picture: Picture, box: Box, span: float | None) -> list[Detection]:
        part, left, top = _part(picture, box)
        if span:  # a giant index fills its card, which would be too small to find at the usual scale
            span = max(span / 2, min(span, self.GIANT * max(picture.frame.shape)))
        known = [_moved(track.detection, -left, -top) for track in self._tracker.tracks if self._known(track)]
        cards = self._reader.read_cards(part, span, known) if part.size else []
        self._credit -= self.AN_INDEX * len(cards)
        return [_moved(found, left, top) for found in cards]

    def _known(self, track: Track) -> bool:
        return track.counted and track.clear and not track.wants_look and self._follower.intact(track)

    def _everything(self, picture: Picture) -> list[Detection]:
        return self._cards(picture, Box(0, 0, *picture.frame.shape[1::-1]), None)

    def _read_at(self, picture: Picture, x: float, y: float, size: float, thorough: bool) -> Detection | None:
        """A thorough look takes in the whole card, whose other end may settle a doubt."""
        box = Box.about(x + picture.origin[0], y + picture.origin[1], size * (CARD if thorough else 1.3))
        near = [
            one for one in self._cards(picture, box, size) if abs(complex(one.x - x, one.y - y)) < SAME_PLACE * size
        ]
        return max(near, key=lambda one: one.confidence, default=None)

    def _search(self, box: Box, span: float, changes: Changes, anywhere: bool = False) -> list[Box]:
        restless = []
        for found in self._cards(self._now, box, span):
            place = self._box(found.x, found.y, found.size / 2)
            # On a busy cloth a change can be missed. A sure card with no track is news for all that.
            stranger = not found.doubt and all(track.detection.value != found.value for track in self._tracker.tracks)
            if not (anywhere or stranger or changes.is_news(place)):
                continue
            known = self._tracker.at(found.x, found.y)
            if known and known.clear and (found.doubt or found.value == known.detection.value):
                continue
            if known or not found.doubt or self._follower.resting(found.x, found.y, found.size, not found.value):
                self._admit(found, [])
            else:
                restless.append(place)
        return restless

    def _due(self, track: Track) -> bool:
        return track.rest >= CARD_REST

    def _explained(self, box: Box, x: float, y: float) -> bool:
        recent = self._now.t - 2.0
        return box.length < 2.5 * self._span or any(
            track.in_sight and track.still_since > recent and self._within(track, box) for track in self._tracker.tracks
        )

    def _look_into(self, shape: Outline, box: Box, changes: Changes) -> None:
        known = len(self._tracker.tracks)
        self._search(box.grown(shape.length / 5), shape.length / CARD, changes, anywhere=True)
        if len(self._tracker.tracks) == known and shape.oblong and shape.pale:
            face = (shape.x, shape.y, shape.length)
            self._admit(
                Detection(
                    "", shape.x, shape.y, shape.length / CARD, 0, Doubt.UNREAD, shape.turn, presence=0.0, face=face
                ),
                [],
            )
