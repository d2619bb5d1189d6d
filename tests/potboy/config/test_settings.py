"""The settings file, and the menu that changes it."""

import tomllib
from dataclasses import replace
from random import Random

import pytest
from support.helpers import FIXTURES, Bench

from games.rules.catalogue import GAMES
from hardware import speakers
from potboy.config import paths, settings, toml_file
from potboy.config.settings import Settings
from potboy.errors import UserError

GOOD = """\
# The Boar's table
[buttons]
pins = [
    17, 4,  # rewired in May
    12, 13,
]
[rules.dreidel]
shin = 1
"""
KEPT = Settings(pins=(17, 4, 12, 13), rules={"dreidel": {"shin": "1"}})
WRONG = [
    ("[camera]\nmains = 55", "50 or 60"),
    ("[camera]\nsorce = 1", "source, flip, width, mains and area"),
    ("[camera]\nsource = picam", "not valid TOML: source = picam"),
    ("[cameras]\nwidth = 640", "[camera], "),
    ("[screen]\nrotation = false", "0, 90, 180 or 270"),
    ("[voice]\nvolume = 101", "0 to 100"),
    ("[table]\nodds = 'yes'", "true or false"),
    ("[table]\ncoin = '\udce9cu'", "UTF-8"),
    ("[rules.poker]\nwild = 2", "blackjack, dreidel"),
    ("[table\ncoin = 'groat'", "not valid TOML"),
    ("[table]\ncoin = 'coin'\ncoin = 'groat'", "not valid TOML"),
]


@pytest.fixture
def file():
    paths.folder().mkdir()
    return paths.settings()


def test_the_template_holds_every_key_at_its_default():
    data = tomllib.loads(settings.TEMPLATE.read_text())
    assert settings.load(settings.TEMPLATE, GAMES) == Settings()
    assert {key: section for section in settings.KEYS for key in data[section]} == settings.SECTION_OF


@pytest.mark.parametrize(("text", "allowed"), WRONG)
@pytest.mark.parametrize("first", [True, False])
def test_a_wrong_setting_is_named_with_what_is_allowed_and_costs_only_itself(file, text, allowed, first):
    file.write_text(f"{text}\n{GOOD}" if first else GOOD + text, errors="surrogateescape")
    chosen, [fault] = settings.read(file, GAMES)
    assert chosen == KEPT and "settings.toml" in str(fault.text) and allowed in str(fault.text)


def test_wrong_pins_and_house_rules_cost_only_themselves(file):
    file.write_text(
        "[buttons]\npins = [5, 5, 6, 7]\nlamps = [5, 12, 13, 17]\n[rules.blackjack]\nace = 2\ndealer = 'rotate'"
    )
    chosen, faults = settings.read(file, GAMES)
    assert chosen == Settings(rules={"blackjack": {"dealer": "rotate"}})
    for fault, allowed in zip(faults, ("four different", "11 or 1", "GPIO5 is in both"), strict=True):
        assert allowed in str(fault.text)


@pytest.mark.parametrize(("text", "allowed"), WRONG)
def test_a_wrong_setting_blocks_no_unrelated_command(potboy, file, text, allowed):
    file.write_text(GOOD + text, errors="surrogateescape")
    status, _, errors = potboy("simulate", "dreidel", "--rounds", 2)
    assert status == 0 and allowed in errors


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("[rules.blackjack]\nace = 2", "11 or 1"),
        ("[rules.blackjack]\ndealer = rotate", "line 2"),
        ("version = 2", "version 1"),
    ],
)
def test_a_command_is_refused_for_a_setting_that_it_needs(refused, file, text, allowed):
    file.write_text(text)
    assert allowed in refused("simulate", "blackjack")
    assert allowed in refused("play", "blackjack", "--players", "A,B,C", "--script", "-")


def test_a_named_file_must_exist(refused, file):
    assert "no such file" in refused("--settings", file)


@pytest.mark.slow
def test_no_damage_to_the_file_raises_or_stops_it_being_saved(file):
    random, whole = Random(1), settings.TEMPLATE.read_text() + "[rules.dreidel]\nshin = 1\n"
    for _ in range(60):
        text = whole
        for _ in range(random.randint(1, 8)):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(['"', "[", "]", "=", "\n", "\x01", "'''", ".", "{"]) + text[at + 3 :]
        file.write_text(text)
        before, faults = settings.read(file, GAMES)
        if before != Settings() or not faults:
            settings.save(file, {"volume": 30})
            assert settings.read(file, GAMES)[0] == replace(before, volume=30), text


def test_a_file_of_nothing_but_bad_lines_is_given_up_on():
    parsed = toml_file.parse(["a = 1", *["what is this"] * 1999])
    assert parsed.data == {"a": 1} and len(parsed.bad_lines) == toml_file.MOST_BAD


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_keeps_the_owners_comments(file, encoding):
    file.write_text(GOOD + '[table]\ncoin = "écu"  # from Calais\n# the end\n', encoding, newline="\r\n")
    file.chmod(0o640)
    settings.save(file, {"coin": 'd"or\\', "volume": 40, "v": "queen"})
    saved = file.read_text()
    assert saved.startswith(GOOD) and "  # from Calais\n" in saved and "# the end" in saved
    assert settings.load(file, GAMES) == replace(KEPT, coin='d"or\\', volume=40, v="queen")
    assert file.stat().st_mode & 0o777 == 0o640 and list(file.parent.iterdir()) == [file]


@pytest.mark.parametrize(
    "text", ["", "voice = 3", "voice.engine = 'auto'", "voice = {engine = 'auto'}", "[voice]\nvolume = loud"]
)
def test_saving_copes_with_any_way_of_writing_a_section(file, text):
    file.write_text(text)
    settings.save(file, {"volume": 40, "coin": "groat"})
    assert settings.load(file, GAMES) == Settings(volume=40, coin="groat")


def test_format_1_settings_stay_whole_through_a_save(file):
    released = FIXTURES / "formats" / "1" / "settings.toml"
    file.write_bytes(released.read_bytes())
    settings.save(file, {"flip": "both"})
    assert settings.load(file, GAMES) == replace(settings.load(released, GAMES), flip="both")


def test_a_failed_save_or_a_newer_file_is_left_as_it_was(file, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    for text, cause in (("version = 2", "version 1"), (GOOD, "No space")):
        file.write_text(text)
        monkeypatch.setattr("os.fsync", full)
        with pytest.raises(UserError, match=cause):
            settings.save(file, {"volume": 40})
        assert file.read_text() == text and list(file.parent.iterdir()) == [file]


def test_the_everyday_settings_are_on_the_four_buttons(file, monkeypatch):
    monkeypatch.setattr(speakers, "connected", lambda: [speakers.Speaker("UACDemo", True)])
    paths.voices().mkdir()
    (paths.voices() / "cori.onnx").touch()
    with Bench(camera=False) as bench:
        voices = []
        bench.table.settings_file, bench.devices.set_voice = file, voices.append
        bench.begin("dreidel").key("Menu")
        bench.choose("Settings", "Volume")
        bench.key("Less")
        bench.key("Choose")
        assert voices[-1].volume == 90 and "This is Potboy" in bench.voice.lines[-2]
        bench.choose("Speaker", "UACDemo", "Voice", "cori", "Coin", "penny", "Screen", "Upside down")
        bench.choose("Picture", "Left to right", "For the d13", "A d20", "A card marked V", "A Dutch queen")
        assert "Coin: penny" in bench.page.body.items and "Voice: cori" in bench.page.body.items
        bench.key("Home")
        bench.see(3)
        assert "2 pence" in bench.page.news
        assert (
            settings.load(file, GAMES)
            == bench.table.settings
            == Settings(
                volume=90,
                speaker="UACDemo",
                piper_model=str(paths.voices() / "cori.onnx"),
                coin="penny",
                coins="pence",
                rotation=180,
                flip="horizontal",
                d13="d20",
                v="queen",
            )
        )
        assert "# Degrees clockwise" in file.read_text()


def test_a_coin_can_be_spelled_and_holds_even_when_it_cannot_be_saved(file):
    file.mkdir()
    with Bench(camera=False) as bench:
        bench.table.settings_file = file
        bench.choose("Settings", "Coin", "Another name")
        bench.spell("Ab")
        bench.choose("Spell it")
        bench.spell("B")
        assert (bench.table.settings.coin, bench.table.settings.coins) == ("ab", "b")
        assert bench.page.title == "Settings" and "only until the table is switched off" in bench.page.news
