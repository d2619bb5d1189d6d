"""Follows each tracked piece by its pixels, so that the networks need read it only when it stops."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from vision.reading import Detection
from vision.track.evidence import Glimpse, Sight, Sighting
from vision.track.tracker import SAME_PLACE, SHIVER, Track, Tracker
from vision.watch.arms import Arms
from vision.watch.boxes import Box
from vision.watch.changes import Changes
from vision.watch.looks import CLOSE, LIKELY, MATCH, TURN, Look, Match
from vision.watch.pasts import Past
from vision.watch.pictures import History, Picture
from vision.watch.places import Disc, Place

SPEED, FARTHEST = 15.0, 1.8  # widths a second, and widths a frame, up to which a piece that is slid is followed
CHASE = 0.2  # seconds for which a piece is sought beyond its place
INTACT = 0.93  # a correlation at which a piece need not be read again
CHANGED = 0.08  # a fall in correlation that calls for another reading
DIE_PART, INDEX_PART, WHOLE = 0.65, 1.0, 1.2  # how much of a thing's width makes its look


@dataclass
class _Followed:
    look: Look
    place: Place
    turn: float = 0.0
    score: float = 1.0  # when it last changed
    latest: float = 1.0

    def resembles(self, other: Look) -> bool:
        return self.look.resembles(other, self.turn)


class Follower:
    """With `loose`, pieces are dice, which have table all round them unless they are touched."""

    def __init__(self, tracker: Tracker, history: History, changes: Changes, loose: bool) -> None:
        self._tracker, self._history, self._changes, self._loose = tracker, history, changes, loose
        self._followed: dict[int, _Followed] = {}
        self.arms = Arms(history)

    def _others(self, but: Track | None = None) -> list[Disc]:
        return [(t.x, t.y, t.size) for t in self._tracker.tracks if t.in_sight and t is not but and self._loose]

    def follow(self) -> None:
        picture, tracks = self._history.pictures[-1], self._tracker.tracks
        self._followed = {track.number: self._followed[track.number] for track in tracks}
        sought = [track for track in tracks if track.sight is not Sight.BARE and self._stirred(track)]
        matches = {track: self._in_place(track, picture) for track in sought if track.bare_since is None}
        taken = {track: (track.x, track.y) for track in tracks if track.in_sight and matches.get(track, True)}
        glimpses = {}
        for track in sought:
            followed = self._followed[track.number]
            match = matches[track] or self._chased(track, picture) if track in matches else None
            if match and (
                track in taken
                or all(math.dist(at, (match.x, match.y)) > 2 * SAME_PLACE * track.size for at in taken.values())
            ):
                free = track.free or followed.place.free(picture, self._others(track), self._reached(track))
                changed = match.turn != followed.turn or match.score < min(CLOSE, followed.score - CHANGED)
                glimpses[track.number] = Glimpse(
                    Sight.SEEN, match.x, match.y, match.turn != followed.turn, changed, free
                )
                followed.turn, followed.score = match.turn, match.score if changed else followed.score
                followed.latest = match.score
                taken[track] = match.x, match.y
            elif self._loose or not self._changes.is_moving(self._box(track, picture, 1.0)):
                sight = followed.place.without(picture, self._others(track))
                if sight is Sight.BARE and self._loose and self.arms.hide(picture, track.x, track.y, track.size):
                    sight = Sight.SEEMS_BARE
                glimpses[track.number] = Glimpse(sight)
                if sight is not Sight.COVERED and track.sight is not sight and track.bare_since is None:
                    self._changes.unexamined(self._box(track, picture, 0.5))
            else:
                glimpses[track.number] = Glimpse(Sight.COVERED)
        self._tracker.follow(picture.t, glimpses)

    @staticmethod
    def _box(track: Track, picture: Picture, widths: float) -> Box:
        return Box.about(track.x + picture.origin[0], track.y + picture.origin[1], widths * track.size)

    def _reached(self, piece: Track | Detection) -> Callable[[], bool]:
        return partial(self.arms.reach, self._history.pictures[-1], piece.x, piece.y, piece.size)

    def intact(self, track: Track) -> bool:
        """Whether a piece still looks just as it did when it was read."""
        return track.in_sight and not track.astray and self._followed[track.number].latest > INTACT

    def _stirred(self, track: Track) -> bool:
        now = self._history.pictures[-1]
        if track.in_sight:
            return self._changes.stirred(self._box(track, now, 0.5 if track.free else 1.5))
        if track.sight is Sight.SEEMS_BARE and not self._changes.idle:  # an arm may be leaving it
            return True
        return now.t - track.seen < CHASE or self._changes.stirred(self._box(track, now, 1.0))

    def _in_place(self, track: Track, picture: Picture) -> Match | None:
        """A lost piece is also sought where it was last read, in case something else was taken for it since."""
        followed, look = self._followed[track.number], self._followed[track.number].look
        places = [(track.x, track.y, followed.turn)]
        if not track.in_sight and math.dist((look.x, look.y), (track.x, track.y)) > SHIVER * track.size:
            places.append((look.x, look.y, 0))
        reach = self._tracker.shiver + 0.05
        matches = (look.find(picture, x, y, reach, (turn,)) for x, y, turn in places if picture.shows(x, y))
        return next((match for match in matches if match.score > (MATCH if track.in_sight else CLOSE)), None)

    def _chased(self, track: Track, picture: Picture) -> Match | None:
        followed, unseen = self._followed[track.number], picture.t - track.seen
        if not track.in_sight and unseen > CHASE:
            return None
        turns = (followed.turn, followed.turn - TURN, followed.turn + TURN)
        reach = min(FARTHEST, SPEED * unseen) if track.counted or track.clear else 2 * SHIVER
        match = followed.look.find(picture, track.x, track.y, reach, turns)
        found = match.score > LIKELY and picture.shows(match.x, match.y)
        return match if found and followed.look.coloured_like(picture, match) else None

    def _look(self, x: float, y: float, size: float, unread: bool) -> Look:
        part = (WHOLE if unread else DIE_PART) if self._loose else INDEX_PART * (1 + 3 * unread)
        return Look(self._history.pictures[-1], x, y, size, part)

    def resting(self, x: float, y: float, size: float, unread: bool = False) -> bool:
        """Whether a thing lay just so in the frame before."""
        before, now = self._history.pictures[-2:]
        shiver = min(FARTHEST, self._tracker.shiver_in(now.t - before.t))
        match = self._look(x, y, size, unread).find(before, x, y, shiver + 0.1)
        return math.dist((match.x, match.y), (x, y)) <= shiver * size and match.score > MATCH

    def add(self, found: Detection, beside: list[Disc], stock: bool = False) -> Track:
        """Gives the tracker a detection in the newest picture. Whatever is found in taking `stock` was there before."""
        picture, there = self._history.pictures[-1], self._tracker.at(found.x, found.y)
        look, others = self._look(found.x, found.y, found.size, found.value == ""), self._others(there)
        others += beside * self._loose
        place = self._followed[there.number].place if there else None
        if place and math.dist((place.x, place.y), (found.x, found.y)) <= SAME_PLACE * found.size:
            arrival = Sighting(found, place.since, old=place.old)
        else:
            past = Past(self._history.pictures, found.x, found.y, found.size)
            place = Place(past, others, self._loose, self._reached(found))
            arrival = self._arrival(found, past, place)
        lost = (one for one in self._tracker.tracks if (one is there and one.counted) or not one.in_sight)
        resembles = frozenset(one.number for one in lost if self._followed[one.number].resembles(look))
        free = place.free(picture, others, self._reached(found))
        track = self._tracker.add(picture.t, replace(arrival, free=free, old=stock or arrival.old, resembles=resembles))
        if not self._keeps_its_look(track, found):
            track.x, track.y = found.x, found.y
            self._followed[track.number] = _Followed(look, place)
        return track

    def _arrival(self, found: Detection, past: Past, place: Place) -> Sighting:
        # Where a piece lay only just now, this is more likely that piece, part hidden, than one that has landed.
        landed = place.landed and not any(
            track.bare_since is None and track.seen > past.since - CHASE and track.widths_from(found) < 0.5
            for track in self._tracker.tracks
        )
        old = place.old or (found.doubt is not None and not landed and past.familiar())
        lately = (*past.coming[-1:], past.now) if self._loose and not old else ()
        attended = any(self.arms.hide(one, found.x, found.y, found.size) for one in lately)
        return Sighting(found, place.since, landed, old=old, attended=attended, carried=place.carried)

    def _keeps_its_look(self, track: Track, found: Detection) -> bool:
        """A piece keeps the look that it was counted with: a later one may have a shadow's edge across it."""
        if not (known := self._followed.get(track.number)):
            return False
        unmoved = not known.turn and math.dist((known.look.x, known.look.y), (found.x, found.y)) < SHIVER * found.size
        return (track.counted and unmoved) or (found.doubt is not None and track.clear)
