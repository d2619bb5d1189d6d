"""Follows each piece by its pixels, so that the networks need read it only when it stops."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import count

from vision.reading import Detection
from vision.track.cards import length
from vision.track.evidence import Entrance, Trace, Visibility, same_face, widths
from vision.track.tuning import TUNING
from vision.watch.arms import Arms
from vision.watch.arrival import Approach
from vision.watch.bearings import bearing
from vision.watch.boxes import Box
from vision.watch.changes import Changes
from vision.watch.pictures import History, Snapshot
from vision.watch.surround import Disc, Surround
from vision.watch.targets import Target
from vision.watch.templates import CLOSE, LIKELY, MATCH, TURN, Match, Template

SHIVER, INDEX_SHIVER = 0.15, 0.3  # sizes that a resting die and a resting index may seem to move,
FRAME = 0.1  # in so many seconds or from one frame to the next
SPEED, FARTHEST = 15.0, 1.8  # widths a second, and widths a frame, up to which a piece that is slid is followed
CHASE = 0.2  # seconds for which a piece is sought beyond its place
CHANGED = 0.08  # a fall in correlation that calls for another reading
DIE_PART, INDEX_PART, WHOLE = 0.65, 1.0, 1.2  # how much of a thing's width makes its template,
FACE_PART = 4.0  # and how many indices' worth of a whole face
MEMORY = 3.0  # seconds for which a piece is remembered after its place was bare
LOST_DICE, LOST_INDICES = 12, 40  # the most that are remembered out of sight


class Follower:
    """With `loose`, pieces are dice, which have table all round them unless they are touched."""

    def __init__(self, first: Snapshot, loose: bool) -> None:
        self.history, self.changes, self.loose = History(first), Changes(first), loose
        self._shiver, self._numbers = SHIVER if loose else INDEX_SHIVER, count()
        self.targets: list[Target] = []
        self.arms = Arms(self.history)
        self.watched_from = first.t  # with no break

    @property
    def lying(self) -> list[Target]:
        return [target for target in self.targets if target.trace.in_sight]

    def at(self, x: float, y: float, within: float = TUNING.same_place) -> Target | None:
        """The piece in sight at a place."""
        apart = {one: math.hypot(one.at.x - x, one.at.y - y) / one.at.size for one in self.lying}
        return min((one for one in apart if apart[one] < within), key=apart.__getitem__, default=None)

    def _others(self, but: Target | None) -> list[Disc]:
        return [(one.at.x, one.at.y, one.at.size) for one in self.lying if one is not but and self.loose]

    def _reached(self, piece: Detection) -> Callable[[Snapshot], bool]:
        return partial(self.arms.reach, x=piece.x, y=piece.y, size=piece.size)

    def _box(self, target: Target, sizes: float) -> Box:
        return self.history.now.box(target.at.x, target.at.y, sizes * target.at.size)

    def follow(self, now: Snapshot) -> None:
        """Brings every trace up to a new picture."""
        resting = (one for one in self.lying if one.trace.rest > TUNING.die_doubt)
        self.changes.feed(now, [self._box(one, 0.5) for one in resting])
        self.history.add(now)
        self.watched_from = min(self.watched_from, now.t)
        self._forget(now.t)
        sought = [one for one in self.targets if one.trace.visibility is not Visibility.BARE and self._stirred(one)]
        matches = {one: self._in_place(one, now) for one in sought if one.trace.bare_since is None}
        taken = {one: (one.at.x, one.at.y) for one in self.lying if matches.get(one, True)}
        for target in sought:
            match = (matches[target] or self._chased(target, now)) if target in matches else None
            room = 2 * TUNING.same_place * target.at.size
            if match and (target in taken or all(math.dist(at, (match.x, match.y)) > room for at in taken.values())):
                taken[target] = match.x, match.y
                self._seen(target, match, now)
            else:
                self._unseen(target, now)
        for target in self.lying:
            target.note(seen=now.t)

    def _forget(self, t: float) -> None:
        kept = [one for one in self.targets if one.trace.bare_since is None or t - one.trace.bare_since < MEMORY]
        lost = sorted((one for one in kept if not one.trace.in_sight), key=lambda one: one.trace.seen)
        oldest = lost[: -(LOST_DICE if self.loose else LOST_INDICES)]
        clear = [one for one in self.lying if one.trace.clear and self.loose]
        self.targets = [
            one for one in kept if not (one in oldest or one.phantom or any(one.ousted_by(other) for other in clear))
        ]

    def _seen(self, target: Target, match: Match, now: Snapshot) -> None:
        trace, step = target.trace, complex(match.x - target.at.x, match.y - target.at.y)
        # A clear die that landed may shiver with the table. Anything else that creeps is moving, as in a hand.
        target.crept = step if trace.clear and (trace.entrance.landed or not self.loose) else target.crept + step
        elapsed = now.t - trace.seen if trace.in_sight else 0
        if match.turn != target.turn or abs(target.crept) > self._shiver * max(1, elapsed / FRAME) * target.at.size:
            target.note(still_since=now.t, moved=now.t)
            target.stale, target.crept = True, 0
        if match.score < min(CLOSE, target.score - CHANGED) or not (trace.in_sight or trace.clear):
            target.stale, target.score = True, match.score
        target.turn, target.latest = match.turn, match.score
        if step:
            target.place(match.x, match.y)
        free = trace.free or target.surround.free(now, self._others(target), self._reached(target.at))
        target.note(visibility=Visibility.SEEN, free=free, covered=False, bare_since=None)

    def _unseen(self, target: Target, now: Snapshot) -> None:
        trace, at, visibility = target.trace, target.at, Visibility.COVERED
        leapt = self.loose and not trace.covered and now.t - trace.seen < TUNING.holding
        if leapt or not self.changes.is_moving(self._box(target, 1)):
            visibility = target.surround.without(now, self._others(target))
        if visibility is Visibility.BARE and self.loose and self.arms.hide(now, at.x, at.y, at.size):
            visibility = Visibility.SEEMS_BARE
        if visibility not in (Visibility.COVERED, trace.visibility) and trace.bare_since is None:
            self.changes.unexamined(self._box(target, 0.5))
        if trace.bare_since is None or visibility is Visibility.BARE:
            bare = (trace.bare_since or now.t) if visibility in (Visibility.SEEMS_BARE, Visibility.BARE) else None
            covered = trace.covered or visibility is Visibility.COVERED
            target.note(visibility=visibility, covered=covered, bare_since=bare)

    def _stirred(self, target: Target) -> bool:
        trace = target.trace
        if trace.in_sight:
            return target.undecided or self.changes.stirred(self._box(target, 0.5 if trace.free else 1.5))
        if trace.visibility is Visibility.SEEMS_BARE and not self.changes.idle:  # an arm may be leaving it
            return True
        return self.history.now.t - trace.seen < CHASE or self.changes.stirred(self._box(target, 1))

    def _in_place(self, target: Target, now: Snapshot) -> Match | None:
        match = target.template.find(now, target.at.x, target.at.y, self._shiver + 0.05, (target.turn,))
        least = MATCH if target.trace.in_sight else CLOSE
        return match if match.score > least and now.shows(match.x, match.y) else None

    def _chased(self, target: Target, now: Snapshot) -> Match | None:
        trace, unseen = target.trace, now.t - target.trace.seen
        if not trace.in_sight and unseen > CHASE:
            return None
        reach = min(FARTHEST, SPEED * unseen) if trace.clear or trace.entrance.old else 2 * SHIVER
        turns = (target.turn, target.turn - TURN, target.turn + TURN)
        match = target.template.find(now, target.at.x, target.at.y, reach, turns)
        found = match.score > LIKELY and now.shows(match.x, match.y)
        return match if found and target.template.coloured_like(now, match) else None

    def template(self, x: float, y: float, size: float, unread: bool = False) -> Template:
        part = (WHOLE if unread else DIE_PART) if self.loose else (FACE_PART if unread else INDEX_PART)
        return Template(self.history.now, x, y, size, part)

    def resting(self, x: float, y: float, size: float, unread: bool = False) -> bool:
        """Whether a thing lay just so in the frame before."""
        before, now = self.history.pictures[-2:]
        shiver = min(FARTHEST, self._shiver * max(1, (now.t - before.t) / FRAME))
        match = self.template(x, y, size, unread).find(before, x, y, shiver + 0.1)
        return math.dist((match.x, match.y), (x, y)) <= shiver * size and match.score > MATCH

    def add(self, found: Detection, beside: list[Disc]) -> Target:
        """Gives a reading in the newest picture to the piece that lies there, or else starts a trace."""
        now, template = self.history.now, self.template(found.x, found.y, found.size, found.whole or found.value == "")
        target = self.at(found.x, found.y) or self._revived(found, template)
        if target and target.trace.clear and not found.doubt and not same_face(target.at, found):
            target.put_back()  # a piece that was read clearly cannot clearly show something else
            target = None
        if target is None:
            target = self._start(found, template, beside)
            self.targets.append(target)
        elif not (target.trace.clear and found.doubt):
            self._renew(target, found, template, beside)
        target.look(found, now.t)
        came = target.trace.entrance
        if now.t - came.found < TUNING.holding:
            lost = (one for one in self.targets if one.trace.astray or not one.trace.in_sight)
            near = (one for one in lost if self.loose or widths(one.at, found) < 1)
            likeness = {one.trace.number: one.template.likeness(template, one.turn) for one in near}
            target.note(entrance=replace(came, likeness={**came.likeness, **likeness}))
        return target

    def _revived(self, found: Detection, template: Template) -> Target | None:
        """A piece whose pixels were lost only just now, and that the reader knows again in the same place."""
        t = self.history.now.t
        for one in self.targets:
            just_lost = one.trace.bare_since is None and t - one.trace.seen < TUNING.die_doubt
            if just_lost and widths(one.at, found) < SHIVER and same_face(one.at, found) and not found.doubt:
                one.template, one.turn, one.score, one.latest = template, 0, 1, 1
                one.note(visibility=Visibility.SEEN, seen=t, covered=False)
                return one
        return None

    def _approach(self, found: Detection) -> Approach:
        """The very middle of a whole face may be blank."""
        return Approach(self.history.pictures, found.x, found.y, found.size * (FACE_PART if found.whole else 1))

    def _renew(self, target: Target, found: Detection, template: Template, beside: list[Disc]) -> None:
        """A clear piece that has not moved keeps its template: a later one may have a shadow's edge across it."""
        away = math.dist((target.template.x, target.template.y), (found.x, found.y)) / found.size
        if not target.trace.clear or target.turn or away > SHIVER:
            target.template, target.turn, target.score, target.latest = template, 0, 1, 1
        if math.dist((target.surround.x, target.surround.y), (found.x, found.y)) > TUNING.same_place * found.size:
            past = self._approach(found)
            target.surround = Surround(past, self._others(target) + beside, self.loose, self._reached(found))

    def _start(self, found: Detection, template: Template, beside: list[Disc]) -> Target:
        now, others = self.history.now, self._others(None) + beside
        past = self._approach(found)
        surround = Surround(past, others, self.loose, self._reached(found))
        # Where a piece lay only just now, this is more likely that piece, part hidden, than one that has landed.
        landed = surround.landed and not any(
            one.trace.bare_since is None and one.trace.seen > past.since - CHASE and widths(one.at, found) < 0.5
            for one in self.targets
        )
        landed = landed and now.t - past.since < TUNING.straggler  # what lands is noticed at once
        uncovered = found.doubt is not None and not landed and past.familiar()
        old = surround.old or uncovered or past.since == self.watched_from
        lately = (*past.coming[-1:], now) if self.loose and not old else ()
        attended = any(self.arms.hide(one, found.x, found.y, found.size) for one in lately)
        colour = tuple(template.colour.tolist())
        came = Entrance(
            past.since, now.t, old, landed, surround.carried, attended, surround.openness, past.unturned, {}, colour
        )
        if not (self.loose or old):
            x, y, _ = found.face or (found.x, found.y, 0)
            found = replace(found, bearing=bearing(self.history.pictures, x, y, length(found), past.since))
        free = surround.free(now, others, self._reached(found))
        trace = Trace(next(self._numbers), found, came, past.since, now.t, now.t, free=free)
        return Target(trace, template, surround, [])
