from random import Random

import pytest
from support.helpers import NAMES, STICK, TWIST, Bench, answer

from games.engine.actions import Call, Cards, Reorder
from games.engine.simulation import Players
from potboy.camera.orders import Observation
from potboy.panel.dialogs.asking import Attributing
from potboy.store.ledger import Ledger
from potboy.text.wording import ENGLISH
from vision.reading import Detection, Doubt, Reading

SIDES = dict(zip(NAMES, (180, 270, 0, 90), strict=False))


def lay(bench, card, by="", at=(300, 300), aim=0, bearing=None):
    found = Detection(card, *at, 30, 1, face=(*at, 150), bearing=SIDES.get(by, bearing))
    order = bench.camera.order
    bench.inbox.put(Observation(Reading(order.request, (card,), None, (found,)), order, aim=aim))
    bench.loop.step()


def laid(bench):
    steps = [step for step in bench.night.steps if isinstance(step.action, Cards)]
    return [(step.player, *step.action.values) for step in steps]


@pytest.fixture
def bench(tmp_path):
    """Four at Ruff, after two tricks. Bob is to lead."""
    with Bench(tmp_path / "j.db", camera=False) as bench:
        bench.begin("ruff", NAMES[:4])
        lay(bench, "2H", "Cat")
        for suit in "SD":
            for rank, name in zip("A543", ("Bob", "Cat", "Dan", "Ann"), strict=True):
                lay(bench, rank + suit, name)
        assert len(laid(bench)) == 9
        yield bench


def test_a_card_from_another_side_is_asked_about_and_kept_for_that_players_turn(bench):
    lay(bench, "9C", "Cat")
    assert bench.page.prompt == "Who played the nine of clubs?" and len(laid(bench)) == 9
    assert bench.page.body.items[:2] == ("Cat: keep it waiting", "Bob")
    bench.press(STICK)
    assert [one.items for one in bench.page.waiting] == [("9C",)] and bench.page.prompt.startswith("Bob")
    lay(bench, "KC", "Bob")
    assert laid(bench)[9:] == [("Bob", "KC"), ("Cat", "9C")] and not bench.page.waiting


def test_the_players_may_say_that_it_was_in_turn_or_discard_it(bench):
    lay(bench, "9C", "Dan")
    bench.key("Discard")
    lay(bench, "KC", "Dan")
    bench.press(TWIST, STICK)
    assert laid(bench)[9:] == [("Bob", "KC")] and not bench.page.waiting


def test_a_kept_card_is_still_its_players_after_a_restart(bench, tmp_path):
    lay(bench, "9C", "Cat")
    bench.press(STICK)
    bench.journal.close()
    with Bench(tmp_path / "j.db", camera=False) as again:
        lay(again, "KC", "Bob")
        assert again.page.prompt == "Count the nine of clubs as Cat's card?"


def test_sides_are_learnt_again_when_the_camera_moves(bench):
    lay(bench, "9C", "Cat", aim=1)
    assert laid(bench)[9:] == [("Bob", "9C")]


def test_sides_are_learnt_again_when_seats_move(bench):
    bench.key("Menu")
    bench.choose("Void the round")
    bench.key("Yes")
    bench.session.take(Reorder(("Ann", "Cat", "Bob", "Dan")))
    bench.key("Next round")
    lay(bench, "2H")
    lay(bench, "9C", "Bob")
    assert laid(bench)[1:] == [("Cat", "9C")]


def test_after_an_unannounced_move_only_two_needless_questions_are_asked(bench):
    asked = 0
    for card in ("AC", "5C", "4C", "3C", "KC", "8C", "7C", "6C"):
        lay(bench, card, bearing=(SIDES[bench.night.question.player] + 180) % 360)
        if isinstance(bench.ui.dialog, Attributing):
            asked += 1
            bench.press(TWIST, STICK)
    assert asked == 2 and len(laid(bench)) == 17


@pytest.mark.parametrize("spread", [0, 40, 360])
def test_players_who_share_one_side_are_not_asked_card_after_card(spread):
    with Bench(camera=False) as bench:
        random, asked = Random(spread), 0
        players = Players(random)
        bench.begin("ruff", NAMES[:4])
        for _ in range(49):
            lay(bench, players.answer(bench.night).values[0], bearing=random.randint(0, spread))
            if isinstance(bench.ui.dialog, Attributing):
                asked += 1
                bench.press(TWIST, STICK)
        assert asked <= (0 if spread < 90 else 3)


def test_two_cards_change_places_in_two_presses_and_the_trick_follows_them(bench):
    for card in ("5C", "4C", "AC", "3C"):
        lay(bench, card)
    assert bench.night.question.player == "Dan"
    bench.key("Swap")
    assert bench.page.body.paragraphs[0] == "Dan: ace of clubs changes places with Ann: three of clubs."
    bench.key("Yes")
    assert laid(bench)[-2:] == [("Dan", "3C"), ("Ann", "AC")] and bench.night.question.player == "Ann"
    bench.key("Undo")
    bench.key("Swap")
    bench.key("Earlier")
    bench.key("Yes")
    assert laid(bench)[-3:] == [("Cat", "AC"), ("Dan", "4C"), ("Ann", "3C")]


THREE_TRICKS = ("9C", "KS", "2S", "KD", "2D", "KH", "2H")


def test_in_maw_a_lead_by_the_player_with_three_tricks_is_the_call_to_play_on():
    with Bench(camera=False) as bench:
        bench.begin("maw", NAMES[:2])
        for card in THREE_TRICKS:
            lay(bench, card, bench.night.question.player)
        lay(bench, "QS", "Bob")
        assert Call("twist") in (step.action for step in bench.night.steps) and laid(bench)[-1] == ("Bob", "QS")
        assert "Bob plays on." in bench.voice.lines


def test_when_another_plays_on_past_the_call_the_table_says_what_it_awaits():
    with Bench(camera=False) as bench:
        bench.begin("maw", NAMES[:2])
        for card in THREE_TRICKS:
            lay(bench, card, bench.night.question.player)
        lay(bench, "QS", "Ann")
        assert bench.voice.lines[-1] == "That has to wait. Bob: take the pot, or play for all five?"


HANDS = {"Bob": "KS QS 9S", "Cat": "KH QH 8H", "Dan": "KD QD 7D", "Ann": "KC QC 10C"}


def spread_out(bench):
    """As one reading each, in no player's order."""
    for row in (2, 0, 3, 1):
        for column, card in enumerate(list(HANDS.values())[row].split()):
            lay(bench, card, at=(100 + 600 * (row % 2) + 120 * column, 100 + 400 * (row // 2)))


def pick(bench, hand):
    for _ in range(5):
        if bench.page.body.items == tuple(hand.split()):
            return bench.key("Yes")
        bench.key("Next")
    raise AssertionError(bench.page.body)


@pytest.mark.parametrize("restart", [False, True])
def test_hands_that_were_laid_out_before_any_press_stay_apart(tmp_path, restart):
    bench = Bench(tmp_path / "j.db", camera=False).begin("one-and-thirty", NAMES[:4])
    spread_out(bench)
    if restart:
        bench.__exit__()
        bench = Bench(tmp_path / "j.db", camera=False)
    with bench:
        bench.press(STICK, STICK, STICK, STICK)
        for name, hand in HANDS.items():
            assert bench.page.prompt == f"Is this {name}'s hand?"
            pick(bench, hand)
        assert bench.page.news == "Ann wins 4 coins with 30."


def test_hands_that_are_read_all_at_once_stay_apart_unless_the_players_say_that_they_are_one():
    with Bench(camera=False) as bench:
        bench.begin("one-and-thirty", NAMES[:2]).press(STICK, STICK)
        cards = ("2S", "3S", "4S", "5S", "6S")
        places = [(100 + 120 * place + 500 * (place > 2), 200) for place in range(5)]
        found = tuple(Detection(card, *at, 30, 1) for card, at in zip(cards, places, strict=True))
        bench.see(*cards, detections=found)
        assert bench.page.body.items == cards[:3]
        pick(bench, " ".join(cards))
        assert laid(bench) == [("Bob", *cards)]


def test_a_throw_for_a_hand_of_black_jack_bears_that_players_name():
    with Bench(camera=False) as bench:
        bench.begin("blackjack")
        for text in ("8", "2", "9"):
            bench.session.take(answer(text))
        bench.key("Mend")
        assert bench.night.last.player == "Ann" and bench.page.prompt == "Bob: 9"
        bench.ui.go_home()
        bench.key("Undo")
        assert ENGLISH.correction(*Ledger.of(bench.journal, 1).corrections) == "Bob: 9 was taken back."


def test_ruffs_honour_is_a_reminder_and_no_question():
    with Bench(camera=False) as bench:
        bench.begin("ruff", NAMES[:4])
        lay(bench, "2H")
        assert 'Whoever holds the ace of trumps says "I have the honour."' in bench.page.news
        assert not any("?" in line for line in bench.voice.lines)


def test_an_audit_counts_each_die_of_a_pair_and_asks_about_an_unclear_one():
    with Bench(camera=False) as bench:
        bench.choose("Dice and cards", "Audit", "d6")
        for doubt in (None, Doubt.UNCLEAR):
            pair = Detection(2, 100, 100, 40, 1, doubt), Detection(5, 200, 100, 40, 1)
            order = bench.camera.order
            bench.inbox.put(Observation(Reading(order.request, (2, 5), Doubt.TOO_MANY, pair, spoilt=True), order))
            bench.loop.step()
        assert bench.journal.counts("d6") == [0, 1, 0, 0, 2, 0] and bench.page.prompt == "Is it 2?"
        bench.key("Yes")
        assert bench.journal.counts("d6") == [0, 2, 0, 0, 2, 0]
