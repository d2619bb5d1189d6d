import json
from itertools import combinations
from random import Random

import pytest
from support.helpers import NAMES, played

from games.engine import check, settle
from games.engine.actions import Choose
from games.engine.data import from_data, to_data
from games.engine.player import random_answer
from games.engine.simulation import Players, simulate
from games.rules.catalogue import GAMES

every_game = pytest.mark.parametrize("key", GAMES)


@pytest.mark.slow
@every_game
def test_coins_are_conserved_illegal_inputs_change_nothing_and_replay_agrees(key):
    for seed in range(25):
        check.check(GAMES[key], Random(seed), rounds=3)  # raises on any fault
    assert len(GAMES) == 10


@every_game
def test_undo_retraces_every_state_through_payouts(key):
    night, random, states = played(key, GAMES[key].seats[0]), Random(1), []
    while night.standing.rounds < 2:
        states.append(check.state(night))
        action = random_answer(night.question, random)
        step = night.apply(action)
        assert from_data(json.loads(json.dumps(to_data(step)))) == step
    while states:
        night.undo()
        assert check.state(night) == states.pop()


@pytest.mark.slow
@every_game
def test_play_goes_on_after_an_undo_as_if_the_input_had_never_been(key):
    night, twin, random = played(key, GAMES[key].seats[0]), played(key, GAMES[key].seats[0]), Random(2)
    for _ in range(60):
        night.apply(random_answer(night.question, random))
        night.undo()
        action = random_answer(night.question, random)
        assert (night.odds(), night.apply(action), night.board) == (twin.odds(), twin.apply(action), twin.board)


@pytest.mark.slow
@every_game
def test_simulated_players_never_renege_at_a_full_table(key):
    night = played(key, GAMES[key].seats[1])
    players = Players(Random(2))
    while night.standing.rounds < 10:
        night.apply(players.answer(night))
    assert night.last.reneges == ()


@pytest.mark.slow
def test_dreidel_favours_earlier_seats():
    first, _, _, last = simulate(GAMES["dreidel"], 4, Choose("dreidel", 100, {"shin": "1"}), 4000, Random(0)).winnings
    assert first[0] - 3 * first[1] > 0 > last[0] + 3 * last[1]


@pytest.mark.slow
def test_a_gluckhaus_round_averages_36_throws():
    outcome = simulate(GAMES["gluckhaus"], 3, Choose("gluckhaus"), 1000, Random(0))
    assert outcome.throws == pytest.approx(36, abs=3.4) and outcome.rollovers == 0


def most_groups(gains):
    return max(
        (
            1 + most_groups([g for i, g in enumerate(gains) if i and i not in others])
            for size in range(len(gains))
            for others in combinations(range(1, len(gains)), size)
            if gains[0] + sum(gains[i] for i in others) == 0
        ),
        default=0,
    )


def test_payments_settle_everyone_and_are_the_fewest():
    random = Random(0)
    for _ in range(150):
        coins = [random.randint(-6, 6) for _ in range(random.randint(1, 7))]
        gains = dict(zip(NAMES, [*coins, -sum(coins)], strict=False))
        payments, owed = settle.payments(gains), [gain for gain in gains.values() if gain]
        for payer, payee, paid in payments:
            gains[payer], gains[payee] = gains[payer] + paid, gains[payee] - paid
        assert not any(gains.values()) and len(payments) == len(owed) - most_groups(owed)
