"""Strangers at the four buttons: sitting down, leaving, throwing early, pressing clumsily and being coached."""

from random import Random

import pytest
from support.helpers import BURN, NAMES, SPLIT, STICK, TWIST, Bench

from display.page import Example
from games.engine.actions import Call, Cards, EarlyRoll, Join, Roll
from games.engine.events import TrickWon
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.camera.orders import Observation
from potboy.play import waiting
from potboy.store.ledger import Ledger
from potboy.text.wording import ENGLISH
from vision.reading import Detection, Doubt, Reading, Request


class Counting(Bench):
    presses = 0

    def press(self, *buttons, hold=False):
        self.presses += len(buttons)
        super().press(*buttons, hold=hold)

    def spent(self):
        presses, self.presses = self.presses, 0
        return presses

    def seat_strangers(self, count):
        for _ in range(count):
            self.key("Sit down")
        self.key("Play")
        self.key("On the slate")

    def menu(self, *starts):
        self.key("Menu")
        self.choose(*starts)

    @property
    def thrown(self):
        steps = (row.step for row in reversed(self.session.recent(100)))
        return [value for step in steps if isinstance(step.action, Roll | Cards) for value in step.action.values]

    @property
    def waiting(self):
        return [one.items for one in self.page.waiting]

    @property
    def ledger(self):
        return ENGLISH.reckoning(Ledger.of(self.journal, self.session.number), GAMES)

    def throw(self, *values):
        """And says yes, if the table asks whether it is what it is."""
        super().throw(*values)
        for _ in values:
            if self.page.title == "Is this right?" and set(self.page.body.items) <= set(values):
                self.key("Yes")

    def see_all(self, *values):
        for value in values:
            self.see(value)

    def see_together(self, *values, unclear=None):
        found = tuple(Detection(value, 0, 0, 40, 1, Doubt.UNCLEAR if value == unclear else None) for value in values)
        order = self.camera.order
        self.inbox.put(Observation(Reading(order.request, values, Doubt.TOO_MANY, found, spoilt=True), order))
        self.loop.step()


@pytest.fixture
def bench():
    with Counting(camera=False) as bench:
        yield bench


@pytest.fixture
def calling(bench):
    """Black Jack, where Bob has 9 and 5, and has yet to call."""
    bench.begin("blackjack").see_all(8, 1, 9, 5)
    return bench


@pytest.mark.slow
@pytest.mark.parametrize("regulars", [False, True])
def test_five_strangers_are_playing_within_12_presses(bench, regulars):
    if regulars:
        bench.begin("dreidel").menu("Close the night")
        bench.key("Yes")
        bench.key("Play again")
        bench.spent()
    bench.seat_strangers(5)
    bench.press(STICK)
    assert bench.spent() == 8 and bench.page.prompt == "Blue Bell, throw the d8."
    assert len(set(bench.page.body.emblems.values())) == len(bench.night.standing.ready_made) == 5


@pytest.mark.slow
@pytest.mark.parametrize(("game", "throws"), [("dreidel", [1]), ("blackjack", [8, 1, 9, 5]), ("maw", [])])
def test_a_newcomer_takes_two_presses(bench, game, throws):
    bench.begin(game).see_all(*throws)
    bench.menu("Seat a newcomer")
    assert bench.spent() == 2 and "joins" in bench.page.news
    assert len(bench.night.standing.players) + len(bench.night.standing.asked) == 4


def test_dublets_asks_which_two_and_the_rest_return(bench):
    bench.begin("dreidel", NAMES[:5]).menu("Change the game", "Dublets")
    assert bench.page.title == "Which two?"
    bench.choose("Bob", "Dan", "Play")
    assert bench.night.standing.players == ("Bob", "Dan")
    bench.menu("Change the game", "Black Jack", "Play")
    assert bench.night.standing.players == NAMES[:5] and bench.spent() <= 30


def test_a_strangers_name_emblem_and_seat_can_be_changed_and_only_real_names_are_remembered(bench):
    bench.seat_strangers(3)
    bench.choose("Dreidel")
    bench.see(3)
    bench.menu("Players")
    bench.key("Change")
    bench.choose("Red Fox", "Use a real name")
    bench.spell("Ab")
    bench.key("Change")
    bench.choose("Ab", "Another emblem", "White Swan")
    bench.key("Change")
    bench.choose("Gold Key", "Move")
    bench.key("Move back")
    bench.key("Sit here")
    assert [(guest.name, guest.emblem.charge, guest.coins) for guest in bench.page.body.guests] == [
        ("Ab", "swan", -3),
        ("Gold Key", "key", -1),
        ("Blue Bell", "bell", -1),
    ]
    assert bench.journal.note("names") == ["Ab"]


def test_a_leaver_is_told_whom_to_pay_and_one_press_records_it(bench):
    bench.begin("dreidel").see_all(3, 4)
    bench.menu("Someone leaves", "Ann")
    assert "Ann pays Bob 3 coins." in bench.voice.lines and bench.page.title == "Farewell, Ann"
    bench.spent()
    bench.key("Paid")
    assert bench.spent() == 1 and bench.ledger[:2] == ["Cat pays Bob 1 coin.", "Ann has paid Bob 3 coins."]
    bench.menu("Purses")
    bench.key("Results")
    assert bench.page.body.paragraphs == ("Ann has paid Bob 3 coins.", "Round 1, Dreidel: Bob wins 5 coins with gimel.")
    bench.key("Home")
    bench.key("Mend")
    bench.key("Strike")
    bench.agree()
    bench.menu("Settle with a leaver", "Ann")
    assert [(due.payee.name, due.coins) for due in bench.page.body.payments] == [("Bob", 3)]


def test_whoever_leaves_as_a_round_ends_settles_after_its_result_even_past_a_power_cut(tmp_path):
    with Counting(tmp_path / "j.db", camera=False) as bench:
        bench.begin("one-and-thirty").press(TWIST)
        bench.menu("Someone leaves", "Cat")
        bench.press(SPLIT)
        bench.see("AS", "KH", "QD", "10C")
        assert bench.page.news == "Bob wins 5 coins with 31, second stakes included. Cat leaves the table."
    with Counting(tmp_path / "j.db", camera=False) as bench:
        for label in ("Settle up", "Paid", "Next round"):
            bench.key(label)
        assert bench.night.standing.paid == {"Cat": 2, "Bob": -2}


def test_twist_takes_a_throw_that_came_early_and_the_screen_and_ledger_say_so(calling):
    calling.see(4)
    assert calling.waiting == [(4,)] and calling.page.prompt.startswith("Bob: stick")
    calling.key("Twist")
    assert calling.night.last.action == EarlyRoll((4,)) and "came before the call" in calling.page.news
    assert not calling.waiting and "Bob: 4 was thrown before the call." in calling.ledger


@pytest.mark.slow
@pytest.mark.parametrize("call", ["Stick", "Burn"])
@pytest.mark.parametrize(("label", "thrown"), [("Count it", [4]), ("Discard", [])])
def test_after_any_other_call_the_table_asks(calling, call, label, thrown):
    calling.see(4)
    calling.key(call)
    assert calling.page.prompt == "Count 4 as the next throw?"
    calling.key(label)
    assert calling.thrown[4:] == thrown and not calling.referee.waiting.items


def test_a_throw_that_was_still_being_read_at_the_call_is_early_too(calling):
    late = Observation(Reading(Request("d13"), (4,)), calling.camera.order)
    calling.key("Stick")
    calling.panel.receive(late)
    assert calling.page.prompt == "Count 4 as the next throw?"


def test_a_throw_that_lands_during_a_press_does_not_spoil_the_press(calling):
    calling.pin(TWIST).drive_low()
    calling.wait(0.05)
    calling.see(2)
    calling.pin(TWIST).drive_high()
    calling.wait(0.1)
    assert calling.thrown[4:] == [2]


def test_two_d13s_together_count_as_the_opening_throws_and_are_asked_about_otherwise(bench):
    bench.begin("blackjack").see_all(8, 1)
    bench.see_together(2, 5)
    bench.key("Twist")
    bench.see_together(3, 6)
    assert bench.thrown[2:] == [2, 5] and bench.page.prompt == "Which die counts now?"
    bench.press(TWIST, STICK)
    assert bench.thrown[2:] == [2, 5, 6] and bench.waiting == [(3,)]
    bench.key("Twist")
    assert bench.page.prompt == "Count 3 as the next throw?"


def test_of_two_d13s_together_only_the_unclear_one_is_asked_about(bench):
    bench.begin("blackjack").see_all(8, 1)
    bench.see_together(10, 8, unclear=8)
    assert bench.thrown[2:] == [10] and bench.page.prompt == "Is it 8?"
    bench.key("Yes")
    assert bench.thrown[2:] == [10, 8]


def test_cards_laid_under_a_question_count_in_order(bench):
    bench.begin("alouette", NAMES[:4]).see("KS", sure=False)
    bench.see_all("3D", "9C")
    assert bench.waiting == [("3D",), ("9C",)] and not bench.thrown
    bench.key("Yes")
    assert bench.thrown == ["KS", "3D", "9C"] and bench.night.question.player == "Ann"


@pytest.mark.slow
@pytest.mark.parametrize("early", [1, 3, 4])
def test_a_hand_laid_before_show_waits_in_view_and_counts_whole(early):
    hand = ["2S", "9H", "KD", "4C"]
    with Counting() as bench:
        bench.begin("one-and-thirty").key("Have it")
        for card in hand[:early]:
            bench.lay(card)
        assert bench.waiting == [(card,) for card in hand[:early]]
        bench.key("Show")
        for card in hand[early:]:
            bench.lay(card)
        bench.wait(1)
        assert sorted(bench.thrown) == sorted(hand) and bench.page.prompt.startswith("Cat: stick")


def test_a_hand_laid_before_stick_is_never_taken_for_the_next_players(bench):
    bench.begin("one-and-thirty").see_all("2S", "9H", "KD")
    bench.key("Stick")
    bench.see_all("AS", "AH", "AD")
    bench.key("Show")
    assert bench.page.prompt == "Count this as Cat's hand?" and bench.page.body.items == ("2S", "9H", "KD")
    bench.key("Discard")
    assert bench.thrown == ["AS", "AH", "AD"]


def test_a_bone_ace_hand_laid_early_holds_its_face_up_card(bench):
    bench.begin("bone-ace", NAMES[:2]).see_all("AH", "5C", "KS", "KD")
    bench.key("Show")
    assert bench.thrown[2:] == ["AH", "KS", "KD"]


def test_the_next_players_hand_does_not_replace_a_question_about_this_one(bench):
    bench.begin("one-and-thirty", NAMES[:2]).press(STICK, STICK)
    bench.see("2S", "3S", "4S", sure=False)
    bench.see("2S", "3S", "5S", sure=False)
    bench.see("KH", "QH", "9H")
    bench.key("Yes")
    assert bench.thrown == ["2S", "3S", "5S", "KH", "QH", "9H"]


@pytest.mark.slow
@pytest.mark.parametrize("meanwhile", ["undo", "mend", "power cut", "menu", "by hand"])
def test_what_waits_is_asked_about_after_anything_else_and_counts_once(tmp_path, meanwhile):
    bench = Counting(tmp_path / "j.db", camera=False)
    bench.begin("blackjack").see_all(8, 1, 9, 5)
    if meanwhile == "menu":
        bench.key("Menu")
    elif meanwhile == "by hand":
        bench.key("Twist")
        bench.key("By hand")
        bench.press(STICK)
    bench.see(3)
    if meanwhile == "power cut":
        bench.__exit__()
        bench = Counting(tmp_path / "j.db", camera=False)
    with bench:
        steps = {"undo": ["Undo"], "mend": ["Mend", "Strike", "Yes"], "menu": ["Back", "Twist"], "power cut": ["Twist"]}
        for label in steps.get(meanwhile, ["1", "Twist"]):
            bench.key(label)
        assert bench.page.title == "Does it count?" and 3 not in bench.thrown
        bench.key("Count it")
    with Counting(tmp_path / "j.db", camera=False) as bench:
        assert bench.thrown.count(3) == 1 and not bench.referee.waiting.items


@pytest.mark.slow
def test_a_power_cut_just_after_a_waiting_throw_counts_does_not_bring_it_back(tmp_path, monkeypatch):
    with Counting(tmp_path / "j.db", camera=False) as bench, monkeypatch.context() as patch:
        bench.begin("blackjack").see_all(8, 1, 2, 3, 4, 5)
        patch.setattr(waiting.Waiting, "note", lambda self: None)
        bench.key("Twist")
    with Counting(tmp_path / "j.db", camera=False) as bench:
        assert bench.thrown[2:] == [2, 3, 4] and bench.waiting == [(5,)]


def test_a_question_outlasts_a_change_from_a_phone(bench):
    bench.begin("dreidel").see(3, sure=False)
    bench.session.take(Join("Meg"))
    bench.wait(0.1)
    assert bench.page.prompt == "Is it shin?"


@pytest.mark.slow
@pytest.mark.parametrize("ending", [("Void the round",), ("Close the night",)])
def test_what_can_no_longer_count_is_dropped_aloud(calling, ending):
    calling.see(4)
    calling.menu(*ending)
    calling.key("Yes")
    assert "Not counted: 4." in calling.voice.lines and not calling.waiting


def test_too_much_waiting_is_refused_aloud_and_a_hold_discards_the_first(calling):
    calling.see_all(*range(1, waiting.MOST_THROWS + 2))
    assert "too much is waiting" in calling.page.news
    calling.key("Discard")
    assert calling.waiting[0] == (2,) and calling.page.news == "Not counted: 1."


def test_a_leftover_card_after_a_hand_of_maw_charges_nobody(bench):
    bench.begin("maw", NAMES[:2]).see_all("9C", "KS", "2S", "KD", "2D", "KH", "2H")
    bench.key("Take pot")
    bench.see("7D")
    assert bench.night.purses == {"Ann": -1, "Bob": 1} and "Bob wins 2 coins" in bench.page.news
    assert bench.page.prompt == "Not counted: seven of diamonds. Press Next round first."
    late = Observation(Reading(Request("cards"), ("8D",)), bench.camera.order)
    bench.key("Next round")
    bench.panel.receive(late)
    assert not bench.night.in_round
    bench.see("4C")
    bench.key("Undo")
    bench.see("5C")
    assert bench.night.board.trump == "5C"


def hold(bench, button, seconds):
    """Returns how far the screen showed the hold to have got, frame by frame."""
    shown = []
    bench.wait(0.6)
    bench.pin(button).drive_low()
    for _ in range(round(seconds * 15)):
        bench.wait(0.01)
        shown.append(bench.loop.controls.page().hold)
    bench.pin(button).drive_high()
    bench.wait(0.1)
    return [one.progress for one in shown if one]


def test_a_slow_press_sticks_a_hold_shows_its_progress_and_one_let_go_does_nothing(calling):
    hold(calling, STICK, 1.1)
    assert calling.night.last.action == Call("stick")
    progress = hold(calling, STICK, 2.2)
    assert progress == sorted(progress) and progress[0] < 0.2 and progress[-1] > 0.9
    assert calling.night.last.action == Roll((5,))
    hold(calling, STICK, 1.5)
    assert calling.night.last.action == Roll((5,)) and calling.page.news == "Tap for Stick, or hold longer for Undo."


@pytest.mark.slow
@pytest.mark.parametrize("gap", [0.05, 0.2, 0.4])
@pytest.mark.parametrize(("before", "button", "asked"), [([], STICK, "Cat"), (["Menu"], BURN, "Bob")])
def test_a_double_tap_never_answers_for_the_next_player(bench, gap, before, button, asked):
    bench.begin("one-and-thirty")
    for label in before:
        bench.key(label)
    for _ in range(2):
        bench.pin(button).drive_low()
        bench.wait(0.05)
        bench.pin(button).drive_high()
        bench.wait(gap)
    assert bench.night.question.player == asked and not bench.page.urgent


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "opening"),
    [
        ("alouette", "Ann deals. Nine cards each, with the tens taken out. 2 coins each to play."),
        ("beast", "Ann deals. Five cards each. 3 coins each to play."),
        ("gluckhaus", "1 coin each to play."),
    ],
)
def test_a_round_opens_with_its_deal_and_true_price(bench, game, opening):
    assert bench.begin(game, NAMES[:4]).page.news == opening and opening in " ".join(bench.voice.lines)


@pytest.mark.slow
@pytest.mark.parametrize("key", GAMES)
def test_the_coach_has_a_line_for_every_step_and_trick_of_the_first_round_and_then_stops(bench, key):
    players = Players(Random(2))
    bench.begin(key, NAMES[: GAMES[key].seats[0]])
    while not bench.night.standing.rounds:
        assert bench.page.coach
        bench.session.take(players.answer(bench.night))
        if any(isinstance(event, TrickWon) for event in bench.night.last.events):
            assert bench.page.coach.startswith(("The ", "A tied")) and bench.page.coach in bench.voice.lines
    bench.session.take(players.answer(bench.night))
    assert not bench.page.coach
    bench.menu("Coach: first round")
    bench.key("Back")
    assert bench.page.coach or bench.night.last.results


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("9S KD 2S", "The two of spades is a trump."),
        ("9S 10C 3C", "The three of clubs wins, as low is best in black."),
        ("9S AS AH", "The ace of hearts is always a high trump."),
        ("9S 4D 9D", "The nine of diamonds is best of the suit led."),
        ("9S 8S 5S", "The five of spades is the best trump here."),
    ],
)
def test_the_coach_says_why_a_trick_of_maw_was_won(bench, cards, reason):
    bench.begin("maw", NAMES[:2]).see_all(*cards.split())
    assert bench.page.coach == reason


@pytest.mark.slow
@pytest.mark.parametrize("key", GAMES)
def test_the_list_describes_each_game_and_its_rules_open_with_the_aim(bench, key):
    book = GAMES[key].book
    bench.choose("Rules")
    bill = next(bill for bill in bench.page.body.bills if bill.key == key)
    bench.choose(str(book.title))
    paragraphs = bench.page.body.paragraphs
    assert bill.needs and bill.length and bill.origin and paragraphs[0] == str(book.aim) and book.terms
    assert any(isinstance(one, Example) for one in paragraphs) and "=" not in " ".join(
        filter(lambda one: isinstance(one, str), paragraphs)
    )
    assert {name: tuple(values) for name, values in book.house_rules.items()} == GAMES[key].house_rules


@pytest.mark.slow
def test_an_evening_of_strangers_by_pins_and_film(tmp_path):
    with Counting(tmp_path / "j.db") as bench:
        bench.seat_strangers(3)
        bench.choose("Dreidel")
        bench.throw(3)
        bench.menu("Seat a newcomer")
        for face in (1, 1, 1, 4):
            bench.throw(face)
        assert bench.night.purses == {"Red Fox": -3, "Blue Bell": -1, "Gold Key": -1, "Green Oak": 5}

        bench.menu("Change the game", "Black Jack", "Play")
        for face in (8, 5, 2):
            bench.throw(face)
        bench.throw(9, 5)  # together, for Green Oak, who sat down on the dealer's left
        bench.throw(7)  # before the call
        bench.key("Twist")
        assert bench.page.news == "Green Oak has 21. That throw came before the call. To beat: 21, from Green Oak."
        bench.menu("Someone leaves", "Red Fox")
        bench.menu("Seat a newcomer")
        for _ in range(3):
            bench.throw(10, 9)
            bench.key("Stick")
        bench.throw(3)
        assert bench.page.news.startswith("Green Oak wins 4 coins") and "Not counted" in bench.page.prompt
        bench.key("Settle up")
        bench.key("Paid")
        assert bench.page.news == "Red Fox has paid Green Oak 4 coins."

        bench.key("Other game")
        bench.choose("Maw", "Play")
        assert bench.page.news == "Green Oak deals. Five cards each. 1 coin each to play."
        bench.film.sweep()
        bench.lay("9S", trump=True)
        bench.lay("KD")
        assert bench.page.coach == "Follow with diamonds, or else play a trump."
        for card in ("2S", "4D", "9D"):
            bench.lay(card)
        assert bench.page.coach == "The two of spades is a trump." in bench.voice.lines
        for card in "5S 3H 4H 6H JS 7H 8H 9H".split():
            bench.lay(card)
        bench.key("Take pot")
        bench.menu("Close the night")
        bench.key("Yes")
        purses = {guest.name: guest.coins for guest in bench.page.body.guests}
        assert purses == {"Green Oak": 7, "Gold Key": 1, "White Swan": -1, "Blue Bell": -3, "Red Fox": -4}
        assert sorted((one.payer.name, one.payee.name, one.coins) for one in bench.page.body.payments) == [
            ("Blue Bell", "Green Oak", 3),
            ("White Swan", "Gold Key", 1),
        ]
