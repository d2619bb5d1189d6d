"""What counts as a laid card, on invented evidence."""

from support.tracking import FakeTable

from vision.reading import Doubt, Request
from vision.track.evidence import Visibility


def test_a_card_counts_once_however_many_corners_show():
    table = FakeTable("cards")
    table.put("AS", 100, 100)
    table.wait(0.5)
    table.put("AS", 250, 330)
    table.wait(2)
    assert table.said == [(("AS",), None)]


def test_a_card_that_is_carried_across_the_view_does_not_count():
    table = FakeTable("cards")
    card = table.put("AS")
    for _ in range(6):
        table.see(card, 40)
    table.gather(card)
    table.wait(2)
    assert table.said == []


def test_cards_come_in_order_though_the_first_is_unclear_and_all_are_swept_at_once():
    table = FakeTable("cards")
    first = table.put("2H", 100, doubt=Doubt.UNCLEAR)
    table.wait(0.3)
    last = table.put("KD", 700)
    table.wait(0.13)
    table.gather(first, last)
    assert table.said == [(("2H",), Doubt.UNCLEAR), (("KD",), None)]


def test_cards_that_land_together_are_one_reading():
    table = FakeTable("cards")
    table.put("2H", 100), table.put("KD", 700)
    table.wait(1)
    assert table.said == [(("2H", "KD"), None)]


def test_a_swept_card_that_is_laid_again_is_reported_and_a_pushed_one_is_not():
    for away, times in ((0, 1), (1, 2)):
        table = FakeTable("cards")
        (card,) = table.thrown("AS")
        table.gather(card)
        table.wait(away)
        table.put("AS", 600)
        table.wait(1)
        assert table.said == [(("AS",), None)] * times


def test_a_card_long_buried_is_not_new_when_the_heap_is_pushed():
    table = FakeTable("cards")
    (under,) = table.thrown("AS")
    table.put("2S", table.x(under) + 30)
    table.lose(under, Visibility.COVERED, seconds=60)
    table.put("AS", table.x(under) - 50)
    table.wait(1)
    assert [values for values, _ in table.said] == [("AS",), ("2S",)]


def test_after_a_shuffle_a_card_that_went_out_of_sight_is_new():
    table = FakeTable("cards", gone=())
    (card,) = table.thrown("AS")
    table.lose(card, Visibility.COVERED)
    table.tracker.expect(Request("cards", gone=()))
    table.put("AS", 600)
    table.wait(1)
    assert len(table.said) == 2


def test_a_card_that_will_not_read_raises_one_question_for_its_face_and_both_its_ends():
    table, face = FakeTable("cards"), (300, 300, 300)
    table.put("", doubt=Doubt.UNREAD, shows={"face": face})
    table.put("9C", 230, 190, doubt=Doubt.UNCLEAR, shows={"face": face})
    table.wait(2)
    table.put("6C", 370, 410, doubt=Doubt.UNCLEAR, shows={"face": face, "turn": 3.14})
    table.wait(5)
    assert table.said == [(("9C",), Doubt.UNCLEAR)]


def test_an_old_index_half_covered_by_a_new_card_raises_no_question():
    table = FakeTable("cards")
    (old,) = table.thrown("8H")
    table.lose(old, Visibility.ALTERED)
    table.put("3H", table.x(old) + 5, doubt=Doubt.UNCLEAR), table.put("KC", table.x(old) + 50)
    table.wait(3)
    assert table.said == [(("8H",), None), (("KC",), None)]


def test_a_scrap_of_an_old_card_does_not_pass_for_the_card_that_covers_it():
    table, face = FakeTable("cards"), (300, 300, 300)
    table.wait(1)
    (
        table.put("AC", 280, 240, doubt=Doubt.UNCLEAR, shows={"face": face}, old=True),
        table.put("KS", 230, 190, shows={"face": face}),
    )
    table.wait(2)
    assert table.said == [(("KS",), None)]


def test_a_short_hand_is_queried_and_then_completed():
    table = FakeTable("cards", 3)
    table.put("2S", 100), table.put("3S", 400)
    table.wait(4)
    table.put("4S", 700)
    table.wait(4)
    assert table.said == [(("2S", "3S"), Doubt.TOO_FEW), (("2S", "3S", "4S"), None)]


def test_a_hand_laid_before_its_call_counts_with_the_card_that_it_holds():
    table = FakeTable("cards")
    table.thrown("AH")
    table.tracker.expect(Request("cards", 0))
    table.put("2S", 400), table.put("3S", 700)
    table.wait(1)
    table.tracker.expect(Request("cards", 3, holding=("AH",)))
    table.wait(0.1)
    assert table.said[1:] == [(("AH", "2S", "3S"), None)]


def test_a_card_far_smaller_than_the_rig_asks_for_is_never_sure():
    table = FakeTable("cards")
    table.put("6C", shows={"size": 12, "face": (310, 320, 58)})
    table.wait(1)
    assert table.said == [(("6C",), Doubt.TOO_SMALL)]


def test_a_card_has_the_bearing_that_either_of_its_indices_was_given():
    table = FakeTable("cards")
    table.put("AS", 100, 100), table.put("AS", 250, 330, shows={"bearing": 265, "confidence": 0.95})
    table.wait(1)
    assert [one.bearing for reading in table.readings for one in reading.detections] == [265]


def test_an_old_index_that_a_new_card_half_covers_is_asked_about_if_it_reads_plainly_as_another():
    table = FakeTable("cards")
    (old,) = table.thrown("10H")
    table.lose(old, Visibility.COVERED)
    table.put("AH", 250, 200)
    table.wait(0.2)
    table.put("JH", table.x(old) + 3)
    table.wait(2)
    assert table.said[1:] == [(("AH",), None), (("JH",), Doubt.UNCLEAR)]


def test_an_unclear_card_that_lies_square_on_an_old_one_is_asked_about():
    table = FakeTable("cards")
    table.put("3D", 230, 190, shows={"face": (300, 300, 300)})
    table.wait(2)
    table.put("7H", 255, 200, doubt=Doubt.UNCLEAR, shows={"face": (325, 310, 300), "confidence": 0.87})
    table.wait(2)
    assert table.said[1:] == [(("7H",), Doubt.UNCLEAR)]
