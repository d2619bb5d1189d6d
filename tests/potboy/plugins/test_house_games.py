import json
import shutil

import pytest
from support.helpers import ROOT, STICK, TWIST, Bench

import games
from games.engine.actions import Roll
from games.engine.round import GameFault
from games.rules.catalogue import GAMES
from potboy.config import paths
from potboy.plugins import house_games

EXAMPLE = ROOT / "examples" / "high_roller.py"


@pytest.fixture
def folder():
    paths.house_games().mkdir(parents=True)
    return paths.house_games()


@pytest.mark.slow
def test_the_example_gets_the_menu_camera_buttons_voice_undo_and_journal(folder, tmp_path):
    shutil.copy(EXAMPLE, folder)
    catalogue, faults = house_games.load(folder)
    with Bench(tmp_path / "j.db", games=catalogue) as bench:
        bench.begin("dreidel", ["Ann", "Bob"]).key("Menu")
        bench.choose("Change the game", "High Roller", "Play")
        bench.throw(1, 2)
        bench.press(STICK)
        bench.key("Undo")
        bench.press(TWIST)
        bench.throw(6, 5)
    with Bench(tmp_path / "j.db", games=catalogue) as bench:
        bench.throw(4, 4)
        bench.key("Keep")
        assert "Ann wins 3 coins with 11." in bench.voice.lines and "Ann wins 3 coins" in bench.screen() and not faults


def test_the_manual_shows_the_tested_example():
    assert EXAMPLE.read_text() in (ROOT / "docs" / "house-games.md").read_text()


def test_an_entry_point_adds_a_game(folder, tmp_path, monkeypatch):
    shutil.copy(EXAMPLE, tmp_path / "stones_for_test.py")
    (tmp_path / "stones-1.dist-info").mkdir()
    (tmp_path / "stones-1.dist-info" / "METADATA").write_text("Name: stones\nVersion: 1\n")
    (tmp_path / "stones-1.dist-info" / "entry_points.txt").write_text("[potboy.games]\nstones = stones_for_test:GAME\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert "high-roller" in house_games.load(folder)[0]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("def play", "def play(", "line"),
        ("GAME =", "OTHER =", "sets no GAME"),
        ("high-roller", "maw", "is taken"),
        ("table.stake_all()", "raise SystemExit", "SystemExit"),
        ("table.stake_all()", "while True: pass", "ran for over"),
        ("table.put(player, table.stake)", "table.put(player, 0.5)", "whole coins"),
        ("yield from table.call", "yield table.call", "yield from"),
        ("table.stake_all()", "table._purses[table.dealer] += 1", "coins appeared"),
        ('"d6"', '"d7"', "d7"),
        ("best = max", "import random; table.say(str(random.random())); best = max", "different result"),
    ],
)
def test_a_broken_game_is_reported_and_skipped(folder, potboy, monkeypatch, old, new, cause):
    monkeypatch.setattr(house_games, "PATIENCE", 2 if "while" in new else 60)
    (folder / "broken.py").write_text(EXAMPLE.read_text().replace(old, new))
    status, out, errors = potboy("rules")
    assert status == 0 and "High Roller" not in out and "broken.py is skipped" in errors and cause in errors


def test_a_fault_in_play_refuses_that_input_and_loses_nothing():
    def play(table):
        table.stake_all()
        yield from table.throw(table.dealer, "d6")
        table.take(table.dealer, 1 // ((yield from table.throw(table.dealer, "d6"))[0] - 1))

    with Bench(games={**GAMES, "odd": games.Game(key="odd", title="Odd", seats=(2, 3), play=play, text="")}) as bench:
        bench.begin("odd").session.take(Roll((3,)))
        with pytest.raises(GameFault, match="ZeroDivisionError"):
            bench.session.take(Roll((1,)))
        bench.session.take(Roll((2,)))
        assert bench.night.purses == {"Ann": 0, "Bob": -1, "Cat": -1}


@pytest.mark.slow
def test_games_that_block_on_loading_are_skipped_together_and_take_no_input(folder, monkeypatch):
    monkeypatch.setattr(house_games, "PATIENCE", 2)
    blockers = {
        "asks": "input('Name? ')",
        "sleeps": "import time; time.sleep(600)",
        "stubborn": "while True:\n    try:\n        while True: pass\n    except BaseException: pass",
        "dies": "import os; os._exit(3)",
    }
    for name, code in blockers.items():
        (folder / f"{name}.py").write_text(f"{code}\n{EXAMPLE.read_text()}")
    catalogue, faults = house_games.load(folder)
    assert catalogue == GAMES and [fault.count("is skipped") for fault in faults] == [1] * 4


def test_a_command_that_wants_no_house_game_starts_none(folder, potboy, tmp_path):
    (folder / "noisy.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (tmp_path / "s.txt").write_text("roll 4")
    assert potboy("play", "dreidel", "--players", "A,B", "--script", tmp_path / "s.txt")[::2] == (0, "")
    assert not (tmp_path / "ran").exists() and potboy("rules")[0] == 0 and (tmp_path / "ran").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("stuck", "cause"), [("while True: pass", "ran for over"), ("import os; os._exit(0)", "process ended")]
)
def test_a_game_that_sticks_on_a_rare_throw_costs_only_that_throw(folder, monkeypatch, stuck, cause):
    rare = f"        if player == 'Bob' and dice == (6, 6):\n            {stuck}\n        call = "
    (folder / "rare.py").write_text(EXAMPLE.read_text().replace("        call = ", rare))
    with Bench(games=house_games.load(folder)[0], camera=False) as bench:
        bench.begin("high-roller", ["Ann", "Bob"]).see(2, 3)
        bench.key("Keep")
        with monkeypatch.context() as patch:
            patch.setattr(house_games, "PATIENCE_IN_PLAY", 1)
            bench.see(6, 6)
        assert "High Roller is broken" in bench.page.news and cause in bench.page.news
        bench.key("Discard")
        bench.see(6, 5)
        bench.key("Keep")
        assert bench.night.purses == {"Ann": -1, "Bob": 1}


@pytest.mark.slow
def test_what_a_game_prints_stays_out_of_the_json_and_its_coins_take_the_tables_name(folder, potboy, tmp_path):
    (folder / "chatty.py").write_text(EXAMPLE.read_text().replace("scores = {}", "scores = {}; print('hello')"))
    (tmp_path / "s.txt").write_text("roll 1 2\ncall stick\nroll 3 4\ncall stick")
    paths.settings().write_text("[table]\ncoin = 'groat'")
    command = ("play", "high-roller", "--players", "A,B", "--script", tmp_path / "s.txt")
    assert json.loads(potboy(*command, "--json")[1])["purses"] == {"A": -1, "B": 1}
    assert "B: stick. B wins 2 groats with 7." in potboy(*command)[1]


def test_a_house_game_may_bring_its_own_board_and_simulated_player(folder, potboy):
    own = """
from dataclasses import dataclass
from games.engine.actions import Call
from games.engine.board import Board
from games.engine.player import Player

@dataclass(frozen=True)
class Stones(Board):
    call: str = "twist"

class Reckless(Player):
    def answer(self, question, board):
        return Call(board.call) if hasattr(question, "labels") else super().answer(question, board)
"""
    game = EXAMPLE.read_text().replace("scores = {}", "scores = table.board = {}; table.draw(Stones())")
    (folder / "own.py").write_text(own + game.replace("play=play,", "play=play, player=Reckless,"))
    assert json.loads(potboy("simulate", "high-roller", "--players", 2, "--rounds", 5, "--json")[1])["throws"] == 4
