"""What is to be heard, and in what order. It has no thread and no clock: time passes as samples are taken."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from display.audio.sounds import RATE

GAP, FADE = round(0.12 * RATE), round(0.015 * RATE)  # samples between two lines, and in which one is cut short
BACKLOG = 12  # lasting lines
UNDER_WORDS = 0.5  # the loudness of coins and trumpets while the voice speaks
Samples = NDArray[np.float32]


@dataclass(frozen=True)
class Line:
    """One that is `lasting`, such as a result, is spoken whatever comes after it. The `house` has its own voice."""

    words: str
    lasting: bool = False
    house: bool = False


@dataclass(eq=False)
class Utterance:
    line: Line
    serial: int  # of the input that it is about
    prompt: bool = False
    samples: Samples | None = None  # what is left of it, once it has been synthesised
    begun: bool = False


class Mixer:
    def __init__(self) -> None:
        self.queue: list[Utterance] = []
        self.serial = 0  # counts the inputs
        self._effect = np.zeros(0, np.float32)

    @property
    def busy(self) -> bool:
        return bool(self.queue or self._effect.size)

    def overtake(self) -> None:
        """There has been an input, so all but lasting lines are out of date."""
        self.serial += 1
        self._drop([one for one in self.queue if not one.line.lasting])

    def say(self, lines: list[Line], prompt: str = "") -> None:
        """A prompt replaces the last. While an earlier input's result is still to be heard, other news is left out."""
        self._drop([one for one in self.queue if one.prompt and prompt])
        behind = any(one.line.lasting and one.serial < self.serial and not one.begun for one in self.queue)
        self.queue += [Utterance(line, self.serial) for line in lines if line.lasting or not behind]
        self.queue += [Utterance(Line(prompt), self.serial, prompt=True)] if prompt else []
        self._drop([one for one in self.queue if one.line.lasting and one.serial < self.serial][:-BACKLOG])

    def play(self, effect: Samples) -> None:
        """At once, under any words, so that it keeps time with the screen."""
        length = max(effect.size, self._effect.size)
        self._effect = np.pad(effect, (0, length - effect.size)) + np.pad(self._effect, (0, length - self._effect.size))

    def hush(self) -> None:
        self._effect = self._effect[:0]
        self._drop(self.queue)

    def _drop(self, dropped: list[Utterance]) -> None:
        for one in dropped:
            if one.begun and one.samples is not None:
                end = one.samples[:FADE]
                self.play(end * np.linspace(1, 0, end.size, dtype=np.float32))
        self.queue = [one for one in self.queue if one not in dropped]

    def unvoiced(self) -> Utterance | None:
        """The next that needs synthesising."""
        return next((one for one in self.queue if one.samples is None), None)

    def voiced(self, utterance: Utterance, samples: Samples) -> None:
        utterance.samples = np.pad(samples, (0, GAP))

    def take(self, count: int) -> Samples:
        """The next so many samples, which may be silence."""
        heard, filled = np.zeros(count, np.float32), 0
        while filled < count and self.queue and (samples := (first := self.queue[0]).samples) is not None:
            part, first.samples, first.begun = samples[: count - filled], samples[count - filled :], True
            heard[filled : filled + part.size] = part
            filled += part.size
            if not first.samples.size:
                del self.queue[0]
        effect, self._effect = self._effect[:count], self._effect[count:]
        heard[: effect.size] += effect * (UNDER_WORDS if filled else 1)
        return heard
