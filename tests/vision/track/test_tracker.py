"""Whatever a tracker is told, and whatever it is asked for, it never raises."""

from dataclasses import replace
from random import Random

import pytest

from vision.labels import KINDS
from vision.reading import Detection, Doubt, Request
from vision.track.evidence import Entrance, Evidence, Trace, Visibility
from vision.watch.watcher import tracker_for

CARDS, DICE = ("", "AS", "10H", "QD"), ("", 1, 2, 6)


def any_request(chance, cards):
    kind = "cards" if cards else chance.choice([kind for kind in KINDS if kind != "cards"])
    some = tuple(chance.sample(CARDS[1:], chance.randrange(3)))
    return Request(kind, chance.choice([0, 1, 1, 2, 5]), some * cards, chance.choice([None, (), some]))


def any_trace(chance, number, t, cards):
    def flag(odds=0.5):
        return chance.random() < odds

    def lately():
        return t - chance.choice([0, 0.1, 0.35, 2, -1])

    x, y, size = chance.choice([0, 10, 100, -400]), chance.choice([0, 70]), chance.choice([0, 12, 60, 60])
    doubt, face = chance.choice(list(Doubt)) if flag() else None, (x, y, size * 5) if flag() else None
    found = Detection(chance.choice(CARDS if cards else DICE), x, y, size, chance.random(), doubt, chance.uniform(0, 7))
    likeness = {other: chance.uniform(-1, 1) for other in range(number) if flag()}
    colour = (chance.gauss(0, 0.3), 0, 0)
    came = Entrance(
        lately(), lately(), flag(0.1), flag(), flag(), flag(), chance.random(), chance.random(), likeness, colour
    )
    visibility = Visibility.SEEN if flag() else chance.choice(list(Visibility))
    rest = flag(0.8), flag(), lately() if flag(0.3) else None, lately(), flag(0.1)
    found = replace(found, presence=chance.choice([0, 0.6, 1]), face=face)
    return Trace(number, found, came, lately(), lately(), lately(), visibility, *rest)


@pytest.mark.parametrize("cards", [False, True], ids=["dice", "cards"])
@pytest.mark.parametrize("seed", range(10))
def test_any_evidence_under_any_request_gives_only_sound_readings(seed, cards):
    chance, told = Random(seed), 0
    tracker, traces, t = tracker_for(any_request(chance, cards)), [], 0.0
    for number in range(300):
        t += chance.choice([0, 0.07, 0.07, 0.4, 3])
        if chance.random() < 0.1:
            tracker.expect(any_request(chance, cards))
        kept = (one for one in traces if chance.random() < 0.85)
        traces = [any_trace(chance, one.number, t, cards) if chance.random() < 0.2 else one for one in kept]
        traces = [replace(one, seen=t) if one.in_sight else one for one in traces]
        traces += [any_trace(chance, number, t, cards)] * (chance.random() < 0.5)
        for reading in tracker.feed(Evidence(t, tuple(traces), chance.random() < 0.1)):
            told += 1
            assert reading.request == tracker.request and reading.detections and "" not in reading.values
            assert not (reading.sure and any(one.doubt for one in reading.detections))
        assert len(tracker.tracks) == len(traces) and tracker.cluttered in (True, False)
    assert told
