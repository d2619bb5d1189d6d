"""Joining, leaving, paying and renaming, in the rules and in scripts."""

import json
from contextlib import closing
from random import Random

import pytest
from support.helpers import NAMES, answer, play, played

from games.engine import settle, standing
from games.engine.actions import Choose, Close, Join, Open, Pay, Refused, Rename, Reorder, Seat, Void
from games.engine.data import from_data, to_data
from games.engine.events import Payment
from games.engine.player import random_answer
from games.rules.catalogue import GAMES
from potboy.play import guest_names
from potboy.play.session import Begin, Mend, Session, Undo
from potboy.store.journal import Journal
from potboy.store.ledger import Ledger
from potboy.text.wording import ENGLISH


def pay(payer, payee, coins):
    return Pay((Payment(payer, payee, coins),))


def session_of(game, *inputs, players=3):
    session = Session(GAMES, Journal())
    for given in (Begin(Open(NAMES[:players]), Choose(game)), *inputs):
        session.take(answer(given) if isinstance(given, str) else given)
    return session


def throwers(night, throw, count):
    return [night.apply(answer(throw)).player for _ in range(count)]


@pytest.mark.parametrize(("game", "idle", "pot"), [("dreidel", "1", "pot"), ("gluckhaus", "1 3", "7")])
@pytest.mark.parametrize("before", range(4))
def test_a_newcomer_throws_last_and_stakes_if_a_round_is_under_way(game, idle, pot, before):
    night = played(game, 3, ",".join([idle] * before), stake=2)
    night.apply(Join("Meg"))
    assert (night.purses["Meg"], night.pots.get(game, {}).get(pot, 0)) == ((-2, 8) if before else (0, 0))
    assert throwers(night, idle, 4) == [*(NAMES[(before + turn) % 3] for turn in range(3)), "Meg"]
    assert night.pots[game][pot] == 8


def test_a_leavers_coins_stay_in_play_and_too_few_wait_for_a_newcomer():
    night = played("dreidel", 2, "3")
    night.apply(Seat("bob", "gone"))
    assert night.question is None and "needs 2 to 10" in str(night.waiting)
    night.apply(Join("Meg"))
    assert throwers(night, "1", 2) == ["Ann", "Meg"] and night.pots["dreidel"] == {"pot": 5}
    night.apply(Close())
    assert night.purses == {"Ann": 0, "Bob": -1, "Meg": 1}


@pytest.mark.parametrize("ending", ["1", "4"])
def test_a_void_returns_a_newcomers_stake_and_keeps_seatings_and_payments(ending):
    night = played("dreidel", 3, "3")
    for action in (Join("Meg"), Seat("Ann", "gone"), pay("Ann", "Bob", 3), answer(ending), Void()):
        night.apply(action)
    assert night.purses == dict.fromkeys(["Ann", "Bob", "Cat", "Meg"], 0) and not standing.total(night.pots)
    assert set(night.standing.players) == {"Bob", "Cat", "Meg"} and night.standing.paid == {"Ann": 3, "Bob": -3}


@pytest.mark.parametrize("ending", [[Void()], ["show", "AS KH QD 10C"]])
def test_in_other_games_a_seat_is_given_when_the_round_ends(ending):
    session = session_of("one-and-thirty", "twist", Join("Meg"), Seat("Cat", "gone"))
    assert session.night.standing.players == NAMES[:3] and "Meg" not in session.night.purses
    with pytest.raises(Refused, match="already"):
        session.take(Join("MEG"))
    for given in ending:
        session.take(answer(given) if isinstance(given, str) else given)
    assert session.night.standing.players == ("Ann", "Bob", "Meg") and session.night.purses["Meg"] == 0


def test_those_for_whom_a_game_has_no_room_watch_and_then_return():
    night = played("dreidel", 4)
    night.apply(Choose("dublets", players=("Bob", "Dan")))
    night.apply(Join("Meg"))
    assert night.standing.players == ("Bob", "Dan")
    night.apply(Seat("Dan", "gone"))
    assert night.standing.players == ("Ann", "Bob")
    night.apply(Choose("maw"))
    assert night.standing.players == ("Ann", "Bob", "Cat", "Meg")


@pytest.mark.parametrize(
    ("purses", "dues"),
    [
        ((-5, 2, 4, -1), [("Ann", "Cat", 4), ("Ann", "Bob", 1)]),
        ((5, -1, -4, 0), [("Cat", "Ann", 4), ("Bob", "Ann", 1)]),
        ((-3, -1, 1, -1), [("Ann", "Cat", 3)]),  # the rest is in the pot
        ((0, 1, -1, 0), []),
    ],
)
def test_a_leaver_settles_with_the_largest_opposite_balance_first(purses, dues):
    now = standing.opened(Open(NAMES[:4], buy_in=10))
    now.seats["Ann"] = "gone"
    held = {name: 10 + coins for name, coins in zip(NAMES, purses, strict=False)}
    assert standing.dues(now, held, "Ann") == tuple(Payment(*due) for due in dues)


def test_only_undoing_or_striking_a_payment_removes_it():
    session = session_of("dreidel", "1", "3", pay("Bob", "Ann", 2), "4", pay("Ann", "Cat", 1), "1")
    session.take(Mend(6, answer("4")))
    assert session.night.standing.paid == {"Bob": 2, "Ann": -1, "Cat": -1}
    session.take(Undo())
    purses = session.night.purses
    session.take(Mend(4))
    assert (session.night.standing.paid, session.night.purses) == ({"Ann": 1, "Cat": -1}, purses)
    session.take(Mend(2))
    assert (session.night.standing.paid, session.night.purses, session.night.standing.rounds) == ({}, purses, 1)


@pytest.mark.parametrize("key", GAMES)
def test_a_new_name_in_mid_round_changes_nothing_else(key):
    night, twin, random = played(key, GAMES[key].seats[0]), played(key, GAMES[key].seats[0]), Random(4)
    while twin.standing.rounds < 2:
        night.apply(twin.apply(random_answer(twin.question, random)).action)
        if len(twin.steps) == 4:
            night.apply(Rename("Ann", "Meg"))
    for one in (night, twin):
        one.apply(Void())
    assert list(night.purses.values()) == list(twin.purses.values()) and night.standing.formerly == {"Meg": ["Ann"]}
    with pytest.raises(Refused, match="repeated"):
        night.apply(Join("Ann"))


def test_seats_are_reordered_to_match_the_bench():
    night = played("dreidel", 3, "1")
    night.apply(Reorder(("Ann", "Cat", "Bob")))
    assert throwers(night, "1", 3) == ["Bob", "Ann", "Cat"]
    with pytest.raises(Refused, match="finished or voided"):
        play(played("maw", 3), "2S").apply(Reorder(("Bob", "Ann")))


def any_input(session, random):
    night, names = session.night, [*NAMES[:6], "Meg"]
    one, other = random.sample(names, 2)
    others = [Join(one), Join(one), Seat(one, random.choice(["out", "gone"])), Rename(one, other), pay(one, other, 2)]
    others += [Reorder((one, other)), Void(), Undo(), Mend(random.randint(1, 8))]
    return random_answer(night.question, random) if night.question and random.random() < 0.6 else random.choice(others)


@pytest.mark.slow
@pytest.mark.parametrize("key", ["dreidel", "gluckhaus", "dublets", "one-and-thirty", "blackjack"])
def test_any_comings_and_goings_keep_every_coin_and_resume_as_they_stood(key):
    session, random, taken = session_of(key, players=GAMES[key].seats[0]), Random(7), set()
    for _ in range(400):
        before = session.night.last, session.night.standing, session.night.question
        try:
            taken.add(type(session.take(any_input(session, random)).input))
        except Refused:
            assert (session.night.last, session.night.standing, session.night.question) == before
        night, resumed = session.night, Session.resuming(GAMES, session.journal).night
        assert sum(night.purses.values()) + standing.total(night.pots) == 0 == sum(night.standing.paid.values())
        assert (night.last, night.standing, night.question) == (resumed.last, resumed.standing, resumed.question)
        assert from_data(json.loads(json.dumps(to_data(night.last)))) == night.last
        assert "carried on" not in str(night.waiting) and ENGLISH.deed(night.last.deed)
    assert {Join, Seat, Rename, Pay, Void, Undo, Mend} <= taken


@pytest.mark.slow
def test_500_visitors_get_their_own_names_and_settle_in_fewer_payments_than_purses():
    night, random = played("dreidel", 2), Random(1)
    for _ in range(500):
        night.apply(guest_names.stranger(night.standing, ENGLISH))
        night.apply(random_answer(night.question, random))
        night.apply(Seat(random.choice(night.standing.players), "gone"))
        night.forget_finished_rounds()
    gains = dict(night.apply(Close()).purses)
    unsettled, payments = sum(map(bool, gains.values())), settle.payments(gains)
    for payer, payee, coins in payments:
        gains[payer], gains[payee] = gains[payer] + coins, gains[payee] - coins
    assert len(gains) == 502 and len(payments) < unsettled and not any(gains.values())


def test_sixteen_unsettled_purses_among_many_settle_in_the_fewest_payments():
    groups = [(-7, 3, 4), (-9, -2, 11), (20, -12, -8), (-13, -14, 27), (31, -5, -10, -16)]
    gains = {f"{coins}": coins for group in groups for coins in group} | dict.fromkeys(NAMES, 0)
    assert len(settle.payments(gains)) == 16 - len(groups)


def test_a_script_joins_leaves_and_pays(potboy, tmp_path):
    script, journal = tmp_path / "night.txt", tmp_path / "j.db"
    script.write_text('roll shin\nJOIN\t“Old Meg, #2” # late\nleave ann\npay Ann, "old meg, #2", 3\n')
    command = ("play", "dreidel", "--players", "Ann,Bob", "--script", script, "--journal", journal, "--json")
    assert json.loads(potboy(*command)[1])["purses"] == {"Ann": -3, "Bob": -1, "Old Meg, #2": -1}
    script.write_text("roll gimel")
    assert json.loads(potboy(*command)[1])["purses"] == {"Ann": -3, "Bob": 4, "Old Meg, #2": -1}
    ledger = json.loads(potboy("ledger", "--journal", journal, "--json", "--detail")[1])
    assert ledger["payments"] == [{"from": "Old Meg, #2", "to": "Bob", "coins": 4}]
    assert ledger["paid"] == [{"from": "Ann", "to": "Old Meg, #2", "coins": 3}]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("join", "one name"),
        ("join Old Meg", "double quotes"),
        ('join "Old Meg', "not closed"),
        ('join ""', "not a name"),
        ("join ann", "at the table already"),
        ("leave Meg", "not at this table"),
        ("pay Ann Bob", "a number of coins"),
        ("pay Ann Bob 1.5", "whole number"),
        ("pay Ann Bob 0", "1 or more"),
        ("pay Ann ann 1", "two people"),
    ],
)
def test_a_bad_seating_line_is_named(refused, tmp_path, line, cause):
    (script := tmp_path / "night.txt").write_text(f"roll 1\n{line}")
    error = refused("play", "dreidel", "--players", "Ann,Bob", "--script", script)
    assert "line 2" in error and cause in error


def test_the_ledger_lists_what_was_handed_over():
    session = session_of("dreidel", "4", pay("Bob", "Ann", 1))
    with closing(session.journal):
        lines = ENGLISH.reckoning(Ledger.of(session.journal, 1), GAMES)
    assert lines[:2] == ["Cat pays Ann 1 coin.", "Bob has paid Ann 1 coin."]
