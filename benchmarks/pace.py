"""Whether the voice keeps up, and what entry by hand costs, on the real loop with espeak-ng's real lengths.

`--lines LANGUAGE` prints a round of each game as it is spoken.
"""

import argparse
import json
import sys
import time
from collections.abc import Iterator, Sequence
from random import Random

from benchmarks.hands import Hands
from display.audio import speech, stream, voice
from display.audio.mixer import GAP, Line, Mixer, Utterance
from display.audio.sounds import RATE
from games.engine.actions import Call, Cards, Open, Roll
from games.engine.events import Event
from games.engine.question import Lay
from games.engine.simulation import Players
from games.rules.catalogue import GAMES
from potboy.config.settings import Settings
from potboy.play.commands import ChooseGame
from potboy.play.session import Session
from potboy.play.table import Table
from potboy.store.journal import Journal
from potboy.text import languages

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve")
EVERY = 2.0  # seconds from one input to the next
OUTPUT = voice.CHUNK + stream.PIPE / 2 / RATE + stream.BUFFER  # the longest that a sample waits for the speaker
TARGETS = {
    "start_s": 0.3,
    "inputs_behind": 1,
    "blackjack_speech_s": 50,
    "presses_a_die": 2,
    "presses_a_card": 3,
    "presses_for_margaret": 25,
}


class Listener:
    """Stands where the voice does, with the real mixer and engine, and hears what a speaker would be sent."""

    def __init__(self, engine: speech.Engine) -> None:
        self._engine, self._mixer = engine, Mixer()
        self.heard: list[str] = []
        self.seconds = self.start = self.start_after_a_result = 0.0
        self.behind = 0

    def say(self, lines: list[Line], prompt: str = "") -> None:
        self._mixer.say(lines, prompt)

    def sound(self, events: Sequence[Event]) -> None:
        self._mixer.overtake()

    def hush(self) -> None:
        self._mixer.hush()

    def listen(self, seconds: float, taken: float) -> None:
        """After an input, whose handling has `taken` so long."""
        mixer, first = self._mixer, None
        while utterance := mixer.unvoiced():
            began = time.perf_counter()
            mixer.voiced(utterance, voice.spoken(self._engine, utterance.line))
            first = first or (utterance, taken + time.perf_counter() - began + OUTPUT)
        passed = 0.0
        while mixer.queue and passed < seconds:
            now: Utterance = mixer.queue[0]
            assert now.samples is not None
            if not now.begun:
                self.heard.append(now.line.words)
                self.seconds += (now.samples.size - GAP) / RATE
            if first and now is first[0] and not now.begun:
                self.start = max(self.start, first[1])
                self.start_after_a_result = max(self.start_after_a_result, first[1] + passed)
            self.behind = max(self.behind, mixer.serial - now.serial)
            passed += mixer.take(min(now.samples.size, round((seconds - passed) * RATE) + 1)).size / RATE


def seated(key: str, settings: Settings, listener: Listener | None = None) -> Hands:
    hands = Hands(Table(Session(GAMES, Journal()), settings), listener)
    ChooseGame(key, opening=Open(NAMES[: GAMES[key].seats[1]])).act(hands.ui.table)
    hands.loop.step()
    return hands


def rounds(key: str, settings: Settings, listener: Listener, count: int, every: float) -> Iterator[None]:
    """Yields after each."""
    hands, players = seated(key, settings, listener), Players(Random(0))
    listener.listen(60, 0)
    while hands.session.night.standing.rounds < count:
        answer = None if hands.panel.referee.result_up else players.answer(hands.session.night)
        began = time.thread_time()
        hands.give(answer) if answer else hands.press(0)
        listener.listen(every, time.thread_time() - began)
        if answer and hands.session.night.last.results:
            yield


def presses() -> dict[str, int]:
    """By hand is pressed once, for the whole night."""
    most = {Roll: 0, Cards: 0}
    for key in GAMES:
        hands, players, begun = seated(key, Settings()), Players(Random(0)), False
        while (night := hands.session.night).standing.rounds < 2:
            if hands.panel.referee.result_up:
                hands.press(0)
            elif isinstance(answer := players.answer(night), Call):
                hands.give(answer)
            else:
                if not begun:
                    hands.key("By hand")
                    begun = True
                known = night.question.holding if isinstance(night.question, Lay) else ()
                kind = Roll if isinstance(answer, Roll) else Cards
                most[kind] = max(most[kind], hands.enter(answer, known))
    hands = seated("dreidel", Settings())
    hands.key("Menu")
    hands.choose("Players")
    hands.key("By name")
    if hands.has("Choose"):
        hands.choose("A new name")
    hands.presses = 0
    for letter in "Margaret":
        hands.pick(letter)
    hands.key("Done")
    assert "Margaret" in hands.session.night.purses
    return {"presses_a_die": most[Roll], "presses_a_card": most[Cards], "presses_for_margaret": hands.presses}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--lines", choices=languages.codes())
    args = parser.parse_args()
    listeners, longest = [], {}
    for language in [args.lines] if args.lines else languages.codes():
        engine, quiet = speech.espeak(language), Settings(language=language, coach="off")
        engine.speak("Potboy")
        for key in GAMES:
            if args.lines:
                next(rounds(key, quiet, listener := Listener(engine), 1, 60))
                print(f"{key}, {listener.seconds:.0f} s: {' '.join(listener.heard)}\n")
                continue
            for settings in (quiet, Settings(language=language)):
                listeners.append(Listener(engine))
                list(rounds(key, settings, listeners[-1], 1 if key == "ruff" else 3, EVERY))
        listener = Listener(engine)
        ends = [0.0, *(listener.seconds for _ in rounds("blackjack", quiet, listener, 20, 60))]
        longest[language] = max(end - start for start, end in zip(ends, ends[1:], strict=False))
        engine.close()
    if args.lines:
        return 0
    figures = {
        "start_s": round(max(one.start for one in listeners), 2),
        "inputs_behind": max(one.behind for one in listeners),
        "blackjack_speech_s": round(max(longest.values()), 1),
        **presses(),
        "start_after_a_result_s": round(max(one.start_after_a_result for one in listeners), 2),
        **{f"blackjack_speech_{language}_s": round(seconds, 1) for language, seconds in longest.items()},
    }
    print(json.dumps(figures) if args.json else "\n".join(f"{name}: {value}" for name, value in figures.items()))
    return any(figures[name] > target for name, target in TARGETS.items())


if __name__ == "__main__":
    sys.exit(main())
