"""Damaged journals, their backups, and disks that fill."""

import json
import queue
import shutil
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from functools import reduce

import pytest
from support import damage
from support.helpers import FIXTURES, NAMES, Bench, full_disk, write

from games.engine.actions import Choose, Close, Open, Roll, Void
from games.rules.catalogue import GAMES
from potboy.app import keep_alive
from potboy.play.session import Begin, Mend, Session, Undo
from potboy.store import atomic, backups, files, mirror, recovery, rows
from potboy.store.journal import Journal, examine
from potboy.store.reports import Recovered
from potboy.store.rows import LOST


@pytest.fixture
def path(ram):
    return ram / "journal.db"


def started(path):
    """As the table starts."""
    bench = Bench(path, camera=False)
    bench.journal.back_up()
    bench.journal.settle()
    bench.wait(0.1)
    return bench


def ledger(potboy, path, *more):
    status, out, errors = potboy("ledger", "--journal", path, "--json", "--detail", *more)
    assert status == 0, errors
    return json.loads(out)


def all_rows(path):
    with closing(files.for_reading(path)) as db:
        files.verify(db, path)
        return {row.id: row for row in files.select(db, "1")}


def change_early_step(path, new=b'"Bob":-8'):
    """The night's first throw, a shin."""
    data = path.read_bytes()
    place = data.index(b'"Ann":-3', data.index(b"potboy2 3 "))
    path.write_bytes(data[:place] + new + data[place + len(new) :])


@pytest.mark.slow
def test_damage_to_one_file_loses_nothing_and_to_both_leaves_a_true_state_and_a_true_account(ram):
    met, lost = damage.trials(ram, range(24), 5)
    assert met > 50 and lost > 50


def test_a_copy_whose_last_write_was_stopped_between_two_pages_is_finished_without_a_word(path):
    write(path, ["4"] * 3)
    copy, torn = mirror.path_of(path), 0
    for _ in range(40):
        old = copy.read_bytes()
        with closing(Journal(path)) as journal:
            Session.resuming(GAMES, journal).take(Roll((4,)))
        new = copy.read_bytes()
        if (written := len(new) // 4096 * 4096) > old.rindex(b"end "):
            copy.write_bytes(new[:written] + old[written:])
            with closing(Journal(path)) as journal:
                assert not journal.reports and copy.read_bytes() == new
            torn += 1
    assert torn > 3


def test_a_database_that_gives_a_spoilt_row_is_not_copied_from(path):
    write(path, ["3", "4"])
    mirror.path_of(path).unlink()
    with closing(sqlite3.connect(path)) as db:
        db.execute("UPDATE log SET line = substr(line, 2) WHERE id = 3")
        with pytest.raises(files.Damaged):
            mirror.follow(path, db)
    assert mirror.end(path)[0] == 0


def spoil(path, *numbers, copies=("", files.MIRROR)):
    for file in (files.beside(path, suffix) for suffix in copies):
        file.write_bytes(reduce(damage.without_row, numbers, file.read_bytes()))


def play(potboy, path, lines):
    (script := path.with_name("script.txt")).write_text(lines.replace(", ", "\n"))
    status, out, errors = potboy(
        "play", "dreidel", "--players", "Ann,Bob,Cat", "--script", script, "--journal", path, "--json"
    )
    assert status == 0, errors
    return json.loads(out), errors


@pytest.mark.parametrize("copy", ["", files.MIRROR])
@pytest.mark.parametrize(
    ("before", "lost", "after"),
    [
        ("roll 4, pay Bob Ann 1, roll 1", [4], "roll 1"),
        ("roll 3, roll 4, roll 1", [4, 5], "void"),
        ("roll 4, void, roll 1", [4], "void"),
        ("roll 4, roll 1, roll 1", [3, 4], "void"),
        ("roll 1, join Dan, roll 1", [4], "void"),
    ],
)
def test_a_spoilt_row_changes_nothing_that_comes_after(path, potboy, before, lost, after, copy):
    play(potboy, path, before)
    spoil(path, *lost, copies=[copy])
    play(potboy, sound := path.with_name("sound.db"), before)
    assert play(potboy, path, after)[0] == play(potboy, sound, after)[0]
    assert ledger(potboy, path) == ledger(potboy, sound)


def test_a_write_ahead_log_that_is_cut_in_half_loses_nothing_even_to_a_reader(path, potboy):
    purses, log = after_a_power_cut(path, [4] * 20), files.beside(path, "-wal")
    log.write_bytes(log.read_bytes()[: log.stat().st_size // 2])
    status, out, errors = potboy("ledger", "--journal", path, "--json")
    assert (status, json.loads(out)["rounds"]) == (0, 20) and "is damaged" in errors
    ended, errors = play(potboy, path, "")
    assert (ended["rounds"], ended["purses"]) == (20, purses) and "Nothing is missing" in errors


def test_when_both_copies_are_cut_short_the_table_says_where_they_end(path, potboy):
    after_a_power_cut(path, [4] * 20)
    for file in (files.beside(path, "-wal"), files.beside(path, files.MIRROR)):
        data = file.read_bytes()
        file.write_bytes(data[: data.index(b"potboy2 10 ")])
    ended, errors = play(potboy, path, "")
    assert ended["rounds"] == 7 and "Anything after this, in night 1, is missing: Ann: gimel." in errors


@pytest.mark.parametrize("choice", ["Accept", "Enter again"])
def test_when_both_copies_lose_a_row_the_keeper_accepts_the_last_purses_or_enters_the_rest_again(path, potboy, choice):
    purses = write(path, ["3", "3", "4", "1"]).purses
    spoil(path, 4)
    for _ in range(2):  # the question outlasts a restart
        with started(path) as bench:
            assert bench.night.purses == {"Ann": -3, "Bob": -1, "Cat": -1}
            assert bench.page.body.paragraphs[:5] == (
                "The last known purses: Ann −4, Bob −4 and Cat 5.",
                "Night 1 went back to “Ann: shin”.",
                "Then an entry that is missing.",
                "Then: Cat: gimel.",
                "Then: Ann: nun.",
            )
    with started(path) as bench:
        bench.key(choice)
        for face in (3, 4, 1) if choice == "Enter again" else ():
            bench.see(face)
        assert bench.night.purses == purses and bench.page.prompt == "Bob, spin."
    with started(path) as bench:
        bench.session.take(Void())
        assert bench.ui.at_home and bench.night.purses == {"Ann": -3, "Bob": -3, "Cat": 6}
    (told,) = ledger(potboy, path)["corrections"]
    assert told.endswith("Then an entry that is missing. Then: Cat: gimel. Then: Ann: nun.")


def test_a_night_that_format_3_left_with_a_gap_in_its_round_goes_back_to_the_gap(path):
    before = write(None, ["3"]).purses
    write(path, ["3", "4", "1"])
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("DELETE FROM log WHERE id = 4")
        files.insert(db, [rows.Row(4, LOST, "", data=1)], {})
    files.beside(path, files.MIRROR).unlink()
    with started(path) as bench:
        assert bench.night.purses == before and "Then: Cat: nun." in bench.page.body.paragraphs


def test_a_loss_in_an_earlier_night_leaves_tonight_in_play(path, potboy):
    closed = write(path, ["3", "4", Close()]).purses
    tonight = write(path, ["3"], players=("X", "Y")).purses
    backups.names(path)[0].unlink(missing_ok=True)
    spoil(path, 3)
    with started(path) as bench:
        bench.key("Accept")
        assert bench.night.purses == tonight and bench.ui.at_home
    first = ledger(potboy, path, "--night", 1)
    assert first["closed"] and first["purses"] == closed


def test_one_changed_character_costs_nothing_even_with_no_backup(path):
    write(path, ["3", "4", "1"])
    before = all_rows(path)
    change_early_step(path, b'"Ann":-8')
    with started(path) as bench:
        assert "Nothing is missing" in bench.page.news
    assert all_rows(path) == before


def test_a_schema_that_no_longer_names_the_rows_key_costs_nothing(path):
    write(path, ["3", "4", "1"])
    before = all_rows(path)
    change_early_step(path, b'"Ann":-8')
    path.write_bytes(path.read_bytes().replace(b"(id INTEGER PRIMARY KEY", b"(id INTEGER PRIMARZ KEZ"))
    with started(path) as bench:
        assert "Nothing is missing" in bench.page.news
    assert all_rows(path) == before


@pytest.mark.slow
@pytest.mark.parametrize("harm", [change_early_step, lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_a_damaged_emptied_or_missing_journal_never_replaces_its_backup_and_is_restored_from_it(path, potboy, harm):
    write(path, ["3", "4", "3"])
    backups.take(path)
    before, backup = all_rows(path), backups.names(path)[0].read_bytes()
    harm(path)
    files.beside(path, files.MIRROR).unlink()
    with pytest.raises(files.Damaged):
        backups.take(path)
    assert backups.names(path)[0].read_bytes() == backup
    storage = next(
        line for line in potboy("doctor", "--camera", "none", "--journal", path)[1].splitlines() if "storage" in line
    )
    assert storage.startswith("FAIL") and "The journal was" in storage
    assert all_rows(path) == before and examine(path) == []


def test_a_journal_that_is_sound_but_older_than_its_backup_gets_the_rest_back(path):
    write(path, ["3"])
    older = path.read_bytes()
    purses = write(path, ["4"]).purses
    backups.take(path)
    path.write_bytes(older)
    with started(path) as bench:
        assert bench.night.purses == purses and "Nothing is missing" in bench.page.news


def test_the_backup_of_another_journal_is_set_aside_and_never_mixed_in(path, potboy):
    write(path, ["3", "4"])
    backups.take(path)
    write(path.with_name("other.db"), ["1", "1", "1"], players=("X", "Y"))
    path.with_name("other.db").replace(path)
    assert examine(path) == []
    assert "Ann" in ledger(potboy, files.beside(path, ".earlier"))["purses"] and "X" in ledger(potboy, path)["purses"]


@pytest.mark.slow
def test_each_closing_makes_a_generation_that_the_ledger_opens_and_a_restart_makes_none(path, potboy):
    for night in range(1, 7):
        with started(path) as bench:
            bench.begin("dreidel").see(4)
            bench.session.take(Close())
            bench.journal.settle()
            assert ledger(potboy, backups.names(path)[0])["night"] == night
    started(path).__exit__()
    books = [ledger(potboy, name) for name in backups.existing(path)]
    assert [(book["night"], book["closed"]) for book in books] == [(6, True), (5, True), (4, True), (3, True)]


def test_a_spoilt_backup_is_made_good_and_costs_nothing(path):
    write(path, ["3", "4"])
    backups.take(path)
    change_early_step(backups.names(path)[0])
    assert examine(path) == [] and all_rows(backups.names(path)[0]) == all_rows(path)


def test_damage_during_play_is_made_good_from_the_second_copy(path):
    with started(path) as bench:
        for face in (3, 4, 3):
            bench.begin("dreidel").see(face)
        bench.journal._db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        path.write_bytes(b"\xff" * path.stat().st_size)
        bench.session.take(Close())
        bench.journal.settle()
        bench.wait(0.1)
        assert "Nothing is missing" in bench.page.news and bench.night.standing.closed
    assert {row.night for row in all_rows(path).values()} >= {1, 2, 3} and LOST not in {
        r.night for r in all_rows(path).values()
    }


def after_a_power_cut(path, inputs):
    """Leaves a journal whose latest night is still only in its write-ahead log."""
    live = path.with_name("live.db")
    with closing(Journal(live)) as journal:
        session = Session(GAMES, journal)
        session.take(Begin(Open(NAMES[:3]), Choose("dreidel")))
        for face in inputs:
            session.take(Roll((face,)))
        for suffix in ("", "-wal", files.MIRROR):
            subprocess.run(["cp", files.beside(live, suffix), files.beside(path, suffix)], check=True)
    return session.night.purses


@pytest.mark.slow
@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9])
def test_a_flip_in_the_write_ahead_log_does_not_lose_what_follows_it(path, share):
    purses, log = after_a_power_cut(path, [3, 4, 2, 3, 1, 3]), files.beside(path, "-wal")
    data = bytearray(log.read_bytes())
    data[int(len(data) * share)] ^= 4
    log.write_bytes(data)
    with started(path) as bench:
        assert bench.night.purses == purses and bench.night.question


def test_a_script_heals_its_journal_and_says_so(path, potboy, tmp_path):
    write(path, ["3"])
    backups.take(path)
    change_early_step(path)
    (tmp_path / "s.txt").write_text("roll 4")
    _, out, errors = potboy(
        "play", "dreidel", "--players", "Ann,Bob,Cat", "--journal", path, "--script", tmp_path / "s.txt", "--json"
    )
    assert json.loads(out)["purses"] == {"Ann": -3, "Bob": 4, "Cat": -1} and "Nothing is missing" in errors


def test_a_night_that_is_closed_on_a_full_disk_is_written_when_there_is_room(path, potboy):
    with started(path) as bench:
        bench.begin("dreidel", NAMES[:2]).see(3)
        with full_disk():
            for face in (3, 4, 3, 4):
                bench.see(face)
            bench.session.take(Mend(1, Roll((2,))))
            bench.session.take(Close())
            bench.wait(7)
            (due,) = bench.page.body.payments
            assert "Not saving" in bench.page.camera and (due.payer.name, due.payee.name, due.coins) == (
                "Bob",
                "Ann",
                5,
            )
        bench.wait(4)
        assert "saving again" in bench.page.news and "Not saving" not in bench.page.camera
        bench.journal.settle()
        for book in (ledger(potboy, path), ledger(potboy, backups.names(path)[0])):
            assert book["closed"] and book["purses"] == bench.night.purses != {"Ann": -3, "Bob": -1}


def test_a_backlog_is_written_at_the_last_moment_if_it_can_be(path, potboy):
    with started(path) as bench, full_disk():
        bench.begin("dreidel").see(4)
    assert ledger(potboy, path)["rounds"] == 1


STARTS = {
    "closed cleanly": lambda path: write(path, ["3", "4", "3"]).purses,
    "after a power cut": lambda path: after_a_power_cut(path, [3, 4, 3]),
    "damaged": lambda path: (write(path, ["3", "4", "3"]).purses, change_early_step(path))[0],
    "of format 1": lambda path: (
        shutil.copy(FIXTURES / "formats" / "1" / "journal.db", path) and {"Ann": 8, "Bob": 12, "Zoë": 7}
    ),
}


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if not shutil.which("mount") or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=2m", "tmpfs", disk]).returncode:
        pytest.skip("cannot mount a disk to fill")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def assert_resumes_and_catches_up(path, purses, failing, potboy):
    with failing:
        bench = started(path)
        assert bench.night.purses == purses and bench.night.question and "Not saving" in bench.page.camera
        bench.session.take(Close())
        bench.wait(7)
    with bench:
        bench.wait(4)
        bench.journal.settle()  # the check that had to wait for room
        assert bench.journal.saving
    assert ledger(potboy, path)["closed"] and ledger(potboy, path)["purses"] == bench.night.purses


@pytest.mark.slow
@pytest.mark.parametrize("journal", STARTS)
def test_starting_where_nothing_can_be_written_resumes_the_night(path, potboy, journal):
    assert_resumes_and_catches_up(path, STARTS[journal](path), full_disk(), potboy)


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["full", "read-only"])
@pytest.mark.parametrize("journal", STARTS)
def test_starting_on_a_real_full_or_read_only_disk_resumes_the_night(small_disk, potboy, journal, fault):
    @contextmanager
    def failing():
        full = fault == "full"
        spoil, mend = (
            ("cat /dev/zero >filler", "rm filler") if full else ("mount -o remount,ro .", "mount -o remount,rw .")
        )
        subprocess.run(spoil, shell=True, cwd=small_disk, capture_output=True, check=not full)
        yield
        subprocess.run(mend, shell=True, cwd=small_disk, check=True)

    path = small_disk / "journal.db"
    assert_resumes_and_catches_up(path, STARTS[journal](path), failing(), potboy)


@pytest.mark.slow
def test_a_second_potboy_saves_its_night_once_the_first_has_gone(path, potboy):
    with Bench(path, camera=False) as first:
        first.begin("dreidel").see(3)
        second = Bench(path, camera=False).begin("gluckhaus", ("X", "Y", "Z"))
        second.see(1, 2)
    with second:
        second.wait(4)
        second.see(6, 6)
        second.session.take(Undo())
    assert ledger(potboy, path, "--night", 1)["purses"]["Ann"] == -3
    assert ledger(potboy, path)["purses"] == {"X": -2, "Y": -1, "Z": -1}


def test_a_power_cut_at_any_point_of_an_upgrade_or_a_recovery_loses_nothing(ram, monkeypatch, potboy):
    class PowerCut(BaseException):
        pass

    def cut(real):
        def step(*arguments):
            if not left.pop():
                raise PowerCut
            return real(*arguments)

        return step

    for journal in ("of format 1", "damaged"):
        for steps in range(7):
            (path := ram / f"{journal}{steps}" / "journal.db").parent.mkdir()
            purses, left = STARTS[journal](path), [False] + [True] * steps
            with monkeypatch.context() as patch, pytest.raises(PowerCut):
                for owner, name in ((files, "sync"), (atomic, "sync"), (type(path), "rename"), (type(path), "replace")):
                    patch.setattr(owner, name, cut(getattr(owner, name)))
                examine(path)
            examine(path)
            assert ledger(potboy, path)["purses"] == purses and not files.beside(path, ".new").exists()


def test_a_damaged_journal_of_format_1_is_made_good_from_its_backup(path, potboy):
    for name in (path, backups.names(path)[0]):
        shutil.copy(FIXTURES / "formats" / "1" / "journal.db", name)
    path.write_bytes(path.read_bytes().replace(b"wins 7 coins", b"WINS 9 coins"))
    with started(path) as bench:
        assert "is missing: Zoë: two of diamonds" in bench.page.news and bench.page.prompt == "Zoë, play a card."
    assert ledger(potboy, path) == json.loads((FIXTURES / "formats" / "1" / "ledger.json").read_text())
    assert not files.beside(path, recovery.OLD_COPY).exists()


def test_systemd_hears_from_the_table_during_a_long_recovery(path, monkeypatch):
    heard, rebuild = queue.SimpleQueue(), recovery.rebuild
    monkeypatch.setattr(keep_alive, "EVERY", 0.01)
    monkeypatch.setattr(keep_alive.system, "notify", heard.put)
    monkeypatch.setattr(recovery, "rebuild", lambda *how: "WATCHDOG=1" in heard.get(timeout=60) and rebuild(*how))
    write(path, ["3"])
    change_early_step(path)
    with closing(Journal.at_table(path, keep_alive.keep_alive)) as journal:
        assert journal.tail(1) and isinstance(journal.reports[0], Recovered)


def test_damage_that_is_healed_while_a_night_is_being_read_hides_no_throw(path):
    purses = write(path, ["3", "3", "3"]).purses
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE log SET night = -1 WHERE id = 5")  # so the last throw is not found, and nothing seems amiss
    change_early_step(path)
    with Bench(path, camera=False) as bench:
        assert bench.night.purses == purses == {"Ann": -3, "Bob": -3, "Cat": -3}
