"""What the voice says, and what entry by hand costs."""

import pygame
import pytest
from support.helpers import NAMES, SPLIT, Bench, answer

from display.art.palette import INK
from display.screen import lettering
from display.screen.touch import Part, TouchSpot
from games.engine import fairness
from games.engine.actions import Cards, Join, Roll
from hardware import speakers
from potboy.config.settings import Settings
from potboy.panel import touching
from vision.reading import Detection, Doubt


def heard(bench, inputs):
    bench.voice.lines.clear()
    for text in inputs.split(", "):
        bench.session.take(answer(text))
    return " ".join(filter(None, bench.voice.lines))


def test_black_jack_is_called_as_a_race_and_the_screen_shows_what_there_is_to_beat():
    with Bench(camera=False, settings=Settings(coach="off")) as bench:
        bench.begin("blackjack")
        assert heard(bench, "8, 1, 10, 10") == "8. Cat. 1. Bob to play. Ann. 10. 20. stick, twist or split?"
        assert heard(bench, "stick") == "Bob leads. Cat, you need 21."
        assert "To beat: 20, from Bob." in bench.screen()


def test_a_trick_names_who_is_next_and_shows_who_is_winning():
    with Bench(camera=False, settings=Settings(coach="off")) as bench:
        heard(bench.begin("maw"), "2H")
        assert heard(bench, "3S, KS") == "Three of spades. Cat. King of spades. Ann."
        assert "Cat is winning the trick." in bench.page.news


def test_a_shown_hand_is_said_by_its_total():
    with Bench(camera=False) as bench:
        heard(bench.begin("one-and-thirty"), "show")
        assert heard(bench, "KS QS 9S").startswith("Bob has 29.")


def test_a_finger_takes_one_tap_for_a_die_and_two_for_a_card():
    with Bench(camera=False) as bench:
        for game, taps, entered in (("blackjack", [6], Roll((7,))), ("maw", [1, 12], Cards(("KH",)))):
            bench.begin(game)
            if not bench.page.pad:
                bench.press(SPLIT)
            for index in taps:
                touching.touch(bench.panel, TouchSpot(Part.PAD, index), bench.ui.screen)
            assert bench.night.last.action == entered


def test_with_a_camera_the_buttons_go_back_to_calls_after_one_entry():
    with Bench() as bench:
        bench.begin("gluckhaus").key("By hand")
        bench.enter(6, 1)
        assert bench.night.last.action == Roll((6, 1)) and not bench.page.pad


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "found", "label", "counted"),
    [
        ("gluckhaus", [(3, None, ""), (5, Doubt.UNCLEAR, 4)], "No: 3 and 4", Roll((3, 4))),
        ("maw", [("9S", Doubt.UNCLEAR, "6S")], "No: six of spades", Cards(("6S",))),
    ],
)
def test_a_doubtful_reading_offers_its_second_value_on_a_button(game, found, label, counted):
    with Bench(camera=False) as bench:
        seen = tuple(Detection(value, 0, 0, 60, 0.6, doubt, other=other) for value, doubt, other in found)
        bench.begin(game).see(*(one.value for one in seen), sure=False, detections=seen)
        bench.key(label)
        assert bench.night.last.action == counted


def test_the_presses_are_within_their_targets():
    from benchmarks import pace

    assert pace.presses() == {"presses_a_die": 2, "presses_a_card": 3, "presses_for_margaret": 24}


def test_a_loaded_die_is_spoken_of_once_and_unasked():
    with Bench(camera=False) as bench:
        bench.begin("dreidel")
        for _ in range(20):
            bench.see(1)
        assert sum(line.startswith("Look at the dreidel. Dodgy: nun") for line in bench.voice.lines) == 1


def test_an_early_audit_says_how_many_more_throws_would_show_a_bias():
    more, bias = fairness.throws_wanted(13, 6)
    hits = round((13 + more) * bias / 6)
    assert bias == 2 and fairness.is_dodgy([hits, *[(13 + more - hits) // 5] * 5])
    assert f"About {more} more throws" in str(fairness.audit([2, 2, 2, 2, 2, 3], "123456").wanting)


def test_a_sound_hat_is_preferred_to_hdmi(tmp_path, monkeypatch):
    monkeypatch.setattr(speakers, "CARDS", tmp_path)
    monkeypatch.delenv("XDG_RUNTIME_DIR", raising=False)
    for number, name in enumerate(("vc4hdmi0", "Headphones", "sndrpihifiberry")):
        (tmp_path / f"card{number}" / "pcm0p").mkdir(parents=True)
        (tmp_path / f"card{number}" / "id").write_text(name)
    assert speakers.choose(speakers.AUTO).name == "sndrpihifiberry"


def test_the_result_is_on_the_board_after_a_restart(tmp_path):
    with Bench(tmp_path / "j.db", camera=False) as bench:
        heard(bench.begin("gluckhaus"), "6 6")
        news = bench.page.news
    with Bench(tmp_path / "j.db", camera=False) as bench:
        assert bench.page.news == news and "Ann wins" in news


def test_a_hebrew_name_is_drawn_from_the_right_and_the_sentence_from_the_left():
    def ink(*parts):
        line, x = pygame.Surface((200, 60), pygame.SRCALPHA), 0
        for part in parts:
            line.blit(lettering.rendered(part, 40, INK), (x, 0))
            x += lettering.width(part, 40)
        return pygame.mask.from_surface(line)

    drawn, right, wrong = ink("דן: 5"), ink("ן", "ד", ": 5"), ink("ד", "ן", ": 5")
    assert drawn.overlap_area(right, (0, 0)) > 0.9 * drawn.count() > drawn.overlap_area(wrong, (0, 0))


@pytest.mark.skipif(not lettering.face_for("😎"), reason="no installed font has emoji")
def test_an_emoji_is_drawn():
    assert (
        lettering.drawable("Ann 😎\ufe0f") == "Ann 😎" and lettering.rendered("😎", 40, INK).get_bounding_rect().w > 20
    )


def test_a_name_that_cannot_be_drawn_is_warned_of_once():
    with Bench(camera=False) as bench:
        bench.begin("dreidel", (*NAMES[:2], "\U00031350")).session.take(Join("Meg"))
        assert sum("cannot be drawn" in line for line in bench.voice.lines) == lettering.drawable("\U00031350").count(
            "["
        )
