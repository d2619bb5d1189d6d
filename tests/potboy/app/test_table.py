import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from random import Random

import pytest
from support.helpers import FIXTURES, NAMES, SPLIT, STICK, TWIST, Bench, environment

from games.engine.actions import Call, Cards, Roll
from games.engine.events import CardsDone
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.camera.orders import Observation
from potboy.cli import script
from potboy.config.settings import Settings
from potboy.panel.dialogs.playing import BUTTONS
from vision.reading import Reading, Request


@pytest.mark.slow
def test_the_guilds_game_from_pictures_and_pins_to_the_announcement():
    with Bench() as bench:
        bench.begin("blackjack", ["Janin", "Thye", "Freatury", "Yurig"])
        for line in script.read(str(FIXTURES / "scripts" / "guild-game.txt")):
            bench.throw(*line.input.values) if isinstance(line.input, Roll) else bench.press(BUTTONS[line.input.name])
        assert bench.night.purses == {"Janin": -1, "Thye": -1, "Freatury": 3, "Yurig": -1}
        assert "Freatury wins 4 coins with 21 in 4 throws." in bench.screen()
        assert bench.voice.lines[-4:] == [
            "8.",
            "Janin has 22, bust.",
            "Freatury wins 4 coins.",
            "Another round?",
        ]


@pytest.mark.slow
@pytest.mark.parametrize("key", ["one-and-thirty", "bone-ace", "alouette", "maw", "ruff", "beast"])
def test_each_card_game_from_pictures_and_pins_to_its_payout(key):
    with Bench() as bench:
        players = Players(Random(3))
        bench.begin(key, NAMES[:4])
        while not bench.night.standing.rounds:
            question, action = bench.night.question, players.answer(bench.night)
            if isinstance(action, Call):
                bench.press(BUTTONS[action.name])
            else:
                if not question.seen:
                    bench.film.sweep()
                bench.lay(*action.values, trump=getattr(bench.night.asking_board, "turning_up", False))
            taken = bench.night.last.action
            assert taken == action or sorted(taken.values) == sorted(action.values), bench.page
        assert max(bench.night.purses.values()) > 0 and " wins " in bench.screen()
        assert CardsDone() in bench.voice.sounded


def first_half_of_a_night(journal):
    """Runs in a process of its own, which is killed with the table still open."""
    bench = Bench(journal)
    bench.choose("New night")
    for name in ("Ann", "Bob"):
        bench.key("By name")
        bench.spell(name)
    bench.key("Play")
    bench.key("On the slate")
    while not bench.ui.dialog.labels()[bench.ui.dialog.cursor].startswith("Dreidel"):
        bench.press(TWIST)
    bench.key("Terms")
    bench.choose("Stake")
    bench.press(TWIST, STICK)
    bench.choose("Play")
    bench.throw(1)
    bench.throw(4)
    bench.key("Mend")
    bench.key("Earlier")
    assert bench.page.body.picture and bench.page.prompt == "Ann: nun"
    bench.key("Change")
    bench.enter(3)
    bench.agree()
    assert bench.night.purses == {"Ann": -6, "Bob": 6} and bench.voice.hushes == 1
    bench.key("Menu")
    bench.choose("Players")
    bench.key("By name")
    bench.spell("Cat")
    bench.key("Back")
    bench.key("Menu")
    bench.choose("Change the game", "Glückhaus", "Play")
    bench.throw(1, 2)
    os.kill(os.getpid(), signal.SIGKILL)


@pytest.mark.slow
def test_a_night_of_three_games_with_a_correction_a_newcomer_a_kill_and_the_reckoning(tmp_path, potboy):
    journal = tmp_path / "journal.db"
    code = "import sys, pathlib, test_table; test_table.first_half_of_a_night(pathlib.Path(sys.argv[1]))"
    first = subprocess.run(
        [sys.executable, "-c", code, journal], cwd=Path(__file__).parent, env=environment(), capture_output=True
    )
    assert first.returncode == -signal.SIGKILL, first.stderr.decode()
    with Bench(journal) as bench:
        assert bench.page.prompt == "Bob, throw 2 dice."
        bench.throw(6, 6)
        bench.key("Menu")
        bench.choose("Change the game", "One and Thirty", "Play")
        bench.press(STICK, TWIST, SPLIT)
        bench.lay("AS", "KH", "QD", "10C")
        bench.key("Menu")
        bench.choose("Close the night")
        bench.key("Yes")
        assert bench.voice.lines[-4:-1] == [
            "Bob does best, and is 8 coins up.",
            "Ann pays Bob 8 coins.",
            "Ann pays Cat 6 coins.",
        ]
        assert [(guest.name, guest.coins) for guest in bench.page.body.guests] == [("Bob", 8), ("Cat", 6), ("Ann", -14)]
    assert json.loads(potboy("ledger", "--journal", journal, "--json")[1]) == {
        "purses": {"Ann": -14, "Bob": 8, "Cat": 6},
        "pot": 0,
        "rounds": 3,
        "reneges": [],
    }
    with Bench(journal) as bench:
        bench.key("Play again")
        bench.key("Same again")
        assert bench.page.title == "One and Thirty" and bench.night.purses == {"Ann": 0, "Bob": 0, "Cat": 0}


@pytest.mark.slow
@pytest.mark.parametrize("key", GAMES)
def test_every_game_plays_by_hand_with_no_camera(key):
    with Bench(camera=False) as bench:
        players, begun = Players(Random(1)), False
        bench.begin(key, NAMES[: GAMES[key].seats[0]])
        while not bench.night.standing.rounds:
            question, action = bench.night.question, players.answer(bench.night)
            if isinstance(action, Call):
                bench.press(BUTTONS[action.name])
            else:
                begun = begun or bench.key("By hand") is None
                bench.enter(*action.values[len(getattr(question, "holding", ())) :])
            assert bench.night.last.action == action


def test_a_button_that_does_not_apply_says_why_and_only_legal_lamps_light():
    with Bench(settings=Settings(lamps=(12, 13, 17, 4))) as bench:
        bench.begin("blackjack")
        for value in (8, 1, 9, 5):
            bench.see(value)
        bench.press(SPLIT)
        assert "not the same face" in bench.screen()
        assert [bool(bench.pins.pin(pin).state) for pin in (12, 13, 17, 4)] == [True, True, False, True]


def test_an_unsure_reading_waits_for_one_press_and_is_not_replaced_by_the_next_players_throw():
    with Bench() as bench:
        bench.begin("dreidel")
        bench.see(3, sure=False)
        bench.see(4)
        assert not bench.night.in_round and bench.page.prompt == "Is it shin?"
        bench.press(STICK)
        assert [row.step.action for row in bench.session.recent(2)] == [Roll((4,)), Roll((3,))]
        bench.see(1, sure=False, spoilt=True)
        bench.see(4)
        assert bench.night.standing.rounds == 2


def test_late_readings_and_presses_never_answer_a_later_question():
    with Bench() as bench:
        bench.begin("one-and-thirty")
        bench.pin(STICK).drive_low()
        bench.wait(0.05)
        bench.session.take(Call("stick"))
        bench.pin(STICK).drive_high()
        bench.wait(0.1)
        assert bench.night.question.player == "Cat"
        bench.begin("dreidel")
        late = Observation(Reading(Request("dreidel"), (4,)), bench.camera.order)
        bench.session.take(Roll((1,)))
        bench.panel.receive(late)
        assert bench.night.standing.rounds == 0 and bench.page.prompt == "Count gimel as Bob's throw?"


def test_dice_still_lying_there_after_an_undo_or_a_restart_are_not_counted_again():
    with Bench() as bench:
        bench.begin("gluckhaus").throw(1, 2)
        bench.key("Undo")
        bench.wait(2)
        bench.camera.stop()
        bench.wait(2)
        assert not bench.night.in_round and bench.film.lying


def test_a_d20_stands_in_for_the_d13():
    with Bench(settings=Settings(d13="d20", coin="groat")) as bench:
        bench.begin("blackjack")
        for value in (8, 1, 17):
            bench.throw(value)
        assert bench.page.news == "Over 13: throw again."
        bench.throw(12)
        assert bench.night.board.places["Bob"].items == (12,)


def test_two_cards_that_land_together_are_asked_about():
    with Bench() as bench:
        bench.begin("alouette", NAMES[:4]).film.lay(["KS", "3D"])
        bench.wait()
        assert bench.page.prompt == "Which is Bob's card?"
        bench.press(TWIST, STICK)
        assert [(step.player, *step.action.values) for step in bench.night.steps[-2:]] == [("Bob", "3D"), ("Cat", "KS")]


def test_a_card_seen_twice_is_shown_not_hidden_and_a_renege_draws_both_cards():
    with Bench() as bench:
        bench.begin("maw", NAMES[:2])
        for card in ("9C", "KS", "2D", "KD", "KS"):
            bench.see(card)
        assert "already seen: Bob played it to trick 1" in bench.page.news and not bench.page.labels[STICK].live
        bench.key("Discard")
        bench.see("3S")
        assert "Renege by Ann played 2 ♦ but held 3 ♠" in bench.screen()


@pytest.mark.slow
def test_an_unpressed_twist_is_counted_with_no_press():
    with Bench() as bench:
        bench.begin("one-and-thirty").press(SPLIT)
        bench.lay("2S", "3S", "4S", "5S")
        assert bench.night.last.action == Cards(("2S", "3S", "4S", "5S"), recount=True)


@pytest.mark.slow
def test_odds_are_off_until_asked_for_and_muting_is_remembered(tmp_path):
    with Bench(tmp_path / "j.db", settings_file=tmp_path / "settings.toml") as bench:
        assert "1 in 4" not in bench.begin("dreidel").screen()
        bench.key("Menu")
        bench.choose("Odds: off", "Voice: on")
    with Bench(tmp_path / "j.db", settings_file=tmp_path / "settings.toml") as bench:
        bench.throw(1)
        assert "1 in 4 each: win 3" in bench.screen() and not bench.voice.lines
