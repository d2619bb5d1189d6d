"""The league: its figures, who is who, its notes, its command and its screens."""

import csv
import json
import shutil
from contextlib import closing, suppress
from dataclasses import replace
from random import Random

import pytest
from support.helpers import FIXTURES, ROOT, Bench, answer, write

from games.engine.actions import Choose, Close, Join, Open, Pay, Refused, Rename, Seat, Void
from games.engine.events import Payment, Won
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.play.session import Begin, Mend, Session, Undo
from potboy.plugins import house_games
from potboy.store import journal as journals
from potboy.store import league, tally
from potboy.store.journal import Journal
from potboy.store.league import League, Score
from potboy.store.ledger import Ledger


@pytest.fixture
def session():
    return Session(GAMES, Journal())


def night(session, players, *inputs, game="dreidel", **opening):
    session.take(Begin(Open(tuple(players.split(",")), **opening), Choose(game)))
    for given in inputs:
        session.take(answer(given) if isinstance(given, str) else given)


def scores(session):
    return [(player.name, *player.score()) for player in League.of(session.journal).players]


def test_the_figures_add_up_over_nights_and_by_game(session):
    night(session, "Ann,Bob,Cat", "3", "4", Choose("gluckhaus", 2), "6 6", Close(), buy_in=10)
    night(session, "BOB,Dan", "4", "1", "4")
    assert scores(session) == [
        ("BOB", 4, 2, 3, 5),
        ("Ann", 1, 1, 1, 6),
        ("Dan", -2, 1, 0, 0),
        ("Cat", -3, 1, 0, 0),
    ]
    tables = League.of(session.journal).tables()
    assert [(player.name, score) for player, score in tables["gluckhaus"]] == [
        ("Ann", Score(4, 1, 1, 6)),
        ("BOB", Score(-2, 1, 0, 0)),
        ("Cat", Score(-2, 1, 0, 0)),
    ]
    assert tables["dreidel"][0][1] == Score(6, 2, 3, 5)


def test_an_open_rounds_stakes_are_lost_until_the_pot_is_shared(session):
    night(session, "Ann,Bob", "3")
    assert scores(session) == [("Bob", -1, 1, 0, 0), ("Ann", -3, 1, 0, 0)]
    session.take(Close())
    assert scores(session) == [("Bob", 1, 1, 0, 0), ("Ann", -1, 1, 0, 0)]
    assert League.of(session.journal).players[0].by_game() == {"dreidel": Score(-1, 1, 0, 0)}


@pytest.mark.parametrize("way", [[Undo()], [Mend(1)], [Void()], [Choose("maw"), Void()]])
def test_a_win_that_was_taken_back_does_not_count(session, way):
    night(session, "Ann,Bob", "4", "4", *way)
    assert scores(session) == [("Ann", 1, 1, 1, 2), ("Bob", -1, 1, 0, 0)]
    assert League.of(session.journal).players[0].by_game() == {"dreidel": Score(1, 1, 1, 2)}


def test_real_coins_change_nothing(session):
    night(session, "Ann,Bob,Cat", "4", Pay((Payment("Cat", "Ann", 1),)), Seat("Cat", "gone"))
    assert [line[:2] for line in scores(session)] == [("Ann", 2), ("Bob", -1), ("Cat", -1)]


def test_a_house_games_winners_count():
    games = {**GAMES, **house_games.load(ROOT / "examples")[0]}
    session = Session(games, Journal())
    night(session, "Ann,Bob", "1 2", "stick", "6 5", "stick", game="high-roller")
    assert scores(session) == [("Bob", 1, 1, 1, 2), ("Ann", -1, 1, 0, 0)]


def test_a_renamed_player_keeps_their_record_and_frees_the_name(session):
    night(session, "Ann,Bob", "4")
    night(session, "Ann,Bob", "4", "1", Rename("Ann", "Annie"), "4")
    night(session, "annie,Ann", "4")
    assert scores(session) == [("annie", 4, 3, 4, 2), ("Ann", -1, 1, 0, 0), ("Bob", -3, 2, 0, 0)]


def test_putting_a_wrong_name_right_merges_nobody(session):
    night(session, "Ann,Bob", "4")
    night(session, "Ann,Cat", "4", Rename("Ann", "Bob"))
    assert scores(session) == [("Ann", 1, 1, 1, 2), ("Bob", 0, 2, 1, 2), ("Cat", -1, 1, 0, 0)]


def test_a_ready_made_name_is_one_person_for_one_night(session):
    night(session, "Red Fox,Ann", "4", ready_made=("Red Fox",))
    night(session, "Ann,Bob", Join("Red Fox", ready_made=True), "4")
    night(
        session,
        "Red Fox,Bob",
        "4",
        Rename("Red Fox", "Ann"),
        Rename("Bob", "Owl", ready_made=True),
        ready_made=("Red Fox",),
    )
    found = [(one.name, one.stranger_of, one.winnings, len(one.entries)) for one in League.of(session.journal).players]
    assert found == [("Ann", 0, 2, 3), ("Red Fox", 1, 1, 1), ("Red Fox", 2, -1, 1), ("Bob", 0, -2, 2)]


def test_nights_go_by_sequence_when_the_clock_runs_backwards(session, monkeypatch):
    for year, players, inputs in (
        (2030, "Ann,Bob", ["4"]),
        (1970, "Ann,Bob", [Rename("Ann", "Meg")]),
        (2001, "Meg,Bob", []),
    ):
        monkeypatch.setattr(journals, "_now", lambda year=year: f"{year}-01-02T12:00:00+00:00")
        night(session, players, *inputs)
    assert [past["began"][:4] for past in League.of(session.journal).nights] == ["2030", "1970", "2001"]
    assert scores(session)[0] == ("Meg", 1, 3, 1, 2)


def test_only_the_night_in_play_is_read_again(session, monkeypatch):
    for _ in range(4):
        night(session, "Ann,Bob", "4")
    read, real = [], tally.of
    monkeypatch.setattr(tally, "of", lambda journal, number, end: read.append(number) or real(journal, number, end))
    assert scores(session)[0] == ("Ann", 4, 4, 4, 2) and read == [4]
    session.resume(2)
    session.take(Undo())
    assert scores(session)[0] == ("Ann", 3, 4, 3, 2) and read == [4, 2, 4]
    league.write_up(session.journal)
    read.clear()
    assert scores(session)[0] == ("Ann", 3, 4, 3, 2) and not read


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(8))
def test_random_nights_agree_with_their_ledgers(session, seed):
    chance, names = Random(seed), (f"Guest {number}" for number in range(999))
    players = Players(chance)
    for _ in range(3):
        night(session, ",".join(next(names) for _ in range(4)), buy_in=chance.choice((0, 7)))
        for _ in range(120):
            someone = chance.choice(session.night.standing.present)
            others = [Undo(), Void(), Mend(chance.randint(1, 4)), Join(next(names)), Seat(someone, "gone")]
            others += [
                Rename(someone, next(names)),
                Choose(chance.choice(["blackjack", "gluckhaus", "maw", "dreidel"])),
            ]
            with suppress(Refused):
                session.take(chance.choice(others) if chance.random() < 0.2 else players.answer(session.night))
    found = League.of(session.journal)
    books = [Ledger.of(session.journal, number) for number in (1, 2, 3)]
    purses = {name: coins - book.state.buy_in for book in books for name, coins in book.last.purses.items()}
    assert {player.name: player.winnings for player in found.players} == purses
    assert {one.name: sum(score.winnings for score in one.by_game().values()) for one in found.players} == purses
    assert [sum(past["rounds"].values()) for past in found.nights] == [book.state.rounds for book in books]
    wins = [won for book in books for result in book.results for won in result.events if isinstance(won, Won)]
    assert sum(player.score().rounds_won for player in found.players) == len(wins)
    assert max(player.score().best_pot for player in found.players) == max((won.coins for won in wins), default=0)


def test_a_night_stored_by_the_release_counts(potboy, tmp_path):
    path = shutil.copy(FIXTURES / "formats/1/journal.db", tmp_path / "j.db")
    before = path.read_bytes()
    found = json.loads(potboy("league", "--journal", path, "--json", "--detail")[1])
    figures = [tuple(player[key] for key in ("name", *Score._fields)) for player in found["players"]]
    assert figures == [("Bob", 2, 1, 1, 5), ("Ann", -2, 1, 1, 7), ("Zoë", -3, 1, 0, 0)]
    assert found["past"][0]["rounds"] == {"dreidel": 1, "one-and-thirty": 1} and path.read_bytes() == before
    write(path, ["4"], players=("zoë", "Bob"))
    assert json.loads(potboy("league", "--journal", path, "--json")[1]) == {
        "nights": 2,
        "players": [
            {"name": "Bob", "winnings": 1, "nights": 2},
            {"name": "Ann", "winnings": -2, "nights": 1},
            {"name": "zoë", "winnings": -2, "nights": 2},
        ],
    }


def test_a_first_throw_that_wins_in_format_1_counts_its_whole_pot(session):
    night(session, "Ann,Bob,Cat", "4")
    *_, before, last = (row for row, _ in session.journal.history(1))
    untold = replace(last, data=last.data | {"events": []})
    assert tally._taken(before.step.standing, before, untold) == {"Ann": 3}


def test_the_command_prints_words_and_inert_csv(potboy, refused, tmp_path):
    path = tmp_path / "j.db"
    assert "no such journal" in refused("league", "--journal", path)
    Journal(path).close()
    assert json.loads(potboy("league", "--journal", path, "--json")[1]) == {"nights": 0, "players": []}
    assert potboy("league", "--journal", path)[1] == "No night has been played yet.\n"
    write(path, ["4"], players=("=SUM(1,2)", "{Bob}"))
    assert list(csv.reader(potboy("league", "--journal", path, "--csv")[1].splitlines())) == [
        ["name", "game", "winnings", "nights", "rounds_won", "best_pot", "stranger_of"],
        ["'=SUM(1,2)", "", "1", "1", "1", "2", ""],
        ["'=SUM(1,2)", "dreidel", "1", "1", "1", "2", ""],
        ["{Bob}", "", "-1", "1", "0", "0", ""],
        ["{Bob}", "dreidel", "-1", "1", "0", "0", ""],
    ]
    table = [
        "  Winnings  Nights  Rounds won  Best pot",
        "        +1       1           1         2   =SUM(1,2)",
        "        −1       1           0         0   {Bob}",
    ]
    assert potboy("league", "--journal", path)[1].splitlines() == [
        "The league after 1 night.",
        *table,
        "",
        "Dreidel",
        *table,
    ]
    assert potboy("league", "--journal", path, "--detail")[1].endswith(". 1 round. =SUM(1,2) won 1 coin.\n")


@pytest.mark.slow
def test_the_league_and_every_past_night_are_on_the_buttons(tmp_path):
    with closing(Journal(tmp_path / "j.db")) as journal:
        session = Session(GAMES, journal)
        night(session, "Zed,Bob", "3", "4", Close())
        for _ in range(34):
            night(session, "Ann,Bob", "4")
    with Bench(tmp_path / "j.db", camera=False) as bench:
        bench.key("Menu")
        bench.choose("League", "By player")
        assert bench.page.body.items == ("1. Ann: +34", "2. Zed: −3", "3. Bob: −31")
        assert bench.page.prompt == "34 nights, 34 rounds won, best pot 2 coins."
        bench.choose("3. Bob")
        assert "Dreidel: −31. 35 nights, 1 round won, best pot 4 coins." in bench.page.body.paragraphs
        bench.key("Home")
        bench.key("Menu")
        bench.choose("League", "By game", "Dreidel")
        assert bench.page.body.items[0] == "1. Ann: +34"
        bench.key("Home")
        bench.key("Menu")
        bench.choose("League", "Past nights")
        assert bench.page.body.items[0].startswith("Night 35, ") and bench.page.prompt == "1 round. Ann won 1 coin."
        bench.choose("5 to 1", "Night 1,")
        assert bench.page.title == "Night 1" and "Zed" in bench.screen()
        assert bench.session.number == 35


def test_an_empty_league_says_so():
    with Bench(camera=False) as bench:
        bench.choose("League")
        assert bench.page.news == "No night has been played yet."
