"""No shared film may score worse than it does in fixtures/films/baseline.jsonl."""

import json
from collections import Counter

import pytest
from support.tracking import RENDERED_FILMS, SHARED_FILMS, needs_films

from benchmarks.footage import bearing_errors, follow, outcomes

BASELINE = [json.loads(line) for line in (RENDERED_FILMS / "baseline.jsonl").read_text().splitlines()]
pytestmark = [needs_films, pytest.mark.slow]


def label_of(file):
    labels = map(json.loads, (SHARED_FILMS / "labels.jsonl").read_text().splitlines())
    return next((label for label in labels if label["file"] == file), None) or pytest.skip(f"{file} is not shared")


@pytest.mark.parametrize("was", BASELINE, ids=lambda was: was["file"])
def test_a_shared_film_scores_no_worse_than_its_baseline(was):
    label = label_of(was["file"])
    watched = follow(SHARED_FILMS, label, "all", 1)
    now = Counter(outcome for outcome, _, _ in outcomes(label, watched))
    assert now["right"] >= was.get("right", 0), now
    assert all(now[fault] <= was.get(fault, 0) for fault in ("wrong", "lost", "doubled", "pestered")), now


@pytest.mark.parametrize("turns", [0, 1])
def test_a_real_dealers_cards_bear_towards_the_dealer_however_the_film_is_turned(turns):
    label = label_of("vardzelian/baccarat1.mp4")
    errors = bearing_errors(label, follow(SHARED_FILMS, label, "ten", 1, turns), turns)
    assert len(errors) == 5 and all(error <= 45 for error in errors), errors
