"""Turns a line of text into sound, with espeak-ng or Piper."""

import io
import os
import re
import select
import shutil
import subprocess
import sys
import tempfile
import time
import wave
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from display.errors import DisplayError

LONGEST = 30  # seconds for one line
SILENCE = 30  # of a sample's 32767


class VoiceFault(Enum):
    NO_MODEL = auto()
    NO_PIPER = auto()
    PIPER_FAILED = auto()
    NO_ENGINE = auto()
    NOT_PLAYED = auto()


class VoiceError(DisplayError):
    """`detail` is a path, or what another program said."""

    def __init__(self, fault: VoiceFault, detail: str = "") -> None:
        super().__init__(fault.name, detail)
        self.fault, self.detail = fault, detail


@dataclass(frozen=True)
class Sound:
    samples: NDArray[np.int16]  # one channel
    rate: int

    @classmethod
    def from_wav(cls, data: bytes) -> "Sound":
        with wave.open(io.BytesIO(data)) as file:
            return cls(np.frombuffer(file.readframes(file.getnframes()), np.int16), file.getframerate())

    def at(self, rate: int, faster: float = 1) -> NDArray[np.float32]:
        """Without the silence at its ends. What is `faster` is higher too."""
        loud = np.flatnonzero(np.abs(self.samples.astype(np.int32)) > SILENCE)
        samples = self.samples[loud[0] : loud[-1] + 1] if loud.size else np.zeros(1)
        places = np.arange(0, len(samples), faster * self.rate / rate)
        return np.interp(places, np.arange(len(samples)), samples).astype(np.float32)


def last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2]


def espeak(language: str) -> "Engine":
    program = [sys.executable, "-I", "-S", str(Path(__file__).with_name("espeak.py"))]
    return Engine([*program, language], VoiceFault.NO_ENGINE)


def piper(model: str) -> "Engine":
    if not (os.path.isfile(model) and os.access(model, os.R_OK)):
        raise VoiceError(VoiceFault.NO_MODEL, model)
    if not shutil.which("piper"):
        raise VoiceError(VoiceFault.NO_PIPER)
    return Engine(["piper", "--model", os.path.abspath(model), "--output_dir"], VoiceFault.PIPER_FAILED)


class Engine:
    """One process for the whole night, since loading a voice takes time. `command` is given a folder to write in."""

    def __init__(self, command: list[str], fault: VoiceFault) -> None:
        self._fault = fault
        try:
            self._folder = tempfile.TemporaryDirectory(prefix="potboy-")
            self._process = subprocess.Popen(
                [*command, self._folder.name],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
            )
        except OSError as error:
            raise VoiceError(fault, str(error)) from None

    def speak(self, words: str) -> Sound:
        """The words go by standard input, where they cannot be an option. Brackets would be phonemes or markup."""
        assert self._process.stdin
        if not re.search(r"[^\W_]", words):  # Piper would not answer
            return Sound(np.zeros(1, np.int16), 1000)
        text = re.sub(r"[\[\]<>\x00-\x1f\x85\u2028\u2029]", " ", words).encode(errors="replace")
        try:
            with suppress(BrokenPipeError):  # it has ended, and its last words say why
                self._process.stdin.write(text + b"\n")
            self._wait_for_file()
            [file] = Path(self._folder.name).glob("*.wav")
            data = file.read_bytes()
            file.unlink()
            return Sound.from_wav(data)
        except (OSError, EOFError, ValueError, wave.Error) as error:
            raise VoiceError(self._fault, str(error)) from None

    def _wait_for_file(self) -> None:
        """Each build of Piper names a file when it is whole: one on standard output, another in its log."""
        assert self._process.stdout
        output, deadline = b"", time.monotonic() + LONGEST
        while b".wav\n" not in output:
            if not select.select([self._process.stdout], [], [], max(0, deadline - time.monotonic()))[0]:
                raise TimeoutError(f"no answer in {LONGEST} s")
            if not (more := self._process.stdout.read(4096)):
                raise EOFError(last_line(output))
            output += more

    def kill(self) -> None:
        """May be called from any thread."""
        self._process.kill()

    def close(self) -> None:
        with self._process, self._folder:
            self.kill()
