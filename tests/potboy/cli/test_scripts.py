import json
import shlex
import subprocess

import numpy as np
import pytest
from support.helpers import FIXTURES, POTBOY, SHARED, environment, photo

from potboy.camera import simulated_camera
from vision import images

GUILD = ("play", "blackjack", "--players", "Janin,Thye,Freatury,Yurig", "--json", "--script")
WON = {"purses": {"Janin": -1, "Thye": -1, "Freatury": 3, "Yurig": -1}, "pot": 0, "rounds": 1, "reneges": []}
TEXT = (FIXTURES / "scripts" / "guild-game.txt").read_text()


@pytest.fixture
def script(tmp_path):
    def write(content):
        (tmp_path / "night.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "night.txt"

    return write


@pytest.mark.slow
@pytest.mark.parametrize("night", sorted(SHARED.glob("nights/*.txt")), ids=lambda path: path.stem)
def test_a_night_ends_as_its_header_says(potboy, night):
    command, ending = night.read_text().splitlines()[:2]
    assert json.loads(potboy(*shlex.split(command)[2:], "--script", night, "--json")[1]) == json.loads(
        ending[ending.index("{") :]
    )


@pytest.mark.parametrize(
    "content",
    [
        TEXT,
        TEXT.upper(),
        TEXT.replace(" ", "\t"),
        TEXT.replace(" ", ", "),
        TEXT.replace(" ", "\xa0"),
        TEXT.replace("\n", "\r\n\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.rstrip(),
        b"# caf\xe9\n" + TEXT.encode(),
        *(TEXT.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")),
    ],
    ids=range(14),
)
def test_a_script_reads_the_same_however_it_was_typed(potboy, script, content):
    assert json.loads(potboy(*GUILD, script(content))[1]) == WON


def test_cards_may_use_t_and_suit_signs(potboy, script):
    out = potboy(
        "play",
        "one-and-thirty",
        "--players",
        "Ann,Bob",
        "--script",
        script("call twist\ncall show\ncards t♥️,10♠ a♦ Kc"),
    )[1]
    assert "Bob wins 3 coins with 31" in out


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("roll 13", "a d8 has no 13"),
        ("roll 1 2", "has 1 value, not 2"),
        ("roll x", "'x' is not a die's value"),
        ("roll gimel", "not a dreidel's letters"),
        ("call stick", "awaits a throw"),
        ("call fold", "not a call"),
        ("cards 1S", "not a card"),
        ("dance", "not an input"),
        ("undo", "nothing to undo"),
        ("roll", "needs something"),
        ("photo gone.jpg", "gone.jpg: no such file"),
        ("x" * 20000, "characters long"),
        ("a\0b", "not a text file"),
    ],
    ids=range(13),
)
def test_a_bad_line_is_named(refused, script, lines, cause):
    error = refused(*GUILD, script("# a comment\n" + lines))
    assert "night.txt, line 2" in error and cause in error


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("poker --players A,B", "no game 'poker'"),
        ("blackjack --players A,B", "3 to 8 players"),
        ("dreidel --players Ann,ann", "repeated"),
        ("dreidel --players A,,B", "not a name"),
        ("dreidel --players A,B --stake -1", "stake is whole coins"),
        ("dreidel --players A,B --stake 1.5", "--stake"),
        ("dreidel --players A,B --buy-in -5", "buy-in"),
        ("dreidel --players A,B --rule ace=1", "no house rule 'ace'"),
        ("dreidel --players A,B --rule shin=3", "2 or 1"),
        ("dreidel --players A,B --rule shin", "name=value"),
        ("dreidel", "--players"),
    ],
)
def test_bad_terms_get_one_line_and_store_nothing(refused, script, tmp_path, arguments, cause):
    assert cause in refused("play", *arguments.split(), "--script", script(""), "--journal", tmp_path / "j.db")
    assert not (tmp_path / "j.db").exists()


def test_photo_lines_play_and_nothing_is_stored_without_a_journal(potboy, script, tmp_path):
    photo(tmp_path / "würfel 1.jpg", "d6-6", "d6-6")
    out = potboy(
        "play", "gluckhaus", "--players", "A,B,C", "--json", "--script", script("photo würfel 1.jpg # twelve")
    )[1]
    assert json.loads(out)["purses"] == {"A": 2, "B": -1, "C": -1} and not (tmp_path / "home").exists()


def test_a_card_left_lying_in_a_photo_is_one_sighting(potboy, script, tmp_path):
    photo(tmp_path / "a.jpg", "9C")
    photo(tmp_path / "b.jpg", "9C", "KS")
    assert (
        "Bob: king of spades"
        in potboy("play", "maw", "--players", "Ann,Bob", "--script", script("photo a.jpg\nphoto b.jpg"))[1]
    )


def test_an_unsure_photo_stops_with_its_name_and_the_best_guess(refused, script, tmp_path):
    (tmp_path / "wrong.png").write_bytes(images.encode(simulated_camera.compose([("d6-3", 400, 300, 0)]), ".png"))
    assert "wrong.png: unsure, best guess" in refused(*GUILD, script("photo wrong.png"))
    (tmp_path / "bare.png").write_bytes(images.encode(np.full((300, 400, 3), 120, np.uint8), ".png"))
    assert "No die is in view" in refused(*GUILD, script("photo bare.png"))


@pytest.mark.slow
def test_a_journal_carries_on_and_each_input_is_stored_before_it_is_announced(potboy, script, tmp_path):
    journal = tmp_path / "j.db"
    command = ["play", "dreidel", "--players", "Ann,Bob", "--journal", str(journal), "--script"]
    with subprocess.Popen(
        [*POTBOY, *command, "-", "--stake", "5"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=environment(),
        text=True,
    ) as process:
        print("roll shin", file=process.stdin, flush=True)
        assert "pays in 10" in process.stdout.readline()
        process.kill()
    assert json.loads(potboy(*command, script("roll 4"), "--json")[1])["purses"] == {"Ann": -15, "Bob": 15}
    assert json.loads(potboy(*command, script("undo\nundo"), "--json")[1])["purses"] == {"Ann": 0, "Bob": 0}
