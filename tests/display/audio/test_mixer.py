import numpy as np

from display.audio import sounds
from display.audio.mixer import BACKLOG, FADE, GAP, Line, Mixer
from display.audio.speech import Sound
from games.engine.events import Thrown


def begun(mixer, samples=10**6):
    """Each line is a thousand samples of its first letter's code."""
    while utterance := mixer.unvoiced():
        mixer.voiced(utterance, np.full(1000, ord(utterance.line.words[0]), np.float32))
    heard = mixer.take(samples)
    return "".join(dict.fromkeys(chr(int(one)) for one in heard[FADE:] if one))


def test_an_input_cuts_short_the_news_and_the_prompt_but_never_a_result():
    mixer = Mixer()
    mixer.say([Line("News"), Line("Result", lasting=True), Line("More")], "Prompt")
    assert begun(mixer, 500) == "N"
    mixer.overtake()
    assert begun(mixer) == "R"


def test_when_it_is_behind_it_says_only_results_and_who_is_next():
    mixer = Mixer()
    mixer.say([Line("Result", lasting=True)])
    mixer.overtake()
    mixer.say([Line("News"), Line("Win", lasting=True)], "Prompt")
    assert begun(mixer) == "RWP"


def test_an_open_question_outlasts_other_news_until_another_prompt_replaces_it():
    mixer = Mixer()
    mixer.say([], "Question")
    mixer.say([Line("News")])
    assert begun(mixer, 1000 + GAP) == "Q"
    mixer.say([], "Stale")
    mixer.say([], "Prompt")
    assert begun(mixer) == "NP"


def test_a_hush_drops_everything_and_a_backlog_has_an_end():
    mixer = Mixer()
    for _ in range(99):
        mixer.overtake()
        mixer.say([Line("Result", lasting=True)])
    assert len(mixer.queue) == BACKLOG + 1
    mixer.hush()
    assert not mixer.busy


def test_coins_are_heard_at_once_and_keep_no_word_waiting():
    mixer = Mixer()
    mixer.play(np.full(5000, 2, np.float32))
    mixer.say([Line("N")])
    assert begun(mixer, 1000) == chr(ord("N") + 1)


def test_a_throw_that_moves_no_coin_makes_no_sound():
    assert sounds.of([Thrown("Ann", "dreidel", (1,))]) is None


def test_a_sound_loses_its_silent_ends_and_is_brought_to_the_streams_rate():
    sound = Sound(np.array([0] * 50 + [9000] * 100 + [0] * 50, np.int16), 8000)
    assert [sound.at(16000, faster).size for faster in (1, 2)] == [200, 100]
