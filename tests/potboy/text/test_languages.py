"""The catalogues, and choosing a language."""

import ast
import json
import re
from string import Formatter

import jinja2
import pytest
from babel.messages import pofile
from support.helpers import FIXTURES, ROOT, Bench, played, write

from games.engine import cards
from games.engine.words import Coins
from games.rules.catalogue import GAMES
from potboy import checks
from potboy.config import paths, settings
from potboy.config.settings import Settings
from potboy.play import guest_names
from potboy.text import languages

OTHERS = languages.codes()[1:]
MARKS = {"phrase": 1, "plural": 2, "term": 2}  # and how many of their arguments are words


def calls():
    """Each call in the code and in the phones' pages: where it is, its name, and those arguments that are literals."""
    for path in (path for package in ("games", "display", "potboy") for path in (ROOT / package).rglob("*.py")):
        for call in (node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.Call)):
            literals = [one.value if isinstance(one, ast.Constant) else None for one in call.args]
            yield f"{path}:{call.lineno}", ast.unparse(call.func).rpartition(".")[2], literals
    for path in (ROOT / "potboy").rglob("*.html"):
        for call in jinja2.Environment().parse(path.read_text()).find_all(jinja2.nodes.Call):
            yield (
                f"{path}:{call.lineno}",
                getattr(call.node, "name", ""),
                [getattr(one, "value", None) for one in call.args],
            )


def marked():
    """Each message, as its context and its id."""
    for where, mark, literals in calls():
        if mark in MARKS:
            words = literals[: MARKS[mark]]
            assert all(words), f"{where} is not a literal"
            first, last = words[0], words[-1]
            yield {"phrase": (None, first), "plural": (None, (first, last)), "term": (first, last)}[mark]


def messages(code):
    with (languages.FOLDER / f"{code}.po").open("rb") as file:
        return [message for message in pofile.read_po(file) if message.id]


def forms(words):
    return [words] if isinstance(words, str) else list(words)


def blanks(template):
    return {field[1:] for field in Formatter().parse(template) if field[1] is not None}


def test_there_are_three_languages_each_by_its_own_name():
    assert list(languages.available().items())[0] == ("en", "English")
    assert languages.available().items() >= {"de": "Deutsch", "fr": "Français"}.items()


@pytest.mark.slow
@pytest.mark.parametrize("code", OTHERS)
def test_a_catalogue_translates_just_what_the_code_says(code):
    """If this fails, run potboy/text/locale/update.sh and translate what it adds."""
    listed = {(message.context, message.id): message for message in messages(code)}
    done, said = {key for key, one in listed.items() if all(forms(one.string)) and not one.fuzzy}, set(marked())
    assert not said - done, "these are untranslated"
    assert not listed.keys() - said, "these are stale"


@pytest.mark.parametrize("code", OTHERS)
def test_a_translation_keeps_its_blanks(code):
    for message in messages(code):
        english = list(map(blanks, forms(message.id)))
        for form in filter(None, forms(message.string)):
            assert any(one <= blanks(form) for one in english) and blanks(form) <= set().union(*english), form


@pytest.mark.parametrize(
    ("code", "coins", "names", "letters"),
    [
        ("en", "0 coins, 1 coin, 2 coins", "ace of hearts, queen of spades, jack of clubs", "A, J, Q, K, 10"),
        ("de", "0 Münzen, eine Münze, 2 Münzen", "Herz-Ass, Pik-Dame, Kreuz-Bube", "A, B, D, K, 10"),
        ("fr", "0 pièce, une pièce, 2 pièces", "l’as de cœur, la dame de pique, le valet de trèfle", "A, V, D, R, 10"),
    ],
)
def test_each_language_has_its_own_plurals_and_cards(code, coins, names, letters):
    say = Settings(language=code).wording.say
    assert say(tuple(map(Coins, range(3)))) == coins
    assert say(tuple(map(cards.spoken, ("AH", "QS", "JC")))) == names
    assert say(tuple(cards.INDEXES[rank] for rank in ("A", "J", "Q", "K", "10"))) == letters


def test_the_tables_own_coin_follows_the_languages_plural():
    table = Settings(coin="écu")
    assert [table.wording_in(code).say(Coins(0)) for code in ("en", "fr")] == ["0 écus", "0 écu"]


@pytest.mark.parametrize("code", OTHERS)
def test_ready_made_names_stay_apart(code):
    names = list(map(Settings(language=code).wording.say, guest_names.NAMES.values()))
    assert len(set(names)) == len(names) and not set(names) & set(map(str, guest_names.NAMES.values()))


def test_a_result_is_told_in_each_language():
    events = played("dreidel", 3, "4").last.events
    assert Settings(language="de").wording.events(events) == ["Ann gewinnt 3 Münzen mit Gimel."]
    assert Settings(language="fr").wording.events(events) == ["Ann gagne 3 pièces avec guimel."]


def test_the_menu_changes_the_screen_the_voice_and_the_file():
    paths.folder().mkdir()
    with Bench(camera=False) as bench:
        voices = []
        bench.table.settings_file, bench.devices.set_voice = paths.settings(), voices.append
        bench.begin("dreidel").key("Menu")
        bench.choose("Settings", "Language", "Deutsch")
        assert bench.page.prompt == "Ann, dreh den Dreidel." and checks.manner(voices[-1]).language == "de"
        assert "Guten Abend. Ich bin Potboy und führe das Spiel." in bench.voice.lines
        bench.key("Menü")
        bench.choose("Einstellungen", "Münze", "Dukat")
        bench.choose("Sprache", "Français")
        bench.see(3)
        assert "Ann verse 2 Dukaten." in bench.voice.lines
    assert settings.load(paths.settings(), GAMES) == Settings(language="fr", coin="Dukat", coins="Dukaten")


def test_a_piper_voice_of_another_language_gives_way():
    paths.voices().mkdir(parents=True)
    english, german = (str(paths.voices() / f"{name}.onnx") for name in ("en_GB-cori-high", "de_DE-thorsten-low"))
    open(german, "w").close()
    models = [
        checks.manner(Settings(engine="piper", piper_model=english, language=code)).model for code in ("en", "de", "fr")
    ]
    assert models == [english, german, None]
    assert checks.manner(Settings(piper_model="/voices/ours.onnx", language="fr")).model == "/voices/ours.onnx"


def test_settings_of_format_1_open_whole_and_in_english():
    chosen, faults = settings.read(FIXTURES / "formats/1/settings.toml", GAMES)
    assert not faults and chosen != Settings() and (chosen.language, chosen.paper) == ("en", "a4")


def test_the_flag_overrules_the_setting_and_leaves_keys_in_english(potboy, refused):
    paths.folder().mkdir()
    paths.settings().write_text('[table]\nlanguage = "fr"')
    write(paths.journal(), ["4"])
    assert potboy("ledger")[1].startswith("Soirée 1, encore ouverte.\n")
    assert potboy("--language", "DE", "ledger")[1].startswith("Abend 1, noch offen.\n")
    assert potboy("league", "--language", "de")[1].startswith("Die Rangliste nach 1 Abend.\n")
    assert potboy("rules", "one-and-thirty")[1].startswith("Trente-et-un, pour 2 à 10 joueurs\n")
    for command in (["ledger", "--csv"], ["league", "--csv"], ["ledger", "--json", "--detail"], ["league", "--json"]):
        assert potboy(*command) == potboy(*command, "--language", "en")
    assert re.search("choose from .?en.?, .?de.?, .?fr", refused("rules", "--language", "xx"))


def test_a_script_is_told_in_the_language_and_keeps_its_english_words(potboy, tmp_path):
    (tmp_path / "night.txt").write_text("roll gimel\nroll shin")
    play = ["play", "dreidel", "--players", "Ann,Bob", "--script", tmp_path / "night.txt", "--language", "de"]
    told = potboy(*play)[1]
    assert "Ann gewinnt 2 Münzen mit Gimel." in told and told.endswith("Ann, dreh den Dreidel.\n")
    assert json.loads(potboy(*play, "--json")[1]) == {
        "purses": {"Ann": 0, "Bob": -4},
        "pot": 4,
        "rounds": 1,
        "reneges": [],
    }
