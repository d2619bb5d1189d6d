"""A program that plays what it is fed, and stays open. A television that loses its stream swallows the next words."""

import fcntl
import shutil
import subprocess
import tempfile
from contextlib import suppress

from display.audio.sounds import RATE
from display.audio.speech import VoiceError, VoiceFault, last_line

BUFFER = 0.08  # seconds that the player may hold
PIPE = 4096  # bytes that may wait for it
PLAYERS = {
    "aplay": f"-q -t raw -f S16_LE -c 1 -r {RATE} -B {round(BUFFER * 1e6)}",
    "paplay": f"--raw --format=s16le --channels=1 --rate={RATE} --latency-msec={round(BUFFER * 1e3)}",
    "play": f"-q --buffer {PIPE} -t raw -e signed -b 16 -c 1 -r {RATE} -",  # SoX, for a Mac
}


class Stream:
    """`device` is ALSA's name for a speaker, or "" for the usual one."""

    def __init__(self, device: str) -> None:
        player = next(filter(shutil.which, PLAYERS), None)
        if player is None:
            raise VoiceError(VoiceFault.NOT_PLAYED, f"none of {', '.join(PLAYERS)} is installed")
        self.device, self._errors = device, tempfile.TemporaryFile()  # noqa: SIM115
        command = [player, *(["-D", device] if device and player == "aplay" else []), *PLAYERS[player].split()]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stderr=self._errors, bufsize=0)
        assert self._process.stdin
        self._pipe = self._process.stdin
        with suppress(AttributeError, OSError):  # Linux only
            fcntl.fcntl(self._pipe, fcntl.F_SETPIPE_SZ, PIPE)

    def write(self, data: bytes) -> None:
        try:
            self._pipe.write(data)
        except OSError:
            self._errors.seek(0)
            raise VoiceError(VoiceFault.NOT_PLAYED, last_line(self._errors.read()) or "the player stopped") from None

    def kill(self) -> None:
        """May be called from any thread."""
        self._process.kill()

    def close(self) -> None:
        with self._process, self._errors:
            self.kill()
