from contextlib import closing
from random import Random

import pytest

from games.engine.actions import Choose, Open, Roll, Seat
from games.rules.catalogue import GAMES
from potboy.play import guest_names
from potboy.play.session import Begin, Mend, Session, Undo
from potboy.store import deltas
from potboy.store.journal import Journal
from potboy.store.league import League
from potboy.store.ledger import Ledger
from potboy.text.wording import ENGLISH


def fair(visitors):
    random, session = Random(0), Session(GAMES, Journal())
    session.take(Begin(Open(("Ann", "Bob", "Cat")), Choose("dreidel")))
    for _ in range(visitors):
        session.take(guest_names.stranger(session.night.standing, ENGLISH))
        for _ in range(4):
            session.take(Roll((random.randint(1, 4),)))
        session.take(random.choice([Undo(), Mend(2, Roll((1,)))]))
        session.take(Seat(random.choice(session.night.standing.players), "gone"))
    return session


@pytest.mark.slow
def test_a_night_grows_in_step_with_its_visitors():
    few, many = (sum(len(row.line) for row in fair(count).journal.rows_from(1)) for count in (50, 200))
    assert many < 4.4 * few


@pytest.mark.slow
def test_a_crowded_night_reads_back_just_as_one_that_is_stored_whole(monkeypatch, tmp_path):
    def read(name):
        fair(40).journal.copy_to(tmp_path / name)
        with closing(Journal(tmp_path / name)) as journal:
            steps = [
                (step := row.step, list(step.purses), list((step.standing or step.seating or step).purses))
                for row, _ in journal.history(1)
            ]
            seats = list(Session.resuming(GAMES, journal).night.standing.seats)
            packed = any(row.packed for row in journal.scan(1))
            return packed, steps, seats, Ledger.of(journal, 1), League.of(journal).nights[0]["entries"]

    packed, *crowded = read("packed.db")
    monkeypatch.setattr(deltas, "CROWD", 1000)
    assert packed and (False, *crowded) == read("whole.db")
