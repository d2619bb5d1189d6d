import json
from itertools import product
from math import exp, log
from random import Random

import pytest
from support.helpers import NAMES, Bench

from games.engine import fairness
from games.engine.actions import Roll
from potboy.play.session import Mend, Undo


def test_the_evidence_averages_one_under_a_fair_die():
    """That is what makes it safe to look after every throw."""
    for sides, throws in ((4, 5), (6, 3)):
        evidence = [
            exp(fairness.log_evidence([run.count(face) for face in range(sides)]))
            for run in product(range(sides), repeat=throws)
        ]
        assert sum(evidence) / len(evidence) == pytest.approx(1)


@pytest.mark.slow
def test_fair_dice_watched_after_every_throw_are_seldom_accused():
    random, accused = Random(0), 0
    for _ in range(200):
        counts = [0] * 4
        for _ in range(150):
            counts[random.randrange(4)] += 1
            if fairness.log_evidence(counts) >= log(1 / fairness.ALPHA):
                accused += 1
                break
    assert accused <= 2


def test_nemiroffs_wooden_dreidel_is_caught(potboy, tmp_path):
    script = tmp_path / "spins.txt"
    script.write_text(
        "roll gimel\n" * 109 + "roll nun\n" * 302 + "roll shin\n" * 134 + "roll heh\n" * 255 + "roll 1\nundo\n"
    )
    assert json.loads(potboy("audit", "--die", "dreidel", script, "--json")[1]) == {
        "throws": 800,
        "counts": [302, 255, 134, 109],
        "dodgy": True,
    }
    assert "Dodgy: nun comes up too often" in potboy("audit", "--die", "dreidel", script)[1]


def test_nothing_proven_says_how_large_a_bias_could_hide():
    assert (
        str(fairness.audit([1000] * 6, "123456").verdict)
        == "Nothing proven. A face could still be 15% to 19%; 17% is fair."
    )


def test_the_journal_counts_final_values_test_throws_and_a_changed_die(potboy, tmp_path):
    journal = tmp_path / "journal.db"

    def counts():
        return json.loads(potboy("audit", "--die", "d6", "--journal", journal, "--json")[1])["counts"]

    with Bench(journal) as bench:
        bench.begin("gluckhaus", NAMES[:3])
        for throw in ((1, 2), (3, 3), (5, 5)):
            bench.session.take(Roll(throw))
        bench.session.take(Undo())
        bench.session.take(Mend(2, Roll((1, 4))))
        assert counts() == [1, 0, 2, 1, 0, 0]
        bench.key("Menu")
        bench.choose("Dice and cards", "Audit", "d6")
        bench.throw(6)
        assert counts() == [1, 0, 2, 1, 0, 1] and "5 throws" in bench.screen() and len(bench.session.recent(9)) == 4
        bench.key("New die")
        bench.key("Yes")
        bench.key("By hand")
        bench.enter(1)
        bench.session.take(Mend(2, Roll((2, 4))))  # the throws replayed after it were still the old die's
        assert counts() == [1, 0, 0, 0, 0, 0]
