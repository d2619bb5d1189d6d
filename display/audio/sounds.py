"""The table's sounds, made from sine waves: coins, a trumpet for a win, a drum for a bust, a bell for closing time."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from display import timeline
from display.audio.speech import Sound
from games.engine.events import CardsDone, Event, NightClosed, Paid, Reneged, Totalled

RATE, LOUDEST = 22050, 20000
Wave = NDArray[np.float64]
Partials = tuple[tuple[float, float, float], ...]  # each one's multiple of the pitch, its strength and its seconds

COIN: Partials = ((1, 0.3, 0.05), (1.73, 0.22, 0.04), (2.33, 0.15, 0.025), (3.1, 0.1, 0.012))
BELL: Partials = ((0.5, 0.2, 0.3), (1, 0.35, 0.25), (1.19, 0.2, 0.2), (1.5, 0.1, 0.15), (2, 0.2, 0.1))
DRUM: Partials = ((1, 0.5, 0.07), (1.59, 0.3, 0.05), (2.14, 0.2, 0.03))
CHIME: Partials = ((1, 0.6, 0.04),)
FANFARE = ((0, 392, 0.1), (0.11, 523, 0.1), (0.22, 659, 0.1), (0.33, 784, 0.5), (0.33, 523, 0.5))  # at, pitch, for


@cache
def _struck(pitch: float, partials: Partials) -> Wave:
    t = np.arange(round(5 * max(life for _, _, life in partials) * RATE)) / RATE
    return np.sum([size * np.exp(-t / life) * np.sin(2 * np.pi * pitch * by * t) for by, size, life in partials], 0)


@cache
def _blown(pitch: float, seconds: float) -> Wave:
    """Brass is brighter the louder it is."""
    t = np.arange(round(seconds * RATE)) / RATE
    breath = np.minimum(1, np.minimum(t / 0.02, (seconds - t) / (0.4 * seconds)))
    return 0.25 * np.sum([breath ** (1 + n / 3) * np.sin(2 * np.pi * pitch * n * t) / n for n in range(1, 8)], 0)


def _notes(events: Sequence[Event]) -> Iterator[tuple[float, Wave]]:
    for number, flight in enumerate(timeline.flights(events)):
        pitch = 2500 + number * 370 % 800
        yield flight.start, 0.3 * _struck(pitch, COIN)
        yield flight.start + timeline.FLIGHT + number % 5 * 0.012, _struck(pitch, COIN)
    if timeline.winners(events):
        yield from ((timeline.hailed_at(events) + start, _blown(pitch, length)) for start, pitch, length in FANFARE)
    for event in events:
        match event:
            case Totalled() | Reneged() if isinstance(event, Reneged) or event.low > 21:
                yield from ((0, _struck(196, DRUM)), (0.16, _struck(147, DRUM)))
            case Paid():
                yield from ((0.07 * number, _struck(2500 + 200 * number, COIN)) for number in range(4))
            case CardsDone():  # two falling notes, at which the cards may be swept
                yield from ((0.2 * place, _struck(pitch, CHIME)) for place, pitch in enumerate((1319, 988)))
            case NightClosed():
                yield from ((start, _struck(660, BELL)) for start in (0, 0.4))


def of(events: Sequence[Event]) -> Sound | None:
    """What one input sounds like, if anything."""
    notes = [(round(start * RATE), wave) for start, wave in _notes(events)]
    if not notes:
        return None
    mixed = np.zeros(max(start + len(wave) for start, wave in notes))
    for start, wave in notes:
        mixed[start : start + len(wave)] += wave
    return Sound((np.tanh(mixed) * LOUDEST).astype(np.int16), RATE)
