import json
from fractions import Fraction
from functools import cache
from itertools import product

import pytest
from support.helpers import NAMES, play

from games.engine.actions import Choose, Join, Open, Refused, Seat, Void
from games.engine.night import Night
from games.rules import blackjack, blackjack_house
from games.rules.blackjack_house import Race
from games.rules.catalogue import GAMES
from potboy.config import paths

HOUSE = Join("Potboy"), Join("Cook")


def table(game, people=1, house=1, inputs=""):
    night = Night.open(GAMES, Open(NAMES[:people], 10, money="chips"))
    night.apply(Choose(game, house=HOUSE[:house]))
    return play(night, inputs)


@pytest.mark.slow
@pytest.mark.parametrize("ace", [1, 11])
def test_the_dealers_call_is_as_good_as_any_that_a_plain_search_finds(ace):
    def strength(hand):
        total = blackjack.totals(hand, ace)[1]
        return (0, 0) if total > 21 else (total, len(hand) * (total == 21))

    for best, shared, players in product([(0, 0), (15, 0), (17, 0), (20, 0), (21, 2), (21, 4)], (False, True), (3, 8)):
        shared |= best == (0, 0)

        def stuck(hand, best=best, shared=shared, players=players):
            return 1 if strength(hand) > best else Fraction(shared or strength(hand) == best, players)

        @cache
        def twisted(hand, stuck=stuck):
            later = (tuple(sorted((*hand, throw))) for throw in range(1, 14))
            return sum(
                stuck(one) if blackjack.totals(one, ace)[0] >= 21 else max(stuck(one), twisted(one)) for one in later
            ) / Fraction(13)

        for hand in [(10, throw) for throw in range(1, 10)] + [(ace, 9), (ace, 10), (ace, 5, 5), (5, 5, 7)]:
            call = blackjack_house.advice(hand, (0, 0), ["stick", "twist"], Race(best, shared, 0, players), ace).call
            worth = {"stick": stuck(hand), "twist": twisted(hand)}
            assert worth[call] == max(worth.values()), (hand, best, shared, players)


def test_the_house_says_why_and_goes_by_the_hands_on_the_table():
    night = table("blackjack", 2, 1, "8, 1, 10, 9, stick, 10, 2, twist, 12, 10, 8")
    assert night.standing.players == ("Potboy", "Ann", "Bob") and night.awaits_the_house
    assert (night.advice().call, str(night.advice().why)) == ("twist", "There is 19 to beat.")
    assert play(night, "twist, 2").advice().call == "stick"


def test_in_one_and_thirty_its_cards_are_turned_up_and_it_is_not_asked_to_show_again():
    night = table("one-and-thirty", inputs="KS QS 7S")
    assert night.question.player == "Potboy" and night.advice().call == "stick"
    assert play(night, "stick, stick, KH QH 6H").purses == {"Ann": 9, "Potboy": 11}
    night = play(night, "stick, KS QS 7S")  # now it deals, and has a hidden hand to beat
    assert night.advice().call == "twist" and play(night, "twist, 4D").purses == {"Ann": 7, "Potboy": 13}


@pytest.mark.parametrize(("game", "inputs", "rest"), [("dreidel", "1", "4"), ("dublets", "", "")])
def test_a_newcomer_takes_its_seat_between_rounds(game, inputs, rest):
    night = table(game, inputs=inputs)
    night.apply(Join("Meg"))
    assert ("Potboy" in night.standing.players) == bool(inputs)
    assert set(play(night, rest).standing.players) == {"Ann", "Meg"}


def test_the_dealer_is_the_last_of_the_house_to_give_up_its_seat():
    night = table("blackjack", 1, 2)
    night.apply(Join("Meg"))
    assert night.standing.players == ("Potboy", "Ann", "Meg") and night.standing.dealer == "Potboy"
    night.apply(Join("Nan"))
    assert night.standing.players == ("Ann", "Meg", "Nan")


def test_it_plays_only_for_chips_holds_no_hidden_hand_and_is_not_left_alone():
    with pytest.raises(Refused, match="only for chips"):
        Night.open(GAMES, Open(("Ann",))).apply(Choose("dreidel", house=HOUSE))
    with pytest.raises(Refused, match="hidden hand"):
        table("maw")
    with pytest.raises(Refused, match="last player"):
        table("dreidel", house=2).apply(Seat("Ann", "gone"))
    night = table("dreidel", inputs="4")
    assert night.apply(Void()).purses == {"Ann": 10, "Potboy": 10}


def script(potboy, tmp_path, game, lines, *more):
    (file := tmp_path / "s.txt").write_text(lines.replace(", ", "\n"))
    status, out, errors = potboy("play", game, "--script", file, "--json", *more)
    assert status == 0, errors
    return json.loads(out)


def test_a_script_has_no_line_for_its_calls_and_an_undo_passes_over_them(potboy, refused, tmp_path):
    lines = "roll 8, roll 1, roll 10, roll 9, call stick, roll 10, roll 2, call twist, roll 12, roll 10, roll 8"
    seats = "--players", "Ann,Bob", "--house", 1
    won = script(
        potboy, tmp_path, "blackjack", lines + ", undo, roll 6, roll 4", *seats, "--journal", tmp_path / "j.db"
    )
    assert won["purses"] == {"Ann": 9, "Bob": 9, "Potboy": 12} and won["champions"] == []
    assert "Potboy" not in potboy("league", "--journal", tmp_path / "j.db")[1]
    assert "only for chips" in refused("play", "dreidel", *seats, "--money", "slate", "--script", tmp_path / "s.txt")


@pytest.mark.slow
@pytest.mark.parametrize(("best", "calls"), [("", {"stick", "twist"}), (', best=lambda: "twist"', {"twist"})])
def test_in_a_house_game_it_calls_at_random_unless_the_game_knows_better(potboy, tmp_path, best, calls):
    paths.house_games().mkdir(parents=True)
    (paths.house_games() / "dare.py").write_text(
        "from games import Game\n"
        "def play(table):\n"
        "    yield from table.throw(table.players[0], 'd6')\n"
        f"    call = yield from table.call(table.players[-1], ['stick', 'twist']{best})\n"
        "    table.result(call)\n"
        "GAME = Game(key='dare', title='Dare', seats=(2, 2), play=play)\n"
    )
    script(potboy, tmp_path, "dare", "roll 1, " * 40, "--players", "Ann", "--house", 1, "--journal", tmp_path / "j.db")
    results = json.loads(potboy("ledger", "--journal", tmp_path / "j.db", "--json", "--detail")[1])["results"]
    assert {one["result"] for one in results} == calls


def test_a_player_may_own_to_being_out_without_showing():
    night = Night.open(GAMES, Open(NAMES[:2]))
    night.apply(Choose("one-and-thirty"))
    assert play(night, "twist, burn").purses == {"Ann": 1, "Bob": -1}
