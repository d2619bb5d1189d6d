"""The tracker and its two deciders, on invented detections."""

from random import Random

import pytest

from vision.reading import Detection, Doubt, Request
from vision.track.cards import LaidCards
from vision.track.evidence import Glimpse, Sight, Sighting
from vision.track.throws import Throws
from vision.track.tracker import Tracker

SIZE = 60


class Table:
    """Plays the watcher's part. Each piece that is put down is read as it is whenever the tracker wants a look."""

    def __init__(self, kind="d6", count=1, rate=15, **more):
        self.tracker, self.t, self.step, self.rolling = Tracker(), 0.0, 1 / rate, False
        self.decider = (LaidCards if kind == "cards" else Throws)(self.tracker, Request(kind, count, **more))
        self.shows, self.glimpses, self.readings = {}, {}, []

    @property
    def said(self):
        return [(reading.values, reading.doubt) for reading in self.readings]

    def put(self, value, x=300, y=300, doubt=None, like=(), presence=1.0, turn=0.0, face=None, **arrival):
        found = Detection(value, x, y, SIZE, 0.5 if doubt else 0.99, doubt, turn, presence=presence, face=face)
        resembles = frozenset(track.number for track in like)
        track = self.tracker.add(self.t, Sighting(found, self.t, resembles=resembles, **{"landed": True, **arrival}))
        self.shows[track] = found
        return track

    def reads(self, track, value, doubt=None):
        self.shows[track] = Detection(value, track.x, track.y, SIZE, 0.5 if doubt else 0.99, doubt)
        self.glimpses[track.number] = Glimpse(Sight.SEEN, track.x, track.y, changed=True)

    def lose(self, track, *sights, seconds=0.1):
        for sight in sights:
            self.glimpses[track.number] = Glimpse(sight)
            self.wait(seconds)

    def gather(self, *tracks):
        for sight in (Sight.COVERED, Sight.BARE):
            self.glimpses = {track.number: Glimpse(sight) for track in tracks}
            self.wait(0.25)

    def see(self, track, dx=0, free=True):
        self.glimpses[track.number] = Glimpse(Sight.SEEN, track.x + dx, track.y, free=free)
        self.wait(self.step)

    def wait(self, seconds):
        for _ in range(max(1, round(seconds / self.step))):
            self.t += self.step
            self.tracker.follow(self.t, self.glimpses)
            self.glimpses = {}
            for track in [track for track in self.tracker.tracks if track.wants_look]:
                self.tracker.add(self.t, Sighting(self._here(track), self.t))
            self.readings += self.decider.decide(self.t, lambda: self.rolling)

    def _here(self, track):
        found = self.shows[track]
        return Detection(**vars(found) | {"x": track.x, "y": track.y})

    def thrown(self, *values):
        tracks = [self.put(value, 100 + 200 * place) for place, value in enumerate(values)]
        self.wait(0.5)
        return tracks


@pytest.mark.parametrize("rate", [6, 10, 15, 30])
def test_a_die_counts_once_and_soon_after_it_stops(rate):
    table = Table(rate=rate)
    table.put(4)
    table.wait(0.2)
    assert table.said == [((4,), None)]
    table.wait(20)
    assert len(table.said) == 1


def test_what_lay_there_from_the_start_never_counts():
    table = Table()
    idle = table.put(6, 500, old=True)
    table.thrown(2)
    table.see(idle, 40)
    table.wait(3)
    assert table.said == [((2,), None)]


def test_one_sure_look_is_not_enough_and_looks_that_disagree_are_asked_about():
    table = Table()
    die = table.put(4)
    for value in (5, 4, 5, 4, 5):
        table.shows[die] = Detection(value, 300, 300, SIZE, 0.99)
        table.wait(0.05)
    table.wait(1)
    assert [doubt for _, doubt in table.said] == [Doubt.UNCLEAR]


@pytest.mark.parametrize("once_sure", [True, False])
def test_nearly_sure_looks_add_up_only_beside_a_sure_one(once_sure):
    table = Table()
    die = table.put(4, doubt=None if once_sure else Doubt.UNCLEAR)
    table.shows[die] = Detection(4, 300, 300, SIZE, 0.85, Doubt.UNCLEAR)
    table.wait(1)
    assert table.said == [((4,), None if once_sure else Doubt.UNCLEAR)]


def test_a_die_that_comes_clear_in_time_is_not_asked_about():
    table = Table()
    die = table.put(3, doubt=Doubt.UNCLEAR)
    table.wait(0.1)
    table.reads(die, 2)
    table.wait(1)
    assert table.said == [((2,), None)]


def test_a_die_that_is_slid_covered_or_blurred_stays_the_same_die():
    table = Table()
    (die,) = table.thrown(4)
    for _ in range(8):
        table.see(die, 30)
    for sight in (Sight.COVERED, Sight.ALTERED):
        table.lose(die, sight, seconds=5)
        table.see(die)
        table.wait(2)
    assert table.said == [((4,), None)]


def test_a_die_nudged_under_a_finger_stays_the_same_die():
    table = Table()
    (die,) = table.thrown(4)
    table.lose(die, Sight.COVERED, seconds=0.5)
    table.put(4, die.x + SIZE, like=[die], landed=False)
    table.wait(3)
    assert table.said == [((4,), None)]


@pytest.mark.parametrize(("hidden", "alike", "asked"), [(0.5, True, False), (0.5, False, True), (3, True, True)])
def test_the_same_face_far_off_after_a_hand_is_that_die_or_else_is_asked_about(hidden, alike, asked):
    table = Table()
    (die,) = table.thrown(4)
    table.lose(die, Sight.COVERED, seconds=hidden)
    table.put(4, die.x + 4 * SIZE, like=[die] * alike, landed=False)
    table.wait(3)
    assert table.said[1:] == [((4,), Doubt.SAME_AGAIN)] * asked
    assert all(reading.spoilt for reading in table.readings[1:])


@pytest.mark.parametrize("landed", [True, False], ids=["thrown", "from a cup"])
def test_the_same_face_in_the_same_place_counts_again_after_a_bare_table(landed):
    table = Table()
    (die,) = table.thrown(4)
    table.gather(die)
    table.wait(1)
    table.put(4, die.x, landed=landed)
    table.wait(1)
    assert table.said == [((4,), None)] * 2


def test_the_very_same_look_after_what_only_seemed_a_bare_table_is_asked_about():
    table = Table()
    (die,) = table.thrown(4)
    table.lose(die, Sight.SEEMS_BARE, seconds=2)
    table.put(4, die.x, like=[die])
    table.wait(1)
    assert table.said[1:] == [((4,), Doubt.SAME_AGAIN)]


def test_a_die_that_a_hand_of_the_tables_colour_leaves_just_as_it_was_is_the_same_die():
    table = Table()
    (die,) = table.thrown(4)
    table.lose(die, Sight.SEEMS_BARE, seconds=2)
    table.put(4, die.x, like=[die], attended=True)
    table.wait(1)
    assert table.said == [((4,), None)]


def test_the_same_face_that_seems_to_land_just_where_a_covered_die_lay_is_asked_about():
    table = Table()
    (old,) = table.thrown(3)
    table.lose(old, Sight.COVERED, seconds=0.6)
    table.put(3, old.x + 3)
    table.wait(2)
    assert table.said == [((3,), None), ((3,), Doubt.SAME_AGAIN)]


def test_one_misreading_under_a_finger_does_not_change_what_a_counted_die_shows():
    table = Table()
    (die,) = table.thrown(2)
    table.tracker.add(table.t, Sighting(Detection(1, die.x, die.y, SIZE, 0.99), 0.0))
    table.decider.decide(table.t)
    assert [track.detection.value for track in table.tracker.tracks] == [2]


def test_another_face_that_an_arm_uncovers_where_a_die_lay_is_asked_about():
    table = Table()
    (die,) = table.thrown(4)
    table.lose(die, Sight.COVERED, seconds=1)
    table.put(2, die.x + 10, attended=True)
    table.wait(1)
    assert table.said[1:] == [((2,), Doubt.TIPPED)]


def test_another_face_at_the_end_of_a_push_is_asked_about():
    table = Table()
    (die,) = table.thrown(2)
    table.lose(die, Sight.SEEMS_BARE, seconds=0.7)
    table.put(3, die.x + 3 * SIZE, landed=False, attended=True)
    table.wait(1)
    assert table.said[1:] == [((3,), Doubt.TIPPED)]


def test_a_die_shaken_over_the_tray_counts_though_its_place_was_never_bare():
    table = Table()
    (die,) = table.thrown(4)
    table.lose(die, Sight.COVERED, seconds=1)
    table.put(4, die.x + 20)
    table.wait(1)
    assert table.said == [((4,), None)] * 2


def test_a_die_turned_over_by_hand_is_asked_about():
    table = Table()
    (die,) = table.thrown(4)
    table.lose(die, Sight.COVERED, seconds=0.5)
    table.put(6, die.x + 40, landed=False)
    table.wait(2)
    assert table.said[1:] == [((6,), Doubt.TIPPED)]


def test_a_die_in_the_fingers_counts_nothing_is_asked_about_or_counts_when_let_go():
    shown, kept, set_down = Table(), Table(), Table()
    dice = [table.put(5, landed=False, free=False, carried=True) for table in (shown, kept, set_down)]
    for table in (shown, kept, set_down):
        table.wait(0.8)
    shown.gather(dice[0])
    set_down.see(dice[2], free=True)
    for table in (shown, kept, set_down):
        table.wait(5)
    assert (shown.said, kept.said, set_down.said) == ([], [((5,), Doubt.HELD)], [((5,), None)])


def test_a_touched_die_that_no_hand_was_seen_to_bring_is_asked_about_when_it_is_gathered():
    table = Table()
    die = table.put(5, landed=False, free=False)
    table.wait(0.8)
    table.gather(die)
    table.wait(5)
    assert table.said == [((5,), Doubt.HELD)]


def test_a_top_that_wanders_as_it_spins_is_not_asked_about():
    table = Table("dreidel")
    top = table.put(1, doubt=Doubt.UNCLEAR)
    for _ in range(60):
        table.see(top, SIZE / 15)
    table.reads(top, 4)
    table.wait(1)
    assert table.said == [((4,), None)]


@pytest.mark.parametrize(("attended", "doubt"), [(False, None), (True, Doubt.SAME_AGAIN)])
def test_the_same_face_soon_after_its_place_was_bare_is_asked_about_if_an_arm_was_near(attended, doubt):
    table = Table()
    (die,) = table.thrown(4)
    table.lose(die, Sight.BARE, seconds=0.5)
    table.put(4, die.x + 3 * SIZE, attended=attended)
    table.wait(1)
    assert table.said[1:] == [((4,), doubt)]


def test_a_die_whose_track_ran_off_with_a_hand_is_not_counted_again():
    table = Table()
    (die,) = table.thrown(4)
    home = die.x
    for _ in range(3):
        table.see(die, SIZE)
    table.put(4, home, landed=False)
    table.wait(2)
    assert table.said == [((4,), None)]


def test_among_too_many_dice_one_that_may_only_have_been_pushed_keeps_that_doubt():
    table = Table()
    (die,) = table.thrown(4)
    table.lose(die, Sight.COVERED, seconds=3)
    table.put(4, die.x + 3 * SIZE, landed=False), table.put(2, 500), table.put(3, 700)
    table.wait(3)
    assert [one.doubt for one in table.readings[1].detections] == [Doubt.SAME_AGAIN, None, None]


def test_a_pair_waits_for_its_straggler_even_under_a_passing_hand():
    table = Table(count=2)
    first, table.rolling = table.put(1, 100), True
    table.wait(0.3)
    table.lose(first, Sight.COVERED, seconds=3)
    table.put(6, 500)
    table.rolling = False
    table.wait(0.3)
    assert table.said == [((1, 6), None)]


def test_a_short_throw_is_told_once_and_the_missing_die_completes_it():
    table = Table(count=2)
    table.put(1, 100)
    table.wait(5)
    table.put(6, 500)
    table.wait(5)
    assert table.said == [((1,), Doubt.TOO_FEW), ((1, 6), None)] and table.readings[0].spoilt


def test_a_die_that_has_gone_makes_no_pair_with_one_that_comes_after():
    table = Table(count=2)
    first, other = table.put(5, 100), table.put(1, 300, doubt=Doubt.UNCLEAR)
    for _ in range(5):
        table.see(other, 30)
    table.glimpses = {first.number: Glimpse(Sight.BARE), other.number: Glimpse(Sight.ALTERED)}
    table.wait(0.2)
    table.put(3, 700)
    table.wait(4)
    assert table.said == [((5,), Doubt.TOO_FEW), ((3,), Doubt.TOO_FEW)]


def test_a_slow_drift_is_rest_however_many_frames_are_dropped():
    table = Table(rate=4)
    table.see(table.put(4), SIZE / 4)
    assert table.said == [((4,), None)]


def test_a_die_knocked_onward_counts_where_it_ends():
    table = Table(count=2)
    first, table.rolling = table.put(1, 100), True
    table.wait(0.5)
    table.lose(first, Sight.ALTERED)
    table.rolling = False
    table.put(2, 160), table.put(6, 500)
    table.wait(3)
    assert table.said == [((2, 6), None)]


def test_a_second_die_still_rolling_makes_too_many():
    table = Table()
    table.put(1, 100)
    table.rolling = True
    table.wait(0.5)
    table.put(6, 500)
    table.rolling = False
    table.wait(3)
    assert table.said == [((1, 6), Doubt.TOO_MANY)] and table.decider.cluttered


def test_a_die_that_was_only_pushed_does_not_silently_complete_a_throw():
    table = Table(count=2)
    left, right = table.thrown(1, 2)
    table.gather(left)
    table.see(right, 20)
    table.put(5, 600)
    table.wait(3)
    assert table.said[1:] == [((2, 5), Doubt.UNMOVED)]


def test_a_short_throw_that_is_tossed_again_before_it_is_told_is_still_told():
    table = Table(count=2)
    die = table.put(2)
    table.wait(0.5)
    table.lose(die, Sight.ALTERED, Sight.BARE)
    table.put(2, die.x + 40)
    table.wait(0.2)
    assert table.said == [((2,), Doubt.TOO_FEW)]


def test_a_pair_tossed_together_counts_though_one_keeps_its_face():
    table = Table(count=2)
    left, right = table.thrown(1, 2)
    table.lose(left, Sight.BARE)
    table.see(right, SIZE)
    table.put(5, 600)
    table.wait(0.3)
    assert table.said[1:] == [((2, 5), None)]


@pytest.mark.parametrize("doubt", [Doubt.WRONG_KIND, Doubt.MAYBE_PIECE])
def test_something_else_that_lands_with_a_complete_throw_is_passed_over(doubt):
    table = Table()
    table.put(3, 100), table.put(1, 500, doubt=doubt, presence=0.4 if doubt is Doubt.MAYBE_PIECE else 1)
    table.wait(3)
    assert table.said == [((3,), None)]


def test_something_doubtful_that_never_comes_to_rest_does_not_hold_up_a_throw_for_ever():
    table = Table()
    restless = table.put(1, 10, doubt=Doubt.CUT_OFF)
    table.put(6, 500)
    for step in range(30):
        table.see(restless, dx=25 * (-1) ** step)
    assert table.said == [((6,), None)]


def test_a_likely_die_with_a_clear_value_is_never_passed_over():
    table = Table()
    table.put(3, 100)
    table.shows[table.put(1, 500, doubt=Doubt.MAYBE_PIECE, presence=0.6)] = Detection(
        1, 500, 300, SIZE, 0.99, Doubt.MAYBE_PIECE, presence=0.6
    )
    table.wait(3)
    assert table.said == [((3, 1), Doubt.TOO_MANY)]


@pytest.mark.parametrize("doubt", [Doubt.UNCLEAR, Doubt.COCKED, Doubt.CUT_OFF, Doubt.WRONG_KIND])
def test_a_doubtful_die_raises_one_question_even_if_it_is_gathered_at_once(doubt):
    for seconds in (0.15, 10):
        table = Table()
        die = table.put(2, doubt=doubt)
        table.wait(seconds)
        table.gather(die)
        table.wait(3)
        assert table.said == [((2,), doubt)]


@pytest.mark.parametrize("answered", [False, True])
def test_what_would_not_read_counts_when_it_comes_clear_unless_the_players_have_answered(answered):
    table = Table()
    lump = table.put("", doubt=Doubt.UNREAD, presence=0)
    table.wait(3)
    if answered:
        table.decider.expect(Request("d6"))
    table.reads(lump, 4)
    table.wait(3)
    assert table.said == [((), Doubt.UNREAD)] + [((4,), None)] * (not answered)


def test_a_die_that_is_stopping_as_the_question_changes_answers_the_new_one():
    table = Table()
    table.put(4)
    table.decider.expect(Request("d8"))
    table.wait(1)
    assert table.said == [((4,), None)] and table.readings[0].request.kind == "d8"


@pytest.mark.parametrize("seed", range(20))
def test_a_random_evening_of_throws_and_meddling_reports_each_throw_once(seed):
    chance = Random(seed)
    count = chance.randint(1, 3)
    table, thrown = Table(count=count, rate=chance.choice([8, 10, 15])), []
    for _ in range(12):
        thrown.append(tuple(chance.randint(1, 2) for _ in range(count)))
        dice = table.thrown(*thrown[-1])
        for die in chance.choices(dice, k=chance.randrange(4)):
            table.lose(die, chance.choice([Sight.COVERED, Sight.ALTERED]), seconds=chance.uniform(0, 3))
            table.see(die, chance.choice([0, 20]))
            table.wait(chance.uniform(0, 1))
        table.gather(*dice)
    assert table.said == [(values, None) for values in thrown]
    assert len(table.tracker.tracks) <= 2 * count


def test_a_card_counts_once_however_many_corners_show():
    table = Table("cards")
    table.put("AS", 100, 100)
    table.wait(0.5)
    table.put("AS", 250, 330)
    table.wait(2)
    assert table.said == [(("AS",), None)]


def test_a_card_that_is_carried_across_the_view_does_not_count():
    table = Table("cards")
    card = table.put("AS")
    for _ in range(6):
        table.see(card, 40)
    table.gather(card)
    table.wait(2)
    assert table.said == []


def test_cards_come_in_order_though_the_first_is_unclear_and_all_are_swept_at_once():
    table = Table("cards")
    first = table.put("2H", 100, doubt=Doubt.UNCLEAR)
    table.wait(0.3)
    last = table.put("KD", 700)
    table.wait(0.13)
    table.gather(first, last)
    assert table.said == [(("2H",), Doubt.UNCLEAR), (("KD",), None)]


def test_cards_that_land_together_are_one_reading():
    table = Table("cards")
    table.put("2H", 100), table.put("KD", 700)
    table.wait(1)
    assert table.said == [(("2H", "KD"), None)]


def test_a_swept_card_that_is_laid_again_is_reported_and_a_pushed_one_is_not():
    for away, times in ((0, 1), (1, 2)):
        table = Table("cards")
        (card,) = table.thrown("AS")
        table.gather(card)
        table.wait(away)
        table.put("AS", 600)
        table.wait(1)
        assert table.said == [(("AS",), None)] * times


def test_a_card_long_buried_is_not_new_when_the_heap_is_pushed():
    table = Table("cards")
    (under,) = table.thrown("AS")
    table.put("2S", under.x + 30)
    table.lose(under, Sight.COVERED, seconds=60)
    table.put("AS", under.x - 50)
    table.wait(1)
    assert [values for values, _ in table.said] == [("AS",), ("2S",)]


def test_a_card_whose_track_jumped_to_a_like_index_is_not_new_when_it_is_read_again():
    table = Table("cards")
    (card,) = table.thrown("8H")
    home = card.x
    table.see(card, 3 * SIZE)
    table.put("8D", card.x)
    table.wait(0.5)
    table.put("8H", home)
    table.wait(1)
    assert [values for values, _ in table.said] == [("8H",), ("8D",)]


def test_after_a_shuffle_a_card_that_went_out_of_sight_is_new():
    table = Table("cards", gone=())
    (card,) = table.thrown("AS")
    table.lose(card, Sight.COVERED)
    table.decider.expect(Request("cards", gone=()))
    table.put("AS", 600)
    table.wait(1)
    assert len(table.said) == 2


def test_a_card_that_will_not_read_raises_one_question_for_its_face_and_both_its_ends():
    table, face = Table("cards"), (300, 300, 300)
    table.put("", doubt=Doubt.UNREAD, face=face)
    table.put("9C", 230, 190, doubt=Doubt.UNCLEAR, face=face)
    table.wait(2)
    table.put("6C", 370, 410, doubt=Doubt.UNCLEAR, face=face, turn=3.14)
    table.wait(5)
    assert table.said == [(("9C",), Doubt.UNCLEAR)]


def test_an_old_index_half_covered_by_a_new_card_raises_no_question():
    table = Table("cards")
    (old,) = table.thrown("8H")
    table.lose(old, Sight.ALTERED)
    table.put("3H", old.x + 5, doubt=Doubt.UNCLEAR), table.put("KC", old.x + 50)
    table.wait(3)
    assert table.said == [(("8H",), None), (("KC",), None)]


def test_a_scrap_of_an_old_card_does_not_pass_for_the_card_that_covers_it():
    table, face = Table("cards"), (300, 300, 300)
    table.wait(1)
    table.put("AC", 280, 240, doubt=Doubt.UNCLEAR, face=face, old=True), table.put("KS", 230, 190, face=face)
    table.wait(2)
    assert table.said == [(("KS",), None)]


def test_a_short_hand_is_queried_and_then_completed():
    table = Table("cards", 3)
    table.put("2S", 100), table.put("3S", 400)
    table.wait(4)
    table.put("4S", 700)
    table.wait(4)
    assert table.said == [(("2S", "3S"), Doubt.TOO_FEW), (("2S", "3S", "4S"), None)]


def test_a_hand_laid_before_its_call_counts_with_the_card_that_it_holds():
    table = Table("cards")
    table.thrown("AH")
    table.decider.expect(Request("cards", 0))
    table.put("2S", 400), table.put("3S", 700)
    table.wait(1)
    table.decider.expect(Request("cards", 3, holding=("AH",)))
    table.wait(0.1)
    assert table.said[1:] == [(("AH", "2S", "3S"), None)]
