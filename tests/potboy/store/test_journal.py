import csv
import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from support.helpers import NAMES, Bench, environment, write

from games.engine.actions import Choose, Close, Open, Refused, Roll, Void
from games.rules.catalogue import GAMES
from potboy.play.session import Begin, Mend, Session, Undo
from potboy.store import files
from potboy.store.journal import Journal


@pytest.fixture
def path(tmp_path):
    return tmp_path / "journal.db"


@pytest.mark.slow
def test_two_hundred_kills_lose_nothing(path):
    done = subprocess.run(
        [sys.executable, "-m", "support.kills", path, "200"], env=environment(), capture_output=True, text=True
    )
    assert done.stdout.strip() == "200 kills survived", done.stderr


def test_a_kill_during_the_very_first_write_leaves_a_usable_journal(path):
    code = (
        "import os, sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('PRAGMA cache_size = 1'); "
        "db.execute('BEGIN'); db.execute('CREATE TABLE t AS SELECT zeroblob(500000)'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code, path], check=True)
    assert path.with_name(path.name + "-journal").exists()
    with closing(Journal.at_table(path)) as journal:
        assert not journal.reports and journal.saving and journal.path == path


def test_undo_reaches_back_through_a_restart_to_the_first_input(path):
    write(path, "3 2 4 1 4 4 3 4 2".split() * 3)
    with Bench(path) as bench:
        assert len(bench.night.steps) == 2
        for _ in range(27):
            bench.session.take(Undo())
        assert set(bench.night.purses.values()) == {0}
        with pytest.raises(Refused, match="nothing to undo"):
            bench.session.take(Undo())


def test_a_correction_replays_later_throws_and_stays_on_record(path, potboy):
    write(path, ["1", "3", "4", "1"])
    with Bench(path) as bench:
        assert not bench.session.take(Mend(4, Roll((3,)))).events[0].dropped
        assert bench.night.purses == write(None, ["3", "3", "4", "1"]).purses
        bench.session.take(Mend(2, Roll((1,)), insert=True))
        expected = write(None, ["3", "3", "1", "4", "1"]).purses
    assert json.loads(potboy("ledger", "--journal", path, "--json")[1])["purses"] == expected
    assert "Ann: nun was corrected to Ann: shin" in potboy("ledger", "--journal", path)[1]


def test_a_correction_never_hands_one_players_call_to_another(path):
    write(path, "8 1 10 5 twist 2 stick".split(), "blackjack")
    with Bench(path) as bench:
        assert len(bench.session.take(Mend(7, Roll((1,)))).events[0].dropped) == 5
        assert bench.page.prompt == "Bob, throw the d8 again."


def make_newer(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "cause"), [(make_newer, "newer Potboy"), (lambda p: p.write_text("notes" * 99), "damaged")]
)
def test_an_unreadable_journal_is_kept_and_play_goes_on_in_a_spare(path, refused, spoil, cause):
    write(path, ["3"])
    spoil(path)
    files.beside(path, files.MIRROR).unlink()
    before = path.read_bytes()
    assert cause in refused("ledger", "--journal", path)
    with Bench(path) as bench:
        assert cause in bench.page.news
        bench.begin("dreidel").throw(4)
    with Bench(path) as bench:
        assert bench.night.purses["Ann"] == 2
    assert path.read_bytes() == before


def test_a_second_potboy_is_told_and_plays_on_unsaved(path, refused):
    with Bench(path) as first, Bench(path) as second:
        assert "another Potboy" in second.page.news and "Not saving" in second.begin("dreidel").page.camera
        assert "another Potboy" in refused("play", "dreidel", "--players", "A,B", "--script", "-", "--journal", path)
        assert first.journal.latest_night() is None


@pytest.mark.slow
@pytest.mark.parametrize(("pragma", "cause"), [("max_page_count = 1", "full"), ("query_only = 1", "read-only")])
def test_a_disk_that_fails_in_play_loses_no_input(path, potboy, pragma, cause):
    with Bench(path, camera=False) as bench:
        bench.begin("dreidel")
        bench.journal._db.execute(f"PRAGMA {pragma}")
        for _ in range(60):
            bench.session.take(Roll((3,)))
        bench.session.take(Undo())
        bench.wait(0.1)
        assert cause in bench.page.news and bench.night.pots["dreidel"]["pot"] == 3 + 2 * 59
    assert potboy("ledger", "--journal", path)[0] == 0


def test_a_folder_that_cannot_be_made_is_reported(tmp_path):
    (tmp_path / "file").touch()
    with Bench(tmp_path / "file" / "journal.db") as bench:
        assert "cannot be written" in bench.page.news


def test_a_later_change_of_rule_leaves_old_purses_alone(path):
    before = write(path, ["3", "4", "3"]).purses

    def dearer(table):
        table.stake_all()
        yield from GAMES["dreidel"].play(table)

    with Bench(path, games={"dreidel": replace(GAMES["dreidel"], play=dearer)}) as bench:
        assert bench.night.purses == before and "void it" in bench.page.prompt
        bench.session.take(Void())
        assert bench.night.purses == {"Ann": -3, "Bob": 4, "Cat": -1}


def test_pictures_are_capped(monkeypatch):
    monkeypatch.setattr(files, "MOST_PICTURES", 5)
    session = Session(GAMES, Journal())
    session.take(Begin(Open(NAMES[:2]), Choose("dreidel")))
    changes = [session.take(Roll((1,)), picture=b"picture") for _ in range(9)]
    assert [bool(session.journal.picture(change.origin)) for change in changes] == [False] * 4 + [True] * 5


def test_names_stay_text_in_sql_and_csv(path, potboy):
    names = ("=1+1", "x'); DROP TABLE steps; --", '@a "b"')
    write(path, ["4", "4", Void(), "3", Close()], players=names)
    rows = list(csv.reader(io.StringIO(potboy("ledger", "--journal", path, "--csv")[1])))
    assert [row[1] for row in rows if row[0] == "purse"] == ["'=1+1", names[1], "'" + names[2]]
    assert [row[4][:10] for row in rows if row[0] == "round"] == ["'=1+1 wins"]
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row)
