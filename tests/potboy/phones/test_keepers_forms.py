"""Each of the keeper's forms acts once, on what it showed, and tells the truth about it."""

import io
import zipfile

import pytest
from support.helpers import full_disk
from support.phones import ServerThread, Tavern

from games.engine.actions import Choose, Close, Join, Open, Pay, Seat
from games.engine.events import Payment
from hardware import system
from potboy.config import paths
from potboy.panel.devices import Leaving
from potboy.phones import limits
from potboy.play.session import Begin
from potboy.store import bundle


def last_input(keeper, how):
    return keeper.get("mend").links("mend-entry")[0].replace("entry", "preview") + f"&how={how}"


def test_a_form_that_is_sent_twice_seats_one_stranger_though_play_goes_on(tavern):
    keeper = tavern.keeper()
    shown = keeper.get("seats").field("arranged")
    tavern.play("1")
    assert [keeper.post("seats", do="stranger", arranged=shown).status for _ in range(2)] == [200, 422]
    assert len(tavern.standing.seats) + len(tavern.standing.asked) == 3


def test_an_old_tab_does_not_bring_its_game_back(tavern):
    keeper = tavern.keeper()
    shown = keeper.get("seats").field("arranged")
    keeper.post("seats", do="choose", game="dublets", stake=1)
    assert "has changed" in keeper.post("seats", do="choose", game="dreidel", stake=2, arranged=shown).text
    assert (tavern.standing.game, tavern.standing.stake) == ("dublets", 1)


def test_an_added_throw_is_named_added_once_and_listed_in_the_ledger(tavern):
    keeper = tavern.play("3").keeper()
    preview = keeper.get(where := last_input(keeper, "insert&die0=1"))
    assert "“Ann: nun” is added." in preview.text
    assert [keeper.post(where, version=preview.field("version")).status for _ in range(2)] == [200, 422]
    assert "“Ann: nun” is added." in keeper.get().text
    assert keeper.get("ledger.txt").text.count("Ann: nun was added afterwards.") == 1


def test_no_form_outlasts_a_restart(tmp_path, monkeypatch):
    ServerThread.install(monkeypatch)
    with Tavern(journal=tmp_path / "j.db", camera=False) as tavern:
        tavern.begin("dreidel", "Ann", "Bob").play("3")
    with Tavern(journal=tmp_path / "j.db", camera=False) as tavern:
        keeper = tavern.keeper()
        version = keeper.get(where := last_input(keeper, "strike")).field("version")
        arranged = keeper.get("seats").field("arranged")
        tavern.play("1")
    with Tavern(journal=tmp_path / "j.db", camera=False) as tavern:
        assert keeper.follow(tavern).post(where, version=version).status == 422
        assert keeper.post("seats", do="stranger", arranged=arranged).status == 422


@pytest.mark.parametrize("later", [Join("Cat"), Pay((Payment("Bob", "Ann", 1),)), Choose("dreidel", 2)])
def test_a_mend_is_undone_after_what_followed_it(tavern, later):
    keeper = tavern.play("4", "4").keeper()
    purses, where = tavern.purses, last_input(keeper, "change&die0=2")
    keeper.post(where, version=keeper.get(where).field("version"))
    tavern.play(later)
    keeper.post("mend", version=keeper.get("mend").field("version"))
    page = keeper.get("mend")
    assert "The last mend Take that back" in page.text and tavern.purses != purses
    keeper.post("mend", version=page.field("version"))
    assert tavern.purses == purses


def test_a_closed_night_is_mended_only_after_a_warning(tavern):
    keeper = tavern.play("4", Close()).keeper()
    assert "The night is closed" in keeper.get(last_input(keeper, "strike")).text


def test_an_earlier_nights_ledger_is_to_be_had(tavern):
    keeper = tavern.play("4", Close(), Begin(Open(("Cat", "Dan")), Choose("dreidel")), "1").keeper()
    assert "Bob pays Ann 1 coin." in keeper.get(keeper.get("nights").links("ledger")[-1]).text


def test_a_bad_setting_spoils_no_other_and_one_that_was_not_written_is_not_called_saved(tavern):
    keeper = tavern.keeper()
    page = keeper.post("settings", **{"new-odds": "True", "new-d13": "d7", "new-coin": "x" * 200})
    assert page.status == 422 and "Saved." not in page.text and tavern.bench.table.settings.odds
    with full_disk():
        page = keeper.post("settings", **{"new-odds": "False"})
    assert page.status == 422 and "Saved." not in page.text and "only until" in page.text


def test_the_clock_is_set_from_the_phone(tavern, monkeypatch):
    keeper, asked = tavern.keeper(), []
    assert "only the installed service" in keeper.post("clock", now=1_800_000_000).text
    monkeypatch.setattr(system, "set_clock", lambda seconds: asked.append(seconds) or "")
    assert [keeper.post("clock", now=now).status for now in (0, "1; x", 1_800_000_000)] == [422, 422, 200]
    assert asked == [1_800_000_000]


def test_a_backup_is_checked_before_it_is_restored_and_what_it_replaces_is_kept(monkeypatch):
    ServerThread.install(monkeypatch)
    with Tavern(journal=paths.journal(), camera=False) as tavern:
        keeper = tavern.begin("dreidel", "Ann", "Bob").play("4").keeper()
        backup, purses = io.BytesIO(keeper.get("backup.zip").body), tavern.purses
        with zipfile.ZipFile(backup, "a") as packed:
            packed.writestr("games/sly.py", "")
        tavern.play("3", "3")
        where = f"restore?arranged={keeper.get('seats').field('arranged')}"
        assert "damaged" in keeper.upload(where, backup.getvalue()[:-200]).text
        with monkeypatch.context() as patched:
            patched.setattr(limits, "BACKUP", 0)
            assert "over the limit of 0 MB" in keeper.upload(where, b"PK").text
        assert not tavern.bench.devices.leaving
        assert "The backup is sound." in keeper.upload(where, backup.getvalue()).text
        assert tavern.bench.devices.leaving is Leaving.RESTART
    assert (bundle.finish(paths.folder()) / "journal.db").exists() and not list(paths.folder().rglob("sly.py"))
    with Tavern(journal=paths.journal(), camera=False) as tavern:
        assert tavern.purses == purses


def test_what_a_leaver_was_told_to_pay_stands_while_others_pay(tavern):
    names = ("Gus", "Hal", "Ann", "Cat", "Dan")
    tavern.play(Begin(Open(names), Choose("dreidel")), "4", "4", "3", "3", "1", "4", "4")
    keeper = tavern.play(Seat("Gus", "gone"), Seat("Hal", "gone")).keeper()
    told = {tuple(due) for due in tavern.standing.told}
    assert {due[0] for due in told} == {"Gus", "Hal"}
    while told:
        assert all(f"{payer} pays {payee} {coins} coin" in keeper.get("seats").text for _, payer, payee, coins in told)
        told.remove(paid := min(told))
        tavern.play(Pay((Payment(*paid[1:]),)), "3")
    assert "not yet square" not in keeper.get("seats").text
