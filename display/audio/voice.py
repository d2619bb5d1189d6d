"""Calls the game aloud, in other processes, so that it can neither block play nor end it."""

import re
import shutil
import subprocess
import tempfile
import threading
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from display.audio import sounds, speech
from display.audio.speech import LONGEST, Piper, Sound, VoiceError, VoiceFault
from display.errors import DisplayError
from games.engine.events import Event

CHIME = "\a"
BACKLOG = 6  # lines
PLAYERS = ("aplay", "paplay", "afplay")
Run = Callable[[list[str], bytes], bytes]


@dataclass(frozen=True)
class Manner:
    engine: str = "auto"  # or "piper", "espeak-ng" or "off"
    piper_model: str = ""
    volume: int = 100
    device: Callable[[], str] = str  # ALSA's name for the speaker, asked at each line since one may be plugged in late
    language: str = "en"

    @property
    def model(self) -> str | None:
        """The Piper voice to load, if Piper is wanted."""
        return self.piper_model if self.engine == "piper" or (self.engine == "auto" and self.piper_model) else None


class _Hushed(DisplayError):
    """The line in hand is no longer wanted."""


def _player() -> str | None:
    return next(filter(shutil.which, PLAYERS), None)


def _play(sound: Sound, manner: Manner, run: Run) -> None:
    if player := _player():
        device = manner.device() if player == "aplay" else ""
        with tempfile.NamedTemporaryFile(suffix=".wav") as file:
            file.write(sound.wav(manner.volume))
            file.flush()
            run([player, *(["-D", device] if device else []), file.name], b"")


class Voice:
    """`report` hears of each fault once, on the voice's thread. espeak-ng stands in for a Piper that fails."""

    def __init__(self, manner: Manner | None = None, report: Callable[[VoiceError], object] = lambda error: None):
        self._manner, self._report = manner or Manner(), report
        self._lines: deque[tuple[str, bool]] = deque(maxlen=BACKLOG)  # each with whether it outlives the next input
        self._events: Sequence[Event] = ()  # still to be sounded
        self._prompting = False  # the line in hand is a prompt
        self._changed = threading.Condition()
        self._speaking: subprocess.Popen[bytes] | None = None
        self._hushes, self._closed, self._busy = 0, False, True
        self._piper: Piper | None = None
        self._loaded: str | None = None
        self._reported: set[VoiceFault] = set()
        self._thread = threading.Thread(target=self._work, name="voice", daemon=True)
        self._thread.start()

    def change(self, manner: Manner) -> None:
        with self._changed:
            self._manner, self._reported = manner, set()
            self._changed.notify_all()

    def say(self, news: list[str], prompt: str = "") -> None:
        """Queues news, and then a prompt in place of any that has not been said yet."""
        with self._changed:
            waiting = [line for line in self._lines if line[1]]
            self._lines.clear()
            self._lines.extend([*waiting, *((line, True) for line in news), *([(prompt, False)] if prompt else [])])
            self._changed.notify_all()

    def sound(self, events: Sequence[Event]) -> None:
        """Sounds what has happened, ahead of any words that wait. It cuts short the prompt that it answers."""
        with self._changed:
            self._events = events
            if self._prompting:
                self._interrupt()
            self._changed.notify_all()

    def wait(self) -> None:
        """Returns when all has been said."""
        with self._changed:
            self._changed.wait_for(lambda: not (self._lines or self._events or self._busy) or self._closed)

    def hush(self) -> None:
        """Drops everything, even in mid-word."""
        with self._changed:
            self._lines.clear()
            self._events = ()
            self._interrupt()

    def _interrupt(self) -> None:
        self._hushes += 1
        if self._speaking:
            self._speaking.kill()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.hush()
            self._changed.notify_all()
        if piper := self._piper:
            piper.kill()
        self._thread.join(1)

    def _work(self) -> None:
        while True:
            with self._changed:
                self._busy = self._prompting = False
                self._changed.notify_all()
                self._changed.wait_for(
                    lambda: self._lines or self._events or self._closed or self._manner.model != self._loaded
                )
                if self._closed:
                    break
                self._busy, manner, hushes = True, self._manner, self._hushes
                events, self._events = self._events, ()
                line, lasting = self._lines.popleft() if self._lines and not events else ("", True)
                self._prompting = not lasting
            if manner.model != self._loaded:
                self._load(manner.model)
            try:
                if manner.engine != "off" and manner.volume:
                    run = partial(self._run, hushes)
                    if sound := sounds.chime() if line == CHIME else sounds.of(events):
                        _play(sound, manner, run)
                    else:
                        self._utter(line, manner, run)
            except _Hushed:
                pass
            except VoiceError as error:
                self._fault(error)
            except OSError as error:
                self._fault(VoiceError(VoiceFault.NOT_PLAYED, str(error)))
        self._load(None)

    def _fault(self, error: VoiceError) -> None:
        if error.fault not in self._reported and not self._closed:
            self._reported.add(error.fault)
            self._report(error)

    def _load(self, model: str | None) -> None:
        self._unload()
        self._loaded = model
        try:
            self._piper = None if model is None else Piper(model)
        except VoiceError as error:
            self._fault(error)

    def _unload(self) -> None:
        piper, self._piper = self._piper, None
        if piper:
            piper.close()

    def _utter(self, line: str, manner: Manner, run: Run) -> None:
        # Text goes by standard input, where it cannot be an option; brackets would be read as phonemes or markup.
        text = re.sub(r"[\[\]<>\x00-\x1f]", " ", line).encode(errors="replace")
        if not re.search(r"[^\W_]", line):
            return  # Piper would not answer
        if _player():
            _play(self._synthesise(text, manner.language, run), manner, run)
        elif not shutil.which("espeak-ng"):
            raise VoiceError(VoiceFault.NO_ENGINE)
        else:
            run([*speech.espeak_command(manner.language), "-a", str(manner.volume)], text)

    def _synthesise(self, text: bytes, language: str, run: Run) -> Sound:
        if self._piper:
            try:
                return self._piper.speak(text)
            except VoiceError as error:
                self._fault(error)
                self._unload()
        return speech.espeak(text, language, run)

    def _run(self, hushes: int, command: list[str], text: bytes) -> bytes:
        """Returns the command's output. Raises OSError if it fails."""
        with self._changed:
            if hushes != self._hushes:
                raise _Hushed
            process = self._speaking = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
        with process:
            try:
                output, errors = process.communicate(text, LONGEST)
            except subprocess.TimeoutExpired:
                process.kill()
                raise TimeoutError(f"{command[0]} took over {LONGEST} s") from None
        if hushes != self._hushes:
            raise _Hushed
        if process.returncode:
            raise OSError(speech.last_line(errors) or f"{command[0]} failed")
        return output
