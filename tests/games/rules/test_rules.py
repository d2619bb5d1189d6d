from fractions import Fraction
from itertools import product

import pytest
from support.helpers import answer, play, played, said

from games.engine.actions import Cards, Close, Refused, Seat, Void
from games.engine.question import WrongCount
from games.rules import blackjack, dublets, maw


def purses(night):
    return list(night.purses.values())


def refusal(night, text):
    with pytest.raises(Refused) as caught:
        night.apply(answer(text))
    return str(caught.value)


@pytest.mark.parametrize(
    ("hand", "ace", "totals"),
    [
        ([11, 3], 11, (4, 14)),
        ([11, 11], 11, (2, 12)),
        ([12, 13], 11, (20, 20)),
        ([1, 10], 11, (11, 11)),
        ([1, 11], 1, (11, 21)),
        ([11, 10, 5], 11, (16, 16)),
    ],
)
def test_blackjack_totals(hand, ace, totals):
    assert blackjack.totals(hand, ace) == totals


def test_blackjack_settles_the_highest_tie_wholly_first():
    night = played("blackjack", 5, "2,7,2,7")
    assert [step.player for step in play(night, "4,4,1,5,3,6").steps[-6:]] == ["Cat", "Eve", "Cat", "Eve", "Bob", "Dan"]
    assert said(night) == ["The order is Eve, Cat, Dan and Bob."]


@pytest.mark.parametrize(
    ("throws", "calls"),
    [
        ("7,7", "stick twist split burn"),
        ("12,13", "stick twist"),
        ("11,3", "stick twist burn"),
        ("11,10", "stick twist"),
        ("7,7,split,7", "stick twist"),
        ("8,6,burn,9,9", "stick twist split"),
    ],
)
def test_blackjack_offers_only_legal_calls(throws, calls):
    assert list(played("blackjack", 3, "8,1," + throws).question.labels) == calls.split()


def test_blackjack_most_throws_wins_among_21s_and_other_ties_roll_over():
    assert purses(played("blackjack", 3, "8,1, 11,10,stick, 5,6,twist,10, 10,10,stick")) == [-1, -1, 2]
    night = played("blackjack", 3, "8,1, 10,10,stick, 5,5,twist,10,stick, 10,9,stick")
    assert purses(night) == [-1, -1, -1] and night.pots == {"blackjack": {"pot": 3}}


def test_blackjack_own_halves_do_not_draw_and_the_dealer_may_not_split():
    night = played("blackjack", 3, "8,1, 9,9,split,10,stick,10,stick, 2,3,stick, 7,7")
    assert "dealer may only" in refusal(night, "split")
    assert purses(play(night, "stick")) == [-1, 2, -1]


@pytest.mark.slow
@pytest.mark.parametrize("ace", [1, 11])
def test_the_chance_of_going_bust_matches_enumeration(ace):
    for hand in product(range(1, 14), repeat=2):
        opening = f"8,1,{hand[0]},{hand[1]}"
        busts = sum(
            "bust" in str(played("blackjack", 3, f"{opening},twist,{throw}", ace=str(ace)).board.places["Bob"].note)
            for throw in range(1, 14)
        )
        assert blackjack.bust_chance(list(hand), ace) == Fraction(busts, 13)
        assert (f"{busts} time{'s' * (busts > 1)} in 13" if busts else "cannot") in str(
            played("blackjack", 3, opening, ace=str(ace)).odds()
        )


def test_gluckhaus_and_dreidel_odds_match_enumeration():
    before = "1 2, 4 4, 5 6"
    gains = [
        played("gluckhaus", 3, f"{before}, {a} {b}", 2).purses["Ann"] + 4 for a, b in product(range(1, 7), repeat=2)
    ]
    assert str(played("gluckhaus", 3, before, 2).odds()) == (
        f"Of 36 throws, {sum(g > 0 for g in gains)} win up to {max(gains)} and {sum(g < 0 for g in gains)} cost 2."
    )
    _, heh, shin, gimel = (played("dreidel", 3, f"3,{face}").purses["Bob"] + 1 for face in (1, 2, 3, 4))
    assert str(played("dreidel", 3, "3").odds()) == f"1 in 4 each: win {gimel}, win {heh}, nothing, pay {-shin}."


def test_dreidel_rounds_half_up_restakes_and_carries_the_turn_on():
    night = played("dreidel", 3, "2")
    assert purses(night) == [0, -2, -2] and night.pots["dreidel"]["pot"] == 4
    assert play(night, "4").question.player == "Cat"


def test_gluckhaus_two_leaves_the_seven_and_twelve_takes_all():
    night = played("gluckhaus", 3, "1 2, 3 4, 1 1")
    assert purses(night) == [-2, -2, 0]
    assert purses(play(night, "6 6")) == [2, -2, 0]


def test_dublets_uses_the_better_order_and_a_double_runs_on():
    last = ((0, 0, 0, 1, 0, 0), dublets.START[1])
    assert dublets.thrown(last, 2, 4) == ((0,) * 6, (2, 1, 2, 3, 3, 3))
    assert dublets.thrown(last, 2, 2) == ((0,) * 6, (2,) * 6)


def test_one_and_thirty_a_shown_31_beats_a_hidden_one():
    assert purses(played("one-and-thirty", 3, "twist,stick, twist,show, AS KS QS JS")) == [-2, -2, 4]


def test_one_and_thirty_asks_about_an_unpressed_twist_and_can_count_it():
    night, hand = played("one-and-thirty", 2, "show"), ("AS", "KS", "QS", "JS")
    with pytest.raises(WrongCount, match="twist go unpressed"):
        night.apply(Cards(hand))
    night.apply(Cards(hand, recount=True))
    assert purses(night) == [-2, 2]


def test_one_and_thirty_has_no_twist_from_an_empty_deck():
    assert "deck is empty" in refusal(played("one-and-thirty", 10, "twist," * 22), "twist")


def test_bone_ace_of_hearts_takes_the_bone_and_must_be_in_the_hand():
    night = played("bone-ace", 2, "AS, AH, show")
    assert purses(night) == [0, -2]
    assert "must hold the ace of spades" in refusal(night, "2C 3C 4C")
    assert "Ann's face-up card" in refusal(night, "AS AH 4C")


def test_alouette_sets_a_tie_aside_and_has_no_tens():
    night = played("alouette", 4, "KS,KH,3D,2C")
    assert night.question.player == "Bob" and "not in this game's deck" in refusal(night, "10S")
    assert said(play(night, "2S,9H,4D,5C")) == ["Cat takes 2 tricks."]


def test_maw_ranking():
    assert " ".join(maw.ranking("C", "C")) == "5C JC AH AC KC QC 2C 3C 4C 6C 7C 8C 9C 10C"
    assert " ".join(maw.ranking("H", "H")) == "5H JH AH KH QH 10H 9H 8H 7H 6H 4H 3H 2H"
    assert maw.ranking("D", "C")[-2:] == ["2D", "AD"] and maw.ranking("S", "C")[2:5] == ["JS", "AS", "2S"]


@pytest.mark.parametrize(
    ("tricks", "caught"),
    [
        ("KS,2D, KD,3S", True),
        ("KS,2D, KD,3C", True),
        ("KS,2D, KD,5C", False),
        ("KC,2D, KD,AH", False),
        ("KH,2D, KD,AH", False),
        ("KS,5C, 3S", True),
    ],
)
def test_maw_reneges(tricks, caught):
    night = played("maw", 2, "9C," + tricks)
    assert night.last.reneges == (("Ann",) if caught else ()) and purses(night) == [-1, -1]


@pytest.mark.parametrize(
    ("ending", "after"),
    [
        ("stick", [-1, 1]),
        ("twist, 2D,3D", [-1, 1]),
        ("twist, 3D,2D, 4D,6D", [-1, -3]),
        ("twist, 3D,2D, 6D,4D", [-2, 2]),
    ],
)
def test_maw_after_the_first_three_tricks(ending, after):
    assert purses(played("maw", 2, "9C, KS,2S, QS,3S, JS,4S," + ending)) == after


def test_a_card_played_twice_is_refused_with_its_first_sighting():
    night = played("ruff", 4, "9C, KS")
    assert "Bob played it to trick 1" in refusal(night, "KS") and "turned up" in refusal(night, "9C")
    assert "honour" in said(play(night, "AC"))[0]


def test_no_coin_is_staked_before_a_rounds_first_input():
    assert purses(played("beast", 3)) == [0, 0, 0] and purses(played("beast", 3, "2C")) == [-3, -3, -3]


def test_voiding_restores_purses_pots_and_deal_until_the_next_input():
    night = played("dreidel", 3, "4")
    night.apply(Seat("Dan", "in"))
    night.apply(Void())
    assert purses(night) == [0, 0, 0, 0] and night.standing.rounds == 0 and night.question.player == "Ann"
    play(night, "4, 3").apply(Void())
    assert purses(night) == [3, -1, -1, -1]
    with pytest.raises(Refused, match="no round to void"):
        night.apply(Void())


def test_closing_shares_unfinished_pots_with_odd_coins_from_the_first_seat():
    night = played("dreidel", 3, "3")
    night.apply(Close())
    assert purses(night) == [-1, 1, 0] and "closed" in refusal(night, "1")


def test_the_deal_skips_whoever_is_out():
    night = played("dreidel", 3, "1")
    play(night, "4").apply(Seat("Cat", "gone"))
    assert night.question.player == "Ann" and night.purses["Cat"] == -1
    night.apply(Seat("Bob", "out"))
    assert night.question is None and "2 to 10 players" in str(night.waiting)
