import json
from dataclasses import replace
from random import Random

import pytest
from support.helpers import NAMES, SPLIT, STICK, TWIST, Bench, answer, played

from games.engine.actions import Choose, Close, Open, Refused, Roll, Seat, Void
from games.engine.check import accounted_for
from games.engine.events import PurseChange
from games.engine.player import random_answer
from games.engine.round import LocalRun
from games.rules.catalogue import GAMES
from potboy.play.session import Begin, Mend, Session, Undo
from potboy.store.journal import Journal
from potboy.store.ledger import Ledger
from potboy.text.wording import ENGLISH


def session_of(*inputs, game="dreidel", players=2, stake=1):
    session = Session(GAMES, Journal())
    session.take(Begin(Open(NAMES[:players]), Choose(game, stake)))
    for given in inputs:
        session.take(answer(given) if isinstance(given, str) else given)
    return session


def state(session):
    return session.night.last, session.night.standing, session.question, [row.step for row in session.recent(32)]


def results(session):
    return [ENGLISH.result(result) for result in Ledger.of(session.journal, session.number).results]


def test_striking_a_gimel_keeps_a_later_seating_and_later_rounds_and_one_undo_reverses_it():
    session = session_of("3", "4", Seat("Cat", "in"), "4", "1", "4", "3", "4", stake=5)
    before, won = state(session), results(session)
    preview = session.try_out(Mend(7))[0]
    assert state(session) == before and (preview.voided, preview.dropped) == (1, ())
    assert preview.purses == (PurseChange("Ann", -25, -10), PurseChange("Bob", 25, 10), PurseChange("Cat", 0, 0))
    assert session.take(Mend(7)).events[0] == preview
    assert session.night.purses == {"Ann": -10, "Bob": 10, "Cat": 0} and results(session) == won[1:]
    assert session.night.standing.players == ("Ann", "Bob", "Cat")
    session.take(Undo())
    assert state(session) == before and results(session) == won


@pytest.mark.parametrize("last", ["1", "4"])
def test_a_void_belongs_to_its_own_round(last):
    session = session_of("3", "4", last, Void())
    session.take(Mend(2))
    assert session.night.purses == {"Ann": -3, "Bob": 3} and results(session) == ["Bob wins 4 coins with gimel."]


def test_a_voided_round_stays_void_and_takes_no_other_with_it():
    session = session_of("3", "4", "3", "4", Void(), "4")
    session.take(Mend(3, Roll((1,))))
    assert session.night.purses == {"Ann": -2, "Bob": 2} and len(results(session)) == 2
    session = session_of("3", "4", "3", Void())
    assert session.take(Mend(3, Roll((1,)))).events[0].voided == 1
    assert session.night.purses == {"Ann": 0, "Bob": 0} and not session.night.in_round


def test_a_throw_misread_as_the_last_of_its_round_lets_the_round_run_on():
    session = session_of("3", "4", "3", "4", "2")
    assert session.take(Mend(4, Roll((1,)))).events[0].voided == 0
    assert session.night.last.purses == played("dreidel", 2, "3, 1, 3, 4, 2").purses


def test_later_rounds_keep_their_winners_when_an_earlier_one_now_ends_elsewhere():
    session = session_of("3", "1", "4", "4", "4", players=3)
    won = results(session)
    mended = session.take(Mend(4, Roll((4,)))).events[0]
    assert [ENGLISH.deed(deed) for deed in mended.dropped] == ["Cat: gimel"]
    assert results(session) == ["Bob wins 5 coins with gimel.", *won[1:]]


def test_mends_and_inputs_are_undone_in_the_order_that_they_were_made():
    session, states = session_of("3", "1"), []
    for given in (Mend(2, Roll((2,))), Roll((4,)), Mend(3), Roll((3,)), Mend(1, Roll((1,)), True), Close(), Mend(2)):
        states.append(state(session))
        session.take(given)
    while states:
        session.resume(session.number)  # as after a restart
        session.take(Undo())
        assert state(session) == states.pop()
    assert list(map(ENGLISH.correction, Ledger.of(session.journal, 1).corrections)) == [
        *["A mend was made, and taken back."] * 4,
        "Ann: gimel was taken back.",
        "Ann: shin was taken back.",
        "The night is closed. The table shares 4 coins was taken back.",
    ]


@pytest.mark.parametrize("mend", [Mend(0), Mend(1), Mend(3), Mend(99), Mend(2, Roll((9,)))])
def test_a_mend_that_cannot_be_made_changes_nothing(mend):
    session = session_of("4", Seat("Cat", "in"))
    before = state(session)
    with pytest.raises(Refused):
        session.take(mend)
    assert state(session) == before


@pytest.mark.slow
@pytest.mark.parametrize("key", GAMES)
def test_any_mend_does_what_it_showed_keeps_every_seat_and_is_undone_whole(key):
    random, seats = Random(key), GAMES[key].seats[0]
    session = session_of(game=key, players=seats)
    for _ in range(15):
        if not session.night.in_round and random.random() < 0.3:
            session.take(Seat("Zed", "in") if GAMES[key].fits(seats + 1) else Choose(key, 2))
        for _ in range(random.randint(1, 8)):
            session.take(random_answer(session.question, random))
        back = random.choice([back for back, row in enumerate(session.recent(30), 1) if row.step.player])
        given = random.choice([None, random_answer(session.night_before(back).question, random)])
        mend, before = Mend(back, given, bool(given) and random.random() < 0.5), state(session)
        preview = session.try_out(mend)[0]
        moved = session.take(mend).events
        assert accounted_for(before[0], replace(session.night.last, events=moved))
        assert session.night.purses == {purse.player: purse.after for purse in preview.purses}
        assert session.night.standing.seats == before[1].seats
        session.take(Undo())
        assert state(session) == before


def test_the_panel_shows_each_purse_and_what_is_dropped_before_it_mends(tmp_path, potboy):
    with Bench(tmp_path / "j.db", camera=False) as bench:
        bench.begin("dreidel")
        for face in (3, 1, 4):
            bench.see(face)
        bench.key("Mend")
        bench.press(TWIST, STICK)
        for drive in [bench.pin(SPLIT).drive_low, bench.pin(SPLIT).drive_high] * 2:  # shin, where Yes then comes
            drive()
            bench.wait(0.1)
        assert bench.night.purses["Cat"] == 4
        bench.key("No")
        bench.enter(4)  # Bob's nun was a gimel
        assert bench.page.body.paragraphs == (
            "1 later input no longer fits, and will be dropped.",
            "Bob: -1 becomes 4.",
            "Cat: 4 becomes -1.",
            "No change for Ann.",
            "Dropped: Cat: gimel.",
        )
        assert bench.page.prompt == "Change “Bob: nun” to gimel?"
        bench.key("Yes")
        assert bench.night.purses["Bob"] == 4 and "Put right" in bench.page.news
    with Bench(tmp_path / "j.db", camera=False) as bench:
        bench.key("Undo")
        assert bench.page.news == "The mend is taken back. 1 coin each to play."
    assert json.loads(potboy("ledger", "--journal", tmp_path / "j.db", "--json")[1])["purses"]["Cat"] == 4


@pytest.mark.parametrize(
    ("game", "throw", "replayed"), [("dreidel", "3", 0), ("dublets", "1 2", 0), ("blackjack", "5", 100)]
)
def test_undoing_a_long_round_runs_its_rules_again_once_at_most(monkeypatch, game, throw, replayed):
    seats = GAMES[game].seats[0]
    session, sent, send = session_of(*[throw] * 300, game=game, players=seats), [], LocalRun.send
    expected = played(game, seats, f"{throw}," * 101)
    monkeypatch.setattr(LocalRun, "send", lambda run, given: (sent.append(given), send(run, given)))
    for _ in range(200):
        session.take(Undo())
        assert session.question
    session.take(answer(throw))
    assert len(sent) == replayed + 1
    assert (session.night.last, session.night.board, session.question) == (
        expected.last,
        expected.board,
        expected.question,
    )
