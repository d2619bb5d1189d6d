import json
from contextlib import suppress

import numpy as np
import pytest
from PIL import Image
from support.helpers import FIXTURES, Bench, write

from games.engine.actions import Close, Refused
from games.rules.catalogue import GAMES
from potboy.config import paths, settings
from potboy.play.commands import RenameSeat, SitDown
from vision import images


def script(tmp_path, text, encoding="utf-8"):
    (tmp_path / "s.txt").write_text(text, encoding=encoding)
    return "play", "dreidel", "--players", "Ann,Bob", "--script", tmp_path / "s.txt", "--json"


@pytest.mark.slow
def test_a_game_from_a_film_stores_nothing_unless_it_is_given_a_journal(potboy, tmp_path):
    film = "play", "gluckhaus", "--players", "A,B,C", "--camera", FIXTURES / "films" / "light-and-knocks.mp4"
    assert potboy(*film)[0] == 0 and not list(paths.folder().glob("*"))
    potboy(*film, "--journal", tmp_path / "j.db")
    assert json.loads(potboy("ledger", "--journal", tmp_path / "j.db", "--json")[1])["pot"] == 4


def test_a_trial_night_is_struck_from_the_league_and_can_be_counted_again(potboy, refused):
    write(paths.journal(), ["4", Close()])
    write(paths.journal(), ["4", Close()], players=("X", "Y"))
    with Bench(paths.journal(), camera=False) as bench:
        bench.key("Play again")
        bench.choose("League", "Past nights", "Night 2")
        bench.key("Strike")
        bench.key("Yes")
        assert bench.page.prompt == "The league after 1 night."
    assert "X" not in potboy("league", "--csv")[1] and "X" in potboy("ledger", "--night", 2)[1]
    assert json.loads(potboy("league", "--unstrike", 2, "--json")[1])["nights"] == 2
    assert json.loads(potboy("league", "--strike", 1, "--json")[1])["nights"] == 1
    assert "no night 3" in refused("league", "--strike", 3)


def test_a_name_in_a_windows_script_is_refused_with_the_cause_but_a_comment_does_no_harm(potboy, refused, tmp_path):
    assert "line 1: a name has a letter that is not UTF-8" in refused(*script(tmp_path, "join Jürgen", "cp1252"))
    assert potboy(*script(tmp_path, "join Meg # für später", "cp1252"))[0] == 0


@pytest.mark.parametrize(
    "name",
    [
        "Ann\u200b",
        "A\u200dnn",
        "\ufeffann",
        "Ann\u00ad",
        "Ann\u3164",
        "\u202ennA",
        "\u3164",
        "\u200b\u0301",
        "J\ufffdrg",
    ],
)
def test_scripts_buttons_and_phones_refuse_the_same_names(refused, tmp_path, name):
    refused(*script(tmp_path, f'join "{name}"'))
    refused("play", "dreidel", "--players", f"Ann,{name}", "--script", tmp_path / "s.txt")
    with Bench(camera=False) as bench:
        table = bench.begin("dreidel").table
        for command in (SitDown(name), RenameSeat("Bob", name)):
            with pytest.raises(Refused):
                command.act(table)
        with suppress(Refused):
            table.requests.add("phone", name)
        assert table.requests.names == table.requests.claims == ["Ann"] * ("nn" in name and "\u202e" not in name)


def test_a_stray_unseen_letter_is_dropped_and_those_that_a_script_needs_are_kept(potboy, tmp_path):
    names = "علی\u200cرضا", "👩\u200d🍳"
    lines = "join Meg\u200b\nleave \u200bMeg\n" + "".join(f"join {name}\n" for name in names)
    assert list(json.loads(potboy(*script(tmp_path, lines))[1])["purses"]) == ["Ann", "Bob", "Meg", *names]


def test_an_absurd_payment_is_refused(refused, tmp_path):
    assert "at most 1000000 coins" in refused(*script(tmp_path, "pay Ann Bob 999999999999"))


def test_forgetting_keeps_a_copy_of_what_was_taught(potboy, tmp_path):
    before = (FIXTURES / "formats" / "2" / "taught.zip").read_bytes()
    (taught := tmp_path / "taught.zip").write_bytes(before)
    assert "taught.zip.before-forget" in potboy("teach", "--expect", "cards", "--forget", "--taught", taught)[1]
    assert taught.read_bytes() != before == (tmp_path / "taught.zip.before-forget").read_bytes()


@pytest.mark.parametrize("section", ["rules.dreidl", "rule.dreidel", "dreidel", "rules.top", "rules.dreidel"])
def test_a_misspelt_house_rule_is_asked_about_before_that_game_and_no_other(refused, potboy, tmp_path, section):
    (file := tmp_path / "settings.toml").write_text(
        f"[{section}]\n{'shinn' if section == 'rules.dreidel' else 'shin'} = 1\n"
    )
    refused(*script(tmp_path, "roll 3"), "--settings", file)
    chosen = settings.read(file, GAMES)[0]
    assert list(chosen.doubts) == ["dreidel"]
    with Bench(camera=False, settings=chosen) as bench:
        bench.begin("gluckhaus").key("Menu")
        bench.choose("Change the game", "Dreidel", "Play")
        assert bench.page.title == "Play by these rules?" and bench.night.standing.game == "gluckhaus"
        bench.key("Yes")
        assert bench.night.standing.game == "dreidel"


def test_a_huge_settings_file_is_refused_unread(tmp_path):
    (file := tmp_path / "settings.toml").write_text(("bad line " * 100 + "\n") * 1900)
    (fault,) = settings.read(file, GAMES)[1]
    assert "over 32000 characters" in str(fault.text)


@pytest.mark.slow
def test_a_large_png_is_halved_in_bands_and_a_larger_one_is_refused(tmp_path, refused):
    picture = Image.new("L", (6001, 4501), 200)
    picture.paste(10, (0, 0, 3000, 2250))
    picture.save(tmp_path / "large.png")
    image = images.load(tmp_path / "large.png")
    assert image.shape == (2250, 3000, 3) and np.array_equal(image[[0, -1], [0, -1], 0], [10, 200])
    Image.new("1", (10000, 5001)).save(tmp_path / "huge.png")
    assert "limit of 50 megapixels" in refused("read", "--expect", "d6", tmp_path / "huge.png")
