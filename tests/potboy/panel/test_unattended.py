"""A table with no keeper beside it."""

import json

import pytest
from support.helpers import BURN, FIXTURES, SPLIT, STICK, TWIST, Bench, write

from benchmarks import day
from games.engine.actions import Close, Join, Roll
from games.rules.catalogue import GAMES
from potboy.config import keeper_code, paths, settings
from potboy.config.keeper_code import KeeperCode
from potboy.config.settings import Settings
from potboy.panel.dialogs.sign import InnSign
from potboy.store.journal import Journal
from potboy.store.ledger import Ledger


def idle(bench, seconds):
    for _ in range(seconds):
        bench.now += 1
        bench.loop.step()


def test_a_lone_visitor_is_throwing_in_three_presses_and_the_house_takes_a_beat_and_says_why():
    with Bench(camera=False) as bench:
        bench.press(STICK, BURN)
        assert "Ruff (needs 3 more)" in bench.ui.dialog.labels()
        bench.press(STICK)
        assert bench.page.prompt == "Red Fox, throw the d8." and bench.night.standing.money == "chips"
        bench.see(8)
        assert bench.page.prompt == "Throw a d8 for Alewife, please."
        for value in (2, 10, 9):
            bench.see(value)
        assert "The house would stick." in bench.page.coach
        bench.press(STICK)
        for value in (10, 6):
            bench.see(value)
        bench.panel.press(STICK)
        assert bench.page.prompt == "Alewife is thinking." and bench.night.awaits_the_house
        bench.wait(2)
        assert bench.page.news.startswith("Alewife: “Twist. There is 19 to beat.”")
        bench.key("Undo")
        assert bench.night.board.hands["Alewife"] == ((10,),)


def test_two_are_playing_in_five_presses_and_are_asked_before_their_money_becomes_chips():
    with Bench(camera=False) as bench:
        bench.press(STICK, STICK, BURN, STICK, STICK)
        assert bench.night.question and bench.night.standing.money == "slate"
        bench.key("Menu")
        bench.choose("We are a new party")
        bench.press(STICK, STICK, BURN, STICK)
        bench.choose("Black Jack (needs 1 more)")
        bench.key("Yes")
        assert bench.night.standing.money == "chips" and bench.night.standing.dealer == "Potboy"


def test_a_table_that_is_left_asks_and_then_puts_up_its_sign_and_one_press_brings_the_turn_back(tmp_path):
    with Bench(tmp_path / "j.db", camera=False) as bench:
        bench.begin("one-and-thirty").press(STICK)
        idle(bench, 185)
        assert bench.voice.lines[-1] == "Is anyone there?"
        bench.press(STICK)
        assert bench.night.question.player == "Cat" and bench.ui.at_home
        idle(bench, 215)
        bench.see(5)
        assert isinstance(bench.ui.dialog, InnSign) and "You threw 5!" in bench.voice.lines
    with Bench(tmp_path / "j.db", camera=False) as bench:
        bench.key("Carry on")
        assert bench.page.prompt == "Cat: stick, have it or show?"


def test_the_quiet_is_timed_from_the_start_and_not_from_the_machines_boot(tmp_path):
    write(tmp_path / "j.db", ["1"])
    with Bench(tmp_path / "j.db", camera=False, now=86_400) as bench:
        idle(bench, 170)
        assert bench.ui.at_home and not isinstance(bench.ui.dialog, InnSign)


def test_a_new_party_meets_no_debt_and_the_old_night_keeps_its_own():
    with Bench(camera=False) as bench:
        bench.begin("dreidel").see(4)
        idle(bench, 215)
        assert bench.page.news == "Best today: Ann, 2 coins up."
        version = bench.session.version
        idle(bench, 30)
        assert bench.page.title.startswith("Just for show") and bench.session.version == version
        bench.press(STICK, STICK, BURN, STICK, STICK)
        assert set(bench.night.purses.values()) == {0} and len(Ledger.of(bench.journal, 1).payments) == 2


def test_the_keepers_terms_outlast_parties_and_restarts(tmp_path):
    with Bench(camera=False, settings_file=tmp_path / "s.toml") as bench:
        bench.choose("Settings", "Games on offer", *(game.title for game in GAMES.values() if game.key != "dreidel"))
        bench.key("Home")
        bench.press(STICK, STICK, BURN, STICK)
        bench.key("Terms")
        bench.choose("Stake")
        bench.press(TWIST, STICK)
        bench.choose("Shin", "Keep for every party")
    kept = Settings(stake=2, games=("dreidel",), rules={"dreidel": {"shin": "1"}})
    assert settings.load(tmp_path / "s.toml", GAMES) == kept
    with Bench(camera=False, settings_file=tmp_path / "s.toml") as bench:
        bench.press(STICK, STICK, BURN, STICK, STICK)
        assert (bench.night.standing.stake, bench.night.standing.rules) == (2, {"shin": "1"})


def test_the_coach_comes_back_for_a_newcomer():
    with Bench(camera=False) as bench:
        bench.begin("dreidel").see(4)
        bench.see(1)
        assert not bench.page.coach
        bench.session.take(Join("Meg"))
        assert bench.page.coach


@pytest.mark.parametrize("path", [["Settings"], ["Camera"], ["Shut down"], ["Dice and cards", "Teach"], ["Phones"]])
def test_the_code_guards_what_is_the_keepers(path):
    with Bench(camera=False) as bench:
        phones = bench.loop.connect_phones()
        phones.address, phones.tend = ("127.0.0.1", 0), lambda: None  # so no server is started
        bench.table.code.set("12341")
        bench.choose(*path)
        assert bench.page.title == "The keeper's code"
        bench.press(*[STICK] * 5)
        assert "not the keeper's code" in bench.page.news
        bench.choose(path[-1])
        bench.press(STICK, TWIST, SPLIT, BURN, STICK)
        assert bench.page.title != "The keeper's code" and not bench.ui.at_home
        bench.ui.go_home()
        bench.choose(*path)
        assert bench.page.title == ("Phones" if phones.on else "The keeper's code")  # the guests' code is anyone's


def test_the_keepers_link_needs_a_code_and_showing_the_guests_leaves_no_door_open():
    with Bench(camera=False) as bench:
        phones = bench.loop.connect_phones()
        phones.address, phones.tend = ("127.0.0.1", 0), lambda: None
        bench.choose("Phones")
        bench.key("Options")
        bench.choose("Show the keeper's link")
        bench.press(*[TWIST] * 10)
        assert bench.page.title == "The keeper's link"
        bench.key("Done")
        bench.choose("Phones")
        bench.key("Options")
        assert bench.page.title == "The keeper's code"


def test_guessing_is_slowed_and_whoever_has_the_card_can_clear_the_code(tmp_path, monkeypatch):
    monkeypatch.setattr(keeper_code, "NO_CODE", tmp_path / "potboy-no-code")
    code = KeeperCode(stored := FIXTURES / "formats" / "4" / "keeper.json")
    for given, now, why in [("11111", 0, "not the")] * 3 + [("12341", 59, "wait 1 minute")]:
        with pytest.raises(Exception, match=why):
            code.check(given, now)
    code.check("12341", 61)
    (tmp_path / "potboy-no-code.txt").touch()
    assert not KeeperCode(stored).is_set


def test_a_new_season_keeps_the_old_one(potboy):
    write(paths.journal(), ["4", Close()])
    with Bench(paths.journal(), camera=False) as bench:
        bench.key("Play again")
        bench.choose("League", "Start a new season")
        bench.key("Yes")
        bench.begin("dreidel", ("X", "Y")).session.take(Roll((4,)))
        bench.key("Menu")
        bench.choose("League")
        assert bench.page.news == "Best today: Ann, 2 coins up. Best this season: X, 1 coin up."
        bench.choose("Season 1", "By player")
        assert bench.page.body.items[0] == "1. Ann: +2"
    nights = [
        json.loads(potboy("league", "--json", *more)[1])["nights"] for more in ([], ["--season", 1], ["--season", 2])
    ]
    assert nights == [2, 1, 1]


@pytest.mark.slow
def test_parties_that_come_err_and_walk_off_meet_no_dead_end():
    most, _, _ = day.day(Journal(), 25, window=False)
    assert (most[1], most[2]) == (3, 5)
