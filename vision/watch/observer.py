"""Frames in, evidence out. It never learns what was made of the evidence, so a film's can be kept and judged again."""

import math
from dataclasses import replace

from vision.detect.reader import Reader
from vision.reading import Doubt, Request
from vision.track.evidence import Evidence
from vision.track.tuning import TUNING
from vision.watch.follower import Follower
from vision.watch.pictures import Snapshot
from vision.watch.scheduler import AGAIN, CardScheduler, DiceScheduler

# The most seconds between the frames that are used: while a piece is undecided, while anything stirs, and otherwise.
BRISK, USUAL, IDLE = 0.07, 0.105, 0.14
LIGHTS_ON = 0.2  # the rise in log brightness that tells a lamp being lit from a die on black felt


class Observer:
    """What is seen of the table since one frame, in which nothing was thrown."""

    def __init__(self, picture: Snapshot, request: Request, reader: Reader) -> None:
        self._follower = Follower(picture, loose=request.kind != "cards")
        self._scheduler = (DiceScheduler if self._follower.loose else CardScheduler)(reader, request, self._follower)
        self.history, self._rolling, self._checked = self._follower.history, False, picture.t

    def expect(self, request: Request) -> None:
        """A die that was read as another kind is read again."""
        if request.kind != self._scheduler.request.kind:
            for target in self._follower.targets:
                target.note(detection=replace(target.at, doubt=Doubt.UNCLEAR))
                target.looks, target.stale = [target.at], True
        self._scheduler.request = request

    @property
    def step(self) -> float:
        if any(target.undecided and target.trace.free for target in self._follower.targets):
            return BRISK
        return IDLE if self._follower.changes.idle else USUAL

    def passes_over(self, picture: Snapshot) -> bool:
        """Whether the lights have gone out. Whatever is new when they come back was not seen to be thrown."""
        if out := picture.dark and (self.history.now.light - picture.light).mean() > LIGHTS_ON:
            self._follower.watched_from = math.inf
        return bool(out)

    def continues_to(self, picture: Snapshot) -> bool:
        last = self.history.now
        lit = last.dark and not picture.dark and (picture.light - last.light).mean() > LIGHTS_ON
        return picture.t > last.t and picture.frame.shape == last.frame.shape and not lit

    def feed(self, picture: Snapshot) -> Evidence:
        undecided = [target for target in self._follower.targets if target.undecided]
        self._follower.follow(picture)
        self._scheduler.look()
        traces = tuple(target.trace for target in self._follower.targets)
        # Whether another die still rolls matters only when one is about to be reported, or is waited for.
        young = (one.trace for one in self._follower.lying if one in undecided or one.trace.entrance.found == picture.t)
        due = self._rolling or any(trace.free and trace.rest >= TUNING.die_rest for trace in young)
        if picture.t - self._checked > AGAIN if self._scheduler.short else due:
            self._rolling, self._checked = self._scheduler.rolling(), picture.t
        return Evidence(picture.t, traces, self._rolling)

    def finish(self) -> Evidence:
        """As if all that lies free lay on for as long as any tracker waits."""
        later, traces = self.history.now.t + TUNING.short_hand, (one.trace for one in self._follower.targets)
        return Evidence(later, tuple(replace(one, seen=later) if one.in_sight else one for one in traces if one.free))
