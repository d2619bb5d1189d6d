import io
import json
import shutil
import subprocess
import sys
import tarfile
from contextlib import closing
from dataclasses import replace

import pytest
from support.helpers import FIXTURES, ROOT, SPLIT, Bench, environment

from games.rules.catalogue import GAMES
from potboy.panel.dialogs import menus
from potboy.play.session import Session
from potboy.recording import entries, format1
from potboy.store.journal import Journal
from vision.reading import Doubt
from vision.watch import Watcher

RELEASE = "8f23370"


def standing_actions(journal):
    nights = range(1, journal.last_night() + 1)
    return [[row.step.action for row in journal.path_back(night) if row.is_step] for night in nights]


def assert_replays_as_it_was_played(night, potboy):
    """To the same ending, and with every input of every night the same as in the table's own journal."""
    status, out, _ = potboy("replay", night / "take", "--json")
    assert status == 0 and json.loads(out) == json.loads((night / "ended.json").read_text()), night.name
    with (
        closing(Journal(night / "take" / "journal.db")) as ours,
        closing(Journal(night / "table.db", write=False)) as theirs,
    ):
        ours.detach()
        list(format1.translate(entries.read(night / "take", print), Session.resuming(GAMES, ours), {}, set(), {}))
        assert standing_actions(ours) == standing_actions(theirs), night.name
        return {type(action).__name__ for actions in standing_actions(ours) for action in actions}


@pytest.mark.slow
def test_random_nights_recorded_by_the_release_replay_as_they_were_played(tmp_path, potboy):
    archive = subprocess.run(
        ["git", "archive", RELEASE, "games", "potboy", "vision", "hardware", "display"], cwd=ROOT, capture_output=True
    )
    if archive.returncode:
        pytest.skip("the release is not in this checkout's history")
    tarfile.open(fileobj=io.BytesIO(archive.stdout)).extractall(tmp_path / "release")
    command = [sys.executable, ROOT / "tests" / "record_with_release.py", tmp_path / "nights", "0", "22", "700"]
    subprocess.run(command, env=environment(PYTHONPATH=str(tmp_path / "release")), check=True)
    met = set().union(*(assert_replays_as_it_was_played(night, potboy) for night in (tmp_path / "nights").iterdir()))
    assert met == {"Open", "Choose", "Roll", "Cards", "Call", "Seat", "Void", "Close"}


@pytest.fixture
def old(tmp_path):
    """A dreidel is spun, shows gimel, and wins for Ann."""
    return shutil.copytree(FIXTURES / "formats" / "1" / "recording", tmp_path / "old")


@pytest.fixture
def todays_reader(monkeypatch):
    """Makes today's watcher speak some frames late, and changes what it says."""

    def alter(delay=0, **changes):
        feed, waiting = Watcher.feed, []

        def altered(self, image, t):
            waiting.append([replace(reading, **changes) for reading in feed(self, image, t)])
            return waiting.pop(0) if len(waiting) > delay else []

        monkeypatch.setattr(Watcher, "feed", altered)

    return alter


def purses(potboy, *arguments):
    status, out, errors = potboy("replay", *arguments, "--json")
    assert status == 0
    return json.loads(out)["purses"], errors


@pytest.mark.slow
@pytest.mark.parametrize("moved", [-3, 0, 3])
def test_a_reading_that_now_comes_earlier_or_later_is_the_same_reading(potboy, old, moved):
    lines = (old / "log.jsonl").read_text().splitlines()
    place = next(place for place, line in enumerate(lines) if "seen" in line)
    lines.insert(place + moved, lines.pop(place))
    lines = [line.replace('"tag": 2', '"tag": 1') for line in lines[: place + moved]] + [
        line.replace('"tag": 1', '"tag": 2') for line in lines[place + moved :]
    ]
    (old / "log.jsonl").write_text("\n".join(lines))
    assert purses(potboy, old) == ({"Ann": 1, "Bob": -1}, "")


def test_a_reading_that_was_asked_about_stands_as_the_players_left_it(potboy, old):
    log = (old / "log.jsonl").read_text().replace('"sure": true', '"sure": false').replace('"tag": 2', '"tag": 1')
    (old / "log.jsonl").write_text(log)
    coins, errors = purses(potboy, old)
    assert coins == {"Ann": 1, "Bob": -1} and "read then as 4, unsure; today as 4" in errors
    (old / "log.jsonl").write_text(log.replace('"press": 0', '"press": 3'))
    assert purses(potboy, old, "--reread")[0] == {"Ann": 0, "Bob": 0}


def test_todays_reader_is_reported_and_overrules_only_when_asked_to(potboy, old, todays_reader):
    todays_reader(values=(3,), doubt=None)
    coins, errors = purses(potboy, old)
    assert coins == {"Ann": 1, "Bob": -1} and "read then as 4; today as 3" in errors
    assert purses(potboy, old, "--reread")[0] == {"Ann": -3, "Bob": -1}


def test_a_reading_that_is_now_unsure_or_missed_still_counts(potboy, old, todays_reader):
    todays_reader(doubt=Doubt.UNCLEAR)
    assert purses(potboy, old, "--reread")[0] == {"Ann": 1, "Bob": -1}
    todays_reader(delay=99)
    assert purses(potboy, old) == ({"Ann": 1, "Bob": -1}, "potboy: 1.00 s: read then as 4; today as nothing\n")


def test_a_new_recording_holds_what_presses_meant_so_a_changed_menu_cannot_spoil_it(potboy, tmp_path, monkeypatch):
    with Bench(camera=False) as bench:
        bench.begin("dreidel")
        recorder = bench.loop.record(tmp_path / "take")
        bench.press(SPLIT, SPLIT)
        bench.key("Cancel")
        bench.see(4, sure=False)
        bench.key("Yes")
        bench.key("Mend")
        bench.key("Earlier")
        bench.key("Strike")
        bench.agree()
        bench.key("Menu")
        bench.choose("Close the night")
        bench.key("Yes")
        recorder.close()
    monkeypatch.setattr(menus.Menus, "night", None)
    assert "press" not in (tmp_path / "take" / "log.jsonl").read_text()
    assert purses(potboy, tmp_path / "take")[0] == bench.night.purses == {"Ann": 2, "Bob": -1, "Cat": -1}


@pytest.mark.parametrize("version", ["1", "2"])
def test_a_log_cut_anywhere_replays_up_to_the_cut(tmp_path, version):
    whole = (FIXTURES / "formats" / version / "recording" / "log.jsonl").read_bytes()
    for cut in range(whole.index(b"\n"), len(whole), 23):
        for padding in (b"", b"\0" * 99):
            (tmp_path / "log.jsonl").write_bytes(whole[:cut] + padding)
            told, kept = [], whole[: cut + 1].count(b"\n") - 1
            assert len(entries.read(tmp_path, told.append).entries) == kept
            assert len(told) == (b"\n" not in whole[cut - 1 : cut + 1])


def test_a_power_cut_in_the_last_line_and_frame_is_told_of(potboy, old):
    (old / "log.jsonl").write_bytes((old / "log.jsonl").read_bytes()[:-30])
    (old / "000014.jpg").write_bytes(b"")
    coins, errors = purses(potboy, old)
    assert coins == {"Ann": 1, "Bob": -1} and "line 19: cut off" in errors and "000014.jpg" in errors


@pytest.mark.slow
@pytest.mark.parametrize("version", ["1", "2"])
def test_any_damaged_key_or_value_is_refused_by_its_line(refused, tmp_path, version):
    def spoilings(data):
        for key, value in data.items():
            yield {(name + "x" if name == key else name): kept for name, kept in data.items()}
            yield data | {key: {"odd": 1}} if key != "rules" else data | {key: 5}
            if isinstance(value, dict):
                yield from (data | {key: inner} for inner in spoilings(value))

    lines = (FIXTURES / "formats" / version / "recording" / "log.jsonl").read_text().splitlines()
    kinds = {json.dumps([list(data), data.get("do", {}).get("is")]): n for n, data in enumerate(map(json.loads, lines))}
    for number in kinds.values():
        for spoilt in spoilings(json.loads(lines[number])):
            (tmp_path / "log.jsonl").write_text("\n".join([*lines[:number], json.dumps(spoilt), *lines[number + 1 :]]))
            error = refused("replay", tmp_path)
            assert f"line {number + 1}: damaged" in error or (number == 0 and "not a recording" in error), spoilt
