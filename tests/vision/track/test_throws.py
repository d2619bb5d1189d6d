"""What counts as a throw, on invented evidence."""

from random import Random

import pytest
from support.tracking import SIZE, FakeTable

from vision.reading import Doubt, Request
from vision.track.evidence import Visibility


@pytest.mark.parametrize("rate", [6, 10, 15, 30])
def test_a_die_counts_once_and_soon_after_it_stops(rate):
    table = FakeTable(rate=rate)
    table.put(4)
    table.wait(0.2)
    assert table.said == [((4,), None)]
    table.wait(20)
    assert len(table.said) == 1


def test_what_lay_there_from_the_start_never_counts():
    table = FakeTable()
    idle = table.put(6, 500, old=True)
    table.thrown(2)
    table.see(idle, 40)
    table.wait(3)
    assert table.said == [((2,), None)]


def test_a_die_that_comes_clear_in_time_is_not_asked_about():
    table = FakeTable()
    die = table.put(3, doubt=Doubt.UNCLEAR)
    table.wait(0.1)
    table.reads(die, 2)
    table.wait(1)
    assert table.said == [((2,), None)]


def test_a_die_that_is_slid_covered_or_blurred_stays_the_same_die():
    table = FakeTable()
    (die,) = table.thrown(4)
    for _ in range(8):
        table.see(die, 30)
    for sight in (Visibility.COVERED, Visibility.ALTERED):
        table.lose(die, sight, seconds=5)
        table.see(die)
        table.wait(2)
    assert table.said == [((4,), None)]


def test_a_die_nudged_under_a_finger_stays_the_same_die():
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.COVERED, seconds=0.5)
    table.put(4, table.x(die) + SIZE, like=[die], landed=False)
    table.wait(3)
    assert table.said == [((4,), None)]


@pytest.mark.parametrize(("hidden", "alike", "asked"), [(0.5, True, False), (0.5, False, True), (3, True, True)])
def test_the_same_face_far_off_after_a_hand_is_that_die_or_else_is_asked_about(hidden, alike, asked):
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.COVERED, seconds=hidden)
    table.put(4, table.x(die) + 4 * SIZE, like=[die] * alike, landed=False)
    table.wait(3)
    assert table.said[1:] == [((4,), Doubt.SAME_AGAIN)] * asked
    assert all(reading.spoilt for reading in table.readings[1:])


@pytest.mark.parametrize("landed", [True, False], ids=["thrown", "from a cup"])
def test_the_same_face_in_the_same_place_counts_again_after_a_bare_table(landed):
    table = FakeTable()
    (die,) = table.thrown(4)
    table.gather(die)
    table.wait(1)
    table.put(4, table.x(die), landed=landed)
    table.wait(1)
    assert table.said == [((4,), None)] * 2


def test_the_very_same_look_after_what_only_seemed_a_bare_table_is_asked_about():
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.SEEMS_BARE, seconds=2)
    table.put(4, table.x(die), like=[die])
    table.wait(1)
    assert table.said[1:] == [((4,), Doubt.SAME_AGAIN)]


def test_a_die_that_a_hand_of_the_tables_colour_leaves_just_as_it_was_is_the_same_die():
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.SEEMS_BARE, seconds=2)
    table.put(4, table.x(die), like=[die], attended=True, openness=0.7)
    table.wait(1)
    assert table.said == [((4,), None)]


def test_the_same_face_that_seems_to_land_just_where_a_covered_die_lay_is_asked_about():
    table = FakeTable()
    (old,) = table.thrown(3)
    table.lose(old, Visibility.COVERED, seconds=0.6)
    table.put(3, table.x(old) + 3)
    table.wait(2)
    assert table.said == [((3,), None), ((3,), Doubt.SAME_AGAIN)]


def test_another_face_that_an_arm_uncovers_where_a_die_lay_is_asked_about():
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.COVERED, seconds=1)
    table.put(2, table.x(die) + 10, attended=True, openness=0.7)
    table.wait(1)
    assert table.said[1:] == [((2,), Doubt.TIPPED)]


def test_another_face_at_the_end_of_a_push_is_asked_about():
    table = FakeTable()
    (die,) = table.thrown(2)
    table.lose(die, Visibility.SEEMS_BARE, seconds=0.7)
    table.put(3, table.x(die) + 3 * SIZE, landed=False, attended=True)
    table.wait(1)
    assert table.said[1:] == [((3,), Doubt.TIPPED)]


def test_a_die_shaken_over_the_tray_counts_though_its_place_was_never_bare():
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.COVERED, seconds=1)
    table.put(4, table.x(die) + 20)
    table.wait(1)
    assert table.said == [((4,), None)] * 2


def test_a_die_turned_over_by_hand_is_asked_about():
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.COVERED, seconds=0.5)
    table.put(6, table.x(die) + 40, landed=False)
    table.wait(2)
    assert table.said[1:] == [((6,), Doubt.TIPPED)]


def test_a_die_in_the_fingers_counts_nothing_is_asked_about_or_counts_when_let_go():
    shown, kept, set_down = FakeTable(), FakeTable(), FakeTable()
    dice = [table.put(5, landed=False, free=False, carried=True) for table in (shown, kept, set_down)]
    for table in (shown, kept, set_down):
        table.wait(0.8)
    shown.gather(dice[0])
    set_down.see(dice[2], free=True)
    for table in (shown, kept, set_down):
        table.wait(5)
    assert (shown.said, kept.said, set_down.said) == ([], [((5,), Doubt.HELD)], [((5,), None)])


def test_a_touched_die_that_no_hand_was_seen_to_bring_is_asked_about_when_it_is_gathered():
    table = FakeTable()
    die = table.put(5, landed=False, free=False)
    table.wait(0.8)
    table.gather(die)
    table.wait(5)
    assert table.said == [((5,), Doubt.HELD)]


@pytest.mark.parametrize(("attended", "doubt"), [(False, None), (True, Doubt.SAME_AGAIN)])
def test_the_same_face_soon_after_its_place_was_bare_is_asked_about_if_an_arm_was_near(attended, doubt):
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.BARE, seconds=0.5)
    table.put(4, table.x(die) + 3 * SIZE, attended=attended, unturned=0.85)
    table.wait(1)
    assert table.said[1:] == [((4,), doubt)]


def test_a_die_whose_track_ran_off_with_a_hand_is_not_counted_again():
    table = FakeTable()
    (die,) = table.thrown(4)
    home = table.x(die)
    for _ in range(3):
        table.see(die, SIZE, astray=True)
    table.put(4, home, like=[die], landed=False)
    table.wait(2)
    assert table.said == [((4,), None)]


def test_among_too_many_dice_one_that_may_only_have_been_pushed_keeps_that_doubt():
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.COVERED, seconds=3)
    table.put(4, table.x(die) + 3 * SIZE, landed=False), table.put(2, 500), table.put(3, 700)
    table.wait(3)
    assert [one.doubt for one in table.readings[1].detections] == [Doubt.SAME_AGAIN, None, None]


def test_a_pair_waits_for_its_straggler_even_under_a_passing_hand():
    table = FakeTable(count=2)
    first, table.rolling = table.put(1, 100), True
    table.wait(0.3)
    table.lose(first, Visibility.COVERED, seconds=3)
    table.put(6, 500)
    table.rolling = False
    table.wait(0.3)
    assert table.said == [((1, 6), None)]


def test_a_short_throw_is_told_once_and_the_missing_die_completes_it():
    table = FakeTable(count=2)
    table.put(1, 100)
    table.wait(5)
    table.put(6, 500)
    table.wait(5)
    assert table.said == [((1,), Doubt.TOO_FEW), ((1, 6), None)] and table.readings[0].spoilt


def test_a_die_that_has_gone_makes_no_pair_with_one_that_comes_after():
    table = FakeTable(count=2)
    first, other = table.put(5, 100), table.put(1, 300, doubt=Doubt.UNCLEAR)
    for _ in range(5):
        table.see(other, 30)
    table.hide(first, Visibility.BARE), table.hide(other, Visibility.ALTERED)
    table.wait(0.2)
    table.put(3, 700)
    table.wait(4)
    assert table.said == [((5,), Doubt.TOO_FEW), ((3,), Doubt.TOO_FEW)]


def test_a_die_knocked_onward_counts_where_it_ends():
    table = FakeTable(count=2)
    first, table.rolling = table.put(1, 100), True
    table.wait(0.5)
    table.lose(first, Visibility.ALTERED)
    table.rolling = False
    table.put(2, 160), table.put(6, 500)
    table.wait(3)
    assert table.said == [((2, 6), None)]


def test_a_second_die_still_rolling_makes_too_many():
    table = FakeTable()
    table.put(1, 100)
    table.rolling = True
    table.wait(0.5)
    table.put(6, 500)
    table.rolling = False
    table.wait(3)
    assert table.said == [((1, 6), Doubt.TOO_MANY)] and table.tracker.cluttered


def test_a_die_that_was_only_pushed_does_not_silently_complete_a_throw():
    table = FakeTable(count=2)
    left, right = table.thrown(1, 2)
    table.gather(left)
    table.see(right, 20)
    table.put(5, 600)
    table.wait(3)
    assert table.said[1:] == [((2, 5), Doubt.UNMOVED)]


def test_a_short_throw_that_is_tossed_again_before_it_is_told_is_still_told():
    table = FakeTable(count=2)
    die = table.put(2)
    table.wait(0.5)
    table.lose(die, Visibility.ALTERED, Visibility.BARE)
    table.put(2, table.x(die) + 40)
    table.wait(0.2)
    assert table.said == [((2,), Doubt.TOO_FEW)]


def test_a_pair_tossed_together_counts_though_one_keeps_its_face():
    table = FakeTable(count=2)
    left, right = table.thrown(1, 2)
    table.lose(left, Visibility.BARE)
    table.see(right, SIZE)
    table.put(5, 600)
    table.wait(0.3)
    assert table.said[1:] == [((2, 5), None)]


@pytest.mark.parametrize("doubt", [Doubt.WRONG_KIND, Doubt.MAYBE_PIECE])
def test_something_else_that_lands_with_a_complete_throw_is_passed_over(doubt):
    table = FakeTable()
    table.put(3, 100), table.put(1, 500, doubt=doubt, shows={"presence": 0.4 if doubt is Doubt.MAYBE_PIECE else 1})
    table.wait(3)
    assert table.said == [((3,), None)]


def test_something_doubtful_that_never_comes_to_rest_does_not_hold_up_a_throw_for_ever():
    table = FakeTable()
    restless = table.put(1, 10, doubt=Doubt.CUT_OFF)
    table.put(6, 500)
    for step in range(30):
        table.see(restless, dx=25 * (-1) ** step)
    assert table.said == [((6,), None)]


def test_a_likely_die_with_a_clear_value_is_never_passed_over():
    table = FakeTable()
    table.put(3, 100)
    table.put(1, 500, doubt=Doubt.MAYBE_PIECE, shows={"presence": 0.6, "confidence": 0.99})
    table.wait(3)
    assert table.said == [((3, 1), Doubt.TOO_MANY)]


@pytest.mark.parametrize("doubt", [Doubt.UNCLEAR, Doubt.COCKED, Doubt.CUT_OFF, Doubt.WRONG_KIND])
def test_a_doubtful_die_raises_one_question_even_if_it_is_gathered_at_once(doubt):
    for seconds in (0.15, 10):
        table = FakeTable()
        die = table.put(2, doubt=doubt)
        table.wait(seconds)
        table.gather(die)
        table.wait(3)
        assert table.said == [((2,), doubt)]


@pytest.mark.parametrize("answered", [False, True])
def test_what_would_not_read_counts_when_it_comes_clear_unless_the_players_have_answered(answered):
    table = FakeTable()
    lump = table.put("", doubt=Doubt.UNREAD, shows={"presence": 0})
    table.wait(3)
    if answered:
        table.tracker.expect(Request("d6"))
    table.reads(lump, 4)
    table.wait(3)
    assert table.said == [((), Doubt.UNREAD)] + [((4,), None)] * (not answered)


def test_a_die_that_is_stopping_as_the_question_changes_answers_the_new_one():
    table = FakeTable()
    table.put(4)
    table.tracker.expect(Request("d8"))
    table.wait(1)
    assert table.said == [((4,), None)] and table.readings[0].request.kind == "d8"


@pytest.mark.parametrize("seed", range(20))
def test_a_random_evening_of_throws_and_meddling_reports_each_throw_once(seed):
    chance = Random(seed)
    count = chance.randint(1, 3)
    table, thrown = FakeTable(count=count, rate=chance.choice([8, 10, 15])), []
    for _ in range(12):
        thrown.append(tuple(chance.randint(1, 2) for _ in range(count)))
        dice = table.thrown(*thrown[-1])
        for die in chance.choices(dice, k=chance.randrange(4)):
            table.lose(die, chance.choice([Visibility.COVERED, Visibility.ALTERED]), seconds=chance.uniform(0, 3))
            table.see(die, chance.choice([0, 20]))
            table.wait(chance.uniform(0, 1))
        table.gather(*dice)
    assert table.said == [(values, None) for values in thrown]


@pytest.mark.parametrize(("colour", "asked"), [((0, 0, 0), True), ((0.6, 0, -0.3), False)])
def test_a_doubtful_thing_that_a_hand_sets_down_is_passed_over_if_it_is_unlike_tonights_die(colour, asked):
    table = FakeTable()
    table.thrown(4)
    table.put(5, 600, doubt=Doubt.WRONG_KIND, landed=False, colour=colour)
    table.wait(3)
    assert table.said[1:] == [((5,), Doubt.WRONG_KIND)] * asked


@pytest.mark.parametrize("landed", [True, False], ids=["thrown", "from a cup"])
def test_an_unclear_die_of_another_colour_is_never_passed_over(landed):
    table = FakeTable()
    table.thrown(4)
    table.put(5, 600, doubt=Doubt.UNCLEAR, landed=landed, colour=(0.6, 0, -0.3))
    table.wait(3)
    assert table.said[1:] == [((5,), Doubt.UNCLEAR)]


def test_a_tiny_die_is_never_sure():
    table = FakeTable()
    table.put(5, shows={"size": 15})
    table.wait(1)
    assert table.said == [((5,), Doubt.TOO_SMALL)]


def test_with_no_count_asked_for_a_die_that_was_not_seen_to_be_thrown_raises_nothing():
    table = FakeTable(count=0)
    (die,) = table.thrown(4)
    table.lose(die, Visibility.COVERED, seconds=0.5)
    table.put(6, table.x(die) + 40, landed=False)
    table.wait(2)
    assert table.said == [((4,), None), ((6,), Doubt.TIPPED)]


def test_half_a_die_that_lands_at_the_edge_is_asked_about_though_a_hand_is_near():
    table = FakeTable()
    (die,) = table.thrown(4)
    table.lose(die, Visibility.BARE, seconds=2)
    table.put(2, 5, attended=True, shows={"doubt": Doubt.CUT_OFF, "presence": 0.7, "confidence": 0.3})
    table.wait(2)
    assert table.said[1:] == [((2,), Doubt.CUT_OFF)]
