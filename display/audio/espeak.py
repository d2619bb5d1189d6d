"""espeak-ng, kept running: espeak.py VOICE FOLDER. As Piper does, it turns each line into a WAV file, and names that.

The espeak-ng command can stay open too, but does not show where one line's sound ends. This needs only its library.
"""

import ctypes
import ctypes.util
import sys
import wave

SYNCHRONOUS, RATE, UTF8 = 2, 1, 1  # from speak_lib.h
WORDS_A_MINUTE = 180


def main(voice: str, folder: str) -> None:
    library = ctypes.CDLL(ctypes.util.find_library("espeak-ng") or "libespeak-ng.so.1")
    chunks: list[bytes] = []

    def collect(samples: int | None, count: int, events: int) -> int:
        chunks.append(ctypes.string_at(samples, 2 * count) if samples else b"")
        return 0

    rate = library.espeak_Initialize(SYNCHRONOUS, 0, None, 0)
    callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p)(collect)
    library.espeak_SetSynthCallback(callback)
    if library.espeak_SetVoiceByName(voice.encode()):
        sys.exit(f"espeak-ng has no voice {voice}")
    library.espeak_SetParameter(RATE, WORDS_A_MINUTE, 0)
    for line in sys.stdin.buffer:
        chunks.clear()
        library.espeak_Synth(line, ctypes.c_size_t(len(line) + 1), 0, 1, 0, UTF8, None, None)
        with wave.open(name := f"{folder}/line.wav", "wb") as file:
            file.setparams((1, 2, rate, 0, "NONE", ""))
            file.writeframes(b"".join(chunks))
        print(name, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
