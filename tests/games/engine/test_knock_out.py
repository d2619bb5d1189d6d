import json
from contextlib import suppress
from random import Random

import pytest
from support.helpers import NAMES, STICK, Bench, play
from support.nights import something

from games.engine import standing
from games.engine.actions import MONEY, Choose, Join, Open, Refused, Roll, Seat, Void
from games.engine.night import Night
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.play.session import Begin, Mend, Session
from potboy.store.journal import Journal
from potboy.store.league import League


def knock_out(players=4, inputs="", game="dreidel"):
    night = Night.open(GAMES, Open(NAMES[:players]))
    night.apply(Choose(game, knock_out=True))
    return play(night, inputs)


def test_the_first_two_play_the_winner_joins_the_back_and_the_last_is_champion():
    night = knock_out(4, "1, 4")
    assert night.standing.willing == ("Cat", "Dan", "Bob") and night.question.player == "Cat"
    assert play(night, "4").standing.players == ("Bob", "Cat")
    assert play(night, "1, 4").standing.champions == ["Cat"] and night.question is None
    assert night.purses == {"Ann": -1, "Bob": 0, "Cat": 2, "Dan": -1}


def test_a_round_that_leaves_them_level_decides_nothing():
    night = knock_out(3, "2, 3, 4", "dreidel")
    assert night.standing.seats["Bob"] == "beaten"
    level = knock_out(3, "AS, 2S, stick, stick, AS 2C 3C, KH QH 2S", "bone-ace")  # Bob takes the bone, and Ann the pot
    assert level.standing.rounds == 1 and level.standing.players == ("Ann", "Bob")


def test_a_newcomer_joins_the_back_a_leaver_is_replaced_and_the_beaten_stay_out():
    night = knock_out(4, "4, 1")
    night.apply(Join("Meg"))
    night.apply(Seat("Dan", "gone"))
    assert play(night, "4").standing.willing == ("Ann", "Meg")
    with pytest.raises(Refused, match="out of the knock-out"):
        night.apply(Join("Bob"))
    night.apply(Seat("Ann", "gone"))
    assert night.standing.champions == ["Meg"]


def test_a_void_brings_the_loser_back_even_from_the_final():
    night = knock_out(3, "4, 4")
    night.apply(Void())
    assert (night.standing.players, night.standing.champions, night.question.player) == (("Cat", "Ann"), [], "Cat")


def test_a_mend_that_changes_a_winner_gives_no_later_throw_to_another_pair():
    session = Session(GAMES, Journal())
    session.take(Begin(Open(NAMES[:3]), Choose("dreidel", knock_out=True)))
    for face in (4, 4):
        session.take(Roll((face,)))
    mended = session.take(Mend(2, Roll((1,)), insert=True)).events[0]
    assert len(mended.dropped) == 1 and session.night.standing.players == ("Cat", "Bob")


@pytest.mark.slow
@pytest.mark.parametrize("money", MONEY)
@pytest.mark.parametrize("key", [key for key, game in GAMES.items() if game.fits(2)])
def test_whatever_happens_a_knock_out_has_a_pair_at_play_or_its_champion(key, money):
    random, session = Random(key + money), Session(GAMES, Journal())
    players = Players(random)
    session.take(Begin(Open(NAMES[:6], 4, money=money), Choose(key, knock_out=True)))
    for _ in range(400):
        with suppress(Refused):
            given = something(random, session, players)
            session.take(Choose(key, knock_out=True) if isinstance(given, Choose) else given)
            now = session.night.now
            assert sum(now.purses.values()) + standing.total(now.pots) == 4 * len(now.purses)
            if now.knock_out == "on" and not now.closed:
                assert now.players == now.willing[:2] and set(now.players) == now.match.keys() and session.question
    assert Session.resuming(GAMES, session.journal).night.now == session.night.now


def test_eight_play_it_with_one_press_a_match_through_a_power_cut(tmp_path):
    with Bench(tmp_path / "j.db", camera=False) as bench:
        bench.press(*[STICK] * 8)
        bench.key("Play")
        bench.key("On the slate")
        bench.choose("Dublets")
        bench.key("Knock-out")
        assert "To the table: Red Fox and Blue Bell." in bench.voice.lines
        assert "8 are still in. Next up: Gold Key and Green Oak." in bench.page.news
    players, presses = Players(Random(0)), 0
    with Bench(tmp_path / "j.db", camera=False) as bench:
        while bench.night.question:
            if bench.referee.result_up:
                assert bench.page.prompt.startswith(("To the table: ", "The final: "))
                presses += bench.key("Next match") is None
            bench.see(*players.answer(bench.night).values)
        (champion,) = bench.night.standing.champions
        assert presses == 6 and f"{champion} is the champion!" in bench.screen()
        assert League.of(bench.journal).best.name == champion


def test_play_takes_it_as_a_flag(potboy, refused, tmp_path):
    (script := tmp_path / "s.txt").write_text("roll 4")
    flags = "--players", "Ann,Bob,Cat", "--knock-out", "--script", script, "--json", "--journal", tmp_path / "j.db"
    assert json.loads(potboy("play", "dreidel", *flags)[1])["champions"] == []
    assert json.loads(potboy("play", "dreidel", *flags)[1])["champions"] == ["Cat"]
    assert "Black Jack needs" in refused("play", "blackjack", *flags)
