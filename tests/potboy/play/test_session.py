"""Events, their wording, and the way from the camera's queue to the session."""

import re
import threading
from gettext import NullTranslations
from random import Random

import pytest
from support.helpers import NAMES, STICK, Bench, play, played, said

from display.screen import painter
from display.screen.window import Window
from games.engine import events
from games.engine.actions import Cards, Close, Refused, Roll, Void
from games.engine.check import accounted_for
from games.engine.events import Pot, Purse, Reneged, Thrown, Transfer, TrickWhy, TrickWon, Why, WhyNot, Won
from games.engine.player import random_answer
from games.engine.question import Throw
from games.rules.catalogue import GAMES
from potboy.camera.orders import CameraState, Observation
from potboy.inbox import Notice
from potboy.panel.dialogs import playing
from potboy.panel.dialogs.widgets import Listing
from potboy.panel.ui import CameraDialog
from potboy.play.judging import Accept, Apportion, AskPlayers, NotAwaited, ThrowAgain, judge
from potboy.text import wording
from potboy.text.wording import ENGLISH, Wording
from vision.detect import nets
from vision.reading import Doubt, Reading, Request
from vision.watch import WatchState


def test_a_round_tells_of_each_transfer_the_throw_and_the_result():
    pot, ann, bob = Pot("dreidel", "pot"), Purse("Ann"), Purse("Bob")
    assert played("dreidel", 2, "4", stake=3).last.events == (
        Transfer(ann, pot, 3),
        Transfer(bob, pot, 3),
        Thrown("Ann", "dreidel", (4,)),
        Transfer(pot, ann, 6),
        Won("Ann", 6, Why.GIMEL),
    )


@pytest.mark.parametrize("ending", [Void(), Close()])
def test_a_void_and_a_closing_move_coins_by_transfers_too(ending):
    night = played("gluckhaus", 3, "1 2, 4 4, 1 2, 3 4")
    assert accounted_for(night.last, night.apply(ending)) and len(night.last.events) > 2


@pytest.mark.parametrize(
    ("game", "cards", "won"),
    [
        ("beast", "9C, KS, 2D", TrickWon("Bob", "KS", TrickWhy.HIGHEST_LED)),
        ("beast", "9C, KS, 2C", TrickWon("Ann", "2C", TrickWhy.ONLY_TRUMP)),
        ("maw", "9C, KC, AH", TrickWon("Ann", "AH", TrickWhy.HIGHEST_TRUMP)),
    ],
)
def test_a_trick_says_why_it_was_won(game, cards, won):
    assert played(game, 2, cards).last.events[-1] == won


def test_a_renege_and_the_men_that_moved_are_data():
    assert played("maw", 2, "9C, KS, 2D, KD, 3S").last.renege == Reneged("Ann", "2D", "3S")
    assert played("dublets", 2, "2 5").last.events[-1] == events.MenMoved("Ann", (2, 5), ())


def test_every_reason_doubt_and_camera_state_has_its_words():
    sentences = [
        *(ENGLISH.event(Won("Ann", 2, why, 3, "AS")) for why in Why),
        *(ENGLISH.event(events.PotStays(why, "king", ("Ann", "Bob"), 20)) for why in WhyNot),
        *(str(wording.doubt(Reading(Request("d6"), (), doubt))) for doubt in Doubt),
    ]
    assert all(line.endswith(".") and "{" not in line for line in sentences)
    assert set(wording.CAMERA) == {*CameraState, *WatchState}


class Shouting(NullTranslations):
    """Stands for a language. Its own words are in capitals, and so is nothing that has missed translation."""

    def gettext(self, message):
        return re.sub(r"(\{\w+\})|[a-z]+", lambda found: found[1] or found[0].upper(), message)

    def ngettext(self, one, several, count):
        return self.gettext(one if count == 1 else several)


@pytest.mark.parametrize("key", GAMES)
def test_all_that_a_game_says_goes_through_gettext(key):
    night, random, words, lines = played(key, GAMES[key].seats[0]), Random(1), Wording(Shouting()), []
    while not night.standing.rounds:
        labels = getattr(night.question, "labels", {}).values()
        notes = (place.note for place in night.board.places.values())
        lines += map(words.say, (night.question.prompt, night.odds(), *labels, *notes))
        lines.append(words.transcript(night.apply(random_answer(night.question, random)).events))
    assert set(re.findall(r"\w*[a-z]\w*", " ".join(lines))) <= {*NAMES, "d8", "d13"}


def test_the_tables_coin_is_named_in_amounts_and_never_in_names():
    night = play(played("dreidel", 2, shin="1"), "3")
    pence = Wording(coin="penny", coins="pence")
    assert said(night) == ["Ann pays in 1 coin."] and pence.events(night.last.events) == ["Ann pays in 1 penny."]
    assert pence.event(Won("2 coins {x}", 3, Why.GIMEL)) == "2 coins {x} wins 3 pence with gimel."


def test_what_a_reading_means():
    d13, lay = Throw("Ann", "", "d13", 1), played("alouette", 4).question
    assert judge(d13, Reading(Request("d20"), (13,))) == Accept(Roll((13,)))
    assert judge(d13, Reading(Request("d20"), (14,))) == ThrowAgain(14, 13)
    assert judge(d13, Reading(Request("d20"), (9,), Doubt.UNCLEAR)) == AskPlayers(Roll((9,)))
    assert judge(d13, Reading(Request("d20"), (14,), Doubt.UNCLEAR)).answer is None
    assert judge(d13, Reading(Request("cards"), ("AS",))) == judge(None, Reading(Request("d6"), (1,))) == NotAwaited()
    assert judge(lay, Reading(Request("cards"), ("AS", "2S"))) == Apportion()
    assert "not in this game's deck" in str(judge(lay, Reading(Request("cards"), ("10S",))).refusal)


@pytest.mark.slow
@pytest.mark.parametrize("game", ["dreidel", "alouette"])
def test_a_piece_that_will_not_read_can_be_entered_by_hand(game):
    with Bench(camera=False) as bench:
        bench.begin(game, NAMES[:4]).see(sure=False)
        assert [label.tap for label in bench.page.labels if label.live] == ["By hand", "Discard"] and bench.screen()
        bench.key("By hand")
        bench.enter("AS" if game == "alouette" else 1)
        assert bench.night.last.action in (Roll((1,)), Cards(("AS",)))


@pytest.mark.slow
@pytest.mark.parametrize("die", ["d6", "d8"])
def test_a_throw_for_the_audit_is_never_booked_in_the_game(die):
    with Bench(camera=False) as bench:
        bench.begin("blackjack").key("Menu")
        bench.choose("Dice and cards", "Audit", die)
        queued = Observation(Reading(bench.camera.order.request, (5,)), bench.camera.order)
        bench.key("Home")
        bench.inbox.put(queued)
        bench.wait(0.1)
        assert not bench.night.in_round and bench.page.news == "Not counted: 5."


def test_readings_from_one_frame_answer_questions_in_turn():
    with Bench(camera=False) as bench:
        order = bench.begin("alouette", NAMES[:4]).camera.order
        for card in ("KS", "3D"):
            bench.inbox.put(Observation(Reading(order.request, (card,)), order))
        bench.inbox.put(Notice("Last orders."))
        bench.wait(0.1)
        assert [row.step.deed for row in bench.session.recent(2)] == [
            events.Laid("Cat", ("3D",)),
            events.Laid("Bob", ("KS",)),
        ]
        assert bench.page.news == "Last orders."


def test_the_panel_follows_another_client_and_a_stale_input_is_refused():
    with Bench(camera=False) as bench:
        version = bench.begin("dreidel").session.version
        bench.session.take(Roll((3,)), version)
        assert (bench.page.news, bench.page.prompt) == ("Ann pays in 2 coins.", "Bob, spin.")
        with pytest.raises(Refused, match="moved on"):
            bench.session.take(Roll((3,)), version)


@pytest.mark.slow
def test_no_network_runs_on_the_screens_thread(monkeypatch):
    threads, run = [], nets.run
    monkeypatch.setattr(nets, "run", lambda *given: threads.append(threading.current_thread()) or run(*given))
    with Bench() as bench:
        threads.clear()
        step = bench.camera.step
        bench.camera.step = lambda: [(worker := threading.Thread(target=step)).start(), worker.join()]
        bench.choose("Dice and cards", "Teach", "d8")
        bench.film.throw("d8", [1])
        bench.wait()
        bench.press(STICK)
        assert bench.devices.taught.taught.samples
        bench.panel.menus.guide()
        while "Size of a die" not in bench.page.title:
            bench.press(STICK)
        bench.wait(0.2)
        assert "pixels" in bench.page.news
    assert threads and threading.main_thread() not in threads


def fail(*arguments):
    raise ZeroDivisionError


@pytest.mark.slow
@pytest.mark.parametrize("part", ["keys", "body", "tick", "request", "see", "choice", "painting"])
def test_a_dialog_that_fails_is_logged_and_leads_back_to_the_game(part, caplog, monkeypatch):
    monkeypatch.setattr(painter.panels, "menu", fail)
    with Bench(camera=False) as bench:
        bench.begin("dreidel").see(3)
        bench.loop.window = Window() if part == "painting" else None
        kind = type("Borrowing", (Listing, CameraDialog), {}) if part in ("request", "see") else Listing
        bench.ui.open(dialog := kind(bench.ui, "Faulty", lambda: [("Choice", fail)]))
        setattr(dialog, part, fail)
        bench.wait(0.1)
        if part in ("see", "choice"):
            bench.see(1) if part == "see" else bench.press(STICK)
        assert bench.page.prompt == "Bob, spin." and "went wrong" in bench.page.news
        assert caplog.text.count("Traceback") == 1 and "ZeroDivisionError" in caplog.text
    caplog.clear()


@pytest.mark.slow
@pytest.mark.parametrize("part", ["__init__", "body"])
def test_a_game_that_cannot_be_shown_leaves_a_way_out(part, caplog, monkeypatch):
    with Bench(camera=False) as bench:
        bench.begin("dreidel")
        with monkeypatch.context() as patch:
            patch.setattr(playing.Playing, part, fail)
            bench.see(3)
            assert bench.page.title == "The game cannot be shown"
        bench.choose("Undo")
        assert bench.page.prompt == "Ann, spin."
    caplog.clear()
