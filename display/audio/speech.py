"""Turns a line of text into sound, with espeak-ng or Piper."""

import io
import os
import select
import shutil
import subprocess
import tempfile
import time
import wave
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from display.errors import DisplayError

LONGEST = 30  # seconds for one line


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

    def wav(self, volume: int = 100) -> bytes:
        """The gain is the volume squared, so that equal steps sound about equal."""
        data = io.BytesIO()
        with wave.open(data, "wb") as file:
            file.setparams((1, 2, self.rate, 0, "NONE", ""))
            file.writeframes((self.samples * (volume / 100) ** 2).astype(np.int16).tobytes())
        return data.getvalue()


def last_line(output: bytes) -> str:
    return output.decode(errors="replace").strip().rpartition("\n")[2]


def espeak_command(language: str) -> list[str]:
    return ["espeak-ng", "-v", "en-gb" if language == "en" else language, "-s", "160", "--stdin"]


def espeak(text: bytes, language: str, run: Callable[[list[str], bytes], bytes]) -> Sound:
    try:
        return Sound.from_wav(run([*espeak_command(language), "--stdout"], text))
    except (OSError, EOFError, wave.Error) as error:
        raise VoiceError(VoiceFault.NO_ENGINE, str(error)) from None


class Piper:
    """One process for the whole night, since loading a voice takes seconds."""

    def __init__(self, model: str) -> None:
        if not (os.path.isfile(model) and os.access(model, os.R_OK)):
            raise VoiceError(VoiceFault.NO_MODEL, model)
        if not shutil.which("piper"):
            raise VoiceError(VoiceFault.NO_PIPER)
        try:
            self._folder = tempfile.TemporaryDirectory(prefix="potboy-")
            self._process = subprocess.Popen(
                ["piper", "--model", os.path.abspath(model), "--output_dir", self._folder.name],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
            )
        except OSError as error:
            raise VoiceError(VoiceFault.PIPER_FAILED, str(error)) from None

    def speak(self, text: bytes) -> Sound:
        assert self._process.stdin
        try:
            with suppress(BrokenPipeError):  # it has ended, and its last words say why
                self._process.stdin.write(text + b"\n")
            self._wait_for_file()
            [file] = Path(self._folder.name).glob("*.wav")
            data = file.read_bytes()
            file.unlink()
            return Sound.from_wav(data)
        except (OSError, EOFError, ValueError, wave.Error) as error:
            raise VoiceError(VoiceFault.PIPER_FAILED, str(error)) from None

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
