"""Calls the game aloud, in other processes, so that it can neither block play nor end it."""

import io
import math
import re
import shutil
import struct
import subprocess
import tempfile
import threading
import wave
from collections import deque
from contextlib import suppress
from pathlib import Path

CHIME = "\a"
LONGEST = 30  # seconds for one line
BACKLOG = 6  # lines


def _chime() -> bytes:
    """Two falling bell notes, as a WAV file."""
    rate, data = 16000, io.BytesIO()
    samples = [
        int(9000 * math.exp(-i / 900) * math.sin(2 * math.pi * pitch * i / rate))
        for pitch in (1319, 988)
        for i in range(3000)
    ]
    with wave.open(data, "wb") as file:
        file.setparams((1, 2, rate, 0, "NONE", ""))
        file.writeframes(struct.pack(f"<{len(samples)}h", *samples))
    return data.getvalue()


def engine(choice: str, piper_model: str) -> str:
    """The engine that this choice comes to here: "piper", "espeak-ng", or "" for none."""
    if choice in ("auto", "piper") and Path(piper_model).is_file() and shutil.which("piper") and _player():
        return "piper"
    return "espeak-ng" if choice != "off" and shutil.which("espeak-ng") else ""


def _player() -> str | None:
    return shutil.which("aplay") or shutil.which("paplay") or shutil.which("afplay")


class Voice:
    def __init__(self, choice: str = "auto", piper_model: str = "") -> None:
        self._engine, self._model, self._silent = engine(choice, piper_model), piper_model, choice == "off"
        self._lines: deque[tuple[str, bool]] = deque(maxlen=BACKLOG)  # each with whether it outlives the next input
        self._changed = threading.Condition()
        self._speaking: subprocess.Popen[bytes] | None = None
        self._hushes, self._closed = 0, False
        threading.Thread(target=self._work, name="voice", daemon=True).start()

    def say(self, news: list[str], prompt: str = "") -> None:
        """Queues news, and then a prompt in place of any that has not been said yet."""
        with self._changed:
            waiting = [line for line in self._lines if line[1]]
            self._lines.clear()
            self._lines.extend([*waiting, *((line, True) for line in news), *[(prompt, False)] * bool(prompt)])
            self._changed.notify()

    def hush(self) -> None:
        """Drops everything, even in mid-word."""
        with self._changed:
            self._lines.clear()
            self._hushes += 1
            if self._speaking:
                self._speaking.kill()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.hush()
            self._changed.notify()

    def _work(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._lines or self._closed)
                if self._closed:
                    return
                line, hushes = self._lines.popleft()[0], self._hushes
            if not self._silent:
                with suppress(OSError):
                    self._utter(line, hushes)

    def _utter(self, line: str, hushes: int) -> None:
        # Text goes by standard input, where it cannot be an option; brackets would be read as phonemes or markup.
        text, player = re.sub(r"[\[\]<>\x00-\x1f]", " ", line).encode(errors="replace"), _player()
        if line != CHIME and self._engine == "espeak-ng":
            self._run(["espeak-ng", "-v", "en-gb", "-s", "160", "--stdin"], text, hushes)
        elif player and (line == CHIME or self._engine):
            with tempfile.NamedTemporaryFile(suffix=".wav") as sound:
                if line == CHIME:
                    sound.write(_chime())
                    sound.flush()
                else:
                    self._run(
                        ["piper", "--model", str(Path(self._model).resolve()), "--output_file", sound.name],
                        text,
                        hushes,
                    )
                self._run([player, sound.name], b"", hushes)

    def _run(self, command: list[str], text: bytes, hushes: int) -> None:
        with self._changed:
            if hushes != self._hushes:
                return
            process = self._speaking = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            )
        try:
            process.communicate(text, LONGEST)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
