"""What guests and the keeper can do from their pages."""

import base64
import io
import json
import re
import zipfile
from random import Random

import cv2
import numpy as np
import pytest
from pypdf import PdfReader
from support import pseudo
from support.helpers import NAMES
from support.phones import ServerThread, Tavern, words_of

from games.engine.actions import Choose, Close, Open, Rename, Seat
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from hardware import speakers
from potboy.config import paths, settings
from potboy.play.session import Begin
from potboy.text import languages

MARKUP = "<script>{{7*7}}'\"&"


def test_a_guest_asks_and_pays_no_stake_until_the_keeper_gives_the_seat(tavern):
    guest, keeper = tavern.play("1").guest(), tavern.keeper()
    assert "You have asked for a seat, as Meg May." in guest.post(name="  Meg   May ").text
    assert tavern.purses == {"Ann": -1, "Bob": -1} and "Meg" not in tavern.guest().get().text
    assert "Meg May Give a seat" in keeper.get("seats").text
    keeper.post("seats", do="grant", player="Meg May")
    assert "You are at the table, Meg May." in guest.get().text and tavern.purses["Meg May"] == -1
    assert "no longer asking" in keeper.post("seats", do="grant", player="Meg May").text
    tavern.play(Rename("Meg May", "Peg"))
    assert "You are at the table, Peg." in guest.get().text


def test_a_newcomer_takes_nobodys_emblem(tavern):
    def emblems():
        return set(re.findall(r'emblem-([\w-]+)"></i>\s*<span class="who">\s*<bdi>(\w+)', tavern.guest().get().html))

    before = emblems()
    tavern.play("1").guest().post(name="Meg <b>")  # whose name draws the same charge as Bob's
    tavern.keeper().post("seats", do="grant", player="Meg <b>")
    assert len(before) == 2 and before < emblems()


@pytest.mark.slow
def test_the_buttons_can_give_a_seat_or_turn_a_guest_away(tavern):
    meg, dan = tavern.guest(), tavern.guest()
    meg.post(name="Meg"), dan.post(name="Dan")
    for route in (("2 guests ask", "Meg", "Turn away"), ("1 guest asks", "Give a seat")):
        tavern.do(lambda bench, route=route: (bench.key("Menu"), bench.choose(*route)))
    tavern.play()
    assert "There is no seat for you" in meg.get().text and "Dan." in dan.get().text
    assert set(tavern.standing.present) == {"Ann", "Bob", "Dan"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "why"),
    [(" ", "Type a name first"), ("\u3164", "name"), ("x" * 200, "name"), ("a\0b", "name")],
)
def test_what_is_no_name_is_refused_with_the_reason(tavern, name, why):
    page = tavern.guest().post(name=name)
    assert page.status == 422 and why in re.search('class="problem"[^>]*>([^<]*)', page.html)[1]
    assert "Nobody is asking" in tavern.keeper().get("seats").text


def test_a_guest_withdraws_only_their_own_asking(tavern):
    meg, dan = tavern.guest(), tavern.guest()
    meg.post(name="Meg"), dan.post(name="Dan"), dan.post(withdraw="", name="Meg")
    assert tavern.bench.table.requests.names == ["Meg"]


@pytest.mark.slow
def test_names_stay_text_on_every_page(tavern):
    guest, keeper = tavern.guest(), tavern.keeper()
    pages = [guest.post(name=MARKUP), keeper.get("seats"), tavern.guest().post(name=MARKUP)]
    keeper.post("seats", do="grant", player=MARKUP)
    tavern.play("1", "1", "3")
    entry = keeper.get("mend").links("mend-entry")[0]
    pages += [guest.get(), keeper.get(), keeper.get("seats"), keeper.get("mend")]
    pages += [keeper.get(entry.replace("entry", "preview") + "&how=strike")]
    tavern.play(Close())
    for page in (*pages, guest.get()):
        assert MARKUP in page.text and "<script>" not in page.html, page.text
    with guest.live() as live:
        assert MARKUP in live.next()


def test_the_board_follows_play_and_a_phone_that_slept_catches_up(tavern):
    guest = tavern.guest()
    with guest.live() as live:
        assert "Ann, spin." in live.next()
        tavern.play("4")
        assert "Ann wins 2 coins with gimel." in live.next()
    tavern.play("3", "3", "1")
    with guest.live() as live:
        assert "Pot 6" in (shown := live.next()) and "Ann −2" in shown and "Bob −4" in shown


@pytest.mark.slow
def test_each_phone_reads_the_rules_in_its_own_language(tavern):
    tavern.play(Choose("dreidel", 1, {"shin": "1"}))
    german = tavern.guest(Accept_Language="nl, de-AT;q=0.8, en;q=0.5")
    assert '<html lang="de">' in german.get("rules?game=maw").html and "Schottland" in german.get("rules?game=maw").text
    assert "Écosse" in german.get("rules?game=maw&language=fr").text
    assert '<html lang="fr">' in german.get().html and '<html lang="en">' in tavern.guest().get().html
    assert "Shin costs one stake." in tavern.guest().get("rules?game=dreidel").text
    assert len(german.get("rules").links(r"rules\?game")) == len(GAMES) and german.get("rules?game=x").status == 404


@pytest.mark.slow
def test_no_word_on_a_page_escapes_translation(monkeypatch):
    pseudo.install(monkeypatch)
    ServerThread.install(monkeypatch)
    monkeypatch.setattr(speakers, "connected", list)
    with Tavern() as tavern:
        guest, keeper = (phone(Accept_Language=pseudo.CODE) for phone in (tavern.guest, tavern.keeper))
        pages, players = [guest.post(name="Ann"), keeper.get("seats"), guest.get("nowhere")], Players(Random(2))
        for key, game in GAMES.items():
            tavern.take(Begin(Open(NAMES[: max(3, game.seats[0])][: game.seats[1]]), Choose(key)))
            for _ in range(12):
                tavern.take(tavern.do(lambda bench: players.answer(bench.night)))
            entry = (mend := keeper.get("mend")).links("mend-entry")[0]
            pages += [mend, guest.get(), guest.get(f"rules?game={key}"), keeper.get(entry)]
            pages += [keeper.get(entry.replace("entry", "preview") + "&how=strike")]
        pages += [*map(keeper.get, ("rules", "seats", "camera", "settings", "downloads")), guest.post(name="Bob")]
        tavern.play(Close())
        pages.append(guest.get())
    own = [*NAMES, *languages.available().values(), "Potboy", "espeak-ng", "A4", "Letter"]
    for page in pages:
        hidden = " ".join(re.findall('(?:aria-label|placeholder|alt)="([^"]*)"', page.html))
        assert not pseudo.untranslated(f"{page.text} {words_of(hidden)}", own), page.text


def test_the_keeper_begins_a_night(monkeypatch):
    ServerThread.install(monkeypatch)
    with Tavern() as tavern:
        guest, keeper = tavern.guest(), tavern.keeper()
        assert "The night has not begun." in guest.post(name="Meg").text
        assert keeper.post("seats", do="choose", game="dreidel", stake=2).status == 422
        keeper.post("seats", do="add", name="Ann"), keeper.post("seats", do="choose", game="dreidel", stake=2)
        assert (tavern.standing.players, tavern.standing.stake) == (("Meg", "Ann"), 2)
        assert "It is your turn, Meg." in guest.get().text


@pytest.mark.slow
def test_the_keeper_seats_names_moves_and_settles(tavern):
    keeper = tavern.play("4").keeper()
    keeper.post("seats", do="add", name="Cat"), keeper.post("seats", do="stranger")
    keeper.post("seats", do="rename", player="Ann", name="Anne"), keeper.post("seats", do="down", player="Anne")
    assert tavern.standing.present == ("Cat", "Anne", "Red Fox", "Bob")
    owing = keeper.post("seats", do="gone", player="Bob")
    assert "Bob pays Anne 1 coin." in owing.text
    for said in ("At the table", "What is owed has changed"):  # sent twice, it is recorded once
        page = keeper.post("seats", do="pay", player="Bob", dues=owing.field("dues"))
        assert said in page.text and "Bob pays" not in page.text
    for nonsense in ({"do": "x"}, {"do": "up", "player": "Zed"}, {"do": "choose", "game": "x", "stake": 1}):
        assert keeper.post("seats", **nonsense).status == 422


@pytest.mark.slow
def test_the_keeper_mends_a_throw_only_as_it_was_previewed(tavern):
    keeper = tavern.play("1", "4").keeper()
    mend = keeper.get("mend").links("mend-entry")[0].replace("entry", "preview") + "&how=change&die0=3"
    preview = keeper.get(mend)
    assert "Bob: 1 becomes −3." in preview.text.replace("-", "−") and tavern.purses == {"Ann": -1, "Bob": 1}
    tavern.play("1")
    stale = keeper.post(mend, version=preview.field("version"))
    assert stale.status == 422 and tavern.purses == {"Ann": -2, "Bob": 0}
    keeper.post(mend, version=stale.field("version"))
    assert tavern.purses == {"Ann": -1, "Bob": -3}
    assert keeper.get(mend.replace("die0=3", "die0=9")).status == 422


@pytest.mark.slow
def test_an_undo_sent_twice_takes_back_one_throw(tavern):
    keeper = tavern.play("3", "3").keeper()
    version = keeper.get("mend").field("version")
    assert [keeper.post("mend", version=version).status for _ in range(2)] == [200, 422]
    assert tavern.purses == {"Ann": -3, "Bob": -1}


def test_the_keeper_mends_a_card(tavern):
    keeper = tavern.play(Begin(Open(("Ann", "Bob")), Choose("maw")), "5H", "AS").keeper()
    mend = keeper.get("mend").links("mend-entry")[0].replace("entry", "preview") + "&how=change&card=KS"
    assert "king of spades" in keeper.post(mend, version=keeper.get(mend).field("version")).html


@pytest.mark.slow
def test_the_keeper_sees_the_camera_and_sets_its_area(tavern):
    keeper = tavern.keeper()
    picture = base64.b64decode(json.loads(keeper.get("picture").body)["picture"].partition(",")[2])
    assert cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_COLOR).shape == tavern.bench.camera.frame.shape
    keeper.post("camera", left=10, top=0, right=25, bottom=0)
    assert keeper.post("camera", left=90, top=0, right=0, bottom=0).status == 422
    assert tavern.bench.table.settings.area == (0.1, 0, 0.75, 1)


@pytest.mark.slow
def test_the_keepers_settings_take_effect_and_are_saved(tavern):
    keeper = tavern.keeper()
    assert "Saved." in keeper.post("settings", **{"new-coin": "groat", "new-volume": "100", "old-volume": "100"}).text
    assert keeper.post("settings", **{"new-rotation": "45"}).status == 422
    assert settings.load(paths.settings(), GAMES) == settings.Settings(coin="groat")
    assert "Ann wins 2 groats" in tavern.play("4").guest().get().text
    keeper.post("settings", **{"old-coin": "groat", "new-coin": "", "new-coach": "off"})
    assert tavern.bench.table.settings == settings.load(paths.settings(), GAMES) == settings.Settings(coach="off")


@pytest.mark.slow
def test_the_downloads_are_what_the_commands_give(tavern, potboy, tmp_path):
    keeper = tavern.play(Rename("Bob", "=1+1"), "4", Seat("Ann", "out")).keeper()
    with zipfile.ZipFile(io.BytesIO(keeper.get("backup.zip").body)) as backup:
        assert "phones.json" not in backup.namelist()
        journal = backup.extract("journal.db", tmp_path / "restored")
    assert json.loads(potboy("ledger", "--json", "--journal", journal)[1])["purses"] == {"Ann": 1, "=1+1": -1}
    for command in ("ledger", "league"):
        sent = keeper.get(f"{command}.csv").body.decode("utf-8-sig")
        assert sent == potboy(command, "--csv", "--journal", journal)[1] and "'=1+1" in sent
    assert "=1+1 pays Ann 1 coin." in keeper.get("ledger.txt").text
    sheet = PdfReader(io.BytesIO(keeper.get("sheets.pdf?game=maw&paper=letter&language=de").body)).pages[0]
    assert "Schottland" in sheet.extract_text() and sheet.mediabox.width == 612
    assert keeper.get("sheets.pdf?game=../x").status == 422
