import json
import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from support.helpers import FIXTURES, POTBOY, STICK, Bench, environment

from games.rules.catalogue import GAMES
from potboy.config import settings
from potboy.config.settings import Settings
from potboy.play.session import Undo
from vision import samples


@pytest.mark.slow
@pytest.mark.parametrize("key", GAMES)
def test_the_demo_plays_a_round_of_every_game_and_each_has_its_rules(potboy, key):
    status, out, _ = potboy("demo", key, "--auto", "--seed", 1)
    assert (
        status == 0
        and "no display" in out
        and any(word in out.splitlines()[-1] for word in ("wins", "stays", "rolls over"))
    )
    assert potboy("rules", key)[1].startswith(GAMES[key].title) and key in potboy("rules")[1]


@pytest.mark.slow
def test_with_no_display_the_demo_takes_calls_in_the_terminal_and_saves_screenshots(tmp_path):
    env = {name: value for name, value in environment().items() if name != "SDL_VIDEODRIVER"}
    done = subprocess.run(
        [*POTBOY, "demo", "--seed", "2", "--screenshots", tmp_path / "shots"],
        input="stick\n" * 4,
        env=env,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and ": stick." in done.stdout and "twist." not in done.stdout
    assert len(list((tmp_path / "shots").glob("*.png"))) >= 16


def test_simulate_reports_each_seat(potboy, refused):
    outcome = json.loads(potboy("simulate", "blackjack", "--players", 3, "--rounds", 200, "--seed", 1, "--json")[1])
    assert len(outcome["seats"]) == 3 and 0 < outcome["rollovers"] < 0.5
    assert "Seat 2" in potboy("simulate", "dublets", "--rounds", 5)[1] and "--rounds" in refused(
        "simulate", "maw", "--rounds", 0
    )


@pytest.mark.slow
def test_a_recording_replays_exactly(potboy, tmp_path):
    with Bench() as bench:
        bench.begin("blackjack").throw(2)
        recorder = bench.loop.record(tmp_path / "take")
        bench.camera.stop()
        bench.wait(0.2)
        for value in (7, 8, 8):
            bench.throw(value)
            if not bench.ui.at_home:  # the pack's 8 is near the line between sure and asked about
                bench.key("Yes")
        bench.press(STICK)
        bench.key("Undo")
        bench.key("Split")
        recorder.close()
        page = bench.page
    assert (
        potboy("replay", tmp_path / "take")[1].splitlines()[-1]
        == f"[Black Jack] Cat: split. {page.prompt}"
        == "[Black Jack] Cat: split. Ann, throw the d13 for Cat."
    )
    assert len(potboy("watch", "--expect", "d13", tmp_path / "take")[1].splitlines()) == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_settings_name_the_coin_and_set_house_rules(potboy, tmp_path, encoding):
    (tmp_path / "s.toml").write_text('[table]\r\ncoin = "écu"\r\n[rules.dreidel]\r\nshin = 1', encoding)
    (tmp_path / "n.txt").write_text("roll 3\nroll 4")
    out = potboy(
        "play", "dreidel", "--players", "A,B", "--settings", tmp_path / "s.toml", "--script", tmp_path / "n.txt"
    )[1]
    assert "pays in 1 écu." in out and "wins 3 écus" in out


def test_what_format_1_stored_opens_whole(potboy, tmp_path):
    stored = shutil.copytree(FIXTURES / "formats" / "1", tmp_path / "1")
    assert json.loads(potboy("ledger", "--journal", stored / "journal.db", "--json", "--detail")[1]) == json.loads(
        (stored / "ledger.json").read_text()
    )
    with Bench(stored / "journal.db") as bench:
        assert bench.page.prompt == "Zoë, play a card." and bench.journal.note("party")["game"] == "maw"
        while len(bench.session.recent(3)) > 2:
            bench.session.take(Undo())
        assert set(bench.night.purses.values()) == {10}
    assert settings.load(stored / "settings.toml", GAMES) == Settings(
        "0",
        960,
        60,
        (17, 4, 12, 13),
        (5, 6, 16, 26),
        180,
        "off",
        "voice.onnx",
        "penny",
        "pence",
        "d20",
        True,
        {"blackjack": {"ace": "1"}},
    )
    assert {(s.kind, s.value, s.part) for s in samples.load(stored / "taught.zip")} == {
        ("d8", 3, "die"),
        ("cards", "QH", "face"),
        ("cards", "QH", "index"),
    }
    assert json.loads(potboy("replay", stored / "recording", "--json")[1])["purses"] == {"Ann": 1, "Bob": -1}


@pytest.mark.slow
def test_a_game_plays_from_a_film_and_ends_with_it(potboy):
    out = potboy(
        "play", "gluckhaus", "--players", "A,B,C", "--camera", FIXTURES / "films" / "light-and-knocks.mp4", "--json"
    )[1]
    assert json.loads(out) == {"purses": {"A": -2, "B": -1, "C": -1}, "pot": 4, "rounds": 0, "reneges": []}


def test_a_journal_of_format_1_is_upgraded_with_a_copy_kept_and_its_round_carries_on(potboy, tmp_path):
    sample, journal = FIXTURES / "formats" / "1", tmp_path / "journal.db"
    shutil.copy(sample / "journal.db", journal)
    audit = potboy("audit", "--die", "d4", "--journal", journal, "--json")[1]
    assert journal.read_bytes() == (sample / "journal.db").read_bytes() and json.loads(audit)["counts"] == [0, 1, 1, 2]
    with Bench(journal, camera=False) as bench:
        assert not bench.page.urgent
        for opened in (journal, tmp_path / "journal.db.format-1"):
            assert (
                potboy("ledger", "--journal", opened, "--json", "--detail")[1] == (sample / "ledger.json").read_text()
            )
        bench.see("3D")
        assert bench.night.last.player == "Zoë"
    assert (tmp_path / "journal.db.format-1").read_bytes() == (sample / "journal.db").read_bytes()


def test_what_format_2_stored_opens_whole(potboy, tmp_path):
    stored = shutil.copytree(FIXTURES / "formats" / "2", tmp_path / "2")
    for night, line in enumerate((stored / "ledger.jsonl").read_text().splitlines(), 1):
        out = potboy("ledger", "--journal", stored / "journal.db", "--json", "--detail", "--night", night)[1]
        then, added = json.loads(line), ["Ann: heh was added afterwards."] * (night == 2)  # which was not listed then
        assert json.loads(out) == then | {"corrections": added + then["corrections"]}
    with Bench(stored / "journal.db", camera=False) as bench:
        assert bench.page.prompt == "Ann, play a card." and bench.journal.counts("d6") == [0, 0, 0, 0, 1, 0]
        assert bench.journal.picture(bench.session.recent(2)[1].origin)
        assert all(row.step.deed for night in (1, 2) for row in bench.journal.scan(night) if row.is_step)
    assert json.loads(potboy("replay", stored / "recording", "--json")[1])["purses"] == {"Ann": 1, "Bob": -1}
    with closing(sqlite3.connect(stored / "journal.db")) as db:  # which an older Potboy then leaves alone
        assert db.execute("PRAGMA user_version").fetchone() == (4,)


def test_what_format_3_stored_opens_whole(potboy, tmp_path):
    stored = shutil.copytree(FIXTURES / "formats" / "3", tmp_path / "3")
    for night, line in enumerate((stored / "ledger.jsonl").read_text().splitlines(), 1):
        out = potboy("ledger", "--journal", stored / "journal.db", "--json", "--detail", "--night", night)[1]
        assert json.loads(out) == json.loads(line)
    with Bench(stored / "journal.db", camera=False) as bench:
        assert [one.items for one in bench.page.waiting] == [(6,)] and bench.table.settings.coach == "always"
        assert bench.night.standing.money == "slate"
        kinds = {type(row.step.action).__name__ for row in bench.journal.scan(1)}
        assert kinds >= {"Join", "Rename", "Reorder", "Pay", "EarlyRoll"}
        assert bench.journal.tail(1)[-1].standing.emblems["Zoë"] == "blue bell"
    purses = json.loads(potboy("replay", stored / "recording", "--json")[1])["purses"]
    assert purses == {"Red Fox": -3, "Zoë": 4, "Gold Key": -2, "Green Oak": -2}


@pytest.mark.parametrize("only", ["journal.db", "journal.db.copy"])
def test_what_format_4_stored_opens_whole_from_either_copy(potboy, tmp_path, only):
    sample = FIXTURES / "formats" / "4"
    shutil.copy(sample / only, tmp_path)
    with Bench(tmp_path / "journal.db", camera=False) as bench:
        assert bench.page.prompt == "Zoë, lay your face-up card." and list(bench.table.requests.owned) == ["Zoë"]
        assert bench.night.standing.match == {"Zoë": 3, "Bob": 5}
    for night, line in enumerate((sample / "ledger.jsonl").read_text().splitlines(), 1):
        out = potboy("ledger", "--journal", tmp_path / "journal.db", "--json", "--detail", "--night", night)[1]
        assert json.loads(out) == json.loads(line)
    recording = shutil.copytree(sample / "recording", tmp_path / "recording")
    assert json.loads(potboy("replay", recording, "--json")[1])["purses"] == {"Ann": 1, "Bob": 3, "Zoë": 1}
