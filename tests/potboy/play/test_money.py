import json
import re
from collections import Counter
from contextlib import suppress
from random import Random

import pytest
from support.helpers import NAMES, STICK, Bench, answer
from support.nights import something

from display.page import Podium
from games.engine import standing
from games.engine.actions import MONEY, Choose, Close, Join, Open, Pay, Refused, Seat, Void
from games.engine.coins import Direction
from games.engine.events import Payment
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.config.settings import Settings
from potboy.play.session import Begin, Session
from potboy.store.journal import Journal
from potboy.store.league import League
from potboy.store.ledger import Ledger
from potboy.text.wording import ENGLISH

KEYS = {ENGLISH.say(game.name): key for key, game in GAMES.items()}


class Hand:
    """Moves real coins, knowing only the table's sentences and who is playing what."""

    def __init__(self):
        self.purses, self.pots = Counter(), Counter()

    def pot(self, place, game):
        name, title = re.fullmatch(r"(?:(?:in|on|from) )?the (\w+)(?: pot)?(?: \((.+)\))?", place).groups()
        return KEYS[title] if title else game, name

    def move(self, source, target, coins):
        for account, change in ((source, -int(coins)), (target, int(coins))):
            if isinstance(account, str):
                self.purses[account.rstrip("+")] += change
            else:
                self.pots[account] += change
                assert self.pots[account] >= 0

    def obey(self, line, now):
        if found := re.fullmatch(r"(.+?) (?:puts|each put) (\d+) (.+)\.", line):
            for name in now.players if found[1] == "Everyone" else re.split(", | and ", found[1]):
                self.move(name, self.pot(found[3], now.game), found[2])
        elif found := re.fullmatch(r"(\S+) takes (the .+), (\d+)\.", line):
            pots = [self.pot(place, now.game) for place in re.split("(?:, | and )(?=the )", found[2])]
            assert sum(self.pots[pot] for pot in pots) == int(found[3])
            for pot in pots:
                self.move(pot, found[1], self.pots[pot])
        elif found := re.fullmatch(r"(\S+) takes (\d+) (.+)\.", line):
            self.move(self.pot(found[3], now.game), found[1], found[2])
        elif found := re.fullmatch(r"(\S+) hands (\S+) (\d+)\.", line):
            self.move(*found.groups())
        elif found := re.fullmatch(r"Take (\d+) (.+), to go (.+)\.", line):
            self.move(self.pot(found[2], now.game), self.pot(found[3], now.game), found[1])
        else:
            assert line.startswith(("Set aside", "Bring back"))


@pytest.mark.slow
@pytest.mark.parametrize("money", MONEY)
@pytest.mark.parametrize("key", GAMES)
def test_in_random_nights_coins_add_up_and_a_hand_that_obeys_the_table_ends_with_its_purses_and_pots(key, money):
    for seed in range(3):
        random, session, hand = Random(f"{key} {money} {seed}"), Session(GAMES, Journal()), Hand()
        players, buy_in = Players(random), 6 if money == "chips" else 0
        seats = min(GAMES[key].seats[1], GAMES[key].seats[0] + seed)
        session.take(Begin(Open(NAMES[:seats], buy_in, money=money), Choose(key)))
        for _ in range(120):
            with suppress(Refused):
                events = session.take(something(random, session, players)).events
                now = session.night.now
                for line in ENGLISH.events(event for event in events if isinstance(event, Direction)):
                    hand.obey(line, now)
                assert sum(now.purses.values()) + standing.total(now.pots) == buy_in * len(now.purses)
                assert money != "chips" or min(now.purses.values()) >= 0
                assert money == "slate" or not Ledger(session.night.last, session.night.standing).payments
                if money == "coins":
                    purses = Counter({name.rstrip("+"): coins for name, coins in now.purses.items()})
                    pots = Counter({(game, pot): n for game, piles in now.pots.items() for pot, n in piles.items()})
                    assert (hand.purses, hand.pots) == (purses, pots)
        again = Session.resuming(GAMES, session.journal).night
        assert (again.now, again.question) == (session.night.now, session.night.question)


def table(game, money, players=3, inputs="", buy_in=0, **more):
    bench = Bench(camera=False, **more)
    bench.session.take(Begin(Open(NAMES[:players], buy_in, money=money), Choose(game)))
    for text in filter(None, inputs.split(", ")):
        bench.session.take(answer(text))
    return bench


def test_a_new_party_chooses_its_money_in_one_press_and_the_screen_keeps_showing_it():
    for label, money, shown, buy_in in (
        ("On the slate", "slate", "Slate", 0),
        ("Real coins", "coins", "Coins", 0),
        ("Just for fun", "chips", "Chips", 10),
    ):
        with Bench(camera=False) as bench:
            bench.press(STICK, STICK)
            bench.key("Play")
            bench.key(label)
            bench.choose("Dreidel")
            assert (bench.night.standing.money, bench.night.standing.buy_in) == (money, buy_in)
            assert shown in bench.screen()
            bench.key("Menu")
            assert shown in bench.screen()
            bench.session.take(Close())
            bench.key("Play again")
            bench.key("Same again")
            assert bench.night.standing.money == money


def test_nobody_is_asked_when_the_keeper_has_fixed_the_money():
    with Bench(camera=False, settings=Settings(money="chips")) as bench:
        bench.press(STICK, STICK)
        bench.key("Play")
        bench.key("Terms")
        assert "Buy-in: 10 chips" in bench.ui.dialog.labels() and bench.page.prompt == "1 chip each to play."


def test_with_coins_every_move_is_shown_and_spoken_and_a_leaver_owes_nothing():
    with table("gluckhaus", "coins", inputs="3 4") as bench:
        assert bench.page.news == "Everyone puts 1 on the 7. Ann puts 1 on the 7."
        bench.session.take(answer("6 6"))
        assert bench.page.news.startswith("Bob takes the 7, 4.") and "Bob takes the 7, 4." in bench.voice.lines
        bench.key("Undo")
        assert "Bob puts 4 on the 7." in bench.page.news
        bench.session.take(Seat("Ann", "gone"))
        assert not bench.referee.leavers
        with pytest.raises(Refused, match="nobody owes"):
            bench.session.take(Pay((Payment("Ann", "Bob", 1),)))
        bench.key("Menu")
        bench.choose("Purses and results")
        assert "4 coins should be lying on the 7." in bench.page.body.paragraphs
        bench.session.take(Close())
        assert bench.page.news == "Bob takes 2 from the 7. Cat takes the 7, 2." and not bench.page.body.payments
        assert not any(re.search("pays [A-Z]|settle up", line) for line in bench.voice.lines)


def test_with_chips_players_go_out_and_the_last_is_crowned_until_that_is_undone():
    with table("dreidel", "chips", 2, "3, 1", buy_in=3) as bench:
        assert bench.night.purses == {"Ann": 0, "Bob": 2} and bench.night.question
        bench.session.take(answer("3"))
        assert bench.night.purses == {"Ann": 0, "Bob": 6} and bench.night.standing.champions == ["Bob"]
        assert isinstance(bench.page.body.board, Podium) and "Bob is the champion!" in bench.screen()
        assert {"Ann is out of chips.", "Bob is the champion!"} <= {*bench.voice.lines}
        league = League.of(bench.journal)
        scores = {one.name: (one.winnings, one.chips, one.championships) for one in league.players}
        assert scores == {"Ann": (0, -3, 0), "Bob": (0, 3, 1)}
        bench.key("Undo")
        assert bench.night.question.player == "Ann" and not League.of(bench.journal).champions


def test_whoever_cannot_pay_the_next_stakes_is_out_when_the_round_ends_and_back_if_it_is_voided():
    with table("dreidel", "chips", 3, "3, 1, 4", buy_in=2) as bench:
        assert bench.night.standing.players == ("Bob", "Cat")
        with pytest.raises(Refused, match="Ann is out of chips"):
            bench.session.take(Join("Ann"))
        bench.session.take(Void())
        assert bench.night.standing.players == NAMES[:3] and set(bench.night.purses.values()) == {2}


def test_the_board_of_gluckhaus_waits_while_another_game_is_played():
    with table("gluckhaus", "coins", inputs="3 4, 2 3") as bench:
        bench.key("Menu")
        bench.choose("Change the game", "Dreidel", "Play")
        assert bench.page.news.startswith("Set aside the 5 that are left from Glückhaus.")
        bench.session.take(answer("4"))
        bench.session.take(Choose("gluckhaus"))
        assert (
            bench.page.body.pots["7"] == 4 and bench.page.body.pots["5"] == 1 and bench.night.question.player == "Cat"
        )


def test_play_takes_the_money_as_a_flag_and_the_ledger_and_league_follow(potboy, tmp_path):
    script, journal = tmp_path / "night.txt", tmp_path / "j.db"
    script.write_text("roll 3\nroll 1\n" + "roll 3\n")
    play = "play", "dreidel", "--players", "Ann,Bob", "--script", script, "--json"
    assert "champions" not in json.loads(potboy(*play)[1])
    assert json.loads(potboy(*play, "--money", "chips")[1]) == {
        "purses": {"Ann": 5, "Bob": 9},
        "pot": 6,
        "rounds": 0,
        "reneges": [],
        "champions": [],
    }
    ended = json.loads(potboy(*play, "--money", "chips", "--buy-in", 3, "--journal", journal)[1])
    assert ended["champions"] == ["Bob"] and json.loads(potboy("ledger", "--journal", journal, "--json")[1]) == ended
    assert "Bob has 6 chips." in potboy("ledger", "--journal", journal)[1]
    assert "champion,Bob" in potboy("ledger", "--journal", journal, "--csv")[1]
    best = json.loads(potboy("league", "--journal", journal, "--json")[1])["players"][1]
    assert best == {"name": "Bob", "winnings": 0, "nights": 1, "championships": 1, "chips": 3}
    assert "1. Bob: champion 1 time" in potboy("league", "--journal", journal)[1]
    potboy(*play, "--money", "coins", "--journal", journal)
    status, _, error = potboy(*play, "--money", "slate", "--journal", journal)
    assert status == 2 and "--money coins" in error
