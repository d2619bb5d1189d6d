"""The voice, with stand-ins for the programs that it runs."""

import ctypes.util
import sys
import time
from contextlib import closing

import numpy as np
import pytest

from display.audio import speech, voice
from display.audio.mixer import Line
from display.audio.sounds import RATE
from display.audio.speech import Engine, VoiceFault
from display.audio.voice import Manner, Voice

ENGINE = f"""
import os, sys, wave
print("started", file=open(sys.argv[0] + ".log", "a"))
for number, line in enumerate(sys.stdin):
    with wave.open(name := f"{{sys.argv[-1]}}/{{number}}.wav", "wb") as sound:
        sound.setparams((1, 2, {RATE}, 0, "NONE", ""))
        sound.writeframes(f"{{os.path.basename(sys.argv[0])}}: {{line.strip()}}".encode("utf-16-le"))
    print(ANNOUNCEMENT, flush=True)
"""
APLAY = """
import sys
print(*sys.argv[1:3], file=open(sys.argv[0] + ".log", "a"), flush=True)
with open(sys.argv[0] + ".raw", "ab", buffering=0) as heard:
    while data := sys.stdin.buffer.read1():
        heard.write(data)
"""
pytestmark = pytest.mark.slow


@pytest.fixture
def programs(tmp_path, monkeypatch):
    def install(name, code):
        (tmp_path / name).write_text(f"#!{sys.executable} -IS\n{code}")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(speech, "espeak", lambda language: Engine(["espeak"], VoiceFault.NO_ENGINE))
    install("espeak", ENGINE.replace("ANNOUNCEMENT", "name"))
    install("aplay", APLAY)
    (tmp_path / "voice.onnx").touch()
    return install


def until(found):
    deadline = time.monotonic() + 60
    while not found():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def heard(tmp_path):
    raw = tmp_path / "aplay.raw"
    text = raw.read_bytes().decode("utf-16-le", "ignore") if raw.exists() else ""
    return [line for line in text.split("\0") if line]


def spoken(tmp_path, lines, expected, **manner):
    """Waits until so many lines have been played. Returns them, and the faults that were reported."""
    faults = []
    with closing(Voice(Manner(**manner), faults.append)) as dealer:
        dealer.say(list(map(Line, lines)))
        dealer.wait()
        until(lambda: len(heard(tmp_path)) >= expected)
    return heard(tmp_path), [error.fault for error in faults]


def test_the_voice_takes_text_as_text_and_keeps_its_engine_and_stream_open(programs, tmp_path):
    lines = [f"-w $(touch {tmp_path}/x); [[h@l'oU]]!", "…", "Two\nlines"]
    said = [f"espeak: -w $(touch {tmp_path}/x);   h@l'oU  !", "espeak: Two lines"]
    assert spoken(tmp_path, lines, 2) == (said, []) and not (tmp_path / "x").exists()
    assert (
        len((tmp_path / "espeak.log").read_text().split())
        == len((tmp_path / "aplay.log").read_text().splitlines())
        == 1
    )


def test_the_stream_goes_on_in_silence_and_moves_to_a_speaker_that_is_plugged_in(programs, tmp_path, monkeypatch):
    monkeypatch.setattr(voice, "LOOK", 0.1)
    devices, log = [""], tmp_path / "aplay.log"
    with closing(Voice(Manner(device=lambda: devices[-1]))):
        until(lambda: (tmp_path / "aplay.raw").exists() and (tmp_path / "aplay.raw").stat().st_size > 4000)
        devices.append("sysdefault:CARD=USB")
        until(lambda: "-D sysdefault:CARD=USB" in log.read_text())
    assert not heard(tmp_path)


def test_a_speaker_that_fails_is_reported_once_and_tried_again(programs, tmp_path, monkeypatch):
    monkeypatch.setattr(voice, "LOOK", 0.1)
    programs("aplay", "import sys; open(sys.argv[0] + '.tries', 'a').write('.'); sys.exit('aplay: No such device')")
    faults, tries = [], tmp_path / "aplay.tries"
    with closing(Voice(report=faults.append)):
        until(lambda: faults and tries.stat().st_size > 2)
    assert [(one.fault, one.detail) for one in faults] == [(VoiceFault.NOT_PLAYED, "aplay: No such device")]


def test_the_voice_survives_having_no_engine(programs, tmp_path):
    (tmp_path / "espeak").unlink()
    assert spoken(tmp_path, ["Thirteen.", "Two."], 0) == ([], [VoiceFault.NO_ENGINE])
    assert spoken(tmp_path, ["Thirteen."], 0, engine="off") == ([], [])


@pytest.mark.parametrize("announcement", ["name", "'INFO:__main__:Wrote', name, file=sys.stderr"])
def test_piper_is_loaded_once(programs, tmp_path, announcement):
    programs("piper", ENGINE.replace("ANNOUNCEMENT", announcement))
    said = spoken(tmp_path, ["One", "…", "Three"], 2, piper_model=str(tmp_path / "voice.onnx"))
    assert said == (["piper: One", "piper: Three"], []) and (tmp_path / "piper.log").read_text() == "started\n"


@pytest.mark.parametrize(
    ("model", "piper", "fault"),
    [
        ("missing.onnx", ENGINE, VoiceFault.NO_MODEL),
        ("x" * 300, ENGINE, VoiceFault.NO_MODEL),
        ("voice.onnx", None, VoiceFault.NO_PIPER),
        ("voice.onnx", "import sys; sys.exit('Unknown option --model')", VoiceFault.PIPER_FAILED),
    ],
    ids=["missing", "impossible", "no program", "another program"],
)
def test_espeak_stands_in_for_a_piper_that_cannot_speak(programs, tmp_path, model, piper, fault):
    if piper:
        programs("piper", piper)
    said = spoken(tmp_path, ["One", "Two"], 2, piper_model=str(tmp_path / model))
    assert said == (["espeak: One", "espeak: Two"], [fault])


def test_the_volume_scales_the_sound(programs, tmp_path):
    assert spoken(tmp_path, ["ÀÀ"], 1, volume=50)[0][0][-2:] == chr(ord("À") // 4) * 2


@pytest.mark.skipif(not ctypes.util.find_library("espeak-ng"), reason="espeak-ng is not installed")
@pytest.mark.parametrize("language", ["en", "de", "fr"])
def test_the_real_espeak_speaks_line_after_line_and_the_house_has_a_voice_of_its_own(language):
    with closing(speech.espeak(language)) as engine:
        short, long, house = (
            voice.spoken(engine, line) for line in (Line("7."), Line("Zoë, 17, 18."), Line("7.", house=True))
        )
    assert 0.1 * RATE < house.size < short.size < long.size and np.abs(short).max() > 3000
