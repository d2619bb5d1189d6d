"""The pages in Chromium. pytest collects this only when it is named, as .ci/run does.

With POTBOY_SCREENSHOTS=FOLDER, every page that is checked is saved there.
"""

import json
import os
import zipfile
from contextlib import ExitStack
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random

import pytest
from chromium import HEIGHT, launched
from support.helpers import NAMES
from support.phones import Tavern, until

from games.engine.actions import Choose, Close, Join, Open, Seat
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.phones.links import Role
from potboy.play.session import Begin

SHOTS = os.environ.get("POTBOY_SCREENSHOTS")
LONG = "Wolfeschlegelsteinhausenbergerdorff Jnr"


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module")
def guest(downloads):
    with launched(downloads) as browser:
        yield browser


@pytest.fixture(scope="module")
def keeper(downloads):
    with launched(downloads) as browser:
        yield browser


@pytest.fixture
def tavern(tmp_path, guest, keeper):
    with Tavern(journal=tmp_path / "journal.db") as tavern:
        yield tavern
        for browser in (guest, keeper):
            browser.open("about:blank").complaints()


def look(browser, name):
    """It fits, and the browser has no complaint: one would follow a script's fault, or a fetch from outside."""
    if SHOTS:
        browser.photograph(Path(SHOTS) / f"{name}.png")
    assert (browser.overflow(), browser.complaints()) == ([], []), name


def purses(browser):
    script = "return [...document.querySelectorAll('.seats li')].map(li => li.querySelector('.purse').innerText)"
    names = browser.run("return [...document.querySelectorAll('.seats bdi')].map(one => one.innerText)")
    return dict(zip(names, (int(coins.replace("−", "-")) for coins in browser.run(script)), strict=True))


def test_a_guest_joins_and_watches_a_pot_won_and_the_keeper_mends_the_throw(tavern, guest, keeper):
    tavern.begin("dreidel", "Ann", "Bob")
    guest.open(tavern.url(Role.GUEST))
    keeper.open(tavern.url(Role.KEEPER)).tap("Seats")
    assert guest.run("return [innerWidth, document.documentElement.scrollWidth]") == [360, 360]
    look(guest, "guest-arrives")

    guest.find("#name").send_keys("Meg <b>")
    tavern.do(lambda bench: bench.throw(1))  # what is being typed outlasts a change
    guest.sees("Ann: nun")
    guest.tap("Ask for a seat")
    guest.sees("You have asked for a seat, as Meg <b>.")
    look(guest, "guest-asks")
    keeper.sees("Meg <b>", "#askers")
    look(keeper, "keeper-seats")
    assert tavern.purses == {"Ann": -1, "Bob": -1}

    keeper.tap("Give a seat")
    guest.sees("You are at the table, Meg <b>.")
    guest.run("window.sameVisit = true")
    tavern.do(lambda bench: [bench.throw(1), bench.throw(3)])
    guest.sees("It is your turn, Meg <b>.")
    look(guest, "guest-turn")
    tavern.do(lambda bench: bench.throw(4))
    guest.sees("Meg <b> wins 5 coins with gimel.", ".ribbon")
    assert purses(guest) == tavern.purses == {"Ann": -3, "Bob": -1, "Meg <b>": 4}
    assert guest.text(".winner bdi") == "Meg <b>"
    look(guest, "guest-wins")

    keeper.tap("Mend")
    look(keeper, "keeper-mend")
    keeper.tap("Meg <b>: gimel")
    assert keeper.find(".photo img").get_property("naturalWidth") > 50
    keeper.tap("heh", leaves=False)
    look(keeper, "keeper-mend-throw")
    keeper.tap("See what that changes")
    keeper.sees("Meg <b>: 4 becomes 2.")
    look(keeper, "keeper-mend-preview")
    assert tavern.purses["Meg <b>"] == 4
    keeper.tap("Yes")
    guest.sees("Put right.")
    assert purses(guest) == purses(keeper) == tavern.purses == {"Ann": -3, "Bob": -1, "Meg <b>": 2}
    assert guest.run("return window.sameVisit") and not guest.text(".ribbon")
    look(keeper, "keeper-table")


SCRIPT = [
    *("join Cat", "call stick", "call stick", "call stick", "cards 2S 3S 4S", "cards 5S 6S 7S", "cards KS QS 9S"),
    *('join "Red Fox"', 'leave "Red Fox"', "call twist", "call stick", "call stick", "call stick"),
    *("cards 2H 3H 4H 5H", "cards KH QH 9H", "cards 2D 3D 4D", "leave Bob", "pay Bob Ann 2"),
]


def test_a_whole_night_of_doubled_taps_and_a_restart_gives_the_scripts_ledger(tmp_path, downloads, keeper, potboy):
    gaps = cycle([0.05, 0.25, 0.5])

    def twice(browser, words):
        browser.double_tap(words, next(gaps))

    def calls(*names):
        for name in names:
            player = tavern.do(lambda bench: (bench.referee.start_round(), bench.night.question.player)[1])
            asked = f"return document.querySelector('[name=question]')?.value == {tavern.bench.session.version}"
            until(partial(phones[player].run, asked))
            twice(phones[player], name)

    def to_a_player(name, words):
        keeper.tap("Seats"), keeper.tap(name, leaves=False), twice(keeper, words)

    with ExitStack() as stack:
        phones = {name: stack.enter_context(launched(downloads)).delay(80) for name in NAMES[:3]}
        stack.callback(lambda: keeper.delay(0).open("about:blank").complaints())  # of the restart
        with Tavern(journal=tmp_path / "phones.db") as tavern:
            keeper.delay(80).open(tavern.url(Role.KEEPER) + "seats")
            for name, phone in phones.items():
                if name == "Cat":
                    keeper.sees("Bob", "#askers")
                    keeper.find("select[name=game]").send_keys("One and")
                    twice(keeper, "Begin")
                phone.open(tavern.url(Role.GUEST)).find("#name").send_keys(name)
                twice(phone, "Ask for a seat")
            tavern.guest().post(name="Dan")
            keeper.sees("Dan", "#askers")
            twice(keeper, "Give a seat"), twice(keeper, "Turn away")
            calls("Stick", "Stick")
            address = "127.0.0.1", tavern.guest().url.port
        with Tavern(address=address, journal=tmp_path / "phones.db") as tavern:
            calls("Stick")
            tavern.play("2S 3S 4S", "5S 6S 8S", "KS QS 8D", "stick")
            keeper.tap("Mend"), twice(keeper, "Take that back"), twice(keeper, "Take that back")
            tavern.play("KS QS 9S")
            keeper.tap("Mend"), keeper.tap("Cat: ")
            for card in ("8S", "7S"):
                keeper.run(f"document.querySelector('[name=\"{card}\"]').click()")
            twice(keeper, "See what that changes"), twice(keeper, "Yes")
            keeper.tap("Seats"), twice(keeper, "Seat a stranger")
            to_a_player("Red Fox", "Leave the table")
            to_a_player("Ann", "Move down")
            assert tavern.standing.present == ("Bob", "Ann", "Cat")
            to_a_player("Ann", "Move up")
            for stake in (2, 1):
                keeper.run("document.querySelector('[name=stake]').value = arguments[0]", stake)
                twice(keeper, "Play this next")
                assert tavern.standing.stake == stake
            calls("Have it", "Stick", "Stick", "Stick")
            tavern.play("2H 3H 4H 5H", "KH QH 9H", "2D 3D 4D")
            to_a_player("Bob", "Leave the table")
            phones["Bob"].sees("Bob pays Ann 2 coins.", "#own")
            look(phones["Bob"], "guest-leaves")
            twice(keeper, "That is paid")
            keeper.tap("Mend"), keeper.tap("Close the night"), twice(keeper, "Yes")
            phones["Bob"].sees("Bob has paid Ann 2 coins. You are square.", "#own")
    (tmp_path / "night.txt").write_text("\n".join(SCRIPT))
    potboy(
        "play",
        "one-and-thirty",
        "--players",
        "Ann,Bob",
        "--script",
        tmp_path / "night.txt",
        "--journal",
        tmp_path / "script.db",
    )
    by_phone, by_script = (
        json.loads(potboy("ledger", "--json", "--detail", "--journal", tmp_path / f"{name}.db")[1])
        for name in ("phones", "script")
    )
    for part in ("purses", "payments", "paid", "results"):
        assert by_phone[part] == by_script[part]


def test_a_phone_catches_up_after_a_sleep_or_a_failed_server_and_is_told_of_a_void_link(tavern, guest):
    tavern.begin("dreidel", "Ann", "Bob")
    guest.open(tavern.url(Role.GUEST))
    until(lambda: guest.run("return document.body.dataset.line") == "live")
    page = guest.driver.current_window_handle
    guest.driver.switch_to.new_window("tab")
    tavern.play("4")
    guest.driver.close()
    guest.driver.switch_to.window(page)
    guest.sees("Ann wins 2 coins")

    tavern.phones.server.process.kill()
    guest.sees("Out of touch")
    tavern.play("4")
    guest.sees("Bob wins 2 coins")
    assert "Out of touch" not in guest.text()

    tavern.do(lambda _: tavern.phones.renew())
    guest.sees("Scan the code at the table again")
    guest.complaints()
    look(guest, "guest-void")


def test_the_keeper_aims_the_camera_sets_the_table_and_takes_a_backup(tavern, keeper, downloads):
    keeper.open(tavern.url(Role.KEEPER))
    look(keeper, "no-night")
    keeper.tap("Seats")
    for name in ("Ann", "Bob"):
        keeper.find("input[name=name]").send_keys(name)
        keeper.tap("Add")
    look(keeper, "keeper-new-night")
    keeper.find("select[name=game]").send_keys("Dreidel")
    keeper.tap("House rules")
    look(keeper, "keeper-terms")
    keeper.find("input[name=rule-shin]:not(:checked)").click()
    keeper.tap("Begin")
    assert tavern.standing.rules == {"shin": "1"}
    keeper.tap("Bob", leaves=False)
    look(keeper, "keeper-player")
    keeper.find("details[open] input[name=name]").send_keys("by")
    keeper.tap("Rename")
    assert tavern.standing.players == ("Ann", "Bobby")

    keeper.tap("Camera")
    before = keeper.find("#picture").get_property("src")
    tavern.do(lambda bench: bench.throw(3))
    until(lambda: keeper.find("#picture").get_property("src") != before)
    assert keeper.find("#picture").size["width"] == 360
    keeper.find("input[name=left]").send_keys("\ue014" * 2)  # the right arrow
    assert keeper.find("#outline").get_attribute("x") == "10"
    keeper.tap("Save")
    assert tavern.do(lambda bench: bench.table.settings.area) == (0.1, 0, 1, 1)
    look(keeper, "keeper-camera")

    keeper.tap("Settings")
    keeper.find("input[name=new-coins]").send_keys("bob")
    keeper.tap("Save")
    assert tavern.do(lambda bench: bench.table.settings.coins) == "bob"
    look(keeper, "keeper-settings")

    keeper.tap("Files")
    look(keeper, "keeper-files")
    keeper.find("a[href='backup.zip']").click()
    until((downloads / "potboy-backup.zip").exists)
    assert zipfile.ZipFile(downloads / "potboy-backup.zip").namelist() == ["journal.db", "settings.toml"]


def test_every_game_fits_with_a_full_table_and_so_do_its_rules_and_its_mend(tavern, guest, keeper):
    players = Players(Random(3))

    def play(bench, key):
        names = (*NAMES[:2], LONG, *NAMES[3:])[: GAMES[key].seats[1]]
        bench.session.take(Begin(Open(names), Choose(key)))
        for _ in range(4 * len(names) + 1):
            bench.session.take(players.answer(bench.night))
        return bench.ui.words.transcript(bench.night.last.events)

    for key in GAMES:
        said = tavern.do(lambda bench, key=key: play(bench, key))
        guest.open(tavern.url(Role.GUEST)).sees(said)
        look(guest, f"game-{key}")
        name = tavern.do(lambda bench: (bench.referee.start_round(), bench.night.question.player)[1])
        guest.tap("I am at the table already", leaves=False), guest.tap(name)
        tavern.keeper().post("seats", do="grant", player=name)
        guest.sees(f"It is your turn, {name}.")
        look(guest, f"turn-{key}")
        assert guest.bottom_of("#own") <= HEIGHT
        guest.tap("Rules")
        guest.tap(GAMES[key].title)
        look(guest, f"rules-{key}")
        if key in ("blackjack", "gluckhaus", "maw"):
            keeper.open(tavern.url(Role.KEEPER) + "mend")
            keeper.open(keeper.find(".links a").get_property("href"))
            look(keeper, f"mend-{key}")
    guest.tap("All the games")
    look(guest, "rules")

    tavern.play(Begin(Open((LONG, "Bob", "Cat")), Choose("dreidel")), "3", "4", Seat("Bob", "gone"), Join("Dan"))
    for language in ("de", "fr"):
        for page in ("", "seats", "mend", "nights", "camera", "settings", "downloads", "rules"):
            look(keeper.open(f"{tavern.url(Role.KEEPER)}{page}?language={language}"), f"{language}-{page or 'table'}")
    tavern.play(Close())
    look(guest.open(tavern.url(Role.GUEST)), "reckoning")
