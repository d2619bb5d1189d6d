"""Calls the game aloud, through other processes, so that it can neither block play nor end it."""

import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from display.audio import sounds, speech
from display.audio.mixer import Line, Mixer, Samples
from display.audio.sounds import RATE
from display.audio.speech import Engine, VoiceError, VoiceFault
from display.audio.stream import BUFFER, Stream
from games.engine.events import Event

CHUNK = 0.04  # seconds of sound that are sent at a time
LOOK = 2.0  # seconds between looks at which speaker is there, and between tries at one that fails
HOUSE = 1.18  # how much quicker and higher the house speaks


@dataclass(frozen=True)
class Manner:
    engine: str = "auto"  # or "piper", "espeak-ng" or "off"
    piper_model: str = ""
    volume: int = 100
    device: Callable[[], str] = (
        str  # ALSA's name for the speaker, asked again and again since one may be plugged in late
    )
    language: str = "en"

    @property
    def model(self) -> str | None:
        """The Piper voice to load, if Piper is wanted."""
        return self.piper_model if self.engine == "piper" or (self.engine == "auto" and self.piper_model) else None


def spoken(engine: Engine, line: Line) -> Samples:
    return engine.speak(line.words).at(RATE, HOUSE if line.house else 1)


class Voice:
    """`report` hears of each fault once, on one of the voice's threads. espeak-ng stands in for a Piper that fails."""

    def __init__(self, manner: Manner | None = None, report: Callable[[VoiceError], object] = lambda error: None):
        self._manner, self._report = manner or Manner(), report
        self._mixer, self._changed = Mixer(), threading.Condition()
        self._closed = False
        self._engine: Engine | None = None
        self._stream: Stream | None = None
        self._loaded: object = None  # the voice and language that the engine is for
        self._reported: set[VoiceFault] = set()
        self._threads = [threading.Thread(target=work, name="voice", daemon=True) for work in (self._speak, self._play)]
        for thread in self._threads:
            thread.start()

    @property
    def _audible(self) -> bool:
        return self._manner.engine != "off" and self._manner.volume > 0

    def change(self, manner: Manner) -> None:
        with self._changed:
            self._manner, self._reported = manner, set()
            self._changed.notify_all()

    def say(self, lines: list[Line], prompt: str = "") -> None:
        with self._changed:
            if self._audible:
                self._mixer.say(lines, prompt)
                self._changed.notify_all()

    def sound(self, events: Sequence[Event]) -> None:
        """There has been an input. It sounds what came of that, and drops whatever words are now out of date."""
        effect = sounds.of(events) if self._audible else None
        with self._changed:
            self._mixer.overtake()
            if effect:
                self._mixer.play(effect.samples.astype(np.float32))

    def hush(self) -> None:
        """Drops everything, even in mid-word."""
        with self._changed:
            self._mixer.hush()

    def wait(self) -> None:
        """Returns when all has been said."""
        with self._changed:
            self._changed.wait_for(lambda: self._closed or (not self._mixer.busy and self._loaded == self._wanted))
        time.sleep(3 * BUFFER if self._audible else 0)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        for process in (self._engine, self._stream):
            if process:
                process.kill()
        for thread in self._threads:
            thread.join(1)

    def _fault(self, error: VoiceError) -> None:
        if error.fault not in self._reported and not self._closed:
            self._reported.add(error.fault)
            self._report(error)

    # Words into samples

    @property
    def _wanted(self) -> tuple[bool, str | None, str]:
        return self._audible, self._manner.model, self._manner.language

    def _speak(self) -> None:
        while not self._closed:
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._loaded != self._wanted or self._mixer.unvoiced())
                wanted, utterance = self._wanted, self._mixer.unvoiced()
            if wanted != self._loaded:
                self._load(wanted[1], wanted[0])
            samples = self._samples(utterance.line) if utterance else None
            with self._changed:
                self._loaded = wanted
                if utterance and samples is not None:
                    self._mixer.voiced(utterance, samples)
                self._changed.notify_all()
        self._load(None, audible=False)

    def _load(self, model: str | None, audible: bool = True) -> None:
        if engine := self._engine:
            self._engine = None
            engine.close()
        try:
            if audible and not self._closed:
                self._engine = speech.espeak(self._manner.language) if model is None else speech.piper(model)
        except VoiceError as error:
            self._fault(error)
            self._load(None, audible=model is not None)

    def _samples(self, line: Line) -> Samples:
        """An engine that fails is given up, and espeak-ng is started for one more try."""
        for _ in range(2):
            try:
                if self._engine:
                    return spoken(self._engine, line)
            except VoiceError as error:
                self._fault(error)
            self._load(None, self._audible)
        return np.zeros(1, np.float32)

    # Samples into the speaker

    def _play(self) -> None:
        """It runs a little ahead of the clock, and the speaker holds it back."""
        looked, due = -LOOK, time.monotonic()
        while not self._closed:
            with self._changed:
                was_busy, heard, manner = self._mixer.busy, self._mixer.take(round(CHUNK * RATE)), self._manner
                if was_busy:
                    self._changed.notify_all()
            try:
                if due - looked >= LOOK:
                    looked = due
                    self._open(manner.device() if self._audible else None)
                if self._stream:  # the gain is the volume squared, so that equal steps sound about equal
                    self._stream.write(
                        np.clip(heard * (manner.volume / 100) ** 2, -32768, 32767).astype("<i2").tobytes()
                    )
            except (VoiceError, OSError) as error:
                self._fault(error if isinstance(error, VoiceError) else VoiceError(VoiceFault.NOT_PLAYED, str(error)))
                self._open(None)
            due = max(due + 0.99 * CHUNK, time.monotonic() - BUFFER)
            time.sleep(max(0, due - time.monotonic()))
        self._open(None)

    def _open(self, device: str | None) -> None:
        if (stream := self._stream) and stream.device != device:
            self._stream = None
            stream.close()
        if device is not None and not self._stream:
            self._stream = Stream(device)
