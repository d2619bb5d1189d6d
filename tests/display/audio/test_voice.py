"""The voice, with stand-ins for the programs that it runs."""

import os
import sys
from contextlib import closing

import numpy as np
import pytest

from display.audio import sounds
from display.audio.speech import Sound, VoiceFault
from display.audio.voice import CHIME, Manner, Voice
from games.engine.events import Pot, Purse, Thrown, Transfer

SPEAK = """
import sys, time, wave
def speak(file, text):
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, 16000, len(text), "NONE", ""))
        sound.writeframes(text.encode("utf-16-le"))  # one sample a letter
"""
ESPEAK = "speak(sys.stdout.buffer, 'espeak: ' + sys.stdin.read())"
PIPER = """
print("started", file=open(sys.argv[0] + ".log", "a"))
for number, line in enumerate(sys.stdin):
    speak(name := f"{sys.argv[-1]}/{number}.wav", "piper: " + line.strip())
    print(ANNOUNCEMENT, flush=True)
"""
APLAY = """
text = wave.open(sys.argv[-1]).readframes(999).decode("utf-16-le", "replace")
with open(sys.argv[0] + ".log", "a") as log:
    print(*sys.argv[1:-1], text, file=log)
time.sleep(600 * ("Long" in text))
"""


@pytest.fixture
def programs(tmp_path, monkeypatch):
    def install(name, code):
        (tmp_path / name).write_text(f"#!{sys.executable} -IS\n{SPEAK}\n{code}")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    install("espeak-ng", ESPEAK)
    install("aplay", APLAY)
    (tmp_path / "voice.onnx").touch()
    return install


def spoken(tmp_path, lines, **manner):
    """What was played, and the faults that were reported."""
    faults, log = [], tmp_path / "aplay.log"
    with closing(Voice(Manner(**manner), faults.append)) as voice:
        voice.say(lines)
        voice.wait()
    return log.read_text().splitlines() if log.exists() else [], [(error.fault, error.detail) for error in faults]


def test_the_voice_takes_text_as_text_never_blocks_and_drops_stale_speech(programs, tmp_path):
    heard = tmp_path / "aplay.log"
    os.mkfifo(heard)
    with closing(Voice()) as dealer:
        dealer.say([f"-w $(touch {tmp_path}/x); [[h@l'oU]]", "Long speech", "Stale"], "Stale prompt")
        assert heard.read_text().startswith(f"espeak: -w $(touch {tmp_path}/x);   h@l'oU")
        assert heard.read_text() == "espeak: Long speech\n"
        dealer.hush()
        dealer.say(["Put right"])
        assert heard.read_text() == "espeak: Put right\n" and not (tmp_path / "x").exists()


def test_coins_cut_short_a_stale_prompt_and_are_heard_before_the_words_that_wait(programs, tmp_path):
    programs("aplay", APLAY.replace("text, file", "text if 'espeak' in text else 'clink', file"))
    heard = tmp_path / "aplay.log"
    os.mkfifo(heard)
    with closing(Voice()) as dealer:
        dealer.say([], "Long prompt")
        assert heard.read_text() == "espeak: Long prompt\n"
        dealer.say(["News"])
        dealer.sound([Transfer(Purse("Ann"), Pot("dreidel", "pot"), 1)])
        assert [heard.read_text() for _ in range(2)] == ["clink\n", "espeak: News\n"]


def test_a_throw_that_moves_no_coin_makes_no_sound():
    assert sounds.of([Thrown("Ann", "dreidel", (1,))]) is None


def test_each_line_goes_to_the_speaker_that_is_there_at_the_time(programs, tmp_path):
    devices = iter(["", "sysdefault:CARD=USB"])
    assert spoken(tmp_path, ["One", "Two"], device=lambda: next(devices)) == (
        ["espeak: One", "-D sysdefault:CARD=USB espeak: Two"],
        [],
    )


def test_a_speaker_that_fails_is_reported_once(programs, tmp_path):
    programs("aplay", "sys.exit('aplay: audio open error: No such device')")
    assert spoken(tmp_path, ["One", CHIME, "Two"])[1] == [
        (VoiceFault.NOT_PLAYED, "aplay: audio open error: No such device")
    ]


def test_the_voice_survives_having_no_engine(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert spoken(tmp_path, ["Thirteen.", CHIME]) == ([], [(VoiceFault.NO_ENGINE, "")])
    assert spoken(tmp_path, ["Thirteen."], engine="off") == ([], [])


@pytest.mark.parametrize("announcement", ["name", "'INFO:__main__:Wrote', name, file=sys.stderr"])
def test_piper_is_loaded_once(programs, tmp_path, announcement):
    programs("piper", PIPER.replace("ANNOUNCEMENT", announcement))
    heard = spoken(tmp_path, ["One", "…", "Two\nlines", "Three"], piper_model=str(tmp_path / "voice.onnx"))
    assert heard == (["piper: One", "piper: Two lines", "piper: Three"], [])
    assert (tmp_path / "piper.log").read_text() == "started\n"


@pytest.mark.parametrize(
    ("model", "piper", "fault"),
    [
        ("missing.onnx", PIPER, VoiceFault.NO_MODEL),
        ("x" * 300, PIPER, VoiceFault.NO_MODEL),
        ("voice.onnx", None, VoiceFault.NO_PIPER),
        ("voice.onnx", "sys.exit('Unknown option --model')", VoiceFault.PIPER_FAILED),
    ],
    ids=["missing", "impossible", "no program", "another program"],
)
def test_espeak_stands_in_for_a_piper_that_cannot_speak(programs, tmp_path, model, piper, fault):
    if piper:
        programs("piper", piper)
    heard, faults = spoken(tmp_path, ["One", "Two"], piper_model=str(tmp_path / model))
    assert heard == ["espeak: One", "espeak: Two"] and [found for found, _ in faults] == [fault]


def test_the_volume_scales_the_sound():
    sound = Sound(np.array([-32768, 0, 20000], np.int16), 16000)
    assert [Sound.from_wav(sound.wav(volume)).samples.tolist() for volume in (100, 50)] == [
        [-32768, 0, 20000],
        [-8192, 0, 5000],
    ]
